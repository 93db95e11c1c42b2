"""Findings in sections, which can be printed, read as frames, or saved by `lexdim.reports`."""

import re
import shutil
import textwrap
from dataclasses import dataclass, field
from typing import Any

import polars as pl

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


@dataclass(frozen=True)
class Section:
    title: str
    paragraphs: list[str] = field(default_factory=list)
    tables: dict[str, pl.DataFrame] = field(default_factory=dict)
    figures: dict[str, Any] = field(default_factory=dict)  # Altair charts
    data: dict[str, pl.DataFrame] = field(default_factory=dict)  # tables too long to show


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
        parts, width = [cell_text(self.title)], min(shutil.get_terminal_size().columns, 100)
        for section in self.sections:
            body = [
                textwrap.fill(cell_text(text), width, break_on_hyphens=False)
                for text in section.paragraphs
            ]
            body += [table_text(table) for table in section.tables.values() if len(table)]
            parts.append(f"{section.title}\n{'-' * len(section.title)}\n" + "\n\n".join(body))
        return "\n\n".join(parts)


def cell_text(value: object, decimals: int = 3) -> str:
    """For reading. Control characters go, so that a user's text cannot drive a terminal."""
    if value is None:
        return "–"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:z,.{decimals}f}"
    return f"{value:,}" if isinstance(value, int) else _CONTROL.sub(" ", str(value))


def table_text(table: pl.DataFrame) -> str:
    columns = []
    for column in table:
        cells = [cell_text(value) for value in (column.name, *column)]
        align = str.rjust if column.dtype.is_numeric() else str.ljust
        columns.append([align(cell, max(map(len, cells))) for cell in cells])
    return "\n".join("  ".join(row).rstrip() for row in zip(*columns, strict=True))
