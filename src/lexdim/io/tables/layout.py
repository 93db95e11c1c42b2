"""Where a table's header is, and what parts its cells, in files as people save them."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import islice

Row = Sequence[str | None]

SAMPLE_ROWS = 200
_TITLE_ROWS = 20  # the most that may stand above a header
_DELIMITERS = "\t;|,"  # on a tie the first wins, since a comma may be a decimal one


def plain_name(name: str | None) -> str:
    return re.sub(r"[\s_.?-]+", " ", name or "").strip().casefold()


@dataclass(frozen=True)
class Wanted:
    """What a command is looking for, which tells a header from a title or from data."""

    what: str
    names: tuple[str, ...]  # the usual headers, best first, as `plain_name` gives them
    is_data: Callable[[list[str]], bool]  # whether a first row's filled cells are no header
    chosen: str | None = None

    def named(self, column: str | None) -> "Wanted":
        return replace(self, chosen=column)

    def is_in(self, row: Row) -> bool:
        names = (plain_name(self.chosen),) if self.chosen else self.names
        return any(plain_name(cell) in names for cell in row)


def filled(row: Row) -> list[str]:
    return [cell.strip() for cell in row if cell and cell.strip()]


def find_header(rows: Sequence[Row], wanted: Wanted) -> tuple[int, bool]:
    """The index of the table's first row, and whether that row is a header."""
    used = [index for index, row in enumerate(rows) if filled(row)]
    if not used:
        return 0, False
    widths = Counter(len(filled(rows[index])) for index in used)
    usual = max(widths, key=lambda width: (widths[width], width))
    candidates = used[:_TITLE_ROWS]
    if usual > 1:
        # A title fills one cell, or fewer than the rows below and has a gap after it.
        def is_title(index: int) -> bool:
            width, row = len(filled(rows[index])), rows[index]
            if width == 1:
                return not (
                    len(row) == usual == 2 and not filled(row[:1])
                )  # pandas' index has no name
            is_apart = index + 1 < len(rows) and not filled(rows[index + 1])
            return not wanted.is_in(row) and width < usual and (is_apart or len(row) < usual)

        first = next((index for index in candidates if not is_title(index)), used[0])
        if wanted.chosen and not wanted.is_in(rows[first]):
            first = next((index for index in candidates if wanted.is_in(rows[index])), first)
    else:
        # In one column, only a gap or the name itself shows that a title stood above.
        named = (
            index
            for index in candidates
            if wanted.is_in(rows[index])
            and (wanted.chosen or index == used[0] or not filled(rows[index - 1]))
        )
        first = next(named, used[0])
    return first, (wanted.is_in(rows[first]) and bool(wanted.chosen)) or _is_header(
        rows[first], wanted
    )


def _is_header(row: Row, wanted: Wanted) -> bool:
    cells = filled(row)
    return (len(cells) == 1 and wanted.is_in(row)) or not wanted.is_data(cells)


def find_delimiter(lines: list[str], ending: str, wanted: Wanted) -> str:
    """The delimiter that gives the header's width to the most rows."""
    usual = "\t" if ending in (".tsv", ".tab") else ","

    def merit(delimiter: str) -> tuple[bool, float, bool]:
        try:
            rows = list(islice(csv.reader(lines, delimiter=delimiter), SAMPLE_ROWS))
        except csv.Error:
            return False, 0, False
        first, has_header = find_header(rows, wanted)
        widths = [len(row) for row in rows[first:] if filled(row)]
        if not widths:
            return False, 0, delimiter == usual
        agreeing = widths.count(widths[0]) / len(widths) if widths[0] > 1 else 0
        # Decimal commas make every row split evenly at commas too, but never the header.
        return (
            has_header and wanted.is_in(rows[first]),
            agreeing,
            delimiter == usual and not agreeing,
        )

    return max(_DELIMITERS, key=merit)


def unique_names(header: Row) -> list[str]:
    """The names as they are, except that a repeated one gets a number."""
    names: list[str] = []
    for cell in header:
        name, repeat = cell or "", 1
        while name in names or (repeat > 1 and name in header):
            repeat += 1
            name = f"{cell or ''}_{repeat}"
        names.append(name)
    return names
