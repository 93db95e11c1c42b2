"""A user's table, whatever file it came from."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain
from typing import Final, NoReturn

import numpy as np
import polars as pl

from lexdim.base.arrays import Integers
from lexdim.base.errors import LexdimError

BATCH_ROWS: Final = 50_000
BATCH_CHARACTERS: Final = 8_000_000
MOST_COLUMNS: Final = 16_384  # as in a workbook

Advance = Callable[[int], None]  # hears of the file's bytes as they are read
OnFault = Callable[[int, str], None]  # hears of a bad line; if it returns, the line is skipped


@dataclass(frozen=True)
class Notes:
    """What a written table says of itself, in the formats that have a place for it."""

    provenance: Mapping[str, str]
    definitions: Mapping[str, str]  # of lexdim's own columns


@dataclass(frozen=True)
class Rows:
    frame: pl.DataFrame
    lines: Integers  # where each row stands in the file, from 1


class Table:
    """Rows in batches, which can be read once. `sample` is the first batch."""

    def __init__(self, name: str, batches: Iterator[Rows], *, has_header: bool = True) -> None:
        self.name, self.has_header = name, has_header
        self._first, self._rest = next(batches), batches
        self.sample = self._first.frame
        self.columns = self.sample.columns
        check_width(name, len(self.columns))

    @classmethod
    def of(cls, name: str, frame: pl.DataFrame, *, has_header: bool = True) -> "Table":
        return cls(name, iter([Rows(frame, np.arange(len(frame)) + 1)]), has_header=has_header)

    def batches(self) -> Iterator[Rows]:
        return chain([self._first], self._rest)

    def whole(self) -> Rows:
        batches = list(self.batches())
        return Rows(
            pl.concat(rows.frame for rows in batches),
            np.concatenate([rows.lines for rows in batches]),
        )

    def fail(self, line: int, cause: str) -> NoReturn:
        raise LexdimError(f"{self.name}, line {line}: {cause}.")

    def require(self, rows: Rows, is_sound: pl.Series, cause: str, values: pl.Series) -> None:
        """Fail at the first row that is not sound. Its value replaces `{}` in the cause."""
        if len(bad := (~is_sound.fill_null(False)).arg_true()):
            self.fail(int(rows.lines[bad[0]]), cause.replace("{}", repr(values[bad[0]])[:60]))


def check_width(name: str, columns: int) -> None:
    if columns > MOST_COLUMNS:
        raise LexdimError(f"{name} has {columns:,} columns, and the limit is {MOST_COLUMNS:,}.")


def default_names(width: int) -> list[str]:
    return [f"column_{number}" for number in range(1, width + 1)]
