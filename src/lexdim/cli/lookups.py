"""Printing or writing the answer to `words`, `pairs`, `score`, `find` and `metaphors`."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import polars as pl

from lexdim.analysis.basis import Job
from lexdim.analysis.columns import Column, Result, short_table
from lexdim.analysis.grouping import Grouping
from lexdim.analysis.joining import Joined
from lexdim.analysis.request import Unscored, answer
from lexdim.base.errors import LexdimError
from lexdim.base.progress import progress_bar
from lexdim.cli.group_tables import show_groups
from lexdim.cli.output import first_rows, is_read_by_eye, show_table, write_table
from lexdim.io.entries import Input
from lexdim.io.tables.cells import plain
from lexdim.io.tables.columns import TEXTS
from lexdim.io.tables.workbooks import check_fits

_MOST_EXPLAINED = 50
_AS_READING_VIEW = (Result.FIND, Result.METAPHORS)
_ONE_ROW_EACH = (Result.WORDS, Result.PAIRS, Result.SCORE)


@dataclass(frozen=True)
class Lookup:
    result: Result
    job: Job
    input: Input
    is_concordance: bool = False

    def run(self, path: Path | None, grouping: Grouping | None, unscored: Unscored) -> None:
        ending = path.suffix.lower() if path else None
        if ending == ".xlsx" and not grouping and self.result in _ONE_ROW_EACH:
            self._check_workbook()
        page = path if ending == ".html" else None
        # A bar would garble rows that a pipe prints to the same terminal.
        shows_bar = bool(self.input.sources and (path or grouping or sys.stdout.seekable()))
        with progress_bar("Reading", self.input.size, show=shows_bar) as advance:
            batches = self.input.batches(advance)
            if page and self.result in _AS_READING_VIEW and not (grouping or self.is_concordance):
                from lexdim.reports.reading_view import write_reading_view

                write_reading_view(self.job, self.result, batches, page)
                return
            first = next(parts := answer(self.job, self.result, batches, grouping, unscored))
            tables: Iterator[pl.DataFrame] = (part.table for part in chain([first], parts))
            columns = first.columns(self.result, self.job.basis.added)
            if page and (first.summary or self._unit != "file"):
                self._write_figure_page(first, tables, columns, page)
                return
            if not is_read_by_eye(path):
                write_table(tables, path, self.job.basis, columns, self._reader, first.codebook)
                return
            rows = first_rows(tables)
        if first.summary:
            show_groups(first.summary, columns)
        else:
            show_table(rows, self._preferred(rows, columns))

    @property
    def _reader(self) -> str | None:
        return self.job.reader if self.input.wanted is TEXTS else None

    @property
    def _unit(self) -> str:
        """What a row of scores is of."""
        units = {Result.SENTENCES: "sentence", Result.SCORE: self.input.unit}
        return units.get(self.result, "file")

    def _write_figure_page(
        self, first: Joined, tables: Iterator[pl.DataFrame], columns: dict[str, Column], path: Path
    ) -> None:
        """Groups, or the course of one text. Several texts' parts are only a table."""
        from lexdim.analysis.info import provenance
        from lexdim.reports.group_pages import course_report, groups_report, has_course
        from lexdim.reports.pages import MOST_ROWS, write_report

        basis, facts = self.job.basis, provenance(self.job.basis, self._reader)
        if first.summary:
            write_report(groups_report(first.summary, columns, first.codebook, facts), path)
            return
        rows = next(tables)
        while len(rows) <= MOST_ROWS and (more := next(tables, None)) is not None:
            rows = rows.vstack(more)
        inputs = len(self.input.sources or self.input.literals)
        if inputs == 1 and len(rows) <= MOST_ROWS and has_course(rows, columns):
            write_report(course_report(plain(rows), columns, self._unit, facts), path)
        else:
            write_table([rows], path, basis, columns, self._reader, first.codebook)

    def _preferred(self, rows: pl.DataFrame, columns: dict[str, Column]) -> list[str]:
        names = short_table(columns)
        if self.result not in _ONE_ROW_EACH:
            has_one_file = len(self.input.sources) == 1 and "line" in rows.columns
            return ["line" if has_one_file else rows.columns[0], *names]
        return ["text" if "text" in columns else rows.columns[0], *names]

    def _check_workbook(self) -> None:
        """Reads the input ahead, so that what cannot fit is refused before it is scored."""
        done = 0
        for batch in self.input.batches():
            for cells in (pl.DataFrame(height=batch.rows), batch.beside, batch.origin):
                check_fits(cells, done)
            done += batch.rows

    def explain(self) -> None:
        from lexdim.analysis.explain import explain

        entries: list[str] = []
        for batch in self.input.batches():
            entries += filter(str.strip, batch.whole_entries())
            if len(entries) > _MOST_EXPLAINED:
                raise LexdimError(
                    f"--explain takes up to {_MOST_EXPLAINED} inputs. For more texts, use score "
                    "--per-token."
                )
        kind = {Result.WORDS: "word", Result.PAIRS: "pair"}.get(self.result, "text")
        print("\n\n\n".join(str(explain(self.job, entry, kind)) for entry in entries))
