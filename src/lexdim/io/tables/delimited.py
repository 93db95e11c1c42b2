"""CSV and its relatives. Every cell is read as text, so 007 stays 007."""

import csv
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from itertools import chain, compress, count, islice
from typing import IO, Any, Final, NamedTuple

import numpy as np
import polars as pl

from lexdim.base.errors import LexdimError, listing
from lexdim.base.notices import notify
from lexdim.io.source import LONGEST_LINE, whole_lines
from lexdim.io.streams import CHUNK_BYTES
from lexdim.io.tables.header import SAMPLE_ROWS, Layout, Line, find_layout, top_lines
from lexdim.io.tables.table import (
    BATCH_CELLS,
    BATCH_CHARACTERS,
    BATCH_ROWS,
    Opening,
    Rows,
    Table,
    check_width,
)

LONGEST_CELL: Final = 100_000_000  # characters

_MOST_DELIMITERS = 10_000_000  # in one row, those inside quotes too
_DELIMITERS = "\t;|,"  # on a tie the first wins, since a comma may be a decimal one
_DECLARED = re.compile(r'"?sep=(.)"?\s*')  # Excel's hint
# Between tabs, a quote that begins a cell and does not end it on the same line.
_OPEN_QUOTE = re.compile(r'"(?<![^\t\r\n]")(?!(?:[^"\r\n]++|"")*+"(?![^\t\r\n]))')


class _Reader(NamedTuple):
    rows: Iterator[list[str]]
    parser: Any  # its `line_num` is that of the last line read


@dataclass(frozen=True)
class _Dialect:
    opening: Opening
    delimiter: str
    is_declared: bool  # by a first line, which is no row of the table
    quotes: bool = True

    @contextmanager
    def reader(self, *, strict: bool = False, metered: bool = False) -> Iterator[_Reader]:
        source, advance = self.opening.source, self.opening.advance if metered else None
        quoting: Any = csv.QUOTE_MINIMAL if self.quotes else csv.QUOTE_NONE
        with source.open_text(self.opening.encoding, advance) as stream:
            ticks = count(1)  # each row takes one, which costs no Python
            lines = chain.from_iterable(self._bounded(stream, ticks))
            parser = csv.reader(lines, delimiter=self.delimiter, quoting=quoting, strict=strict)
            yield _Reader(compress(parser, ticks), parser)

    def _bounded(self, stream: IO[str], ticks: Iterator[int]) -> Iterator[list[str]]:
        """Runs of lines, until a row grows too large. Quotes let one span any number of lines."""
        size = delimiters = last_tick = 0
        while lines := stream.readlines(CHUNK_BYTES):
            if (tick := next(ticks)) > last_tick + 1:  # a row has ended since the last run
                size = delimiters = 0
            text, last_tick = "".join(lines), tick
            size, delimiters = size + len(text), delimiters + text.count(self.delimiter)
            if size > LONGEST_LINE or delimiters > _MOST_DELIMITERS:
                raise LexdimError(
                    f"{self.opening.source.name} has a row with over {LONGEST_LINE:,} characters "
                    f"or {_MOST_DELIMITERS:,} of {self.delimiter!r}, which is the limit."
                )
            yield lines

    def top(self, rows: Iterable[list[str]]) -> list[Line]:
        numbered = enumerate(_until_fault(rows), 1)
        return top_lines(islice(numbered, int(self.is_declared), None), self.opening.header)

    def layout(self, lines: list[Line]) -> Layout:
        opening = self.opening
        return find_layout(opening.source.name, lines, opening.wanted, opening.header)


def read_delimited(opening: Opening, delimiter: str | None = None) -> Table:
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_CELL))
    dialect, name = _dialect(opening, delimiter), opening.source.name
    with dialect.reader() as reader:
        lines = dialect.top(reader.rows)
    layout = dialect.layout(lines)
    width = max(len(line.row) for line in layout.header or [layout.first])
    check_width(name, width)
    layout.announce(name)
    batches = _batches(dialect, layout, width, _used_columns(dialect, layout, lines, width))
    return Table(name, batches, has_header=bool(layout.header))


def _until_fault(rows: Iterable[list[str]]) -> Iterator[list[str]]:
    """The last reading reports the fault, with its line."""
    with suppress(csv.Error):
        yield from rows


def _dialect(opening: Opening, delimiter: str | None) -> _Dialect:
    source, sample, size = opening.source, list[str](), 0
    with source.open_text(opening.encoding) as stream:
        while len(sample) < 2 * SAMPLE_ROWS and (line := stream.readline(BATCH_CHARACTERS - size)):
            sample.append(line)
            size += len(line)
    source.check_text("".join(sample), opening.encoding)
    if declared := _DECLARED.fullmatch(sample[0]) if sample else None:
        delimiter = declared[1]
    choices = [_Dialect(opening, choice, bool(declared)) for choice in delimiter or _DELIMITERS]
    dialect = max(choices, key=lambda choice: _merit(choice, sample))
    return replace(dialect, quotes=dialect.delimiter != "\t" or _has_sound_quotes(dialect))


def _merit(dialect: _Dialect, sample: list[str]) -> tuple[bool, float, bool]:
    """The best delimiter shows the wanted column, and gives the most rows the header's width.

    Decimal commas make every row split evenly at commas too, but never the header.
    """
    opening, delimiter = dialect.opening, dialect.delimiter
    is_usual = delimiter == ("\t" if opening.source.ending in (".tsv", ".tab") else ",")
    # Unquoted first, since a stray quotation mark in a file with tabs would swallow the sample.
    merits = [(False, 0.0, is_usual)]
    for quoting in [csv.QUOTE_NONE] * (delimiter == "\t") + [csv.QUOTE_MINIMAL]:
        lines = dialect.top(csv.reader(sample, delimiter=delimiter, quoting=quoting))  # type: ignore[arg-type]
        check_width(opening.source.name, min((len(line.row) for line in lines), default=0))
        with suppress(ValueError):  # the sample lacks the row that the user named, or any
            layout = dialect.layout(lines)
            widths = [len(line.row) for line in lines if line.number >= layout.first.number]
            agreeing = widths.count(widths[0]) / len(widths) if widths[0] > 1 else 0
            agreeing *= is_usual or agreeing >= 0.5
            merits.append((layout.holds(opening.wanted), agreeing, is_usual and not agreeing))
    return max(merits)


def _has_sound_quotes(dialect: _Dialect) -> bool:
    """Many tab-separated files quote nothing, and their quotation marks are part of the text.

    The whole file decides, so that a row is read alike wherever it stands.
    """
    with dialect.opening.source.open_text(dialect.opening.encoding) as stream:
        if not any(map(_OPEN_QUOTE.search, whole_lines(stream))):
            return True
    doubtful, line = [], 0
    with dialect.reader(strict=True) as (rows, parser):
        try:
            for row in rows:
                start, line = line + 1, parser.line_num
                if line > start and len(row) > 1 and _are_rows("\t".join(row), len(row)):
                    if line > start + 1:
                        return False
                    doubtful.append(line)
        except csv.Error:
            return False
    if doubtful:
        notify(
            dialect.opening.source.name,
            f"line {listing(doubtful)} is read as the end of a quoted cell. If it is a row, save "
            "the table as CSV or as a workbook",
        )
    return True


def _are_rows(text: str, width: int) -> bool:
    """Whether the lines between two quotation marks are each a row of the table."""
    rows = [line.split("\t") for line in text.splitlines()]
    return all(len(row) == width and row[0].strip() for row in rows)


def _used_columns(dialect: _Dialect, layout: Layout, lines: list[Line], width: int) -> list[int]:
    """All but those with no name and no cell, of which a spreadsheet may save thousands."""
    seen = (line.cells for line in lines if line.number >= layout.first.number)
    if unused := set(range(width)).difference(*seen):
        first = min(unused)
        with dialect.reader() as reader:
            for number, row in enumerate(_until_fault(reader.rows), 1):
                if number >= layout.start and any(row[first:]):
                    unused -= {at for at in unused if at < len(row) and row[at].strip()}
    return [column for column in range(width) if column not in unused]


def _batches(dialect: _Dialect, layout: Layout, width: int, used: list[int]) -> Iterator[Rows]:
    names, screen = layout.names(used), _Screen(dialect, layout, width, len(used))
    most_rows = min(BATCH_ROWS, BATCH_CELLS // len(used))
    header, first = screen.header, layout.start
    with dialect.reader(strict=True, metered=True) as (rows, parser):
        cells: list[str] = []
        lines: list[int] = []
        number = line = size = 0
        while True:
            try:
                for row in rows:
                    number, start, line = number + 1, line + 1, parser.line_num
                    if number < first:
                        continue
                    text = "".join(row)
                    if len(row) != width or not text or text.isspace() or row == header:
                        if not screen.keeps(row, start):
                            continue
                        row = (row + [""] * width)[:width]
                    cells += row if len(used) == width else [row[column] for column in used]
                    lines.append(start)
                    size += len(text)
                    if len(lines) >= most_rows or size > BATCH_CHARACTERS:
                        yield _rows(cells, lines, names)
                        cells, lines, size = [], [], 0
                break
            except csv.Error as error:
                if (number := number + 1) >= layout.first.number:
                    dialect.opening.on_fault(line + 1, _misquoted(error))
                line = parser.line_num
    screen.announce()
    yield _rows(cells, lines, names)


class _Screen:
    """Judges the rows that are blank, of another width, or the header again."""

    def __init__(self, dialect: _Dialect, layout: Layout, width: int, used: int) -> None:
        self._dialect, self._width, self._used = dialect, width, used
        self.header = layout.first.row if layout.header and used > 1 else None
        self._repeats: list[int] = []
        self._remarks: list[int] = []

    def keeps(self, row: list[str], line: int) -> bool:
        opening, width, text = self._dialect.opening, self._width, "".join(row)
        if not text.strip():
            return width == len(row) == 1  # an empty cell of the only column
        if row == self.header:  # as in files that were joined end to end
            self._repeats.append(line)
        elif len(row) == 1 < width and opening.wanted.has_numbers and not re.search(r"\d", text):
            self._remarks.append(line)
        elif (len(row) == 1 and self._used > 1) or "".join(row[width:]).strip():
            opening.on_fault(line, _misfit(self._dialect, len(row), width))
        else:
            return True
        return False

    def announce(self) -> None:
        name = self._dialect.opening.source.name
        if self._remarks:
            notify(name, f"skipped line {listing(self._remarks)}, with no value")
        if self._repeats:
            notify(name, f"skipped the header again on line {listing(self._repeats)}")


def _misquoted(error: csv.Error) -> str:
    if "field limit" in str(error):
        return f"a cell is over {LONGEST_CELL:,} characters, the limit, or its quote is not closed"
    return f"a quoted cell is not closed properly ({error}); double any quote inside it"


def _misfit(dialect: _Dialect, cells: int, width: int) -> str:
    if cells < width:
        return f"this row has no {dialect.delimiter!r} to part its {width} columns"
    return (
        f"this row has {cells} cells, not {width}; put quotes around any cell that holds a "
        f"{dialect.delimiter!r}, or name the header's row with "
        f"{dialect.opening.wanted.header_option}"
    )


def _rows(cells: list[str], lines: list[int], names: list[str]) -> Rows:
    flat = pl.Series(cells, dtype=pl.String).replace("", None)
    columns = {name: flat.gather_every(len(names), index) for index, name in enumerate(names)}
    return Rows(pl.DataFrame(columns), np.array(lines, int))
