"""Any input as batches of entries, each with the columns that come back beside it."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, groupby
from typing import Any, TypedDict, Unpack

import numpy as np
import polars as pl

from lexdim.base.errors import LexdimError, check_choice, listing
from lexdim.base.notices import held_notices
from lexdim.io.files import UNITS, find_sources
from lexdim.io.source import Source, held
from lexdim.io.tables.cells import as_text
from lexdim.io.tables.columns import PHRASES, TEXTS, choose_column, pair_columns, strings_in
from lexdim.io.tables.header import Header, header_rows
from lexdim.io.tables.layout import Wanted
from lexdim.io.tables.reading import FORMATS, KINDS, check_sheet, open_table
from lexdim.io.tables.table import (
    BATCH_CHARACTERS,
    BATCH_ROWS,
    Advance,
    Codebook,
    Rows,
    Table,
    fail_at,
)
from lexdim.io.values import NOT_A_PAIR, split_phrases

Unit = tuple[str, int, str]  # a file's name, a first line and a text

_BREAKS = {"line": r"\r?\n", "paragraph": r"\r?\n(?:[^\S\n]*\n)+"}


@dataclass(frozen=True)
class Batch:
    entries: list[str]
    beside: pl.DataFrame = field(default_factory=pl.DataFrame)  # a table's own columns
    origin: pl.DataFrame = field(default_factory=pl.DataFrame)  # `file`, `line` and `text`
    echoes: tuple[str, ...] = ()  # result columns that would only repeat a column of `beside`
    rest: Iterator[str] | None = None  # more of the last entry, if it is too long to hold
    columns: tuple[str, ...] = ()  # if several are read, each row has an entry for each in turn
    codebook: Codebook = field(default_factory=Codebook)

    @property
    def rows(self) -> int:
        return len(self.entries) // (len(self.columns) or 1)

    def whole_entries(self) -> list[str]:
        if self.rest is None:
            return self.entries
        return [*self.entries[:-1], held(chain([self.entries[-1]], self.rest), "A file")]


class FileOptions(TypedDict, total=False):
    """The command's options for reading a file, which `docs/files.md` describes."""

    column: str | Sequence[str] | None
    sheet: str | None
    header: Header
    format: str | None
    encoding: str
    unit: str


def files_in(inputs: Any, options: FileOptions) -> list[Source]:
    """The files that a Path, or a list of them, names. A string is never a file's name."""
    if unknown := options.keys() - FileOptions.__annotations__.keys():
        raise TypeError(f"There is no option {listing(sorted(unknown))}.")
    items = inputs if isinstance(inputs, list | tuple) else [inputs]
    if items and all(isinstance(item, os.PathLike) for item in items):
        return find_sources(items)
    if options:
        raise LexdimError(
            f"{listing(options)}: this is for reading a file. Pass the file as a pathlib.Path, "
            "since a string is taken as the input itself."
        )
    return []


@dataclass(frozen=True)
class Input:
    """Either `literals`, which are the entries themselves, or `sources`, which hold them."""

    wanted: Wanted
    literals: list[str]
    sources: list[Source]
    column: str | Sequence[str] | None = None
    sheet: str | None = None
    header: Header = None
    format: str | None = None
    encoding: str = "utf-8"
    unit: str = "file"  # for texts; a word or a phrase is always a line

    @classmethod
    def of_files(
        cls, wanted: Wanted, sources: list[Source], **options: Unpack[FileOptions]
    ) -> "Input":
        if wanted is not TEXTS and "unit" in options:
            raise LexdimError(f"unit is for texts. A file of {wanted.what} has one on each line.")
        return cls(wanted, [], sources, **options)

    def __post_init__(self) -> None:
        check_choice("unit", self.unit, UNITS)
        header_rows(self.header)
        if self.format:
            check_choice("format", self.format, ["text", *FORMATS])
        check_sheet(self.sheet, self.sources, self.format)
        kinds = {self._kind(source): source for source in self.sources}
        if self.format == "text" and (self._chosen or self.header is not None):
            raise LexdimError("--format text reads no table, so it takes no --column or --header.")
        if self.unit != "file" and (tables := [s for kind, s in kinds.items() if kind != "text"]):
            raise LexdimError(
                f"--unit {self.unit} splits a text file, and {tables[0].name} is a table, in which "
                "each cell is one text. --format text reads it as a text file."
            )
        if len(self._chosen) > 1 and self.wanted is not TEXTS:
            raise LexdimError(f"Give one --column of {self.wanted.what}. Only texts take several.")
        if len({name.casefold() for name in self._chosen}) < len(self._chosen):
            raise LexdimError(f"--column names a column twice: {listing(self._chosen)}.")

    @property
    def _chosen(self) -> tuple[str, ...]:
        return (self.column,) if isinstance(self.column, str) else tuple(self.column or ())

    @property
    def is_encoded(self) -> bool:
        """Whether an encoding has any say in it."""
        return any(self._kind(source) not in ("xlsx", "parquet") for source in self.sources)

    @property
    def size(self) -> int:
        return sum(source.size for source in self.sources)

    def _kind(self, source: Source) -> str:
        is_table = self._chosen or self.header is not None
        return self.format or KINDS.get(source.ending, "csv" if is_table else "text")

    def batches(self, advance: Advance = lambda _: None) -> Iterator[Batch]:
        """At least one batch, and all with the same columns."""
        if not self.sources:
            entries = self.literals
            if self.unit != "file":
                parts = (re.split(_BREAKS[self.unit], text) for text in entries)
                entries = list(filter(str.strip, chain.from_iterable(parts)))
            texts = {"text": pl.Series(entries, dtype=pl.String)} if self.wanted is TEXTS else {}
            yield Batch(entries, pl.DataFrame(), pl.DataFrame(texts))
        elif len(self.sources) == 1 or {"text"} == set(map(self._kind, self.sources)):
            yield from self._batches(self.sources, advance)
        else:
            yield from self._aligned_batches(advance)

    def _aligned_batches(self, advance: Advance) -> Iterator[Batch]:
        """Files whose columns may differ."""
        with held_notices():  # they come again
            samples = (next(self._batches([source], lambda _: None)) for source in self.sources)
            shapes = [(one.beside.schema, one.origin.schema, one.echoes) for one in samples]
        besides, origins, echoes = zip(*shapes, strict=True)
        beside, origin, are_alike = _shared(besides), _shared(origins), len(set(echoes)) == 1
        for batch in self._batches(self.sources, advance):
            yield replace(
                batch,
                beside=_widened(batch.beside, beside, batch.rows),
                origin=_widened(batch.origin, origin, batch.rows),
                echoes=batch.echoes if are_alike else (),
                codebook=Codebook(),  # one file's codes may mean something else in the next
            )

    def _batches(self, sources: list[Source], advance: Advance) -> Iterator[Batch]:
        for kind, alike in groupby(sources, self._kind):
            if kind == "text":
                yield from self._text_batches(alike, advance)
            else:
                for source in alike:
                    yield from self._table_batches(source, kind, advance)

    def _table_batches(self, source: Source, kind: str, advance: Advance) -> Iterator[Batch]:
        table = open_table(
            source,
            self.wanted.named(next(iter(self._chosen), None)),
            kind=kind,
            encoding=self.encoding,
            sheet=self.sheet,
            header=self.header,
            advance=advance,
        )
        columns = self._columns(table)
        several = self._chosen if len(self._chosen) > 1 else ()
        for rows in table.batches():
            size = len(rows.frame)
            cells = [strings_in(rows.frame[column]).fill_null("") for column in columns]
            if several:
                in_turn = np.arange(size * len(cells)).reshape(len(cells), size).T.ravel()
                entries = pl.concat(cells).gather(in_turn)
            else:
                entries = cells[0] if len(cells) == 1 else cells[0] + "\t" + cells[1]
            self._check(table, rows, entries)
            files = {"file": pl.Series([source.name] * size, dtype=pl.String)}
            origin = pl.DataFrame(files if len(self.sources) > 1 else {})
            echoes = ("adjective", "noun") if len(cells) == 2 else ("word",)
            is_bare = not table.has_header and rows.frame.width == len(columns)
            if is_bare and self.wanted is not TEXTS:
                yield Batch(entries.to_list(), pl.DataFrame(), origin)
            else:
                yield Batch(
                    entries.to_list(),
                    rows.as_saved,
                    origin,
                    () if self.wanted is TEXTS else echoes,
                    columns=several,
                    codebook=table.codebook,
                )

    def _columns(self, table: Table) -> list[str]:
        if self.wanted is PHRASES and not self._chosen and (found := pair_columns(table)):
            return found
        return [choose_column(table, self.wanted, name) for name in self._chosen or [None]]

    def _check(self, table: Table, rows: Rows, entries: pl.Series) -> None:
        if self.wanted is PHRASES:
            table.require(rows, split_phrases(entries)[1], NOT_A_PAIR, entries)

    def _text_batches(self, sources: Iterator[Source], advance: Advance) -> Iterator[Batch]:
        units: list[Unit] = []
        size = 0
        for source in sources:
            for unit, rest in self._units(source, advance):
                units.append(unit)
                size += len(unit[2])
                if rest or size > BATCH_CHARACTERS or len(units) >= BATCH_ROWS:
                    yield replace(self._text_batch(units), rest=rest)
                    units, size = [], 0
        yield self._text_batch(units)

    def _text_batch(self, units: list[Unit]) -> Batch:
        files, lines, texts = map(list, zip(*units, strict=True)) if units else ([], [], [])
        origin = pl.DataFrame({"file": files, "line": lines}, {"file": pl.String, "line": pl.Int64})
        if (
            self.wanted is PHRASES
            and not (is_pair := split_phrases(pl.Series(texts, dtype=pl.String))[1]).all()
        ):
            name, line, text = units[is_pair.arg_min() or 0]
            fail_at(name, line, NOT_A_PAIR.format(repr(text[:60])))
        if self.wanted is not TEXTS:
            origin = origin.select("file") if len(self.sources) > 1 else pl.DataFrame()
        elif self.unit != "file":
            origin = origin.with_columns(text=pl.Series(texts, dtype=pl.String))
        return Batch(texts, pl.DataFrame(), origin)

    def _units(
        self, source: Source, advance: Advance
    ) -> Iterator[tuple[Unit, Iterator[str] | None]]:
        """Each unit, and the rest of one that is too long to hold."""
        unit = self.unit if self.wanted is TEXTS else "line"
        if unit == "file":
            pieces = source.read_pieces(self.encoding, advance)
            first, second = next(pieces), next(pieces, None)
            yield (source.name, 1, first), None if second is None else chain([second], pieces)
            return
        parts = source.read_paragraphs if unit == "paragraph" else partial(_lines, source)
        for line, text in parts(self.encoding, advance):
            source.check_text(text, self.encoding)
            yield (source.name, line, text), None


def _lines(source: Source, encoding: str, advance: Advance) -> Iterator[tuple[int, str]]:
    with source.open_text(encoding, advance, newline=None) as stream:
        for number, line in enumerate(stream, 1):
            if not line.isspace():
                yield number, line.rstrip("\n")


def _shared(schemas: Iterable[pl.Schema]) -> dict[str, Any]:
    """Every column. One whose type differs between files is text, which changes no value."""
    types = defaultdict(set)
    for name, dtype in chain.from_iterable(schema.items() for schema in schemas):
        types[name].add(dtype)
    return {name: found.pop() if len(found) == 1 else pl.String for name, found in types.items()}


def _widened(frame: pl.DataFrame, schema: dict[str, Any], rows: int) -> pl.DataFrame:
    columns = {name: pl.Series(dtype=dtype).clear(rows) for name, dtype in schema.items()}
    own = {c.name: c if c.dtype == schema[c.name] else as_text(c) for c in frame}
    return pl.DataFrame(columns | own)
