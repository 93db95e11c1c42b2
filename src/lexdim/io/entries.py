"""Any input as batches of entries, each with the columns that come back beside it."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import chain, groupby
from typing import Any, TypedDict, Unpack

import polars as pl

from lexdim.base.errors import LexdimError, check_choice, listing
from lexdim.io.files import UNITS, Source, find_sources
from lexdim.io.tables.columns import PHRASES, TEXTS, choose_column, pair_columns, strings_in
from lexdim.io.tables.layout import Wanted
from lexdim.io.tables.reading import KINDS, open_table
from lexdim.io.tables.table import BATCH_CHARACTERS, BATCH_ROWS, Advance, Rows, Table
from lexdim.io.values import NOT_A_PAIR, split_phrases

Unit = tuple[str, int, str]  # a file's name, a first line and a text


@dataclass(frozen=True)
class Batch:
    entries: list[str]
    beside: pl.DataFrame = field(default_factory=pl.DataFrame)  # a table's own columns
    origin: pl.DataFrame = field(default_factory=pl.DataFrame)  # `file`, `line` and `text`
    echoes: tuple[str, ...] = ()  # result columns that would only repeat a column of `beside`
    rest: Iterator[str] | None = None  # more of the last entry, if it is too long to hold

    def whole_entries(self) -> list[str]:
        if self.rest is None:
            return self.entries
        return [*self.entries[:-1], "".join([self.entries[-1], *self.rest])]


class FileOptions(TypedDict, total=False):
    """The command's options for reading a file, which `docs/files.md` describes."""

    column: str | None
    sheet: str | None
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
    column: str | None = None
    sheet: str | None = None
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
        if self.format:
            check_choice("format", self.format, ["text", *dict.fromkeys(KINDS.values()), "tsv"])

    @property
    def size(self) -> int:
        return sum(source.size for source in self.sources)

    def _kind(self, source: Source) -> str:
        return self.format or KINDS.get(source.ending, "csv" if self.column else "text")

    def batches(self, advance: Advance = lambda _: None) -> Iterator[Batch]:
        """At least one batch, and all with the same columns."""
        if not self.sources:
            texts = pl.DataFrame({"text": self.literals} if self.wanted is TEXTS else {})
            yield Batch(self.literals, pl.DataFrame(), texts)
        elif len(self.sources) == 1 or {"text"} == set(map(self._kind, self.sources)):
            yield from self._batches(self.sources, advance)
        else:
            samples = (next(self._batches([source], lambda _: None)) for source in self.sources)
            shapes = [
                Batch([], one.beside.clear(), one.origin.clear(), one.echoes) for one in samples
            ]
            beside = pl.concat((shape.beside for shape in shapes), how="diagonal_relaxed")
            origin = pl.concat((shape.origin for shape in shapes), how="diagonal_relaxed")
            echoes = shapes[0].echoes if len({shape.echoes for shape in shapes}) == 1 else ()
            for batch in self._batches(self.sources, advance):
                size = len(batch.entries)
                yield replace(
                    batch,
                    beside=_widened(batch.beside, beside, size),
                    origin=_widened(batch.origin, origin, size),
                    echoes=echoes,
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
            self.wanted.named(self.column),
            kind=kind,
            encoding=self.encoding,
            sheet=self.sheet,
            advance=advance,
        )
        columns = self._columns(table)
        for rows in table.batches():
            cells = [strings_in(rows.frame[column]).fill_null("") for column in columns]
            entries = cells[0] if len(cells) == 1 else cells[0] + "\t" + cells[1]
            self._check(table, rows, entries)
            origin = pl.DataFrame(
                {"file": [source.name] * len(entries)} if len(self.sources) > 1 else {}
            )
            echoes = ("adjective", "noun") if len(cells) == 2 else ("word",)
            if (
                not table.has_header
                and rows.frame.width == len(columns)
                and self.wanted is not TEXTS
            ):
                yield Batch(entries.to_list(), pl.DataFrame(), origin)
            else:
                yield Batch(entries.to_list(), rows.frame, origin, echoes)

    def _columns(self, table: Table) -> list[str]:
        if self.wanted is PHRASES and not self.column and (found := pair_columns(table)):
            return found
        return [choose_column(table, self.wanted, self.column)]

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
            Table.of(name, origin).fail(line, NOT_A_PAIR.format(repr(text[:60])))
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
        with source.open_text(self.encoding, advance, newline=None) as stream:
            for is_blank, run in groupby(
                enumerate(stream, 1), lambda numbered: numbered[1].isspace()
            ):
                for lines in () if is_blank else zip(run) if unit == "line" else [tuple(run)]:
                    text = "".join([line for _, line in lines]).rstrip("\n")
                    source.check_text(text, self.encoding)
                    yield (source.name, lines[0][0], text), None


def _widened(frame: pl.DataFrame, shape: pl.DataFrame, rows: int) -> pl.DataFrame:
    return pl.concat([shape, frame], how="diagonal_relaxed") if frame.width else shape.clear(rows)
