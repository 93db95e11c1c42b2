"""Writing a table that arrives in batches, in the format of the file's ending."""

import io
import json
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import IO, Final

import polars as pl

from lexdim.io.tables.cells import AS_JSON, MIXED, as_text, column_of
from lexdim.io.tables.parquet import write_parquet
from lexdim.io.tables.statistical import write_statistical
from lexdim.io.tables.table import Notes
from lexdim.io.tables.workbooks import write_workbook

Writer = Callable[[Iterable[pl.DataFrame], Path, Notes], None]

_FORMULA = r"^(\s*[-+=@])"
_NUMBER = r"^[-+][\d.,]*$"


def _flat(frame: pl.DataFrame) -> pl.DataFrame:
    """Lists and records as JSON, and other types that a cell cannot hold as text."""
    return frame.with_columns(
        as_text(column)
        for column in frame
        if column.dtype.is_nested() or column.dtype in (pl.Binary, pl.Duration, pl.Time)
    )


def write_delimited(
    batches: Iterable[pl.DataFrame], stream: IO[bytes], notes: Notes, separator: str = ","
) -> None:
    for number, frame in enumerate(batches):
        inert = (_inert(frame[name]) for name in notes.cut_from_texts if name in frame.columns)
        # Not straight to the stream: Polars would hide a closed pipe in an error of its own.
        cells, lines = _flat(frame.with_columns(inert)), io.BytesIO()
        cells.write_csv(lines, include_header=number == 0, separator=separator)
        stream.write(lines.getbuffer())


def _inert(column: pl.Series) -> pl.Series:
    """With an apostrophe before what a spreadsheet would run as a formula."""
    cells = column.alias("cells")
    if not cells.str.contains(_FORMULA).any():
        return column
    is_number = cells.str.contains(_NUMBER).fill_null(False)
    return cells.zip_with(is_number, cells.str.replace(_FORMULA, "'${1}")).alias(column.name)


def _delimited(batches: Iterable[pl.DataFrame], path: Path, notes: Notes) -> None:
    with path.open("wb") as stream:
        write_delimited(batches, stream, notes, "\t" if path.suffix.lower() == ".tsv" else ",")


def _json_lines(batches: Iterable[pl.DataFrame], path: Path, _: Notes) -> None:
    with path.open("wb") as stream:
        for frame in batches:
            if not any(map(_is_beyond_polars, frame.dtypes)):
                frame.write_ndjson(stream)
                continue
            for members in zip(*map(_json_members, frame), strict=True):
                stream.write(f"{{{','.join(members)}}}\n".encode())


def _is_beyond_polars(dtype: pl.DataType) -> bool:
    return dtype == MIXED or "Binary" in str(dtype)


def _json_members(column: pl.Series) -> list[str]:
    """Each cell as `"name":value`."""
    cells, key = column.alias("_"), json.dumps(column.name, ensure_ascii=False)
    if not _is_beyond_polars(column.dtype):
        lines = cells.to_frame().write_ndjson().split("\n")[:-1]
        return [key + line.removeprefix('{"_"')[:-1] for line in lines]
    cells = cells if column.dtype == MIXED else column_of(cells.to_list(), {"bytes"})
    return [
        f"{key}:{text if kind in AS_JSON else json.dumps(text, ensure_ascii=False)}"
        for text, kind in cells.struct.unnest().iter_rows()
    ]


# Each writes to a path in a scratch folder of its own.
WRITERS: Final[dict[str, Writer]] = {
    ".csv": _delimited,
    ".tsv": _delimited,
    ".jsonl": _json_lines,
    ".parquet": write_parquet,
    ".xlsx": write_workbook,
    ".dta": write_statistical,
    ".sav": write_statistical,
}
