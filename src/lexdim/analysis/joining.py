"""Results beside the rows, files and lines that they came from."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import polars as pl

from lexdim.analysis.columns import Column, Result, described
from lexdim.analysis.frames import free_names
from lexdim.analysis.summary import Summary
from lexdim.io.entries import Batch
from lexdim.io.tables.cells import MIXED, as_text, plain
from lexdim.io.tables.layout import unique_names
from lexdim.io.tables.table import Codebook
from lexdim.lexicon.added_norms import AddedNorm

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
    names: dict[str, str]  # lexdim's own columns in the table, and the name each is declared by
    codebook: Codebook
    inputs: pl.DataFrame | None = None  # where it ends a batch, all of that batch's rows and files
    summary: Summary | None = None  # if the table is one of groups

    def columns(self, result: Result, added: Iterable[AddedNorm]) -> dict[str, Column]:
        declared = described(result, {name: name for name in self.names.values()}, added)
        ours = {called: declared[name] for called, name in self.names.items() if name in declared}
        return self.summary.declared(ours) if self.summary else ours


def joined(parts: Iterable[Found]) -> Iterator[Joined]:
    """The user's rows with our columns added."""
    done, last = 0, -1
    for found in parts:
        batch, results = found.batch, found.table
        beside, origin = batch.beside, batch.origin
        declared: dict[str, str] = {}
        if "doc" in results.columns:
            docs = results["doc"] // (len(batch.columns) or 1)
            beside, origin = _repeated(beside, docs, last - done), _origins(found, docs)
            results = results.with_columns(docs + done) if done or batch.columns else results
            last = results["doc"][-1] if len(results) else last
        elif batch.columns:
            results, declared = _side_by_side(results, batch.columns)
        elif "text" not in origin.columns:  # a whole file begins at its first line
            origin = origin.drop("line", strict=False) if origin.width else origin
        if beside.width or origin.width:
            results = pl.DataFrame([*origin, *results.drop(batch.echoes, strict=False)])
        names = free_names(results.columns, beside.columns)
        yield Joined(
            beside.hstack(results.rename(names)) if beside.width else results,
            {called: declared.get(name, name) for name, called in names.items()},
            batch.codebook,
            _inputs(batch, names) if found.ends_batch and batch.rows else None,
        )
        done += batch.rows * found.ends_batch


def _inputs(batch: Batch, names: dict[str, str]) -> pl.DataFrame:
    files = [column.alias(names["file"]) for column in batch.origin if column.name == "file"]
    return pl.DataFrame({column.name: column for column in (*batch.beside, *files)})


def _side_by_side(
    scores: pl.DataFrame, columns: tuple[str, ...]
) -> tuple[pl.DataFrame, dict[str, str]]:
    """Each column's scores under its name, as in Q1_concreteness, and their plain names."""
    parts = [
        (f"{column}_{score.name}", score.gather_every(len(columns), at))
        for at, column in enumerate(columns)
        for score in scores
    ]
    # "Q" with "rated_concreteness" and "Q_rated" with "concreteness" must both stay.
    names = unique_names([name for name, _ in parts])
    named = dict(zip(names, (score for _, score in parts), strict=True))
    return pl.DataFrame(named), {name: score.name for name, score in named.items()}


def _repeated(beside: pl.DataFrame, docs: pl.Series, previous: int) -> pl.DataFrame:
    if not beside.width:
        return beside
    rows, is_repeat = beside[docs], docs == docs.shift(fill_value=previous)

    def once(column: pl.Series) -> pl.Series:
        cells = column.alias("cells")  # Polars takes a name such as "^a$" for a pattern
        is_long = (as_text(cells).str.len_bytes() > _LONGEST_REPEATED).fill_null(False)
        return cells.clear(len(cells)).zip_with(is_repeat & is_long, cells).alias(column.name)

    return rows.with_columns(once(column) for column in rows if column.dtype in (pl.String, MIXED))


def _origins(found: Found, docs: pl.Series) -> pl.DataFrame:
    """Each result's file, and the line of the file or the column of the table that it is in."""
    places = [column.gather(docs) for column in found.batch.origin if column.name != "text"]
    if columns := found.batch.columns:
        places.append(pl.Series("column", columns).gather(found.table["doc"] % len(columns)))
    origin = pl.DataFrame(places)
    if found.line_breaks is None:
        return origin
    return origin.with_columns(pl.col("line") + found.line_breaks)


def whole(parts: Iterable[Joined]) -> pl.DataFrame:
    return plain(pl.concat([part.table for part in parts]))
