"""A request for one table, which Python and the command answer in the same way."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Final

import polars as pl

from lexdim.analysis.basis import Basis, Job
from lexdim.analysis.columns import Result
from lexdim.analysis.grouping import Grouping
from lexdim.analysis.joining import Found, Joined, joined
from lexdim.analysis.pairs import pairs_table
from lexdim.analysis.words import words_table
from lexdim.base.errors import LexdimError, check_choice
from lexdim.io.entries import Batch
from lexdim.io.files import UNITS
from lexdim.io.tables.columns import PHRASES, TEXTS, WORDS
from lexdim.io.values import Strings, as_entries, as_pairs

WANTED: Final = dict.fromkeys(Result, TEXTS) | {Result.WORDS: WORDS, Result.PAIRS: PHRASES}
_BYTES_AT_ONCE, _BYTES_A_ROW = 100_000_000, 300


@dataclass
class Unscored:
    """Counts the texts that get no scores."""

    texts: int = 0
    without_words: int = 0
    unread: int = 0
    is_cells: bool = False

    def counting(self, parts: Iterable[Found]) -> Iterator[Found]:
        for found in parts:
            scores = found.table
            words = scores["words"].filter(scores["subjective_density"].is_null()).fill_null(0)
            self.texts += len(scores)
            self.without_words += int((words == 0).sum())
            self.unread += int((words > 0).sum())
            self.is_cells = bool(found.batch.columns) and "doc" not in scores.columns
            yield found

    def notice(self) -> str | None:
        causes = {"no words": self.without_words, "no known word, or not in English": self.unread}
        if not (total := sum(causes.values())):
            return None
        why = "; ".join(f"{count:,} with {cause}" for cause, count in causes.items() if count)
        what = "cell" if self.is_cells else "row"
        return f"{total:,} of {self.texts:,} {what}{'s' * (self.texts > 1)} had no scores: {why}."


def by_unit(result: Result, unit: str) -> tuple[Result, str]:
    """The table to make, and the unit to read files in. Sentences are found in whole texts."""
    if check_choice("unit", unit, (*UNITS, "sentence")) != "sentence":
        return result, unit
    if result is not Result.SCORE:
        raise LexdimError("--unit sentence is for score alone, which then has a row for each.")
    return Result.SENTENCES, "file"


def looked_up(basis: Basis, result: Result, inputs: Strings) -> pl.DataFrame:
    """The table of `words` or of `pairs`."""
    if result is Result.WORDS:
        return words_table(basis, as_entries(inputs, "words"))
    return pairs_table(basis, *as_pairs(inputs))


def _looked_up_together(basis: Basis, result: Result, batches: Iterable[Batch]) -> Iterator[Found]:
    """Each different word is worked out once a call, so a call takes several batches."""
    for group in _grouped(batches):
        table, done = looked_up(basis, result, [e for batch in group for e in batch.entries]), 0
        for batch in group:
            yield Found(batch, table.slice(done, len(batch.entries)))
            done += len(batch.entries)


def _grouped(batches: Iterable[Batch]) -> Iterator[list[Batch]]:
    """The first comes alone, since a terminal wants no more."""
    group, room = [], 0.0
    for batch in batches:
        group.append(batch)
        room -= _BYTES_A_ROW * len(batch.entries) + batch.beside.estimated_size()
        if room <= 0:
            yield group
            group, room = [], _BYTES_AT_ONCE
    if group:
        yield group


def found_in(job: Job, result: Result, batches: Iterable[Batch]) -> Iterator[Found]:
    if WANTED[result] is not TEXTS:
        return _looked_up_together(job.basis, result, batches)
    # Imported here, since looking up a word or a pair needs no annotator.
    from lexdim.analysis.streaming import stream

    return stream(job, result, batches)


def answer(
    job: Job,
    result: Result,
    batches: Iterable[Batch],
    grouping: Grouping | None = None,
    unscored: Unscored | None = None,
) -> Iterator[Joined]:
    """The table, a part at a time. With a grouping, its groups' means."""
    found = found_in(job, result, batches)
    if unscored and result in (Result.SCORE, Result.SENTENCES):
        found = unscored.counting(found)
    return iter([grouping.summed_up(joined(found))]) if grouping else joined(found)
