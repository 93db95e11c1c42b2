"""Writing xlsx, in which text stays text and nothing is cut short."""

import math
from collections.abc import Callable, Iterable
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import Any, Final

import polars as pl

from lexdim.base.errors import LexdimError
from lexdim.io.tables.cells import MIXED, as_text, text_of, values_in
from lexdim.io.tables.sheets import ABOUT_SHEET
from lexdim.io.tables.table import MOST_COLUMNS, Notes

MOST_ROWS: Final = 1_048_575  # below the header
LONGEST_CELL: Final = 32_767
_DIGITS = 15  # Excel keeps no more, so a longer id is written as text


class _AllDigits(float):
    """XlsxWriter would round to 16 digits, and some floats need 17."""

    def __format__(self, _: str) -> str:
        return float.__repr__(self)


def check_fits(frame: pl.DataFrame, rows_before: int) -> None:
    advice = "Write .csv or .parquet instead."
    if rows_before + len(frame) > MOST_ROWS or frame.width > MOST_COLUMNS:
        raise LexdimError(
            f"A workbook holds {MOST_ROWS:,} rows and {MOST_COLUMNS:,} columns, and this is more. "
            f"{advice}"
        )
    for column in (c for c in frame if not (c.dtype.is_numeric() or c.dtype.is_temporal())):
        texts = as_text(column).alias("cells")
        # Excel counts an emoji as two characters.
        for row in (texts.str.len_bytes() > LONGEST_CELL).arg_true():
            if len(texts[row].encode("utf-16-le")) > 2 * LONGEST_CELL:
                raise LexdimError(
                    f"Row {rows_before + row + 1:,} of {column.name!r} is over the "
                    f"{LONGEST_CELL:,} characters that a workbook's cell holds. {advice}"
                )


def write_workbook(batches: Iterable[pl.DataFrame], path: Path, notes: Notes) -> None:
    import xlsxwriter

    options = {"constant_memory": True, "tmpdir": path.parent, "use_zip64": True}
    with xlsxwriter.Workbook(path, options) as book:
        sheet, about, bold = (
            book.add_worksheet("Results"),
            book.add_worksheet(ABOUT_SHEET),
            book.add_format({"bold": True}),
        )
        patterns = {
            datetime: "yyyy-mm-dd hh:mm:ss",
            date: "yyyy-mm-dd",
            time: "hh:mm:ss",
            timedelta: "[h]:mm:ss",
        }
        formats = {
            kind: book.add_format({"num_format": pattern}) for kind, pattern in patterns.items()
        }
        sheet.freeze_panes(1, 0)
        done = 0
        for frame in batches:
            check_fits(frame, done)
            for column, name in enumerate(frame.columns if not done else ()):
                sheet.set_column(column, column, min(max(len(name) + 2, 12), 40))
                _write_text(sheet, 0, column, name, bold)
            cells, writers = zip(*(_prepared(sheet, c, formats) for c in frame), strict=True)
            for row, values in enumerate(zip(*cells, strict=True), done + 1):
                for column, value in enumerate(values):
                    if value is not None:
                        writers[column](row, column, value)
            done += len(frame)
        about.set_column(0, 0, 26)
        lines = [*notes.provenance.items(), ("", ""), *notes.definitions.items()]
        for row, (name, fact) in enumerate(lines):
            _write_text(about, row, 0, name, bold)
            _write_text(about, row, 1, fact)


def _prepared(
    sheet: Any, column: pl.Series, formats: dict[Any, Any]
) -> tuple[list[Any], Callable[[int, int, Any], object]]:
    """A column's values, and what writes one. Plain text and numbers need no look at each."""
    cells = column.alias("cells")
    values = values_in(cells) if cells.dtype == MIXED else cells.to_list()
    if cells.dtype == pl.String and not cells.str.starts_with("<r>").any():
        return values, sheet.write_string
    if cells.dtype.is_float() and cells.is_finite().all():
        return [value and _AllDigits(value) for value in values], sheet.write_number
    if cells.dtype.is_integer() and (cells.cast(pl.String).str.len_bytes() <= _DIGITS).all():
        return values, sheet.write_number
    return values, partial(_write_cell, sheet, formats=formats)


def _write_text(sheet: Any, row: int, column: int, text: str, style: Any = None) -> None:
    if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would copy it in as markup
        sheet.write_rich_string(row, column, text[0], text[1], text[2:])
    else:
        sheet.write_string(row, column, text, style)


def _write_cell(sheet: Any, row: int, column: int, value: Any, formats: dict[Any, Any]) -> None:
    if isinstance(value, bool):
        sheet.write_boolean(row, column, value)
    elif isinstance(value, float) and math.isfinite(value):
        sheet.write_number(row, column, _AllDigits(value))
    elif isinstance(value, int | Decimal) and len(str(value)) <= _DIGITS:
        sheet.write_number(row, column, value)
    elif (
        type(value) in formats
        and not getattr(value, "tzinfo", None)
        and getattr(value, "year", 2000) > 1900
    ):
        sheet.write_datetime(row, column, value, formats[type(value)])
    else:
        _write_text(sheet, row, column, text_of(value))
