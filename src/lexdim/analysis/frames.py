"""Results beside a user's own rows, and their means by group."""

from collections.abc import Sequence
from typing import Any, TypeVar

import polars as pl

from lexdim.base.errors import LexdimError, listing

Frame = TypeVar("Frame")

_PLACES = ("doc", "start", "end", "noun_start", "noun_end", "line")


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


def no_group_column(by: str, table: pl.DataFrame) -> LexdimError:
    return LexdimError(
        f"There is no column {by!r} to group by. The columns are {listing(table.columns, 40)}."
    )


def summarize(table: pl.DataFrame, by: str, columns: Sequence[str] | None = None) -> pl.DataFrame:
    """Each group's rows, and the mean of each numeric column with its 95% t interval.

    Nulls are left out, so `NAME_n` says how many rows each mean rests on.
    """
    from scipy.special import stdtrit

    if by not in table.columns:
        raise no_group_column(by, table)
    numeric = [
        c
        for c in columns or table.columns
        if table[c].dtype.is_numeric() and c not in (by, *_PLACES)
    ]
    values = pl.DataFrame(
        {"group": table[by]} | {str(i): table[name] for i, name in enumerate(numeric)}
    )
    groups = values.group_by("group", maintain_order=True)
    means, spreads, sizes = groups.mean(), groups.agg(pl.all().std()), groups.agg(pl.all().count())
    summary = {"rows": groups.len()["len"]}
    for index, name in enumerate(numeric):
        mean, size = means[str(index)], sizes[str(index)].cast(pl.Int64)
        half = (
            pl.Series(stdtrit(size.to_numpy() - 1, 0.975), nan_to_null=True)
            * spreads[str(index)]
            / size.sqrt()
        )
        summary |= {
            name: mean,
            f"{name}_low": mean - half,
            f"{name}_high": mean + half,
            f"{name}_n": size,
        }
    return attach(means["group"].alias(by).to_frame(), pl.DataFrame(summary))
