"""Parquet, in and out."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import polars as pl

from lexdim.base.errors import LexdimError
from lexdim.io.tables.cells import plain
from lexdim.io.tables.table import BATCH_ROWS, Notes, Opening, Rows, Table


def read_parquet(opening: Opening) -> Table:
    source = opening.source

    def batches() -> Iterator[Rows]:
        is_local = not (source.archive or source.compression) and source.local_path
        try:
            table = pl.scan_parquet(source.path if is_local else opening.whole_file(), glob=False)
            total = table.select(pl.len()).collect().item()
            if not total:
                yield Rows(table.collect(), np.arange(0))
            done = 0
            for frame in table.collect_batches(chunk_size=BATCH_ROWS):
                yield Rows(frame, np.arange(len(frame)) + done + 1)
                opening.advance(source.size * len(frame) // max(total, 1))
                done += len(frame)
        except pl.exceptions.PolarsError as error:
            raise LexdimError(
                f"{source.name} is not a Parquet file that opens ({error})."
            ) from error

    return Table(source.name, batches())


def write_parquet(batches: Iterable[pl.DataFrame], path: Path, notes: Notes) -> None:
    # Polars cannot append to a Parquet file, so the batches wait beside it.
    parts = []
    for number, frame in enumerate(batches):
        parts.append(path.with_name(f"{number}.part"))
        plain(frame).write_ipc(parts[-1], compression="lz4")
    pl.scan_ipc(parts, glob=False).sink_parquet(
        path, metadata={"lexdim": json.dumps(notes.provenance, ensure_ascii=False)}
    )
