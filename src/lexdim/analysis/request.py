"""A request for one table, which Python and the command answer in the same way."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Final

from lexdim.analysis.basis import Job
from lexdim.analysis.columns import Result
from lexdim.analysis.grouping import Grouping
from lexdim.analysis.joining import Found, Joined, joined
from lexdim.analysis.pairs import pairs_table
from lexdim.analysis.words import words_table
from lexdim.base.errors import LexdimError, check_choice
from lexdim.io.entries import Batch
from lexdim.io.files import UNITS
from lexdim.io.tables.columns import PHRASES, TEXTS, WORDS
from lexdim.io.values import as_entries, as_pairs

WANTED: Final = dict.fromkeys(Result, TEXTS) | {Result.WORDS: WORDS, Result.PAIRS: PHRASES}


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


def found_in(job: Job, result: Result, batches: Iterable[Batch]) -> Iterator[Found]:
    if result is Result.WORDS:
        return (Found(b, words_table(job.basis, as_entries(b.entries, "words"))) for b in batches)
    if result is Result.PAIRS:
        return (Found(b, pairs_table(job.basis, *as_pairs(b.entries))) for b in batches)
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
