"""Writing a table that arrives in batches, in the format of the file's ending."""

import json
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import IO, Final

import polars as pl

from lexdim.io.tables.table import Notes
from lexdim.io.tables.workbooks import write_workbook

Writer = Callable[[Iterable[pl.DataFrame], Path, Notes], None]


def flat(frame: pl.DataFrame) -> pl.DataFrame:
    """Lists and records as JSON, and other types that a cell cannot hold as text."""
    as_json = partial(json.dumps, ensure_ascii=False, default=str)
    return frame.with_columns(
        pl.Series(
            column.name, [None if v is None else write(v) for v in column.to_list()], pl.String
        )
        for column in frame
        if (
            write := as_json
            if column.dtype.is_nested()
            else str
            if column.dtype in (pl.Binary, pl.Duration)
            else None
        )
    )


def write_delimited(
    batches: Iterable[pl.DataFrame], stream: IO[bytes], separator: str = ","
) -> None:
    for number, frame in enumerate(batches):
        stream.write(
            flat(frame).write_csv(include_header=number == 0, separator=separator).encode()
        )


def _delimited(batches: Iterable[pl.DataFrame], path: Path, _: Notes) -> None:
    with path.open("wb") as stream:
        write_delimited(batches, stream, "\t" if path.suffix.lower() == ".tsv" else ",")


def _json_lines(batches: Iterable[pl.DataFrame], path: Path, _: Notes) -> None:
    with path.open("wb") as stream:
        for frame in batches:
            frame.write_ndjson(stream)


def _parquet(batches: Iterable[pl.DataFrame], path: Path, notes: Notes) -> None:
    # Polars cannot append to a Parquet file, so the batches wait beside it.
    parts = []
    for number, frame in enumerate(batches):
        parts.append(path.with_name(f"{number}.part"))
        frame.write_ipc(parts[-1], compression="lz4")
    pl.scan_ipc(parts, glob=False).sink_parquet(
        path, metadata={"lexdim": json.dumps(notes.provenance, ensure_ascii=False)}
    )


def _workbook(batches: Iterable[pl.DataFrame], path: Path, notes: Notes) -> None:
    write_workbook(map(flat, batches), path, notes)


# Each writes to a path in a scratch folder of its own.
WRITERS: Final[dict[str, Writer]] = {
    ".csv": _delimited,
    ".tsv": _delimited,
    ".jsonl": _json_lines,
    ".parquet": _parquet,
    ".xlsx": _workbook,
}
