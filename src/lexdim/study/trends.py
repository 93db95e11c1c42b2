"""Adjectives followed through a lexicon's groups of years."""

import re
from collections.abc import Sequence

import numpy as np
import polars as pl

from lexdim.api.lexicon import Lexicon
from lexdim.base.arrays import frame
from lexdim.base.errors import listing
from lexdim.base.results import Section
from lexdim.english.morphology import lemmas
from lexdim.english.words import Words
from lexdim.reports import comparison_figures
from lexdim.study import differences, estimates
from lexdim.study.sides import Side, under_one_spelling

_MEASURES = {"sum of features": "words", "noun concreteness": "pairs"}


def year_groups(lexicon: Lexicon) -> list[str]:
    return [name for name in lexicon.groups if re.fullmatch(r"\d{4}(-\d{4}|s)?", name)]


def over_time_section(lexicon: Lexicon, words: Sequence[str], min_count: int) -> Section:
    written = Words.written(pl.Series(words, dtype=pl.String))
    adjectives = lemmas(written, "adjective").series().unique(maintain_order=True)
    years = year_groups(lexicon)
    periods = under_one_spelling([Side.of(lexicon.evidence.of_group(name)) for name in years])
    counts = [estimates.tallies_of(side, adjectives)["adjective"] for side in periods]
    present = [count >= min_count for count in counts]
    sums = estimates.feature_sums(periods, adjectives, present)[0]
    parts = []
    for name, side, is_present, total in zip(years, periods, present, sums, strict=True):
        found = total, estimates.noun_concreteness(side, adjectives)
        for (measure, supply), estimate in zip(_MEASURES.items(), found, strict=True):
            value, is_known = estimate.value, differences.has_intervals(supply, side)
            half = differences.margin(estimate) if is_known else np.nan
            labels = {"adjective": adjectives, "years": name, "measure": measure}
            values = {"value": value, "low": value - half, "high": value + half}
            parts.append(frame(labels | values).filter(is_present))
    table = pl.concat(parts).drop_nulls("value")
    notes, tables, charts = [], {}, {}
    if len(table):
        notes.append(
            f"Both measures, in each period that has the adjective {min_count} times or more. In "
            f"the chart, a period of {differences.FEWEST_DOCUMENTS} documents or more has a 95% "
            "interval for that point alone."
        )
        charts["over_time"] = comparison_figures.over_time(table)
        for measure in _MEASURES:
            rows = table.filter(measure=measure).rename({"years": measure})
            wide = rows.pivot("adjective", index=measure, values="value")
            tables[f"{measure.replace(' ', '_')}_by_period"] = wide
    if rare := [word for word in adjectives if word not in table["adjective"]]:
        notes.append(f"Too little data: no period has {listing(rare)} {min_count} times.")
    headings = {word: f"The measure of '{word}' in that period." for word in adjectives}
    headings |= dict.fromkeys(_MEASURES, "The period, in the table of this measure.")
    return Section("Over time", notes, tables, charts, {"over_time": table}, headings)
