"""JSON as a table: an object on each line, or an array of them."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

import numpy as np
import polars as pl

from lexdim.base.errors import LexdimError, listing
from lexdim.base.notices import notify
from lexdim.io.source import held
from lexdim.io.tables.cells import column_of, kinds_in
from lexdim.io.tables.table import (
    BATCH_CELLS,
    BATCH_CHARACTERS,
    BATCH_ROWS,
    Opening,
    Rows,
    Table,
    check_width,
)

Records = dict[int, dict[str, Any]]  # by their lines, or their places in an array

_DECODER = json.JSONDecoder(parse_constant=lambda name: None if name == "NaN" else name)
_PARTS_KEPT = 3  # of BATCH_CHARACTERS each; a file with fewer is parsed only once


def read_json(opening: Opening) -> Table:
    name = opening.source.name
    if (records := _document(opening)) is not None:
        kinds = _kinds(name, [records])
        return Table(name, _batches([records], kinds), has_header=[*kinds] != ["column_1"])
    # A field may first appear, or first show its type, on the last line.
    parts = _lines(opening, is_last=False)
    kept = list(islice(parts, _PARTS_KEPT))
    kinds = _kinds(name, chain(kept, parts))
    again = _metered(opening, kept) if len(kept) < _PARTS_KEPT else _lines(opening, is_last=True)
    return Table(name, _batches(again, kinds))


def _metered(opening: Opening, parts: list[Records]) -> Iterator[Records]:
    for records in parts:
        yield records
        opening.advance(opening.source.size // len(parts))


def _document(opening: Opening) -> Records | None:
    """The rows of a file that is one JSON value. Many files of JSON Lines end in .json too."""
    source = opening.source
    with source.open_text(opening.encoding) as stream:
        start = stream.read(BATCH_CHARACTERS)
        source.check_text(start, opening.encoding)
        first, _, rest = start.lstrip().partition("\n")
        if not first.startswith("[") and first.strip() != "{":
            is_lines = source.ending != ".json" or rest.lstrip().startswith("{")
            if is_lines or not first:
                return None
        text = held(chain([start], iter(lambda: stream.read(BATCH_CHARACTERS), "")), source.name)
    try:
        rows = _rows_in(opening, _DECODER.decode(text))
    except (ValueError, RecursionError) as error:
        raise LexdimError(f"{source.name} is not JSON that opens ({error}).") from error
    if not any(isinstance(row, dict | list) for row in rows):
        rows = [{"column_1": row} for row in rows]
    if odd := [place for place, row in enumerate(rows, 1) if not isinstance(row, dict)]:
        raise LexdimError(f"{source.name}: item {odd[0]} of the array is not a JSON object.")
    return dict(enumerate(rows, 1))


def _rows_in(opening: Opening, value: Any) -> list[Any]:
    """An object may wrap the array, or hold columns as pandas saves them, or be one row."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    parts = list(value.values())
    arrays = [key for key, v in value.items() if isinstance(v, list) and v and type(v[0]) is dict]
    if len(arrays) == 1 and not any(
        isinstance(part, str) and opening.wanted.is_in([key]) for key, part in value.items()
    ):
        if others := [key for key in value if key != arrays[0]]:
            notify(opening.source.name, f"read the array {arrays[0]}, and not {listing(others)}")
        return value[arrays[0]]
    if parts and all(isinstance(part, dict) and part.keys() == parts[0].keys() for part in parts):
        if opening.wanted.is_in(parts[0]):  # rows under their ids
            return [
                {"key": key} | part if "key" not in part else part for key, part in value.items()
            ]
        return [{key: part[row] for key, part in value.items()} for row in parts[0]]
    if parts and all(isinstance(part, list) and len(part) == len(parts[0]) for part in parts):
        return [dict(zip(value, row, strict=True)) for row in zip(*parts, strict=True)]
    return [value]


def _lines(opening: Opening, *, is_last: bool) -> Iterator[Records]:
    with opening.source.open_text(opening.encoding, opening.advance if is_last else None) as stream:
        done = 0
        while lines := stream.readlines(BATCH_CHARACTERS):
            records = {}
            for number, line in enumerate(lines, done + 1):
                if isinstance(record := _value_of(line), dict):
                    records[number] = record
                elif not is_last and not line.isspace():
                    opening.on_fault(number, "this line is not one JSON object")
            yield records
            done += len(lines)


def _value_of(line: str) -> Any:
    try:
        value, end = _DECODER.raw_decode(line := line.strip())
    except (ValueError, RecursionError):
        return None
    return value if end == len(line) else None


def _kinds(name: str, parts: Iterable[Records]) -> dict[str, set[str]]:
    kinds: dict[str, set[str]] = defaultdict(set)
    for records in parts:
        fields = defaultdict(list)
        for record in records.values():
            for key, value in record.items():
                fields[key].append(value)
        for key, values in fields.items():
            kinds[key] |= kinds_in(values)
        check_width(name, len(kinds))
    if not kinds:
        raise LexdimError(f"{name} is empty.")
    return kinds


def _batches(parts: Iterable[Records], kinds: dict[str, set[str]]) -> Iterator[Rows]:
    for records in parts:
        numbers = iter(records)
        while lines := list(islice(numbers, min(BATCH_ROWS, BATCH_CELLS // len(kinds)))):
            rows = [records[line] for line in lines]
            columns = {key: column_of([row.get(key) for row in rows], kinds[key]) for key in kinds}
            yield Rows(pl.DataFrame(columns), np.array(lines))
