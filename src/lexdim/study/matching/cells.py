"""A column's cells as numbers or as labels, however a spreadsheet or R saved them."""

import polars as pl

from lexdim.base.errors import LexdimError
from lexdim.io.tables.columns import numbers_in, strings_in
from lexdim.io.tables.table import Rows, Table

_EMPTY = ("", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", ".")


def labels_in(column: pl.Series) -> pl.Series:
    return strings_in(column).str.strip_chars().str.normalize("NFC").replace(_EMPTY, None)


def scores_in(column: pl.Series, table: Table, rows: Rows) -> pl.Series:
    """Null for an empty cell. Any other that is no finite number is an error."""
    if column.dtype == pl.Float64 or column.dtype.is_integer() or column.dtype == pl.Boolean:
        cells = numbers = column.cast(pl.Float64).fill_nan(None)
    else:
        numbers = numbers_in(cells := labels_in(column))
        if numbers.is_null().all() and not cells.is_null().all():
            raise LexdimError(
                f"{column.name} holds text, such as {cells.drop_nulls()[0][:40]!r}, where numbers "
                "are needed. To match on a label, use --exact."
            )
        _refuse_thousands(cells, table, rows)
    is_sound = cells.is_null() | numbers.is_finite()
    table.require(rows, is_sound, f"{column.name} is {{}}, which is not a finite number", cells)
    return numbers


def _refuse_thousands(cells: pl.Series, table: Table, rows: Rows) -> None:
    """1,200 may be either number, and so may 1.200 in a table that has decimal commas."""
    texts = (column for column in table.sample if column.dtype == pl.String)
    has_commas = any(column.str.contains(r"^-?\d+,\d+$").any() for column in texts)
    for mark in ",." if has_commas else ",":
        is_marked = cells.str.contains(mark, literal=True).fill_null(False)
        if cells.filter(is_marked).str.contains(rf"^-?[1-9]\d{{0,2}}([{mark}]\d{{3}})+$").all():
            cause = f"{cells.name} is {{}}, where {mark!r} may mark thousands or decimals"
            table.require(rows, ~is_marked, f"{cause}. Write 1200, or 1{mark}2", cells)
