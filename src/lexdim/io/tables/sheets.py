"""Reading a workbook, in which each cell keeps its own type."""

import io
import re
import zipfile
from collections.abc import Iterator, Sequence
from typing import Any, Final

import numpy as np
import polars as pl

from lexdim.base.errors import LexdimError, listing
from lexdim.base.notices import notify
from lexdim.io.streams import DAMAGE
from lexdim.io.tables.cells import LARGEST_EXACT, column_of, text_of
from lexdim.io.tables.header import Line, find_layout, top_lines
from lexdim.io.tables.table import LARGEST_HELD, Opening, Table, too_large

ABOUT_SHEET: Final = "About lexdim"

Sheet = dict[int, Sequence[Any]]  # the rows that hold something, by their numbers

_LARGEST_GRID = 10_000_000  # cells, of which most are empty


def read_workbook(opening: Opening) -> Table:
    name, data = opening.source.name, opening.whole_file()
    sheets = _sheets(opening, data)
    tops = {
        title: top_lines(((n, list(map(text_of, row))) for n, row in rows.items()), opening.header)
        for title, rows in sheets.items()
    }
    title = _only_sheet(opening, {title: lines for title, lines in tops.items() if lines})
    layout = find_layout(name, tops[title], opening.wanted, opening.header)
    layout.announce(name)
    rows = {number: row for number, row in sheets[title].items() if number >= layout.start}
    columns = list(zip(*rows.values(), strict=True)) or [()] * len(layout.first.row)
    used = [at for at, cells in enumerate(columns) if at in layout.named or _holds_something(cells)]
    frame = pl.DataFrame(
        dict(zip(layout.names(used), (column_of(columns[at]) for at in used), strict=True))
    )
    batches = opening.in_batches(frame, np.array(list(rows), int))
    return Table(name, batches, has_header=bool(layout.header))


def _holds_something(cells: Sequence[Any]) -> bool:
    return cells.count(None) < len(cells)


def _sheets(opening: Opening, data: bytes) -> dict[str, Sheet]:
    from python_calamine import CalamineError, load_workbook

    name, chosen = opening.source.name, opening.sheet
    try:
        is_sparse = _is_sparse(name, data)
        book = load_workbook(io.BytesIO(data))
        if chosen and chosen not in book.sheet_names:
            raise LexdimError(
                f"{name} has no sheet {chosen!r}. It has {listing(book.sheet_names)}."
            )
        titles = [chosen] if chosen else [t for t in book.sheet_names if t != ABOUT_SHEET]
        if is_sparse:
            return _sparse_sheets(data, titles)
        return {t: _rows(book.get_sheet_by_name(t, load_merged_cells=False)) for t in titles}
    except (CalamineError, *DAMAGE) as error:  # type: ignore[misc]
        cause = str(error).partition("\n")[0]
        raise LexdimError(f"{name} is not a workbook that opens ({cause}).") from error


def _rows(sheet: Any) -> Sheet:
    from python_calamine import CellError

    def as_saved(cell: Any) -> Any:
        if type(cell) is float:  # a workbook has no other kind of number
            return int(cell) if cell.is_integer() and abs(cell) <= LARGEST_EXACT else cell
        return cell.value if type(cell) is CellError else None if cell == "" else cell

    grid = sheet.to_python(preserve_errors=True, empty_as_none=True)
    first = sheet.start[0] + 1 if grid else 1
    rows = (
        (n, list(map(as_saved, row))) for n, row in enumerate(grid, first) if _holds_something(row)
    )
    return {number: row for number, row in rows if _holds_something(row)}


def _is_sparse(name: str, data: bytes) -> bool:
    """Whether a far cell makes a sheet a vast grid, which Calamine would hold whole."""
    if not zipfile.is_zipfile(stream := io.BytesIO(data)):
        return False
    archive = zipfile.ZipFile(stream)
    if sum(member.file_size for member in archive.infolist()) > LARGEST_HELD:
        raise too_large(name)
    for member in archive.infolist():
        if re.fullmatch(r"xl/worksheets/[^/]+\.xml", member.filename):
            height = width = 0
            for piece in _pieces(archive, member):
                columns = set(re.findall(rb'c r="([A-Z]{1,3})', piece))
                width = max([width, *map(_column_number, columns)])
                height = max([height, *map(int, re.findall(rb'row r="(\d{1,9})', piece)[-1:])])
            if height * width > max(_LARGEST_GRID, member.file_size // 4):
                return True
    return False


def _pieces(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Iterator[bytes]:
    """They overlap, so that no cell's address is cut in two."""
    with archive.open(member) as stream:
        piece = b""
        while more := stream.read(1 << 22):
            yield (piece := piece[-40:] + more)


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(letters[::-1]))


def _sparse_sheets(data: bytes, titles: list[str]) -> dict[str, Sheet]:
    """Ten times as slow for each cell, but it passes over empty ones."""
    import openpyxl

    book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    sheets: dict[str, Sheet] = {}
    for sheet in (sheet for sheet in book.worksheets if sheet.title in titles):
        sheet.reset_dimensions()
        rows = {
            number: {at: cell for at, cell in enumerate(row) if cell not in (None, "")}
            for number, row in enumerate(sheet.iter_rows(values_only=True), 1)
            if row
        }
        used = sorted(set().union(*rows.values()))
        sheets[sheet.title] = {n: [row.get(at) for at in used] for n, row in rows.items() if row}
    return sheets


def _only_sheet(opening: Opening, tops: dict[str, list[Line]]) -> str:
    name, wanted = opening.source.name, opening.wanted
    fitting = [t for t, lines in tops.items() if find_layout(name, lines, wanted).holds(wanted)]
    titles = fitting or list(tops)
    if not titles:
        raise LexdimError(f"{name} is empty.")
    if len(titles) > 1:
        raise LexdimError(
            f"{name} has several sheets: {listing(titles)}. Choose one with --sheet, or save it "
            "alone."
        )
    if others := [title for title in tops if title != titles[0]]:
        notify(name, f"read the sheet {titles[0]}, and not {listing(others)}. --sheet chooses one")
    return titles[0]
