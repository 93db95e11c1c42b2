"""How well predictions meet their labels, in words, tables and a chart.

The rows have `label` and `predicted`. Those of literal use also have `nonliteral`, the
probability of that class, and any others `confidence`, that of the class predicted.
"""

from typing import Final

import numpy as np
import polars as pl

from lexdim.base.arrays import Flags, frame, ratio
from lexdim.base.intervals import wilson
from lexdim.base.results import Section
from lexdim.reports.calibration import calibration_chart
from lexdim.reports.headings import interval_headings

_ERRORS_SHOWN: Final = 15
_CLASSES_IN_WORDS: Final = 6
_BINS: Final = 10
_ACCURACY_HEADINGS: Final = {
    "rows": "The labelled rows that were scored: all, or those that you gave this class.",
    "unscored": "The labelled rows that the model could not score.",
    "accuracy": "The share of the rows where the model agrees with your label.",
    "class": "One of your labels.",
    "precision": "Of the rows that the model gave this class, the share that you did too.",
    "recall": "Of the rows that you gave this class, the share that the model did too.",
    "f1": "The harmonic mean of precision and recall.",
    **interval_headings("precision", "recall"),
}
_ERROR_HEADINGS: Final = {
    "word": "The word that you labelled.",
    "adjective": "The adjective of the pair that you labelled.",
    "noun": "Its noun.",
    "label": "Your label.",
    "predicted": "The model's.",
    "nonliteral": "The model's probability that the use is non-literal.",
    "confidence": "The model's probability that its own label is right.",
    "trained_on": "Whether this row was among those that trained the model.",
    "context": "The sentence, as you gave it.",
}


def accuracy(is_right: Flags) -> dict[str, float]:
    low, high = wilson(is_right.sum(), len(is_right))
    return {"accuracy": float(is_right.mean()), "low": float(low), "high": float(high)}


def accuracy_section(title: str, notes: list[str], rows: pl.DataFrame, prefix: str = "") -> Section:
    """A row with no `predicted` is counted as unscored. `prefix` begins the tables' names."""
    scored = rows.drop_nulls("predicted")
    is_right = (scored["label"] == scored["predicted"]).to_numpy()
    overall = {"rows": len(scored), "unscored": len(rows) - len(scored)} | accuracy(is_right)
    summary = (
        f"Of {len(scored):,} rows, the model was right on {_share(is_right.sum(), len(scored))}. "
        f"Always giving the commonest label would be right on "
        f"{scored['label'].unique_counts().sort()[-1] / len(scored):.0%}."
    )
    classes, sentences = _by_class(scored)
    return Section(
        title,
        [*notes, summary, *sentences],
        {f"{prefix}accuracy": pl.DataFrame([overall]), f"{prefix}classes": classes},
        headings=_ACCURACY_HEADINGS,
    )


def _share(hits: int, trials: int, name: str = "") -> str:
    low, high = wilson(hits, trials)
    return f"{hits:,} ({name}{hits / trials:.1%}; 95% interval {low:.0%} to {high:.0%})"


def _by_class(rows: pl.DataFrame) -> tuple[pl.DataFrame, list[str]]:
    """The table, and its largest classes in words."""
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
    is_flagging = "nonliteral" in rows.columns
    sentences = [
        _in_words(names[at], right[at], true[at], predicted[at], is_flagging)
        for at in np.argsort(-true, kind="stable")[:_CLASSES_IN_WORDS]
        if names[at] == "nonliteral" or not is_flagging
    ]
    return frame(columns | {"f1": ratio(2 * right, true + predicted)}), sentences


def _in_words(name: str, right: int, true: int, predicted: int, is_flagging: bool) -> str:
    given = "flagged" if is_flagging else f"that the model called {name}"
    precision = (
        f"Of {predicted:,} {given}, it was right on {_share(right, predicted, 'precision ')}."
        if predicted
        else f"The model called none {name}."
    )
    recall = (
        f"Of {true:,} that you labelled {name}, it found {_share(right, true, 'recall ')}."
        if true
        else f"You labelled none {name}."
    )
    return f"{precision} {recall}"


def _forecasts(rows: pl.DataFrame) -> pl.DataFrame:
    """A chance of being non-literal is tested against the label; any other, against being right."""
    if "nonliteral" in rows.columns:
        return rows.select(chance="nonliteral", outcome=pl.col("label") == "nonliteral")
    return rows.select(chance="confidence", outcome=pl.col("label") == pl.col("predicted"))


def _bands(forecasts: pl.DataFrame) -> pl.DataFrame:
    band = (pl.col("chance") * _BINS).floor().clip(0, _BINS - 1) / _BINS
    bands = (
        forecasts.group_by(band.alias("from"))
        .agg(rows=pl.len(), predicted=pl.col("chance").mean(), observed=pl.col("outcome").mean())
        .sort("from")
    )
    low, high = wilson(bands["observed"] * bands["rows"], bands["rows"])
    return bands.with_columns(low=low, high=high)


def calibration_section(scored: pl.DataFrame) -> Section:
    """The chart leaves out the rows that trained the model, unless there are no others."""
    new = scored.filter(~pl.col("trained_on"))
    parts = {"calibration": (f"all {len(scored):,} rows", _forecasts(scored))}
    if 0 < len(new) < len(scored):
        parts = {"new_calibration": (f"the {len(new):,} new rows", _forecasts(new))} | parts
    event, probability = (
        ("labelled non-literal", "The model's probability of non-literal use")
        if "nonliteral" in scored.columns
        else ("predicted rightly", "The model's confidence in its prediction")
    )
    notes = [
        f"Can the probabilities be taken at their word? Of rows given 70%, about 70% should be "
        f"{event}. The rows are put in bands by their probability, and each band should then have "
        "observed close to predicted: on the chart's dashed line."
    ]
    for which, forecasts in parts.values():
        chance, outcome = forecasts["chance"], forecasts["outcome"]
        brier = ((chance.to_numpy() - outcome.to_numpy()) ** 2).mean()
        notes.append(
            f"Of {which}, the model expects {chance.sum():,.1f} to be {event}, and the true count "
            f"is {outcome.sum():,}. The Brier score, its mean squared error, is {brier:.3f}: 0 is "
            "perfect, and saying 50% for every row gets 0.25."
        )
    tables, name = {name: _bands(part[1]) for name, part in parts.items()}, next(iter(parts))
    chart = calibration_chart(
        tables[name],
        f"Calibration on {parts[name][0]}",
        probability,
        f"Share {event}, with its 95% interval",
    )
    headings = {
        "from": f"Where this band of probabilities begins. Each is {1 / _BINS} wide.",
        "rows": "The rows in the band.",
        "predicted": "Their mean probability.",
        "observed": f"The share of them that were {event}.",
    }
    shown = {name: tables.pop(name)}
    return Section("Calibration", notes, shown, {"calibration": chart}, tables, headings)


def worst_errors(predictions: pl.DataFrame) -> Section:
    forecasts = _forecasts(predictions)
    miss = (forecasts["chance"] - forecasts["outcome"]).abs()
    errors = predictions.sort(miss, descending=True, maintain_order=True).filter(
        pl.col("label") != pl.col("predicted")
    )
    wanted = list(_ERROR_HEADINGS)
    if not errors.get_column("trained_on", default=pl.Series([False])).any():
        wanted.remove("trained_on")
    shown = errors.head(_ERRORS_SHOWN).select(name for name in wanted if name in errors.columns)
    note = f"The model disagrees with {len(errors):,} of your {len(predictions):,} labels."
    if len(errors):
        note += " Those where it was surest come first, so check their labels too."
    return Section(
        "The worst errors",
        [note],
        {"worst_errors": shown},
        data={"predictions": predictions},
        headings=_ERROR_HEADINGS,
    )
