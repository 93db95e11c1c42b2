"""Tables and JSON Lines with a column of text."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import polars as pl

from lexdim.annotate.annotator import annotate_documents
from lexdim.annotate.pipelines import annotate_with
from lexdim.base.arrays import Integers
from lexdim.base.errors import LexdimError
from lexdim.corpus.blocks import Piece, ReadingLog
from lexdim.corpus.formats.format import DocumentNumbers, Format, Observed, observed
from lexdim.corpus.formats.prose import for_spacy
from lexdim.io.source import Source
from lexdim.io.tables.columns import TEXTS, choose_column, named_column, strings_in
from lexdim.io.tables.reading import open_table
from lexdim.io.tables.table import Table


def _report(log: ReadingLog, source: Source, line: int, cause: str) -> None:
    log.report(source, lambda: line, cause, 1)


@dataclass(frozen=True)
class Tabular(Format):
    kind: str

    @property
    def name(self) -> str:
        return self.kind

    @property
    def annotates(self) -> bool:
        return True

    def read_pieces(
        self, pieces: Iterable[Piece], log: ReadingLog, advance: Callable[[int], None]
    ) -> Iterator[Observed]:
        settings, documents = self.settings, DocumentNumbers()
        for source in (piece.source for piece in pieces):
            table = open_table(
                source,
                TEXTS.named(settings.column),
                kind=self.kind,
                encoding=settings.encoding,
                sheet=settings.sheet,
                header=settings.header,
                advance=advance,
                on_fault=partial(_report, log, source),
            )
            column = choose_column(table, TEXTS, settings.column)
            group_column = self._group_column(table, source)
            for rows in table.batches():
                groups = rows.frame[group_column].cast(pl.String) if group_column else None
                texts = strings_in(rows.frame[column]).fill_null("").to_list()
                numbers = documents.of("document", np.arange(len(texts)))
                yield from self._annotate(texts, numbers, groups)

    def _group_column(self, table: Table, source: Source) -> str | None:
        field = self.settings.group_field
        try:
            return named_column(table, field) if field else None
        except LexdimError:
            if self.settings.group_of(source):  # the year is in the file's name
                return None
            raise

    def _annotate(
        self, texts: list[str], numbers: Integers, groups: pl.Series | None
    ) -> Iterator[Observed]:
        lines = self.settings.unit == "line"
        if self.settings.spacy:
            parts = (
                (part, (None if groups is None else groups[row], int(numbers[row])))
                for row, text in enumerate(texts)
                for part in for_spacy(text, lines=lines)
            )
            yield from map(observed, annotate_with(self.settings.spacy, parts))
            return
        for document, batch in annotate_documents(texts, lines=lines):
            group = None if groups is None else groups.gather(document)
            yield Observed(replace(batch.tokens, group=group), document=numbers[document])
