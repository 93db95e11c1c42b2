"""Columns made from cells that each have a type of their own, with no value changed."""

import json
from collections.abc import Sequence
from datetime import date, datetime, time, timedelta
from typing import Any, Final

import polars as pl

from lexdim.io.values import string_series

# A column that no one type holds, such as numbers beside "NA". Its `text` serves everywhere, and
# `kind` lets a workbook or JSON have each cell back as it was.
MIXED: Final = pl.Struct({"lexdim_text": pl.String, "lexdim_kind": pl.String})
LARGEST_EXACT: Final = 2**53  # of the whole numbers that a float holds

_TYPES: Final[list[tuple[set[str], Any]]] = [
    ({"str"}, pl.String),
    ({"bool"}, pl.Boolean),
    ({"int", "long"}, pl.Int64),
    ({"int", "float"}, pl.Float64),
    ({"date"}, pl.Date),
    ({"date", "datetime"}, pl.Datetime("us")),
    ({"time"}, pl.Time),
    ({"timedelta"}, pl.Duration("us")),
]
AS_JSON: Final = ("bool", "int", "float", "list", "dict")  # the kinds whose text is JSON


def kinds_in(values: Sequence[Any]) -> set[str]:
    kinds = {kind.__name__ for kind in set(map(type, values))} - {"NoneType"}
    if "int" in kinds:
        largest = max(abs(value) for value in values if type(value) is int)
        kinds.add("huge" if largest >= 2**63 else "long" if largest > LARGEST_EXACT else "int")
    return kinds


def column_of(values: Sequence[Any], kinds: set[str] | None = None) -> pl.Series:
    """`kinds` are those of the whole column, if these values are a part of it."""
    kinds = kinds_in(values) if kinds is None else kinds
    dtype = next((dtype for held, dtype in _TYPES if kinds <= held), MIXED)
    if dtype == pl.String:
        return string_series(list(values))
    if dtype == pl.Datetime:
        values = [datetime.combine(v, time()) if type(v) is date else v for v in values]
    if dtype != MIXED:
        return pl.Series(values, dtype=dtype, strict=dtype != pl.Float64)
    texts = string_series([None if value is None else text_of(value) for value in values])
    names = pl.Series([type(value).__name__ for value in values], dtype=pl.String)
    return pl.DataFrame({"lexdim_text": texts, "lexdim_kind": names}).to_struct()


def text_of(value: Any) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    if isinstance(value, timedelta):  # in hours, as a spreadsheet shows it
        hours, rest = divmod(abs(value), timedelta(hours=1))
        return f"{'-' * (value.days < 0)}{hours}{str(rest)[1:]}"
    if type(value).__name__ in AS_JSON:
        return json.dumps(value, ensure_ascii=False, default=str)
    return str(value)


def values_in(column: pl.Series) -> list[Any]:
    """Each cell of a mixed column as it was, except that a list or a record stays as JSON."""
    readers: dict[str, Any] = dict.fromkeys(("bool", "int", "float"), json.loads)
    readers |= {kind.__name__: kind.fromisoformat for kind in (date, datetime, time)}
    cells = column.alias("cells").struct.unnest().iter_rows()
    return [text and readers.get(kind, str)(text) for text, kind in cells]


def plain(frame: pl.DataFrame) -> pl.DataFrame:
    """With mixed columns as text."""
    mixed = [name for name, dtype in frame.schema.items() if dtype == MIXED]
    return frame.with_columns(as_text(frame[name]) for name in mixed) if mixed else frame


def as_text(column: pl.Series) -> pl.Series:
    cells = column.alias("cells")  # Polars takes a name such as "^a$" for a pattern
    if column.dtype == MIXED:
        cells = cells.struct.field("lexdim_text")
    elif column.dtype.is_nested() or column.dtype in (pl.Binary, pl.Duration, pl.Time):
        texts = [None if value is None else text_of(value) for value in cells.to_list()]
        cells = pl.Series(texts, dtype=pl.String)
    return cells.cast(pl.String).alias(column.name)
