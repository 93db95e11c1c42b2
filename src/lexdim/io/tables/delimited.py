"""CSV and its relatives. Every cell is read as text, so 007 stays 007."""

import csv
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any, Final

import numpy as np
import polars as pl

from lexdim.base.errors import LexdimError
from lexdim.io.files import Source
from lexdim.io.tables.layout import SAMPLE_ROWS, Wanted, find_delimiter, find_header, unique_names
from lexdim.io.tables.table import (
    BATCH_CHARACTERS,
    BATCH_ROWS,
    Advance,
    OnFault,
    Rows,
    Table,
    check_width,
    default_names,
)

LONGEST_CELL: Final = 100_000_000  # characters


def read_delimited(
    source: Source, wanted: Wanted, encoding: str, advance: Advance, on_fault: OnFault
) -> Table:
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_CELL))
    with source.open_text(encoding) as stream:
        sample = [line[:100_000] for line in islice(stream, 2 * SAMPLE_ROWS)]
    source.check_text("".join(sample), encoding)
    declared = re.fullmatch(r'"?sep=(.)"?\s*', sample[0]) if sample else None  # Excel's hint
    if declared:
        sample[0] = "\n"
    delimiter = declared[1] if declared else find_delimiter(sample, source.ending, wanted)
    quoting = _quoting(sample, delimiter)
    rows = list(islice(csv.reader(sample, delimiter=delimiter, quoting=quoting), SAMPLE_ROWS))
    first, has_header = find_header(rows, wanted)
    if not any(map(any, rows)):
        raise LexdimError(f"{source.name} is empty.")
    check_width(source.name, len(rows[first]))
    names = unique_names(rows[first]) if has_header else default_names(len(rows[first]))
    batches = _batches(
        source, encoding, delimiter, quoting, first + has_header, names, advance, on_fault
    )
    return Table(source.name, batches, has_header=has_header)


def _quoting(sample: list[str], delimiter: str) -> Any:
    """Many tab-separated files quote nothing, and their quotation marks are part of the text."""
    if delimiter == "\t":
        try:
            list(csv.reader(sample, delimiter=delimiter, strict=True))
        except csv.Error as error:
            if "unexpected end" not in str(error) or len(sample) < 2 * SAMPLE_ROWS:
                return csv.QUOTE_NONE
    return csv.QUOTE_MINIMAL


def _batches(
    source: Source,
    encoding: str,
    delimiter: str,
    quoting: Any,
    skipped: int,
    names: list[str],
    advance: Advance,
    on_fault: OnFault,
) -> Iterator[Rows]:
    width = len(names)
    with source.open_text(encoding, advance) as stream:
        reader = csv.reader(stream, delimiter=delimiter, quoting=quoting, strict=True)
        cells: list[str] = []
        lines: list[int] = []
        line = size = 0
        while True:
            try:
                for row in reader:
                    start, line = line + 1, reader.line_num
                    if skipped:
                        skipped -= 1
                        continue
                    text = "".join(row)
                    if not text.strip() and (width > 1 or len(row) != 1):
                        continue
                    if len(row) != width:
                        if (len(row) == 1 and width > 1) or "".join(row[width:]).strip():
                            on_fault(start, _misfit(len(row), width, delimiter))
                            continue
                        row = (row + [""] * width)[:width]
                    cells += row
                    lines.append(start)
                    size += len(text)
                    if len(lines) >= BATCH_ROWS or size > BATCH_CHARACTERS:
                        yield _rows(cells, lines, names)
                        cells, lines, size = [], [], 0
                break
            except csv.Error as error:
                on_fault(
                    line + 1,
                    f"a quoted cell is not closed properly ({error}); double any quote inside it",
                )
                line = reader.line_num
        yield _rows(cells, lines, names)


def _misfit(cells: int, width: int, delimiter: str) -> str:
    if cells < width:
        return f"this row has no {delimiter!r} to part its {width} columns"
    return (
        f"this row has {cells} cells, not {width}; put quotes around any cell that holds a "
        f"{delimiter!r}"
    )


def _rows(cells: list[str], lines: list[int], names: list[str]) -> Rows:
    flat = pl.Series(cells, dtype=pl.String).replace("", None)
    columns = {name: flat.gather_every(len(names), index) for index, name in enumerate(names)}
    return Rows(pl.DataFrame(columns), np.array(lines, int))
