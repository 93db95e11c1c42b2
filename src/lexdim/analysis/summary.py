"""A table's means by group, from sums that are gathered a part at a time."""

import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Final

import numpy as np
import polars as pl

from lexdim.analysis.clustered import Clusters
from lexdim.analysis.columns import Column, short_table
from lexdim.analysis.frames import attach
from lexdim.analysis.natural_order import natural_ranks
from lexdim.base.arrays import Floats
from lexdim.base.errors import LexdimError, LexdimWarning, listing
from lexdim.io.tables.cells import as_text
from lexdim.io.tables.layout import unique_names

By = str | Sequence[str] | None

PLACES: Final = ("doc", "start", "end", "noun_start", "noun_end", "line", "occurrence")

_MAIN_SCORES = 4
_COUNTS = {"rows": "The group's rows", "texts": "The texts that those rows are in"}
_MEANS = {
    "mean_low": "The lower end of the 95% interval of the mean of `{}`",
    "mean_high": "The upper end of the 95% interval of the mean of `{}`",
    "n": "The group's rows that have a value of `{}`",
}
_CONTRASTS = {
    "difference": "The group's mean of `{}`, less the first group's",
    "difference_low": "The lower end of the 95% interval of the difference in `{}`",
    "difference_high": "The upper end of the 95% interval of the difference in `{}`",
    "effect": "Hedges' g: the difference in `{}`, in the two groups' pooled standard deviations",
    "effect_low": "The lower end of the 95% interval of Hedges' g for `{}`",
    "effect_high": "The upper end of the 95% interval of Hedges' g for `{}`",
}


def main_scores(columns: dict[str, Column]) -> list[str]:
    """The few for a figure or a terminal. Each text column's are together, score by score."""
    scores = [called for called in short_table(columns) if columns[called].type == pl.Float64]
    chosen = list(dict.fromkeys(columns[called].name for called in scores))[:_MAIN_SCORES]
    return [called for called in scores if columns[called].name in chosen]


def _called(measure: str, part: str) -> str:
    return measure + f"_{part}".removeprefix("_mean")


@dataclass(frozen=True)
class Summary:
    groups: pl.DataFrame  # a row for each, in order, and a column for each `by`
    counts: pl.DataFrame  # their `rows`, and their `texts` if a text can have several rows
    measures: dict[str, pl.DataFrame]

    def table(self) -> pl.DataFrame:
        def named(parts: Iterable[str]) -> list[pl.Series]:
            tables = self.measures.items()
            return [table[p].alias(_called(name, p)) for name, table in tables for p in parts]

        rows, *texts = self.counts
        columns = [rows, *named(["mean", *_MEANS]), *texts, *named(_CONTRASTS)]
        names = unique_names([column.name for column in columns])
        return attach(self.groups, pl.DataFrame(dict(zip(names, columns, strict=True))))

    def of_measure(self, name: str) -> pl.DataFrame:
        """Its `n`, `mean`, `low` and `high`, and then its contrasts."""
        return self.measures[name].rename({"mean_low": "low", "mean_high": "high"})

    def main_scores(self, columns: dict[str, Column]) -> list[str]:
        return main_scores({name: columns[name] for name in self.measures if name in columns})

    def declared(self, columns: dict[str, Column]) -> dict[str, Column]:
        """The declarations of the table's columns, from those of the columns that it sums up."""
        ours = [Column(name, pl.Int64, "", _COUNTS[name]) for name in self.counts.columns]
        ours += [
            Column(
                _called(name, part), pl.Int64 if part == "n" else pl.Float64, "", of.format(name)
            )
            for name in self.measures
            for part, of in (_MEANS | _CONTRASTS).items()
        ]
        return {c.name: c for c in ours if c.name not in self.groups.columns} | columns


@dataclass(frozen=True)
class Runs:
    """Rows, added up within each text and group. Columns go by number, whatever users call them."""

    keys: pl.DataFrame
    sums: pl.DataFrame  # or the values themselves, if every row is a text

    @classmethod
    def of(cls, keys: list[pl.Series], text: pl.Series | None, values: list[pl.Series]) -> "Runs":
        labels = as_keys(keys)
        numbers = {
            str(at): c.alias("").cast(pl.Float64).fill_nan(None) for at, c in enumerate(values)
        }
        if text is None:
            return cls(labels, pl.DataFrame(numbers))
        value = pl.col(list(numbers))
        runs = (
            labels.with_columns(text=text, **numbers)
            .group_by(*labels.columns, "text", maintain_order=True)
            .agg(
                value.sum(),
                value.count().name.prefix("size "),
                value.var(ddof=0).name.prefix("variance "),
                rows=pl.len(),
            )
        )
        return cls(runs.select(labels.columns), runs.drop(labels.columns))

    @classmethod
    def together(cls, parts: Sequence["Runs"]) -> "Runs":
        return cls(pl.concat(p.keys for p in parts), pl.concat(p.sums for p in parts))

    def sums_of(self, at: int) -> tuple[Floats, Floats, Floats]:
        """Each run's number of known values, their sum and their variance."""
        sums = self.sums[str(at)]
        if "text" not in self.sums.columns:
            sizes, variances = sums.is_not_null(), np.zeros(len(sums))
        else:
            sizes = self.sums[f"size {at}"]
            variances = self.sums[f"variance {at}"].fill_null(0).to_numpy()
        return sizes.cast(pl.Float64).to_numpy(), sums.fill_null(0).to_numpy(), variances

    def summary(self, by: Sequence[str], measures: Sequence[str], *others: pl.DataFrame) -> Summary:
        """`others` are the keys of further groups, which may have no rows."""
        groups = _in_order(pl.concat([self.keys.unique(), *others]).unique())
        group = self.keys.join(
            groups.with_row_index(), groups.columns, "left", nulls_equal=True, maintain_order="left"
        )["index"].to_numpy()
        text = self.sums.get_column("text", default=None)
        clusters = Clusters.of(
            len(groups), group, np.arange(len(group)) if text is None else text.to_numpy()
        )
        rows = np.bincount(group, None if text is None else self.sums["rows"], len(groups))
        texts = np.bincount(clusters.group, minlength=len(groups))
        counts = {"rows": rows} | ({} if text is None else {"texts": texts})
        groups.columns = list(by)
        _notify_of_lone_texts(groups.filter((texts == 1) & (rows > 1)))
        estimates = {
            name: pl.DataFrame(clusters.estimates(*self.sums_of(at)), nan_to_null=True).cast(
                {"n": pl.Int64}
            )
            for at, name in enumerate(measures)
        }
        return Summary(groups, pl.DataFrame(counts).cast(pl.Int64), estimates)


def as_keys(columns: Sequence[pl.Series]) -> pl.DataFrame:
    """Spaces around a label make no other group, and a blank is no label."""

    def tidy(column: pl.Series) -> pl.Series:
        if column.dtype.is_nested():
            column = as_text(column)
        if column.dtype == pl.String:
            return column.str.strip_chars().replace("", None)
        return column.fill_nan(None) if column.dtype.is_float() else column

    return pl.DataFrame([tidy(column.alias(f"key {at}")) for at, column in enumerate(columns)])


def _in_order(groups: pl.DataFrame) -> pl.DataFrame:
    """A group that lacks a label comes last, so that it is not what the others are set against."""
    ranks = pl.DataFrame([natural_ranks(column).alias(column.name) for column in groups])
    lacks_label = pl.any_horizontal(pl.all().is_null())
    order = ranks.with_row_index().sort(lacks_label, *ranks.columns, nulls_last=True)
    return groups[order["index"]]


def labels_of(groups: pl.DataFrame) -> list[str]:
    cells = zip(*(as_text(column).fill_null("(none)") for column in groups), strict=True)
    return [" / ".join(row) for row in cells]


def _notify_of_lone_texts(groups: pl.DataFrame) -> None:
    if len(groups):
        warnings.warn(
            "An interval needs two texts or more, and these groups have one: "
            f"{listing(labels_of(groups), 6)}. In a text file, --unit paragraph makes each "
            "paragraph a text.",
            LexdimWarning,
            stacklevel=2,
        )


def names_in(by: By) -> tuple[str, ...]:
    names = tuple(by) if isinstance(by, list | tuple) else () if by is None else (by,)
    if not all(isinstance(name, str) for name in names):
        raise LexdimError(f"by takes a column's name, or a list of names, not {repr(by)[:60]}.")
    return tuple(map(str, names))


def check_distinct(by: Sequence[str]) -> None:
    if len(set(by)) < len(by):
        raise LexdimError(f"--by names a column twice: {listing(by)}.")


def no_column(name: str, purpose: str, columns: Sequence[str]) -> LexdimError:
    return LexdimError(
        f"There is no column {name!r} to {purpose}. The columns are {listing(columns, 40)}."
    )


def summarize(
    table: pl.DataFrame,
    by: str | Sequence[str],
    columns: Sequence[str] | None = None,
    *,
    cluster: str | None = None,
) -> pl.DataFrame:
    """Each group's means, and their differences from the first group's, with 95% intervals.

    Rows with the same value of `cluster` are one text's. By default that is `doc`, if the table has
    it. Nulls are left out, so `NAME_n` says how many rows each mean rests on.
    """
    if not isinstance(table, pl.DataFrame):
        raise LexdimError("summarize takes a Polars frame. For pandas, use polars.from_pandas.")
    if not (keys := names_in(by)):
        raise LexdimError("by needs the name of a column.")
    check_distinct(keys)
    # Beside a user's own `doc`, ours is `lexdim_doc`.
    cluster = cluster or next((c for c in ("lexdim_doc", "doc") if c in table.columns), None)
    named = {"group by": keys, "cluster by": names_in(cluster), "average": names_in(columns)}
    for purpose, names in named.items():
        if absent := [name for name in names if name not in table.columns]:
            raise no_column(absent[0], purpose, table.columns)
    measures = [
        name
        for name in named["average"] or table.columns
        if table[name].dtype.is_numeric()
        and name not in (*keys, cluster)
        and name.removeprefix("lexdim_") not in PLACES
    ]
    text = None
    if cluster:  # a row without one is a text of its own
        ranks = table[cluster].alias("text").rank("dense").cast(pl.Int64)
        text = ranks.fill_null(pl.int_range(len(table), eager=True) + len(table) + 1)
    runs = Runs.of([table[name] for name in keys], text, [table[name] for name in measures])
    return runs.summary(keys, measures).table()
