"""One pass over some texts, kept so that each of its tables can be made when it is asked for."""

import io
import pickle
from collections.abc import Iterable, Iterator
from functools import cached_property, partial

import polars as pl

from lexdim.analysis.basis import Job
from lexdim.analysis.columns import Result
from lexdim.analysis.joining import joined, whole
from lexdim.analysis.passages import Reading
from lexdim.analysis.streaming import Step, assembled, outcome, steps_of
from lexdim.base.workers import map_in_order, worker_count
from lexdim.io.entries import Batch


class Analysis:
    """What `lexdim.analyze` gives. `docs/columns.md` defines each table's columns."""

    def __init__(self, job: Job, batches: Iterable[Batch]) -> None:
        self._job, self._steps = job, list(steps_of(job, batches))
        self._readings = list(_readings(job, self._steps))

    def __repr__(self) -> str:
        texts = sum(len(step.batch.entries) for step in self._steps if step.ends_batch)
        return f"<Analysis of {texts:,} text{'s' * (texts != 1)}>"

    def _table(self, result: Result) -> pl.DataFrame:
        made = (outcome(result, reading) for reading in self._readings)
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


def _readings(job: Job, steps: list[Step]) -> Iterator[Reading]:
    stretches = [step.stretch.texts for step in steps]
    if (workers := worker_count(job.workers)) == 1:
        return (Reading(job, texts) for texts in stretches)
    packed = map_in_order(partial(_packed_reading, job), stretches, workers)
    return (_unpacked(data, job, texts) for data, texts in zip(packed, stretches, strict=True))


def _held_by_both(job: Job, texts: list[str]) -> tuple[object, ...]:
    """What a reading refers to that a worker need not send back."""
    return job, job.basis, texts


def _packed_reading(job: Job, texts: list[str]) -> bytes:
    places = {id(item): place for place, item in enumerate(_held_by_both(job, texts))}

    class Packer(pickle.Pickler):
        def persistent_id(self, item: object) -> int | None:
            return places.get(id(item))

    Packer(stream := io.BytesIO(), pickle.HIGHEST_PROTOCOL).dump(Reading(job, texts))
    return stream.getvalue()


def _unpacked(data: bytes, job: Job, texts: list[str]) -> Reading:
    class Unpacker(pickle.Unpickler):
        def persistent_load(self, place: int) -> object:
            return _held_by_both(job, texts)[place]

    return Unpacker(io.BytesIO(data)).load()
