"""The one addition of COUNTS: of shards, of workers' results and of lexicons.

Strings are slow to compare, so each word is put in order once, and rows go by its number.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Final, Self

import numpy as np
import polars as pl

from lexdim.base.arrays import Integers, distinct
from lexdim.lexicon.counts import KEYS, SCHEMAS, Counts

FRAMES: Final = ("vocabulary", "groups", *SCHEMAS)

_FEWEST_TO_ADD = 3_000_000  # rows


@dataclass(frozen=True)
class NumberedCounts:
    """COUNTS whose `group` is a position in `groups`, and whose other keys are in `vocabulary`.

    Until they are summed, a name or a row may come more than once.
    """

    vocabulary: pl.Series
    groups: pl.Series
    tables: dict[str, pl.DataFrame]

    @classmethod
    def of(cls, counts: Counts) -> Self:
        names: dict[bool, list[pl.Series]] = {False: [], True: []}

        def numbered(key: pl.Series) -> pl.Series:
            values, positions = distinct(key)
            earlier = names[key.name == "group"]
            positions = positions + sum(map(len, earlier))
            earlier.append(values)
            return pl.Series(key.name, positions)

        tables = {
            name: table.with_columns(numbered(table[key]) for key in KEYS[name])
            for name, table in counts.tables.items()
        }
        return cls(pl.concat(names[False]), pl.concat(names[True]), tables)

    @classmethod
    def of_frames(cls, frames: Sequence[pl.DataFrame]) -> Self:
        vocabulary, groups, *tables = frames
        return cls(
            vocabulary.to_series(), groups.to_series(), dict(zip(SCHEMAS, tables, strict=True))
        )

    def frames(self) -> list[pl.DataFrame]:
        """All that there is to save, in the order of FRAMES."""
        names = [self.vocabulary.to_frame("word"), self.groups.to_frame("group")]
        return [*names, *(self.tables[name] for name in SCHEMAS)]

    @classmethod
    def sum(cls, parts: Sequence["NumberedCounts"]) -> Self:
        """With its names and rows in order."""
        vocabulary, words = _ranked([part.vocabulary for part in parts])
        groups, group = _ranked([part.groups for part in parts])
        tables = {}
        for name in SCHEMAS:
            own = [part.tables[name] for part in parts]
            keys = {
                key: _renumbered(own, key, group if key == "group" else words) for key in KEYS[name]
            }
            tables[name] = _added(own, keys)
        return cls(vocabulary, groups, tables)

    @property
    def rows(self) -> int:
        return sum(map(len, self.tables.values()))

    def named(self) -> Counts:
        def with_names(name: str, table: pl.DataFrame) -> pl.DataFrame:
            keys = {
                key: (self.groups if key == "group" else self.vocabulary).gather(table[key])
                for key in KEYS[name]
            }
            return table.with_columns(**keys).cast(SCHEMAS[name])

        return Counts(**{name: with_names(name, table) for name, table in self.tables.items()})


def narrow_table(columns: dict[str, Integers]) -> pl.DataFrame:
    """Most counts fit a byte, and small tables are quick to send and to save."""

    def narrowed(values: Integers) -> Integers:
        largest = max(int(values.max(initial=0)), -int(values.min(initial=0)))
        return values.astype(np.min_scalar_type(-largest - 1))

    return pl.DataFrame({name: narrowed(values) for name, values in columns.items()})


def _ranked(lists: list[pl.Series]) -> tuple[pl.Series, list[Integers]]:
    """The different names in order, null first, and each list's positions among them."""
    values, positions = distinct(pl.concat(lists, rechunk=True))
    order = values.arg_sort()
    in_order = values.gather(order)
    is_new = in_order.ne_missing(in_order.shift()).to_numpy(writable=True)
    is_new[:1] = True
    rank = np.empty(len(values), np.int64)
    rank[order.to_numpy()] = is_new.cumsum() - 1
    ends = np.cumsum([len(names) for names in lists])
    return in_order.filter(is_new), np.split(rank[positions], ends[:-1])


def _renumbered(tables: list[pl.DataFrame], key: str, numbers: list[Integers]) -> Integers:
    return np.concatenate(
        [new.take(table[key].to_numpy()) for table, new in zip(tables, numbers, strict=True)]
    )


def _added(tables: list[pl.DataFrame], keys: dict[str, Integers]) -> pl.DataFrame:
    """`keys` has each key of all the tables' rows, end to end."""
    different, row = np.unique(_combined(keys.values()), return_inverse=True)
    example = np.empty(len(different), np.intp)
    example[row] = np.arange(len(row))
    columns = {name: values.take(example) for name, values in keys.items()}
    rows = np.split(row, np.cumsum([len(table) for table in tables])[:-1])
    for name in tables[0].drop(keys).columns:
        columns[name] = np.zeros(len(different), np.int64)
        for table, own in zip(tables, rows, strict=True):
            np.add.at(columns[name], own, table[name].to_numpy().astype(np.int64))
    return pl.DataFrame(columns)


def _combined(keys: Iterable[Integers]) -> Integers:
    """One number for each row, in the order of the keys."""
    combined, *others = keys
    for key in others:
        size = int(key.max(initial=0)) + 1
        if (int(combined.max(initial=0)) + 1) * size > np.iinfo(np.int64).max:
            combined = np.unique(combined, return_inverse=True)[1]
        combined = combined * size + key
    return combined


class RunningSum:
    """Adds parts once they outweigh the sum so far, for linear time in bounded memory."""

    def __init__(self) -> None:
        self._parts = [NumberedCounts.of(Counts.of())]
        self._waiting_rows = 0

    def add(self, counts: NumberedCounts) -> None:
        if self._waiting_rows > max(2 * self._parts[0].rows, _FEWEST_TO_ADD):
            self._parts, self._waiting_rows = [NumberedCounts.sum(self._parts)], 0
        self._parts.append(counts)
        self._waiting_rows += counts.rows

    def total(self) -> Counts:
        return NumberedCounts.sum(self._parts).named()


def sum_of(parts: Iterable[Counts]) -> Counts:
    """With its rows in order."""
    return NumberedCounts.sum(list(map(NumberedCounts.of, parts))).named()
