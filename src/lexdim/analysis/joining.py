"""Results beside the rows, files and lines that they came from."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import polars as pl

from lexdim.analysis.frames import free_names, no_group_column, summarize
from lexdim.io.entries import Batch
from lexdim.io.tables.layout import plain_name

# A table's row is repeated for each of its results, and a longer cell only for the first.
_LONGEST_REPEATED = 10_000


@dataclass(frozen=True)
class Found:
    """Results for some or all of a batch, with `doc` counted from the batch's start."""

    batch: Batch
    table: pl.DataFrame
    ends_batch: bool = True
    line_breaks: pl.Series | None = None  # before each row, in its text, if the batch has lines


@dataclass(frozen=True)
class Joined:
    table: pl.DataFrame
    names: dict[str, str]  # each of lexdim's own columns, and what it is called in the table


def joined(parts: Iterable[Found]) -> Iterator[Joined]:
    """The user's rows with our columns added."""
    done, last = 0, -1
    for found in parts:
        batch, results = found.batch, found.table
        beside, origin = batch.beside, batch.origin
        if "doc" in results.columns:
            docs = results["doc"]
            beside, origin = _repeated(beside, docs, last - done), _origins(found)
            results = results.with_columns(docs + done) if done else results
            last = results["doc"][-1] if len(results) else last
        elif "text" not in origin.columns:  # a whole file begins at its first line
            origin = origin.drop("line", strict=False) if origin.width else origin
        if beside.width or origin.width:
            results = pl.DataFrame([*origin, *results.drop(batch.echoes, strict=False)])
        names = free_names(results.columns, beside.columns)
        yield Joined(beside.hstack(results.rename(names)) if beside.width else results, names)
        done += len(batch.entries) * found.ends_batch


def _repeated(beside: pl.DataFrame, docs: pl.Series, previous: int) -> pl.DataFrame:
    if not beside.width:
        return beside
    rows, is_repeat = beside[docs], docs == docs.shift(fill_value=previous)
    return rows.with_columns(
        column.set(is_repeat & (column.str.len_bytes() > _LONGEST_REPEATED).fill_null(False), None)
        for column in rows
        if column.dtype == pl.String
    )


def _origins(found: Found) -> pl.DataFrame:
    """Each result's file, and the line of the file that it is on."""
    origin = pl.DataFrame([column for column in found.batch.origin if column.name != "text"])
    if not origin.width:
        return origin
    origin = origin[found.table["doc"]]
    if found.line_breaks is None:
        return origin
    return origin.with_columns(pl.col("line") + found.line_breaks)


def by_group(parts: Iterable[Joined], by: str) -> Joined:
    """The means of our columns in each group."""
    kept = []
    for part in parts:
        table = part.table
        names = [name for name in table.columns if name == by] or [
            name for name in table.columns if plain_name(name) == plain_name(by)
        ]
        if not names:
            raise no_group_column(by, table)
        scores = [n for n in part.names.values() if table[n].dtype.is_numeric() and n != names[0]]
        kept.append(pl.DataFrame([table[name] for name in (names[0], *scores)]))
    return Joined(summarize(pl.concat(kept), kept[0].columns[0]), part.names)


def whole(parts: Iterable[Joined]) -> pl.DataFrame:
    return pl.concat([part.table for part in parts])
