"""Testing the shipped model, or a saved one, on a user's labels."""

from collections import Counter

import polars as pl

from lexdim.analysis.info import provenance
from lexdim.api.functions import load
from lexdim.api.lexicon import Lexicon
from lexdim.base.errors import LexdimError, check_choice, listing
from lexdim.base.results import Report, Section
from lexdim.models import modification, nonliteral
from lexdim.models.readers.judgement import READERS
from lexdim.models.trained import TrainedModel
from lexdim.study.labelled import Labelled, are_nonliteral, read_labelled
from lexdim.study.performance import accuracy_section, calibration_section, worst_errors
from lexdim.study.seen import trained_own, trained_shipped
from lexdim.study.words_in_context import located_pairs, located_words


def evaluate(labelled: Labelled, *, lexicon: Lexicon | None = None, reader: str = "fast") -> Report:
    """Precision, recall and calibration on labelled pairs, or on labelled words in context.

    It tests the lexicon's own model if it has one, else `modification` if the labels are its
    classes, else `nonliteral`. Rows that trained the model are reported apart.
    """
    lexicon, pairs = lexicon or load(), read_labelled(labelled)
    is_of_words = "word" in pairs.columns
    is_modification = set(pairs["label"]) <= set(modification.CLASSES)
    is_read = "context" in pairs.columns and not lexicon.model and not is_modification
    if is_of_words and not is_read:
        raise LexdimError("Your model and modification are for pairs, and these rows are words.")
    if check_choice("reader", reader, READERS) != "fast" and not is_read:
        raise LexdimError("A reader judges literal use in a sentence. These rows need no reader.")
    if lexicon.model:
        rows, note = _by_own_model(lexicon, lexicon.model, pairs), "This tests your model."
    elif is_modification:
        found = lexicon.pairs(pairs).select(
            predicted="modification",
            confidence="modification_probability",
            trained_on=trained_shipped(lexicon.basis.models, "modification", pairs),
        )
        rows, note = pairs.hstack(found), "This tests the shipped model of modification."
    else:
        rows, note = _by_nonliteral(lexicon, pairs, reader)
    scored = rows.drop_nulls("predicted")
    if scored.is_empty():
        raise LexdimError(
            " ".join([f"None of the {len(pairs):,} labelled rows can be scored.", *_problems(rows)])
        )
    sections = [
        *_accuracy(rows, [note, *_problems(rows)]),
        calibration_section(scored),
        worst_errors(scored.drop("problem", "occurrence", "word_index", strict=False)),
    ]
    return Report(
        "How the model does on your labels",
        sections,
        provenance(lexicon.basis, reader if is_read else None),
    )


def _accuracy(rows: pl.DataFrame, notes: list[str]) -> list[Section]:
    """The rows that are new to the model come first, since only they are a fair test."""
    scored = rows.drop_nulls("predicted")
    seen, flatters = scored["trained_on"].sum(), "flatter it, and say little of new material"
    if not seen:
        return [accuracy_section("Accuracy", [*notes, "None of these rows trained it."], rows)]
    if seen == len(scored):
        warning = f"All {seen:,} rows were among those that trained it, so the figures {flatters}."
        return [
            accuracy_section("Accuracy on rows that trained the model", [*notes, warning], rows)
        ]
    split = (
        f"Of your {len(scored):,} scored rows, {seen:,} were among those that trained it, and are "
        f"reported apart. The other {len(scored) - seen:,} are the fair test."
    )
    new, old = (rows.filter(trained_on=is_old) for is_old in (False, True))
    return [
        accuracy_section("Accuracy on new rows", [*notes, split], new, "new_"),
        accuracy_section("Rows that trained the model", [f"These {flatters}."], old, "trained_"),
        accuracy_section("All rows together", [], rows),
    ]


def _problems(rows: pl.DataFrame) -> list[str]:
    unscored = rows.filter(pl.col("predicted").is_null())
    unknown = ["the model does not know one of the pair's words"] * len(unscored)
    problems = Counter(unscored.get_column("problem", default=unknown))
    return [f"{count:,} not scored: {why}." for why, count in problems.most_common()]


def _by_own_model(lexicon: Lexicon, model: TrainedModel, pairs: pl.DataFrame) -> pl.DataFrame:
    if unknown := set(pairs["label"]) - set(model.classes):
        raise LexdimError(
            f"The model has no class {listing(sorted(unknown), 4)}. Its classes are "
            f"{listing(model.classes)}."
        )
    found = lexicon.pairs(pairs).select(predicted="model_label", confidence="model_probability")
    return pairs.hstack(found).with_columns(trained_on=trained_own(model.examples, pairs))


def _by_nonliteral(lexicon: Lexicon, pairs: pl.DataFrame, reader: str) -> tuple[pl.DataFrame, str]:
    in_context = "context" in pairs.columns
    threshold = nonliteral.THRESHOLD_IN_CONTEXT if in_context else nonliteral.THRESHOLD_ALONE
    if "word" in pairs.columns:
        tokens = lexicon.score(pairs["context"], per_token=True, reader=reader)
        judged = located_words(pairs, tokens)
    elif in_context:
        judged = located_pairs(pairs, lexicon.find(pairs["context"], reader=reader))
    else:
        judged = lexicon.pairs(pairs).select("nonliteral")

    def named(is_nonliteral: pl.Expr) -> pl.Expr:
        return is_nonliteral.replace_strict(
            {True: "nonliteral", False: "literal"}, default=None, return_dtype=pl.String
        )

    rows = pairs.hstack(judged).with_columns(
        label=named(pl.lit(are_nonliteral(pairs["label"]))),
        predicted=named(pl.col("nonliteral") >= threshold),
        trained_on=trained_shipped(
            lexicon.basis.models, "readers" if in_context else "nonliteral", pairs
        ),
    )
    model = (
        f"the {reader} reader's nonliteral, in context"
        if in_context
        else "the shipped nonliteral, on the phrase alone"
    )
    return rows, f"This tests {model}. It flags a row at a probability of {threshold} or more."
