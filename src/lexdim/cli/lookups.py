"""Running `words`, `pairs`, `score` and `find` from input to output."""

import sys
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Final

import numpy as np
import polars as pl

from lexdim.cli.batches import Batch, Input
from lexdim.cli.output import first_rows, is_read_by_eye, show_table, write_table
from lexdim.errors import LexdimError
from lexdim.frames import free_names, no_group_column, summarize
from lexdim.lexicon import Lexicon
from lexdim.progress import progress_bar
from lexdim.tables.layout import plain_name
from lexdim.tables.workbooks import check_fits

# What a terminal shows, most wanted first.
SHOWN: Final = {
    "words": "word concreteness concreteness_source subjectivity subj_sum zipf modality "
    "expected_concreteness subj_profile adjective_count noun_count",
    "pairs": "adjective noun model_label model_probability nonliteral modification delta count "
    "phrase_concreteness subjectivity concreteness log_dice",
    "score": "text file words concreteness subjectivity subjective_density nonliteral coverage "
    "adjectives pairs",
    "find": "line adjective noun model_label nonliteral subjectivity context",
    "tokens": "token word_class concreteness compound subjectivity noun nonliteral role",
}
_MOST_EXPLAINED = 50
# `find` repeats a table's row for each pair, and a longer cell only for the first.
_LONGEST_REPEATED = 10_000


@dataclass(frozen=True)
class Lookup:
    result: str  # a key of SHOWN
    lexicon: Lexicon
    input: Input
    workers: int = 1

    def run(self, path: Path | None, by: str | None, explain: bool) -> None:
        if explain:
            self._explain(path)
            return
        ending = path.suffix.lower() if path else None
        if ending == ".xlsx" and not by:
            self._check_workbook()
        # A bar would garble rows that a pipe prints to the same terminal.
        shows_bar = bool(self.input.sources and (path or by or sys.stdout.seekable()))
        with progress_bar("Reading", self.input.size, show=shows_bar) as advance:
            batches = self.input.batches(advance)
            if path and ending == ".html" and self.result == "find" and not by:
                self._write_reading_view(batches, path)
                return
            tables = (
                iter([self._summary(batches, by)]) if by else (t for t, _ in self._tables(batches))
            )
            if not is_read_by_eye(path):
                write_table(tables, path, self.lexicon)
                return
            rows = first_rows(tables)
        show_table(rows, self._preferred(rows, by))

    def _preferred(self, rows: pl.DataFrame, by: str | None) -> list[str]:
        names = [
            f"lexdim_{n}" if f"lexdim_{n}" in rows.columns else n
            for n in SHOWN[self.result].split()
        ]
        if by:
            means = (
                f"{name}{end}" for name in names if name != "words" for end in ("", "_low", "_high")
            )
            return [rows.columns[0], "rows", *means]
        if self.result in ("find", "tokens"):
            has_one_file = len(self.input.sources) == 1 and "line" in rows.columns
            return names if has_one_file else [rows.columns[0], *names]
        return names if names[0] in rows.columns else [rows.columns[0], *names]

    def _results(self, batches: Iterator[Batch]) -> Iterator[tuple[Batch, pl.DataFrame]]:
        if self.result in ("words", "pairs"):
            look_up = self.lexicon.words if self.result == "words" else self.lexicon.pairs
            yield from ((batch, look_up(batch.entries)) for batch in batches)
            return
        waiting: deque[Batch] = deque()

        def texts() -> Iterator[list[str]]:
            for batch in batches:
                waiting.append(batch)
                yield batch.entries

        lines = self.input.unit == "line"
        for table in self.lexicon.read_batches(
            self.result, texts(), lines=lines, workers=self.workers
        ):
            yield waiting.popleft(), table

    def _tables(self, batches: Iterator[Batch]) -> Iterator[tuple[pl.DataFrame, list[str]]]:
        """The user's rows with our columns added, and the names that ours got."""
        done = 0
        for batch, results in self._results(batches):
            beside, origin = batch.beside, batch.origin
            if "doc" in results.columns:
                beside, origin = _repeated(beside, results["doc"]), _placed(batch, results)
                results = results.with_columns(pl.col("doc") + done)
            elif self.input.unit == "file":
                origin = origin.drop("line", strict=False)
            ours = pl.DataFrame([*origin, *results.drop(batch.echoes, strict=False)])
            ours = ours.rename(free_names(ours.columns, beside.columns))
            yield pl.DataFrame([*beside, *ours]), ours.columns
            done += len(batch.entries)

    def _summary(self, batches: Iterator[Batch], by: str) -> pl.DataFrame:
        parts = []
        for table, ours in self._tables(batches):
            names = [name for name in table.columns if name == by] or [
                name for name in table.columns if plain_name(name) == plain_name(by)
            ]
            if not names:
                raise no_group_column(by, table)
            kept = [
                names[0],
                *(name for name in ours if table[name].dtype.is_numeric() and name != names[0]),
            ]
            parts.append(pl.DataFrame([table[name] for name in kept]))
        return summarize(pl.concat(parts), parts[0].columns[0])

    def _check_workbook(self) -> None:
        done = 0
        for batch in self.input.batches() if self.result not in ("find", "tokens") else ():
            check_fits(pl.DataFrame({"row": np.arange(len(batch.entries))}), done)
            check_fits(batch.beside, done)
            check_fits(batch.origin, done)
            done += len(batch.entries)

    def _explain(self, path: Path | None) -> None:
        if path:
            raise LexdimError(
                "--explain prints text. Save it with > FILE, or use score --per-token for a table."
            )
        entries: list[str] = []
        for batch in self.input.batches():
            entries += filter(str.strip, batch.entries)
            if len(entries) > _MOST_EXPLAINED:
                raise LexdimError(
                    f"--explain takes up to {_MOST_EXPLAINED} inputs. For more texts, use score "
                    "--per-token."
                )
        kind = {"words": "word", "pairs": "pair"}.get(self.result, "text")
        print("\n\n\n".join(str(self.lexicon.explain(entry, kind=kind)) for entry in entries))

    def _write_reading_view(self, batches: Iterator[Batch], path: Path) -> None:
        from lexdim.reports.reading_view import write_reading_view

        def documents() -> Iterator[tuple[str | None, str]]:
            for batch in batches:
                files = batch.origin.get_column("file", default=[None] * len(batch.entries))
                yield from zip(files, batch.entries, strict=True)

        write_reading_view(self.lexicon, documents(), path, lines=self.input.unit == "line")


def _repeated(beside: pl.DataFrame, doc: pl.Series) -> pl.DataFrame:
    if not beside.width:
        return beside
    rows, is_repeat = beside[doc], doc.diff().fill_null(1) == 0
    return rows.with_columns(
        column.set(is_repeat & (column.str.len_bytes() > _LONGEST_REPEATED).fill_null(False), None)
        for column in rows
        if column.dtype == pl.String
    )


def _placed(batch: Batch, results: pl.DataFrame) -> pl.DataFrame:
    """Each result's file, and the line of the file that it is on."""
    origin = batch.origin.drop("text", strict=False)
    origin = origin[results["doc"]] if origin.width else pl.DataFrame()
    if "line" not in origin.columns:
        return origin
    breaks, last_doc, last_start, passed = [], -1, 0, 0
    for doc, start in zip(results["doc"].to_list(), results["start"].to_list(), strict=True):
        if doc != last_doc:
            last_doc, last_start, passed = doc, 0, 0
        passed += batch.entries[doc].count("\n", last_start, start)
        last_start = start
        breaks.append(passed)
    return origin.with_columns(pl.col("line") + pl.Series(breaks, dtype=pl.Int64))
