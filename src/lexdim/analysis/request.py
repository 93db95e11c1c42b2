"""A request for one table, which Python and the command answer in the same way."""

from collections.abc import Iterable, Iterator
from typing import Final

from lexdim.analysis.basis import Job
from lexdim.analysis.columns import Result
from lexdim.analysis.joining import Found, Joined, by_group, joined
from lexdim.analysis.pairs import pairs_table
from lexdim.analysis.words import words_table
from lexdim.io.entries import Batch
from lexdim.io.tables.columns import PHRASES, TEXTS, WORDS
from lexdim.io.values import as_entries, as_pairs

WANTED: Final = dict.fromkeys(Result, TEXTS) | {Result.WORDS: WORDS, Result.PAIRS: PHRASES}


def found_in(job: Job, result: Result, batches: Iterable[Batch]) -> Iterator[Found]:
    if result is Result.WORDS:
        return (Found(b, words_table(job.basis, as_entries(b.entries, "words"))) for b in batches)
    if result is Result.PAIRS:
        return (Found(b, pairs_table(job.basis, *as_pairs(b.entries))) for b in batches)
    # Imported here, since looking up a word or a pair needs no annotator.
    from lexdim.analysis.streaming import stream

    return stream(job, result, batches)


def answer(
    job: Job, result: Result, batches: Iterable[Batch], by: str | None = None
) -> Iterator[Joined]:
    """The table, a part at a time. With `by`, the means of that column's groups."""
    parts = joined(found_in(job, result, batches))
    return iter([by_group(parts, by)]) if by else parts
