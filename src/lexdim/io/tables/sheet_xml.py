"""A sheet's rows as SpreadsheetML (ECMA-376, part 1, 18.3), made a column at a time.

XlsxWriter takes a call for each cell. The compiled writers change values: they turn times into
text, give a date's format to the numbers below it, or drop carriage returns.
"""

import re
from collections.abc import Iterable, Iterator
from typing import IO, Final

import polars as pl

from lexdim.io.tables.cells import MIXED, as_text

# A cell's style is its place here, after the plain one and the bold one.
NUMBER_FORMATS: Final = {
    pl.Date: "yyyy-mm-dd",
    pl.Datetime: "yyyy-mm-dd hh:mm:ss",
    pl.Time: "hh:mm:ss",
    pl.Duration: "[h]:mm:ss",
}
_BOLD = ' s="1"'
_STYLES = {kind: f' s="{number}"' for number, kind in enumerate(NUMBER_FORMATS, 2)}

_DIGITS = 15  # Excel keeps no more, so a longer id is written as text
_DAY_OF_1970, _MICROSECONDS_A_DAY = 25_569, 86_400e6
_TEXT_OPENS, _TEXT_CLOSES = ' t="inlineStr"><is><t xml:space="preserve">', "</t></is></c>"

_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "\r": "&#13;"}
# What XML cannot hold is written as _x0001_, and so is an underscore that would begin such a code.
_CONTROLS = "\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff"
_CODED = re.compile(f"[{_CONTROLS}]|_(?=x[0-9A-Fa-f]{{4}}[_{_CONTROLS}])")
_MAY_BE_CODED = f"[{_CONTROLS}]|_x[0-9A-Fa-f]{{4}}"


def column_letters(position: int) -> str:
    before, last = divmod(position, 26)
    return (column_letters(before - 1) if before else "") + chr(ord("A") + last)


def row_of_texts(number: int, texts: Iterable[str], *, bold: int) -> str:
    """The first `bold` cells are bold."""
    cells = (
        f'<c r="{column_letters(at)}{number}"{_BOLD * (at < bold)}{_TEXT_OPENS}'
        f"{_escaped(text)}{_TEXT_CLOSES}"
        for at, text in enumerate(texts)
        if text
    )
    return f'<row r="{number}">{"".join(cells)}</row>'


def write_rows(frame: pl.DataFrame, first: int, stream: IO[bytes]) -> None:
    """`first` is the first row's number in the sheet."""
    number = pl.col("number")
    columns = {"number": pl.int_range(first, first + len(frame), eager=True).cast(pl.String)}
    elements = [pl.concat_str(pl.lit('<row r="'), number, pl.lit('">'))]
    for at, column in enumerate(frame):
        choices = []
        for opens, values, closes in _contents(column.alias("cells")):
            columns[name := str(len(columns))] = values
            place = pl.lit(f'<c r="{column_letters(at)}'), number, pl.lit(f'"{opens}')
            choices.append(pl.concat_str(*place, pl.col(name), pl.lit(closes)))
        elements += [pl.coalesce(choices)] if choices else []
    named = (element.alias(str(at)) for at, element in enumerate(elements))
    pl.DataFrame(columns).select(named).write_csv(
        stream, include_header=False, separator=" ", line_terminator="</row>", quote_style="never"
    )


def _contents(cells: pl.Series) -> Iterator[tuple[str, pl.Series, str]]:
    """Values, between the markup for their type. What no other type holds is text."""
    texts = cells.struct.field("lexdim_text") if cells.dtype == MIXED else cells
    left = texts.count()
    for typed in (
        _by_kind(texts, cells.struct.field("lexdim_kind")) if cells.dtype == MIXED else [cells]
    ):
        if (numbers := _as_numbers(typed)) is not None:
            kind = ' t="b"' if typed.dtype == pl.Boolean else _STYLES.get(type(typed.dtype), "")
            yield f"{kind}><v>", numbers, "</v></c>"
            left -= numbers.count()
    if left:
        yield _TEXT_OPENS, _all_escaped(as_text(texts)), _TEXT_CLOSES


def _by_kind(texts: pl.Series, kinds: pl.Series) -> Iterator[pl.Series]:
    """A mixed column as a column for each type, with nulls in the others' places."""
    for kind in kinds.unique(maintain_order=True):
        own = _only(texts, kinds == kind)
        match kind:
            case "bool":
                yield own == "true"
            case "int" | "float":
                yield own.cast(pl.Int64 if kind == "int" else pl.Float64, strict=False)
            case "date":
                yield own.str.to_date("%F", strict=False)
            case "datetime":
                yield own.str.to_datetime("%F %T%.f", strict=False)
            case "time":
                yield own.str.to_time("%T%.f", strict=False)


def _as_numbers(cells: pl.Series) -> pl.Series | None:
    """With null for a value that a workbook's numbers cannot hold. Times are counted in days."""
    dtype = cells.dtype
    if dtype == pl.Boolean:
        return cells.cast(pl.UInt8)
    if dtype.is_float():
        return _only(cells, cells.is_finite())
    if dtype.is_numeric():
        written = cells.cast(pl.String)
        return _only(written, written.str.len_bytes() <= _DIGITS)
    if dtype in (pl.Time, pl.Duration):
        return cells.cast(pl.Duration("us")).dt.total_microseconds() / _MICROSECONDS_A_DAY
    if dtype.is_temporal() and not getattr(dtype, "time_zone", None):
        days = cells.dt.epoch("us") / _MICROSECONDS_A_DAY + _DAY_OF_1970
        return _only(
            days, cells.dt.year().is_between(1901, 9999)
        )  # Excel's 1900 has a day too many
    return None


def _only(cells: pl.Series, is_kept: pl.Series) -> pl.Series:
    return cells if is_kept.all() else cells.zip_with(is_kept, cells.clear(len(cells)))


def _escaped(text: str) -> str:
    return _CODED.sub(lambda mark: f"_x{ord(mark[0]):04X}_", text).translate(
        str.maketrans(_ENTITIES)
    )


def _all_escaped(texts: pl.Series) -> pl.Series:
    """Few cells need anything, and fewer still need Python."""
    if not texts.str.contains(f"[{''.join(_ENTITIES)}]|{_MAY_BE_CODED}").any():
        return texts
    odd = texts.str.contains(_MAY_BE_CODED).arg_true()
    plain = texts.str.replace_many(_ENTITIES)
    return plain.scatter(odd, list(map(_escaped, texts.gather(odd)))) if len(odd) else plain
