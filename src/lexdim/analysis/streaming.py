"""The one path from batches of input to results, for a list, a table or one huge file."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain, pairwise
from typing import Any, Final

import numpy as np
import polars as pl

from lexdim.analysis.basis import Job
from lexdim.analysis.columns import Result
from lexdim.analysis.find import pair_rows
from lexdim.analysis.joining import Found
from lexdim.analysis.metaphors import metaphor_rows
from lexdim.analysis.passages import Passage, Reading
from lexdim.analysis.scores import score_table, sentence_rows, text_sums
from lexdim.analysis.stretches import Stretch, stretches_of
from lexdim.analysis.token_rows import token_rows
from lexdim.base.arrays import Flags
from lexdim.base.workers import map_in_order, worker_count
from lexdim.io.entries import Batch

_ROWS: Final[dict[Result, Callable[[Passage, Flags], pl.DataFrame]]] = {
    Result.SENTENCES: sentence_rows,
    Result.TOKENS: token_rows,
    Result.FIND: pair_rows,
    Result.METAPHORS: metaphor_rows,
}


@dataclass(frozen=True)
class Step:
    """A stretch, in its place in the input."""

    batch: Batch
    stretch: Stretch
    ends_batch: bool


def steps_of(job: Job, batches: Iterable[Batch]) -> Iterator[Step]:
    for batch in batches:
        stretches = chain(stretches_of(batch, lines=job.lines), [None])
        for stretch, following in pairwise(stretches):
            if stretch:
                yield Step(batch, stretch, following is None)


def outcome(result: Result, reading: Reading) -> Any:
    """What a stretch adds to a result: sums for the scores, and otherwise rows."""
    if result is Result.SCORE:
        return text_sums(reading)
    if not reading.passages:  # an empty table needs its columns too
        return outcome(result, Reading(reading.job, ["."]))
    return pl.concat(_ROWS[result](passage, reading.is_english) for passage in reading.passages)


def assembled(job: Job, result: Result, made: Iterable[tuple[Step, Any]]) -> Iterator[Found]:
    """Rows come as soon as their stretch is read, and scores when their batch is."""
    sums = []
    for step, own in made:
        if result is not Result.SCORE:
            yield _placed(step, own)
            continue
        sums += [(texts + step.stretch.first, part) for texts, part in own]
        if step.ends_batch:
            yield Found(step.batch, score_table(job.basis, len(step.batch.entries), sums))
            sums = []


def stream(job: Job, result: Result, batches: Iterable[Batch]) -> Iterator[Found]:
    """Reads each stretch once, here or in a worker, and keeps only its outcome."""
    waiting: deque[Step] = deque()

    def texts() -> Iterator[list[str]]:
        for step in steps_of(job, batches):
            waiting.append(step)
            yield step.stretch.texts

    made = map_in_order(partial(_read, job, result), texts(), worker_count(job.workers))
    return assembled(job, result, ((waiting.popleft(), own) for own in made))


def _read(job: Job, result: Result, texts: list[str]) -> Any:
    return outcome(result, Reading(job, texts))


def _placed(step: Step, rows: pl.DataFrame) -> Found:
    stretch = step.stretch
    line_breaks = _line_breaks(stretch, rows) if "line" in step.batch.origin.columns else None
    if stretch.first or stretch.offset:
        offsets = pl.col("^(noun_)?(start|end)$")
        rows = rows.with_columns(pl.col("doc") + stretch.first, offsets + stretch.offset)
    return Found(step.batch, rows, step.ends_batch, line_breaks)


def _line_breaks(stretch: Stretch, rows: pl.DataFrame) -> pl.Series:
    codes = "".join(stretch.texts).encode("utf-32-le", "surrogatepass")
    breaks = np.flatnonzero(np.frombuffer(codes, np.uint32) == ord("\n"))
    openings = np.cumsum([0, *map(len, stretch.texts)])[rows["doc"].to_numpy()]
    before = breaks.searchsorted(openings + rows["start"].to_numpy())
    return pl.Series(before - breaks.searchsorted(openings) + stretch.line_breaks, dtype=pl.Int64)
