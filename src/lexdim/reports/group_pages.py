"""The pages of `--by`, and of one text by its sentences or paragraphs."""

import re
from dataclasses import replace
from pathlib import PurePosixPath

import numpy as np
import polars as pl

from lexdim.analysis.columns import Column, notes_on
from lexdim.analysis.frames import attach
from lexdim.analysis.summary import Summary, labels_of, main_scores
from lexdim.base.arrays import ratio
from lexdim.base.errors import LexdimError
from lexdim.base.results import Report, Section
from lexdim.io.tables.cells import as_text
from lexdim.io.tables.table import Codebook
from lexdim.reports import group_figures
from lexdim.reports.headings import interval_headings

_MOST_GROUPS, _MOST_DRAWN, _MOST_SERIES = 1000, 40, 6
_YEAR = r"((?:1[4-9]|20)[0-9]{2})"  # participants are often numbered from 1001
_PERIOD = rf"{_YEAR}(?:[-–]{_YEAR}|s)?"
_DRAWN = ["n", "mean", "low", "high"]
_SHORTEST_COURSE, _MOST_LISTED = 5, 5000  # rows
_WINDOWS, _POINTS = 15, 400  # of a course: the windows that would cover it, and the most drawn
_HEADINGS = {
    "rows": "The group's rows.",
    "texts": "The texts that those rows are in.",
    "n": "The group's rows that have this score.",
    "mean": "The score's mean over those rows.",
    "difference": "The group's mean, less the first group's.",
    "effect": "Hedges' g: the difference, in the two groups' pooled standard deviations.",
    **interval_headings("difference", "effect"),
}


def groups_report(
    summary: Summary, columns: dict[str, Column], codebook: Codebook, provenance: dict[str, str]
) -> Report:
    if (groups := len(summary.groups)) > _MOST_GROUPS:
        raise LexdimError(
            f"A page holds {_MOST_GROUPS:,} groups, and these are {groups:,}. Write .csv or .xlsx."
        )
    main = summary.main_scores(columns)
    labelled = pl.DataFrame({key.name: _in_words(key, codebook) for key in summary.groups})
    by = " / ".join(labelled.columns)
    first = "".join(f" ({by}: {name})" for name in labels_of(labelled.head(1)))

    headings = _HEADINGS | dict.fromkeys(labelled.columns, "What the rows are grouped by.")

    def section(title: str, paragraphs: list[str], names: list[str]) -> Section:
        defined = [f"{name}: {columns[name].note}" for name in names if name in columns]
        tables = {name: attach(labelled, summary.of_measure(name)) for name in names}
        return Section(title, paragraphs + defined, tables, headings=headings)

    method = (
        "The 95% intervals are not adjusted for their number. "
        + ("They are clustered by text, and need two texts. " * ("texts" in summary.counts.columns))
        + f"Each difference is from the first group{first}. The effect "
        "is Hedges' g: that difference, in the two groups' pooled standard deviations."
    )
    sections = [
        replace(_overview(summary, labelled, main), headings=headings),
        section("Means and differences", [method], main),
        section("Other columns", [], [name for name in summary.measures if name not in main]),
    ]
    return Report(f"Means by {' and '.join(summary.groups.columns)}", sections, provenance)


def _in_words(key: pl.Series, codebook: Codebook) -> pl.Series:
    """As text, with the labels that Stata or SPSS has for its codes."""
    labels = codebook.value_labels.get(key.name, {})
    texts = zip(key, as_text(key), strict=True)
    words = [f"{text} {labels[code]}" if code in labels else text for code, text in texts]
    return pl.Series(words, dtype=pl.String)


def _overview(summary: Summary, labelled: pl.DataFrame, main: list[str]) -> Section:
    sizes = {"groups": attach(labelled, summary.counts)}
    if not summary.counts["rows"].sum() or not main:
        return Section("Groups", ["There are no rows to draw."], sizes)
    note = "Each point is a group's mean, and its bar the 95% interval."
    groups = summary.counts.with_columns(group=pl.Series(labels_of(labelled))).with_row_index()
    if (dated := _periods(labelled)) is not None:
        drawn = groups.hstack(dated).drop_nulls("year")
        note += " Rows with no year are only in the tables." * (len(drawn) < len(groups))
    else:
        largest = groups.sort("rows", descending=True, maintain_order=True).head(_MOST_DRAWN)
        drawn = largest.sort("index")
        note += f" These are the {_MOST_DRAWN} largest groups." * (len(drawn) < len(groups))
    table = pl.concat(
        drawn.hstack(summary.of_measure(name)[drawn["index"], _DRAWN]).with_columns(
            measure=pl.lit(name)
        )
        for name in main
    )
    by = " / ".join(labelled.columns)
    figure = group_figures.group_means(table, by) if dated is None else group_figures.trend(table)
    return Section("Groups", [note], sizes, {"group_means": figure})


def _periods(labelled: pl.DataFrame) -> pl.DataFrame | None:
    """Each group's place in time and its line, if one key is of years and the lines are few."""
    for key in labelled:
        periods = {name: re.fullmatch(_PERIOD, name) for name in key.drop_nulls()}
        years = {name: (int(m[1]) + int(m[2] or m[1])) / 2 for name, m in periods.items() if m}
        others = pl.DataFrame({other.name: other for other in labelled if other.name != key.name})
        series = labels_of(others) or [""] * len(key)
        if len(years) == len(periods) > 1 and len(set(series)) <= _MOST_SERIES:
            return pl.DataFrame(
                {
                    "year": pl.Series(map(years.get, key), dtype=pl.Float64),
                    "period": key,
                    "series": series,
                }
            )
    return None


def has_course(rows: pl.DataFrame, columns: dict[str, Column]) -> bool:
    """Whether the rows of one input are enough parts of one text, and not of a table's many."""
    places = (
        rows[called] for called, column in columns.items() if column.name in ("doc", "column")
    )
    return len(rows) >= _SHORTEST_COURSE and all(place.n_unique() == 1 for place in places)


def course_report(
    rows: pl.DataFrame, columns: dict[str, Column], unit: str, provenance: dict[str, str]
) -> Report:
    """`rows` are one text's sentences, paragraphs or lines."""
    ours = {column.name: rows[called] for called, column in columns.items()}
    main, texts = main_scores(columns), ours["sentence" if unit == "sentence" else "text"]
    reach = max(len(rows) // (2 * _WINDOWS), 1)
    at = np.unique(np.linspace(0, len(rows) - 1, _POINTS).round().astype(int))
    first, after = (at - reach).clip(0), (at + reach + 1).clip(max=len(rows))
    places = {"number": at + 1, "first": first + 1, "last": after}

    def moving_mean(name: str) -> pl.DataFrame:
        weights = ours["words"].fill_null(0) * rows[name].is_not_null()
        sums, sizes = (
            np.append(np.intp(0), v.cum_sum()) for v in (rows[name].fill_null(0) * weights, weights)
        )
        mean = ratio(sums[after] - sums[first], sizes[after] - sizes[first])
        own = {"mean": mean, "begins": texts.gather(at).str.head(80), "measure": name}
        return pl.DataFrame(places | own, nan_to_null=True)

    note = (
        f"Each line is the mean of the {2 * reach + 1:,} {unit}s around that place, weighted by "
        "their words. Near the ends there are fewer."
    )
    figure = group_figures.course(pl.concat(map(moving_mean, main)), unit)
    numbers = {"#": pl.int_range(len(rows), eager=True) + 1}
    same_in_all = [ours[name].name for name in ("file", "doc") if name in ours]
    order = dict.fromkeys([texts.name, *main, *(c for c in rows.columns if c not in same_in_all)])
    table = pl.DataFrame(numbers | {name: rows[name] for name in order})
    defined = [f"{name}: {note}" for name, note in notes_on(columns).items() if name in main]
    headings = notes_on(columns) | {"#": f"The {unit}'s place in the text, from 1."}
    listed = Section(f"{unit.capitalize()}s", defined, {f"{unit}s": table}, headings=headings)
    if len(rows) > _MOST_LISTED:
        advice = (
            f"The {len(rows):,} {unit}s are too many to list here. Write .csv or .xlsx for them."
        )
        listed = Section(listed.title, [advice, *defined])
    sections = [Section("Course", [note], figures={"course": figure}), listed]
    title = PurePosixPath(ours["file"][0]).name if "file" in ours else "The text"
    return Report(f"{title}, by {unit}", sections, provenance)
