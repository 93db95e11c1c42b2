"""Printing or writing the answer to `words`, `pairs`, `score`, `find` and `metaphors`."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import numpy as np
import polars as pl

from lexdim.analysis.basis import Job
from lexdim.analysis.columns import Column, Result, short_table
from lexdim.analysis.request import Unscored, answer
from lexdim.base.errors import LexdimError
from lexdim.base.progress import progress_bar
from lexdim.cli.output import first_rows, is_read_by_eye, show_table, write_table
from lexdim.io.entries import Input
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

    def run(self, path: Path | None, by: str | None, unscored: Unscored) -> None:
        ending = path.suffix.lower() if path else None
        if ending == ".xlsx" and not by and self.result in _ONE_ROW_EACH:
            self._check_workbook()
        # A bar would garble rows that a pipe prints to the same terminal.
        shows_bar = bool(self.input.sources and (path or by or sys.stdout.seekable()))
        with progress_bar("Reading", self.input.size, show=shows_bar) as advance:
            batches = self.input.batches(advance)
            if path and ending == ".html" and self.result in _AS_READING_VIEW and not by:
                from lexdim.reports.reading_view import write_reading_view

                write_reading_view(self.job, self.result, batches, path)
                return
            first = next(parts := answer(self.job, self.result, batches, by, unscored))
            tables: Iterator[pl.DataFrame] = (part.table for part in chain([first], parts))
            columns = first.columns(self.result)
            if not is_read_by_eye(path):
                reader = self.job.reader if self.input.wanted is TEXTS else None
                write_table(tables, path, self.job.basis, columns, reader, first.codebook)
                return
            rows = first_rows(tables)
        show_table(rows, self._preferred(rows, columns, by))

    def _preferred(
        self, rows: pl.DataFrame, columns: dict[str, Column], by: str | None
    ) -> list[str]:
        names = short_table(columns)
        if by:
            scores = [name for name in names if columns[name].type == pl.Float64]
            ends = ("", "_low", "_high")
            return [rows.columns[0], "rows", *(name + end for name in scores for end in ends)]
        if self.result not in _ONE_ROW_EACH:
            has_one_file = len(self.input.sources) == 1 and "line" in rows.columns
            return ["line" if has_one_file else rows.columns[0], *names]
        return ["text" if "text" in columns else rows.columns[0], *names]

    def _check_workbook(self) -> None:
        done = 0
        for batch in self.input.batches():
            check_fits(pl.DataFrame({"row": np.arange(batch.rows)}), done)
            check_fits(batch.beside, done)
            check_fits(batch.origin, done)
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
