"""One pass over some texts, kept so that each of its tables can be made when it is asked for."""

from collections.abc import Iterable
from functools import cached_property

import polars as pl

from lexdim.analysis.basis import Job
from lexdim.analysis.columns import Result
from lexdim.analysis.joining import joined, whole
from lexdim.analysis.passages import Reading
from lexdim.analysis.streaming import TEXT_RESULTS, assembled, outcome, outcomes, steps_of
from lexdim.io.entries import Batch


class Analysis:
    """What `lexdim.analyze` gives. `docs/columns.md` defines each table's columns."""

    def __init__(self, job: Job, batches: Iterable[Batch]) -> None:
        self._job, self._steps = job, list(steps_of(job, batches))
        if job.workers == 1:
            self._readings = [Reading(job, step.stretch.texts) for step in self._steps]
            self._outcomes = None
        else:  # a worker cannot keep its reading, so it makes every table at once
            self._outcomes = [made for _, made in outcomes(job, TEXT_RESULTS, self._steps)]

    def __repr__(self) -> str:
        texts = sum(len(step.batch.entries) for step in self._steps if step.ends_batch)
        return f"<Analysis of {texts:,} text{'s' * (texts != 1)}>"

    def _table(self, result: Result) -> pl.DataFrame:
        made = (
            (outcome(result, reading) for reading in self._readings)
            if self._outcomes is None
            else (own[result] for own in self._outcomes)
        )
        return whole(joined(assembled(self._job, result, zip(self._steps, made, strict=True))))

    @cached_property
    def scores(self) -> pl.DataFrame:
        """A row for each text, as `score` gives."""
        return self._table(Result.SCORE)

    @cached_property
    def sentences(self) -> pl.DataFrame:
        """The same scores for each sentence."""
        return self._table(Result.SENTENCES)

    @cached_property
    def tokens(self) -> pl.DataFrame:
        """A row for each word, as `score(per_token=True)` gives."""
        return self._table(Result.TOKENS)

    @cached_property
    def pairs(self) -> pl.DataFrame:
        """A row for each adjective-noun pair, as `find` gives."""
        return self._table(Result.FIND)

    @cached_property
    def metaphors(self) -> pl.DataFrame:
        """A row for each content word that is flagged as non-literal."""
        return self._table(Result.METAPHORS)
