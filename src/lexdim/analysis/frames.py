"""Results beside a user's own rows."""

from collections.abc import Sequence
from typing import Any, TypeVar

import polars as pl

from lexdim.base.errors import LexdimError

Frame = TypeVar("Frame")


def free_names(ours: Sequence[str], taken: Sequence[Any]) -> dict[str, str]:
    """Names for our columns.

    One that the user's table has, in any case, gets `lexdim_` in front.
    """
    used, names = {str(name).casefold() for name in taken}, {}
    for name in ours:
        free = name
        while free.casefold() in used:
            free = f"lexdim_{free}"
        names[name] = free
        used.add(free.casefold())
    return names


def attach(table: Frame, results: pl.DataFrame) -> Frame:
    """A copy of a pandas or Polars frame, with lexdim's results for one of its columns added.

    A pandas frame keeps its index. The results of `find` repeat a row for each of its pairs.
    """
    rows: Any = table
    if "doc" in results.columns:
        rows = (
            rows[results["doc"]]
            if isinstance(rows, pl.DataFrame)
            else rows.iloc[results["doc"].to_numpy()]
        )
    if len(rows) != len(results) and len(rows.columns):
        raise LexdimError(
            f"The table has {len(rows):,} rows, and the results have {len(results):,}."
        )
    results = results.rename(free_names(results.columns, list(rows.columns)))
    if isinstance(rows, pl.DataFrame):
        return rows.hstack(results) if rows.width else results  # type: ignore[return-value]
    # By position, since an index may repeat; and through NumPy, since pandas may lack pyarrow.
    joined: Frame = rows.assign(**{column.name: column.to_numpy() for column in results})
    return joined
