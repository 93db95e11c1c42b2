"""A user's table, whatever file it came from."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from typing import Any, Final, NoReturn

import numpy as np
import polars as pl

from lexdim.base.arrays import Integers
from lexdim.base.errors import LexdimError
from lexdim.io.source import Source
from lexdim.io.streams import DAMAGE, chunks_of
from lexdim.io.tables.cells import plain
from lexdim.io.tables.layout import Wanted

BATCH_ROWS: Final = 50_000
BATCH_CHARACTERS: Final = 8_000_000
BATCH_CELLS: Final = 5_000_000
MOST_COLUMNS: Final = 16_384  # as in a workbook
LARGEST_HELD: Final = 2_000_000_000  # bytes, unpacked, of a file that cannot be streamed

Advance = Callable[[int], None]  # hears of the file's bytes as they are read
OnFault = Callable[[int, str], None]  # hears of a bad line; if it returns, the line is skipped


@dataclass(frozen=True)
class Codebook:
    """What a Stata or SPSS file says of its columns, by their names."""

    labels: Mapping[str, str] = field(default_factory=dict)
    value_labels: Mapping[str, Mapping[Any, str]] = field(default_factory=dict)
    missing: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # under a file ending


@dataclass(frozen=True)
class Notes:
    """What a written table says of itself, in the formats that have a place for it."""

    provenance: Mapping[str, str]
    definitions: Mapping[str, str]  # of lexdim's own columns
    cut_from_texts: Sequence[str] = ()  # the columns that must not begin a formula
    codebook: Codebook = field(default_factory=Codebook)  # of the user's own columns


@dataclass(frozen=True)
class Rows:
    as_saved: pl.DataFrame  # for writing out again; a column may be MIXED
    lines: Integers  # where each row stands in the file, from 1

    @cached_property
    def frame(self) -> pl.DataFrame:
        return plain(self.as_saved)


@dataclass(frozen=True)
class Opening:
    """A file, and how it is to be read as a table."""

    source: Source
    wanted: Wanted
    encoding: str
    sheet: str | None
    header: int | str | None
    advance: Advance
    on_fault: OnFault

    def whole_file(self) -> bytes:
        """Measured before it is held, since a small archive may unpack to any size."""
        source, size = self.source, 0
        with source.open_raw() as raw, source.open_raw() as again:
            try:
                for chunk in chunks_of(source.decompress(raw)):
                    if (size := size + len(chunk)) > LARGEST_HELD:
                        raise too_large(source.name)
                return source.decompress(again).read()
            except DAMAGE as error:
                raise source.damaged(error) from error

    def in_batches(self, frame: pl.DataFrame, lines: Integers) -> Iterator[Rows]:
        for start in range(0, max(len(frame), 1), BATCH_ROWS):
            part = frame.slice(start, BATCH_ROWS)
            yield Rows(part, lines[start : start + BATCH_ROWS])
            self.advance(self.source.size * len(part) // max(len(frame), 1))


class Table:
    """Rows in batches, which can be read once. `sample` is the first batch."""

    def __init__(
        self,
        name: str,
        batches: Iterator[Rows],
        *,
        has_header: bool = True,
        codebook: Codebook | None = None,
    ) -> None:
        self.name, self.has_header, self.codebook = name, has_header, codebook or Codebook()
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
        fail_at(self.name, line, cause)

    def require(self, rows: Rows, is_sound: pl.Series, cause: str, values: pl.Series) -> None:
        """Fail at the first row that is not sound. Its value replaces `{}` in the cause."""
        if len(bad := (~is_sound.fill_null(False)).arg_true()):
            self.fail(int(rows.lines[bad[0]]), cause.replace("{}", repr(values[bad[0]])[:60]))


def fail_at(name: str, line: int, cause: str) -> NoReturn:
    raise LexdimError(f"{name}, line {line}: {cause}.")


def check_width(name: str, columns: int) -> None:
    if columns > MOST_COLUMNS:
        raise LexdimError(f"{name} has {columns:,} columns, and the limit is {MOST_COLUMNS:,}.")


def too_large(name: str) -> LexdimError:
    return LexdimError(f"{name} unpacks to over 2 GB, the limit for its kind. Save it as CSV.")
