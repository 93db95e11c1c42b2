"""A column's cells as numbers or as labels, however a spreadsheet or R saved them."""

import polars as pl

from lexdim.base.errors import LexdimError
from lexdim.io.tables.columns import numbers_in, strings_in
from lexdim.io.tables.table import Rows, Table

_EMPTY = ("", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", ".")
_GROUPED = r"^-?[1-9]\d{0,2}(,\d{3})+$"


def labels_in(column: pl.Series) -> pl.Series:
    return strings_in(column).str.strip_chars().replace(_EMPTY, None)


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
        if cells.filter(cells.str.contains(",")).str.contains(_GROUPED).all():
            cause = f"the comma in {column.name}'s {{}} may mark thousands or decimals. Remove it, "
            is_plain = ~cells.fill_null("").str.contains(",")
            table.require(rows, is_plain, cause + "or write a point", cells)
    is_sound = cells.is_null() | numbers.is_finite()
    table.require(rows, is_sound, f"{column.name} is {{}}, which is not a finite number", cells)
    return numbers
