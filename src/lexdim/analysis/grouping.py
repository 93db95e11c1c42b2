"""What `--by` and `--years` name: a table's column, one of lexdim's, or a part of a file's name."""

import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import TYPE_CHECKING

import polars as pl

from lexdim.analysis.joining import Joined
from lexdim.analysis.summary import PLACES, By, Runs, as_keys, check_distinct, names_in, no_column
from lexdim.base.errors import LexdimError, LexdimWarning, listing
from lexdim.io.source import Source
from lexdim.io.tables.cells import as_text, plain
from lexdim.io.tables.layout import plain_name
from lexdim.io.tables.table import Codebook

if TYPE_CHECKING:
    from lexdim.corpus.settings import Settings

Years = int | str | None  # a width, or ranges

_OF_FILES = ("folder", "file", "prefix", "year")


def _as_in_build(group_by: str | None = None, years: str | None = None) -> "Settings":
    from lexdim.corpus.settings import Settings  # most requests have no need of it

    return Settings(group_by=group_by, years=years)


@dataclass(frozen=True)
class _Key:
    name: str
    column: str | None  # what it is read from; the only file of an input may have no column
    of_file: dict[str, str | None] | None = None

    def values(self, table: pl.DataFrame, rows: int) -> pl.Series:
        if self.of_file is None:
            return table[self.name]
        if self.column is None:
            return pl.repeat(next(iter(self.of_file.values())), rows, dtype=pl.String, eager=True)
        files = table[self.column]
        return _renamed(files, {name: self.of_file[name] for name in files.unique()})


def _renamed(values: pl.Series, names: dict[str, str | None]) -> pl.Series:
    return values.replace_strict(names, default=None, return_dtype=pl.String)


@dataclass(frozen=True)
class Grouping:
    by: tuple[str, ...]
    years: str | None
    sources: Sequence[Source]

    @classmethod
    def of(cls, by: By, years: Years, sources: Sequence[Source] = ()) -> "Grouping | None":
        """None if no groups are asked for."""
        names = names_in(by)
        if years is None:
            return cls(names, None, sources) if names else None
        return cls(names or ("year",), _as_in_build(years=str(years) or "none").years, sources)

    def summed_up(self, parts: Iterable[Joined]) -> Joined:
        """The means of our columns in each group. Only sums are kept, for each text and group."""
        first = next(parts := iter(parts))
        ours = {name: called for called, name in first.names.items()}
        keys = [self._key(name, first, ours.get("file")) for name in self.by]
        check_distinct(by := [key.name for key in keys])
        measures = [
            called
            for called, name in first.names.items()
            if first.table[called].dtype.is_numeric() and name not in PLACES and called not in by
        ]
        gathered, of_inputs = [], []
        for part in chain([first], parts):
            table = plain(part.table)
            labels = [key.values(table, len(table)) for key in keys]
            text = table[ours["doc"]] if "doc" in ours else None
            gathered.append(Runs.of(labels, text, [table[name] for name in measures]))
            # A group whose texts have no pair is still a group.
            if (given := part.inputs) is not None and all(
                key.column in (None, *given.columns) for key in keys
            ):
                rows = len(given) if given.width else 1
                of_inputs.append(as_keys([k.values(plain(given), rows) for k in keys]).unique())
        runs, codebook = Runs.together(gathered), first.codebook
        if self.years:
            binned, *of_inputs = self._in_periods([runs.keys, *of_inputs], by)
            runs, codebook = replace(runs, keys=binned), Codebook(codebook.labels)
        summary = runs.summary(by, measures, *of_inputs)
        return Joined(summary.table(), first.names, codebook, summary=summary)

    def _key(self, name: str, part: Joined, file_column: str | None) -> _Key:
        columns, kind = part.table.columns, plain_name(name)
        found = [c for c in columns if c == name] or [c for c in columns if plain_name(c) == kind]
        # The year is that of a file's own name, whatever folders it is in.
        if found and not (found[0] == file_column and self.years and self.sources):
            return _Key(found[0], found[0])
        if kind not in _OF_FILES or not self.sources:
            also = " Files also group by folder, prefix or year." if self.sources else ""
            raise LexdimError(f"{no_column(name, 'group by', columns)}{also}")
        settings = _as_in_build("file", "1") if kind == "year" else _as_in_build(kind)
        groups = {s.name: settings.group_of(s) for s in self.sources}
        if not any(groups.values()):
            raise LexdimError(
                f"There is no column {name!r}, and no {kind} in the name of {listing(groups, 3)}."
                + " For years that name folders, use --by folder." * (kind == "year")
            )
        _notify_of_strays(f"No {kind} in the name of", [n for n in groups if not groups[n]])
        return _Key(kind, file_column, groups)

    def _in_periods(self, tables: list[pl.DataFrame], by: list[str]) -> list[pl.DataFrame]:
        """`years` applies to the key `year`, or else to the one that has years."""
        values = [as_text(key.drop_nulls().unique()).sort() for key in pl.concat(tables)]
        year_in = _as_in_build(years="1").group_name
        dated = [key for key in values if key.is_empty() or any(map(year_in, key))]
        named = [key for key, name in zip(values, by, strict=True) if plain_name(name) == "year"]
        if not dated or len(dated := named or dated) > 1:
            raise LexdimError(
                f"--years needs one --by that holds years, and of {listing(by)}, "
                f"{'several do' if dated else 'none does'}. For files' names, add --by year."
            )
        period_of, key = _as_in_build(years=self.years).group_name, dated[0].name
        periods = {value: period_of(value) for value in dated[0]}
        _notify_of_strays(
            f"--years {self.years} has no period for", [v for v in periods if not periods[v]]
        )
        return [table.with_columns(_renamed(as_text(table[key]), periods)) for table in tables]


def _notify_of_strays(cause: str, strays: list[str]) -> None:
    if strays:
        notice = f"{cause} {listing(strays)}. Their rows are the last group, which has no name."
        warnings.warn(notice, LexdimWarning, stacklevel=2)
