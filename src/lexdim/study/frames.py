"""A Polars or pandas frame, as the table that a file would give."""

from typing import Any

import polars as pl

from lexdim.base.errors import LexdimError
from lexdim.io.tables.table import Table


def is_pandas(given: object) -> bool:
    return hasattr(given, "iloc") and hasattr(given, "columns")


def as_table(frame: Any) -> Table:
    """A pandas frame comes as text, like a file, since pandas may lack pyarrow."""
    if isinstance(frame, pl.DataFrame):
        return Table.of("The table", frame)
    if not is_pandas(frame):
        raise LexdimError(
            f"Pass a Polars or pandas frame, or a pathlib.Path, not {type(frame).__name__}."
        )
    if not frame.columns.is_unique:
        raise LexdimError("The table has two columns of the same name.")
    cells = {
        str(name): column.astype("string").to_numpy(dtype=object, na_value=None).tolist()
        for name, column in frame.items()
    }
    return Table.of("The table", pl.DataFrame(cells, dict.fromkeys(cells, pl.String)))
