"""A table as the pages' script takes it: every column, with the main ones first."""

from collections.abc import Mapping
from typing import Any, Final

import polars as pl

from lexdim.analysis.columns import Column, short_table
from lexdim.io.tables.cells import as_text

_LONG_CELL: Final = 40  # characters
_MOST_BEFORE_SCORES: Final = 3  # of the columns that say which row this is
_NAMING: Final = ("file", "line", "column", "text")
_OF_THE_LEXICON: Final = ("count", "adjective_count", "noun_count")


def is_prose(column: pl.Series) -> bool:
    return column.dtype == pl.String and _longest(column) > _LONG_CELL


def _longest(column: pl.Series) -> int:
    return max(map(len, filter(None, column.to_list())), default=0)


def sortable(
    table: pl.DataFrame, ours: dict[str, Column], definitions: Mapping[str, str]
) -> dict[str, Any]:
    """`main` is the number of columns, from the first, that a small space should hold."""
    # All but fractions go as text, since a script would round a long id.
    cells = {c.name: c if c.dtype == pl.Float64 else as_text(c) for c in table}
    prose = [name for name, column in cells.items() if is_prose(column)]
    scores = [name for name in short_table(ours) if name in cells]
    naming = [n for n in cells if (ours[n].name in _NAMING if n in ours else n not in definitions)]
    texts = sorted((n for n in naming if n in prose), key=lambda n: -_longest(cells[n]))
    leading = _leading(table.columns, naming, texts, scores)
    main = [*leading, *scores]
    columns = [
        {
            "name": name,
            "cells": cells[name].to_list(),
            "note": definitions.get(name, ""),
            "scale": _scale(ours.get(name)),
            "isScore": name in definitions and table[name].dtype.is_numeric(),
            "isProse": name in prose,
        }
        for name in dict.fromkeys([*main, *naming, *cells])
    ]
    return {"columns": columns, "main": len(main), "rows": len(table)}


def _leading(names: list[str], naming: list[str], texts: list[str], scores: list[str]) -> list[str]:
    """The columns that stay before the scores: the longest text, and the first short ones."""
    before = names[: min(map(names.index, scores), default=len(names))]
    short = [name for name in naming if name in before and name not in texts]
    kept = [*texts[:1], *short][:_MOST_BEFORE_SCORES]
    return [name for name in before if name in kept]


def _scale(column: Column | None) -> str:
    if column is None:
        return ""
    return "in the lexicon's corpus" if column.name in _OF_THE_LEXICON else column.scale
