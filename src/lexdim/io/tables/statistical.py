"""Stata's .dta and SPSS's .sav, in and out, with their labels."""

import io
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Final

import numpy as np
import polars as pl

from lexdim.base.errors import LexdimError, listing
from lexdim.base.notices import notify
from lexdim.io.tables.cells import LARGEST_EXACT, MIXED, as_text, column_of, values_in
from lexdim.io.tables.table import Codebook, Notes, Opening, Table


@dataclass(frozen=True)
class _Program:
    name: str
    not_in_names: str
    reserved: str
    longest_name: int  # bytes, as are the next two
    longest_label: int
    longest_cell: int


_PROGRAMS: Final = {
    ".dta": _Program(
        "Stata",
        r"[^A-Za-z0-9_]",
        r"byte|double|float|if|in|int|long|str\d+|strL|using|with",
        32,
        80,
        2_000_000_000,
    ),
    ".sav": _Program(
        "SPSS", r"[^\w.]|\.$", r"(?i)all|and|by|eq|ge|gt|le|lt|ne|not|or|to|with", 64, 255, 32_767
    ),
}


def read_statistical(opening: Opening, kind: str) -> Table:
    """Codes stay codes, those for missing answers too."""
    import pyreadstat

    name, read = opening.source.name, getattr(pyreadstat, f"read_{kind}")
    try:
        columns, about = read(
            io.BytesIO(opening.whole_file()),
            output_format="dict",
            user_missing=True,
            encoding=None if opening.encoding == "utf-8" else opening.encoding,
        )
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError) as error:
        program = _PROGRAMS[f".{kind}"].name
        raise LexdimError(f"{name} is not a {program} file that opens ({error}).") from error
    frame = pl.DataFrame({key: column_of(list(map(_as_saved, v))) for key, v in columns.items()})
    labels = {key: label for key, label in about.column_names_to_labels.items() if label}
    missing = about.missing_ranges if kind == "sav" else about.missing_user_values
    codebook = Codebook(labels, about.variable_value_labels, {f".{kind}": missing})
    return Table(name, opening.in_batches(frame, np.arange(len(frame)) + 1), codebook=codebook)


def _as_saved(cell: Any) -> Any:
    """SPSS has no type for whole numbers, and neither program a null for text."""
    if type(cell) is float and cell.is_integer() and abs(cell) <= LARGEST_EXACT:
        return int(cell)
    return None if cell == "" or cell != cell else cell


def write_statistical(batches: Iterable[pl.DataFrame], path: Path, notes: Notes) -> None:
    import pyreadstat

    ending, theirs = path.suffix.lower(), notes.codebook
    program, frame = _PROGRAMS[ending], pl.concat(batches)
    names = _legal_names(frame.columns, program)
    if renamed := [f"{old!r} is {new}" for old, new in names.items() if old != new]:
        notify(path.name, f"as {program.name} names go, {listing(renamed)}")
    missing = theirs.missing.get(ending, {})
    columns = {
        names[column.name]: pl.Series(values_in(column), dtype=pl.Object)  # numbers beside .a
        if column.dtype == MIXED and column.name in missing
        else _storable(column, program)
        for column in frame
    }
    labels = {old: old for old, new in names.items() if old != new}
    labels |= {**theirs.labels, **notes.definitions}

    def under_new_names(facts: Any) -> dict[str, Any]:
        return {names[old]: fact for old, fact in facts.items() if old in names}

    # Stata labels only whole numbers.
    values = {
        old: {_as_saved(code): label for code, label in codes.items()}
        for old, codes in theirs.value_labels.items()
        if ending == ".sav" or old in missing or all(type(_as_saved(c)) is int for c in codes)
    }
    options: dict[str, Any] = {
        "column_labels": under_new_names(
            {old: _cut(label, program.longest_label, "...") for old, label in labels.items()}
        ),
        "variable_value_labels": under_new_names(values),
        "missing_ranges" if ending == ".sav" else "missing_user_values": under_new_names(missing),
    }
    if ending == ".sav":
        options |= {"row_compress": True, "note": _note(notes)}
    try:
        getattr(pyreadstat, f"write_{ending[1:]}")(pl.DataFrame(columns), path, **options)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError) as error:
        raise LexdimError(f"Cannot write {path.name} ({error}). Write .csv or .parquet.") from error


def _note(notes: Notes) -> list[str]:
    return [_cut(f"{name}: {fact}", 80, "...") for name, fact in notes.provenance.items()]


def _cut(text: str, longest: int, mark: str = "") -> str:
    if len(text.encode()) <= longest:
        return text
    return text.encode()[: longest - len(mark)].decode(errors="ignore") + mark


def _legal_names(names: list[str], program: _Program) -> dict[str, str]:
    def legal(name: str) -> str:
        name = re.sub(program.not_in_names, "_", name)
        is_sound = name[:1].isalpha() and not re.fullmatch(program.reserved, name)
        return _cut(name if is_sound else f"v{name}", program.longest_name)

    found: dict[str, str] = {}
    taken = set()
    for name in sorted(names, key=lambda name: legal(name) != name):  # a legal name stays
        new, repeat = legal(name), 1
        while (key := new.casefold() if program.name == "SPSS" else new) in taken:
            repeat += 1
            new = f"{_cut(legal(name), program.longest_name - 6)}_{repeat}"
        found[name] = new
        taken.add(key)
    return {name: found[name] for name in names}


def _storable(column: pl.Series, program: _Program) -> pl.Series:
    """A float, a date or text, whichever keeps every value."""
    cells, dtype = column.alias("cells"), column.dtype
    if dtype.is_integer() and cells.cast(pl.Float64).abs().lt(LARGEST_EXACT).all():
        return cells.cast(pl.Float64)
    is_naive = dtype == pl.Datetime and not getattr(dtype, "time_zone", None)
    if dtype.is_float() or dtype in (pl.Boolean, pl.Date, pl.Time) or is_naive:
        return cells
    texts = as_text(cells)
    if len(long := (texts.str.len_bytes() > program.longest_cell).arg_true()):
        raise LexdimError(
            f"Row {long[0] + 1:,} of {column.name!r} is over the {program.longest_cell:,} bytes "
            f"that a cell holds in {program.name}. Write .csv or .parquet instead."
        )
    return texts.fill_null("")
