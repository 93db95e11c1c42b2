"""The report: how well the chosen sets are matched, and how to say so."""

from itertools import combinations

import numpy as np
import polars as pl

from lexdim.base.arrays import Floats, Integers, frame
from lexdim.base.results import Report, Section
from lexdim.base.version import VERSION
from lexdim.study.matching.candidates import Candidates

_BINS = 20
_HEADINGS = {
    "control": "A number that the items were matched on.",
    "condition": "One of your conditions.",
    "mean": "The control's mean over the items chosen for that condition.",
    "sd": "Their standard deviation.",
    "min": "The lowest of them.",
    "max": "The highest of them.",
    "standardized_difference": "How far the chosen items' conditions differ, as Cohen's d. "
    "0 is a perfect match.",
    "before_matching": "The same, for all the candidates.",
    "widest_gap_in_a_set": "The most that two items of one set differ by, in the control's units.",
}


def differences(candidates: Candidates, chosen: Integers) -> pl.DataFrame:
    """`chosen` has a row of candidates for each set."""
    values, count = candidates.values, len(candidates.conditions)
    before = [values[candidates.condition == index] for index in range(count)]
    return frame(
        {
            "control": pl.Series(list(candidates.design.on), dtype=pl.String),
            "standardized_difference": _largest_difference(list(values[chosen.T]), values),
            "before_matching": _largest_difference(before, values),
            "widest_gap_in_a_set": np.ptp(values[chosen], axis=1).max(axis=0),
        }
    )


def _largest_difference(groups: list[Floats], everything: Floats) -> Floats:
    """Cohen's d, between the two conditions where it is largest."""
    found = []
    for first, second in combinations(groups, 2):
        gap = np.abs(first.mean(axis=0) - second.mean(axis=0))
        squares = sum(len(group) * group.var(axis=0) for group in (first, second))
        spread = np.sqrt(squares / max(len(first) + len(second) - 2, 1))
        # Where neither condition varies, the candidates' spread is the only yardstick.
        is_flat = (np.ptp(first, axis=0) == 0) & (np.ptp(second, axis=0) == 0)
        spread = np.where(is_flat, everything.std(axis=0), spread)
        found.append(
            np.divide(gap, spread, out=np.zeros(len(gap)), where=np.ptp(everything, 0) > 0)
        )
    return np.max(found, axis=0)


def describe(
    candidates: Candidates,
    chosen: Integers,
    *,
    is_proved: bool,
    seed: int,
    items: list[str],
    stimuli: pl.DataFrame,
    provenance: dict[str, str],
) -> Report:
    balance, sizes = differences(candidates, chosen), candidates.sizes
    item = ("row", *items[:1], "pair")[len(items)]
    search = [
        f"The candidates were {_joined([f'{size:,} {name}' for name, size in sizes.items()])}. "
        f"No {item} is used twice. {candidates.omissions}".strip(),
        "No other choice of sets has a smaller total distance."
        if is_proved
        else "The possible sets were too many to settle, so the search covered a pruned set of "
        "candidates, each item's nearest neighbours. A slightly closer matching may exist.",
    ]
    sections = [
        Section("Sets", search, data={"stimuli": stimuli}),
        Section("For a methods section", [_methods(candidates, chosen, balance, is_proved, seed)]),
    ]
    if len(balance):
        from lexdim.study.matching.figure import distributions  # Altair is slow to load

        note = (
            "The standardized difference is that of two conditions' means over their pooled "
            "standard deviation, for the two where it is largest."
        )
        tables = {"means": _means(candidates, chosen), "differences": balance}
        figures = {"distributions": distributions(_histograms(candidates, chosen))}
        sections.insert(1, Section("Balance", [note], tables, figures, headings=_HEADINGS))
    return Report("Matched stimuli", sections, provenance)


def _means(candidates: Candidates, chosen: Integers) -> pl.DataFrame:
    rows = []
    for at, control in enumerate(candidates.design.on):
        for name, members in zip(candidates.conditions, chosen.T, strict=True):
            values = pl.Series(candidates.values[members, at])
            rows.append((control, name, values.mean(), values.std(), values.min(), values.max()))
    numbers = dict.fromkeys(("mean", "sd", "min", "max"), pl.Float64)
    return pl.DataFrame(
        rows, {"control": pl.String, "condition": pl.String, **numbers}, orient="row"
    )


def _histograms(candidates: Candidates, chosen: Integers) -> pl.DataFrame:
    """Each condition's share of items in each bin of each control, before and after matching."""
    parts = []
    everyone = [np.flatnonzero(candidates.condition == at) for at in range(chosen.shape[1])]
    for control, values in zip(candidates.design.on, candidates.values.T, strict=True):
        low, span = values.min(), np.ptp(values)
        is_whole = (values % 1 == 0).all()
        step = max(np.ceil(span / _BINS), 1) if is_whole else span / _BINS or 1
        centres = low + step * np.arange(np.round(span / step) + 1)
        bins = np.round((values - low) / step).astype(np.int64)
        for stage, groups in (("all candidates", everyone), ("chosen", list(chosen.T))):
            for condition, members in zip(candidates.conditions, groups, strict=True):
                share = np.bincount(bins[members], minlength=len(centres)) / len(members)
                names = {"control": control, "stage": stage, "condition": condition}
                parts.append(pl.DataFrame({**names, "value": centres, "share": share}))
    return pl.concat(parts)


def _methods(
    candidates: Candidates, chosen: Integers, balance: pl.DataFrame, is_proved: bool, seed: int
) -> str:
    design = candidates.design
    factors = [
        f"{factor.column}: " + ", ".join(f"{span.name} {span}" for span in factor.spans)
        for factor in design.by
        if factor.spans
    ]
    conditions = "; ".join([_joined(candidates.conditions), *factors])
    among = f" with {_joined(list(map(str, design.where)))}" if design.where else ""
    controls = [
        name + ("" if limit == np.inf else f" (within {limit:g})" if limit else " (exactly)")
        for name, limit in (design.on | dict.fromkeys(design.exact, 0.0)).items()
    ]
    sentence = (
        f"From {len(candidates.row):,} candidates{among}, we used lexdim {VERSION} (seed {seed}) "
        f"to choose {len(chosen):,} in each of {chosen.shape[1]} conditions ({conditions}), "
        f"matched item by item on {_joined(controls)}"
    )
    if not len(balance):
        return f"{sentence}."
    largest = (
        np.ceil(np.round(balance["standardized_difference"].to_numpy().max() * 1000, 6)) / 1000
    )
    return (
        f"{sentence}, by minimizing the squared standardized distances within sets"
        f"{'' if is_proved else ' over a pruned set of candidates'}; no two conditions' means "
        f"differed by more than {max(largest, 0.001):g} standard deviations on any control."
    )


def _joined(parts: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))
