"""Findings in sections, which can be printed, read as frames, or saved by `lexdim.reports`."""

import re
import shutil
import textwrap
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import takewhile, zip_longest
from typing import Any, Final

import polars as pl

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_SMALL: Final = 0.01  # below this, a number keeps two significant digits
_ROUNDING_ERROR: Final = 1e-14
_NARROWEST_PROSE: Final = 22  # characters


@dataclass(frozen=True)
class Section:
    title: str
    paragraphs: list[str] = field(default_factory=list)
    tables: dict[str, pl.DataFrame] = field(default_factory=dict)
    figures: dict[str, Any] = field(default_factory=dict)  # Altair charts
    data: dict[str, pl.DataFrame] = field(default_factory=dict)  # tables too long to show
    headings: Mapping[str, str] = field(default_factory=dict)  # what the tables' columns mean


@dataclass(frozen=True, repr=False)
class Report:
    title: str
    sections: list[Section]
    provenance: dict[str, str] = field(default_factory=dict)

    @property
    def tables(self) -> dict[str, pl.DataFrame]:
        return {name: table for s in self.sections for name, table in (s.tables | s.data).items()}

    @property
    def figures(self) -> dict[str, Any]:
        return {
            name: figure for section in self.sections for name, figure in section.figures.items()
        }

    def __repr__(self) -> str:
        screen = shutil.get_terminal_size((0, 0)).columns  # 0 in a pipe
        parts, width = [cell_text(self.title)], min(screen or 80, 100)
        for section in self.sections:
            body = [
                textwrap.fill(cell_text(text), width, break_on_hyphens=False)
                for text in section.paragraphs
            ]
            tables = {name: table for name, table in section.tables.items() if len(table)}
            for name, table in tables.items():
                above = f"{caption(name)}:\n" if len(tables) > 1 else ""
                body.append(above + _in_blocks(table, width, screen))
            if body:
                title = cell_text(section.title)
                parts.append(f"{title}\n{'-' * len(title)}\n" + "\n\n".join(body))
        return "\n\n".join(parts)


def caption(name: str) -> str:
    """A table's name, in words."""
    return cell_text(name[:1].upper() + name[1:]).replace("_", " ")


def cell_text(value: object, decimals: int = 3) -> str:
    """For reading. Control characters go, so that a user's text cannot drive a terminal."""
    if value is None:
        return "–"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        is_small = _ROUNDING_ERROR < abs(value) < _SMALL
        return f"{value:.2g}" if is_small else f"{value:z,.{decimals}f}"
    return f"{value:,}" if isinstance(value, int) else _CONTROL.sub(" ", str(value))


def table_text(table: pl.DataFrame, width: int | None = None) -> str:
    """Columns of prose are wrapped, as far as that helps the table to fit in `width`."""
    columns = [[cell_text(value) for value in (column.name, *column)] for column in table]
    widths = [max(map(len, cells)) for cells in columns]
    prose = [at for at, cells in enumerate(columns) if " " in max(cells[1:], key=len, default="")]
    if width and prose:
        room = width - sum(widths) - 2 * (len(widths) - 1) + sum(widths[at] for at in prose)
        for left, at in zip(
            range(len(prose), 0, -1), sorted(prose, key=widths.__getitem__), strict=True
        ):
            widths[at] = min(widths[at], max(room // left, _NARROWEST_PROSE))
            room -= widths[at]
    aligns = [str.rjust if dtype.is_numeric() else str.ljust for dtype in table.dtypes]
    lines = []
    for row in zip(*columns, strict=True):
        wrapped = map(_wrapped, row, widths)
        for cells in zip_longest(*wrapped, fillvalue=""):
            parts = zip(aligns, cells, widths, strict=True)
            lines.append("  ".join(align(cell, size) for align, cell, size in parts).rstrip())
    return "\n".join(lines)


def _in_blocks(table: pl.DataFrame, width: int, screen: int) -> str:
    """A table that is wider than the screen goes on below, after its first columns of names."""

    def is_too_wide(columns: list[str]) -> bool:
        return max(map(len, table_text(table[columns], width).split("\n"))) > screen > 0

    names = list(takewhile(lambda name: table[name].dtype == pl.String, table.columns))[:2]
    blocks = [list(names)]
    for name in table.columns[len(names) :]:
        if blocks[-1] != names and is_too_wide([*blocks[-1], name]):
            blocks.append(list(names))
        blocks[-1].append(name)
    return "\n\n".join(table_text(table[block], width) for block in blocks)


def _wrapped(cell: str, width: int) -> list[str]:
    return [cell] if len(cell) <= width else textwrap.wrap(cell, width, subsequent_indent=" ")
