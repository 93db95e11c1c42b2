"""Testing the shipped model, or a saved one, on a user's labels."""

from collections import Counter
from typing import Final

import numpy as np
import polars as pl

from lexdim.analysis.info import provenance
from lexdim.analysis.pairs import written_pairs
from lexdim.api.functions import load
from lexdim.api.lexicon import Lexicon
from lexdim.base.arrays import frame, ratio
from lexdim.base.errors import LexdimError, check_choice, listing
from lexdim.base.intervals import wilson
from lexdim.base.results import Report, Section
from lexdim.models import modification, nonliteral
from lexdim.models.readers.judgement import READERS
from lexdim.study.classifying import accuracy
from lexdim.study.labelled import Labelled, are_nonliteral, read_labelled
from lexdim.study.words_in_context import located

_ERRORS_SHOWN: Final = 15
_BINS: Final = 10


def evaluate(labelled: Labelled, *, lexicon: Lexicon | None = None, reader: str = "fast") -> Report:
    """Precision, recall and calibration on labelled pairs, or on labelled words in context.

    It tests the lexicon's own model if it has one, else `modification` if the labels are its
    classes, else `nonliteral`.
    """
    lexicon, pairs = lexicon or load(), read_labelled(labelled)
    is_of_words = "word" in pairs.columns
    is_modification = len(pairs) and set(pairs["label"]) <= set(modification.CLASSES)
    is_read = "context" in pairs.columns and not lexicon.model and not is_modification
    if is_of_words and not is_read:
        raise LexdimError("Your model and modification are for pairs, and these rows are words.")
    if check_choice("reader", reader, READERS) != "fast" and not is_read:
        raise LexdimError("A reader judges literal use in a sentence. These rows need no reader.")
    if lexicon.model:
        rows, note = _by_own_model(lexicon, lexicon.model.classes, lexicon.model.examples, pairs)
    elif is_modification:
        found = lexicon.pairs(pairs).select(
            predicted="modification", probability="modification_probability"
        )
        rows, note = pairs.hstack(found), "The shipped modification model."
    else:
        rows, note = _by_nonliteral(lexicon, pairs, reader)
    scored = rows.drop_nulls("predicted")
    if scored.is_empty():
        raise LexdimError(
            " ".join([f"None of the {len(pairs)} labelled rows can be scored.", *_problems(rows)])
        )
    is_right = scored["label"] == scored["predicted"]
    overall = pl.DataFrame(
        [{"rows": len(scored), "unscored": len(rows) - len(scored)} | accuracy(is_right.to_numpy())]
    )
    # A chance of being non-literal is tested against the label; any other, against being right.
    chance, outcome = (
        (scored["nonliteral"], scored["label"] == "nonliteral")
        if "nonliteral" in scored.columns
        else (scored["probability"], is_right)
    )
    sections = [
        Section(
            "Accuracy",
            [note, *_problems(rows), "Intervals are 95% Wilson intervals."],
            {"accuracy": overall, "classes": _by_class(scored)},
        ),
        _calibration(chance, outcome),
        worst_errors(scored.drop("nonliteral", "problem", "occurrence", "index", strict=False)),
    ]
    return Report(
        "How the model does on your labels",
        sections,
        provenance(lexicon.basis, reader if is_read else None),
    )


def _problems(rows: pl.DataFrame) -> list[str]:
    problems = rows.get_column("problem", default=pl.Series([], dtype=pl.String)).drop_nulls()
    return [f"{count:,} not scored: {why}." for why, count in Counter(problems).most_common()]


def _by_own_model(
    lexicon: Lexicon, classes: list[str], examples: list[list[str]], pairs: pl.DataFrame
) -> tuple[pl.DataFrame, str]:
    if unknown := set(pairs["label"]) - set(classes):
        raise LexdimError(
            f"The model has no class {listing(sorted(unknown), 4)}. Its classes are "
            f"{listing(classes)}."
        )
    trained_on = {(adjective, noun) for adjective, noun, _ in examples}
    seen = sum(pair in trained_on for pair in pairs.select("adjective", "noun").iter_rows())
    note = "Your model."
    if seen:
        note += (
            f" It was trained on {seen:,} of these {len(pairs):,} pairs, so the figures flatter it."
        )
    return pairs.hstack(
        lexicon.pairs(pairs).select(predicted="model_label", probability="model_probability")
    ), note


def _by_nonliteral(lexicon: Lexicon, pairs: pl.DataFrame, reader: str) -> tuple[pl.DataFrame, str]:
    in_context = "context" in pairs.columns
    threshold = nonliteral.THRESHOLD_IN_CONTEXT if in_context else nonliteral.THRESHOLD_ALONE
    if "word" in pairs.columns:
        pairs = pairs.hstack(
            located(pairs, lexicon.score(pairs["context"], per_token=True, reader=reader))
        )
        chance = pl.col("nonliteral")
    elif in_context:
        chance = pl.lit(_in_context(lexicon, pairs, reader))
    else:
        chance = pl.lit(lexicon.pairs(pairs)["nonliteral"])

    def named(is_nonliteral: pl.Expr) -> pl.Expr:
        return is_nonliteral.replace_strict(
            {True: "nonliteral", False: "literal"}, default=None, return_dtype=pl.String
        )

    rows = pairs.with_columns(
        label=named(pl.lit(are_nonliteral(pairs["label"]))),
        predicted=named(chance >= threshold),
        probability=pl.when(chance >= threshold).then(chance).otherwise(1 - chance),
        nonliteral=chance,
    )
    model, seen = (
        (f"The {reader} reader's nonliteral, in context", "VUA's training texts")
        if in_context
        else ("The shipped nonliteral, on the phrase alone", "Tsvetkov's and Gutiérrez's lists")
    )
    note = f"{model}, flagging at {threshold}. It was trained on {seen}, so it flatters those."
    return rows, note


def _in_context(lexicon: Lexicon, pairs: pl.DataFrame, reader: str) -> pl.Series:
    """Each row's pair, as `find` scores it in the row's context."""
    lemmas, keys = written_pairs(pairs)[0], ["doc", "adjective", "noun"]
    wanted = pl.DataFrame(
        {
            "doc": np.arange(len(pairs)),
            "adjective": lemmas.adjectives[lemmas.adjective].series(),
            "noun": lemmas.nouns[lemmas.noun].series(),
        }
    )
    found = lexicon.find(pairs["context"], reader=reader).unique(keys, keep="first")
    return wanted.join(found, keys, "left", maintain_order="left")["nonliteral"]


def _by_class(rows: pl.DataFrame) -> pl.DataFrame:
    names = sorted({*rows["label"], *rows["predicted"]})
    is_true, is_predicted = (
        np.array([(rows[c] == name).to_numpy() for name in names]) for c in ("label", "predicted")
    )
    right, true, predicted = (
        flags.sum(axis=1) for flags in (is_true & is_predicted, is_true, is_predicted)
    )
    columns = {"class": names, "rows": true}
    for name, total in (("precision", predicted), ("recall", true)):
        low, high = wilson(right, total)
        columns |= {name: ratio(right, total), f"{name}_low": low, f"{name}_high": high}
    return frame(columns | {"f1": ratio(2 * right, true + predicted)})


def _calibration(chance: pl.Series, outcome: pl.Series) -> Section:
    rows = pl.DataFrame({"chance": chance, "outcome": outcome.cast(pl.Int64)})
    bins = (
        rows.group_by(((pl.col("chance") * _BINS).floor().clip(0, _BINS - 1) / _BINS).alias("from"))
        .agg(rows=pl.len(), predicted=pl.col("chance").mean(), observed=pl.col("outcome").mean())
        .sort("from")
    )
    low, high = wilson(bins["observed"] * bins["rows"], bins["rows"])
    brier = rows.select(((pl.col("chance") - pl.col("outcome")) ** 2).mean()).item()
    note = (
        f"The probabilities sum to {chance.sum():,.1f}, and the true count is {outcome.sum():,}. "
        f"The Brier score is {brier:.3f}. In a calibrated model, observed matches predicted in "
        "each band."
    )
    return Section("Calibration", [note], {"calibration": bins.with_columns(low=low, high=high)})


def worst_errors(predictions: pl.DataFrame) -> Section:
    errors = predictions.filter(pl.col("label") != pl.col("predicted")).sort(
        "probability", descending=True, maintain_order=True
    )
    wanted = ("word", "adjective", "noun", "label", "predicted", "probability", "context")
    shown = errors.head(_ERRORS_SHOWN).select(name for name in wanted if name in errors.columns)
    note = f"{len(errors):,} errors. The model was surest of these, so check their labels too."
    return Section(
        "The worst errors", [note], {"worst_errors": shown}, data={"predictions": predictions}
    )
