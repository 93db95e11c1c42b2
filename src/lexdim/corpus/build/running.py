"""Mapping over shards: in this process, in worker processes, or on a Dask cluster."""

import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from contextlib import contextmanager
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from lexdim.base.errors import LexdimError, import_extra
from lexdim.base.workers import processes
from lexdim.corpus.blocks import ReadingLog
from lexdim.corpus.build.shards import Shard, count_shard
from lexdim.lexicon.adding import NumberedCounts

Finished = tuple[Shard, NumberedCounts, ReadingLog]
Advance = Callable[[int], None]  # hears of bytes done


@contextmanager
def dask_client(scheduler: Any) -> Iterator[Any]:
    """A client for a scheduler's address, or the user's own client, which stays open."""
    if not isinstance(scheduler, str):
        yield scheduler
        return
    distributed = import_extra("distributed", "dask")
    try:
        client = distributed.Client(scheduler, set_as_default=False, timeout="10s")
    except (OSError, ValueError) as error:
        raise LexdimError(
            f"No Dask scheduler answers at {scheduler}. Check the address."
        ) from error
    with client:
        yield client


def run_shards(
    shards: list[Shard], workers: int, client: Any, advance: Advance
) -> Iterator[Finished]:
    with tempfile.TemporaryDirectory(prefix="lexdim-") as scratch:
        meter = _Meter(Path(scratch) / "progress", shards, advance)
        if client:
            yield from _map(
                client.get_executor(pure=False), shards, max(2 * workers, 32), meter, remote=True
            )
        elif workers > 1 and len(shards) > 1:
            with processes(min(workers, len(shards))) as pool:
                yield from _map(pool, shards, 2 * workers, meter, remote=False)
        else:
            for number, shard in enumerate(shards):
                result = count_shard(shard, partial(meter.add, number))
                meter.finish(number)
                yield shard, *result


class _Meter:
    """Bytes done in each shard, in a file that worker processes can add to."""

    def __init__(self, path: Path, shards: list[Shard], advance: Advance) -> None:
        self.path, self._advance, self._told = path, advance, 0
        self._sizes = np.array([shard.size for shard in shards], np.int64)
        path.write_bytes(bytes(8 * len(shards)))

    def add(self, number: int, amount: int) -> None:
        _add_progress(self.path, number, amount)
        self.tell()

    def finish(self, number: int) -> None:
        self.add(number, int(self._sizes[number]))

    def tell(self) -> None:
        done = int(np.minimum(np.fromfile(self.path, np.int64), self._sizes).sum())
        self._advance(done - self._told)
        self._told = done


def _add_progress(path: Path, number: int, amount: int) -> None:
    with path.open("r+b", buffering=0) as counters:
        counters.seek(8 * number)
        total = np.frombuffer(counters.read(8), np.int64) + amount
        counters.seek(8 * number)
        counters.write(total.tobytes())


def _map(
    executor: Executor, shards: list[Shard], most: int, meter: _Meter, *, remote: bool
) -> Iterator[Finished]:
    """At most `most` shards are under way at once, so that results cannot pile up."""
    waiting = enumerate(shards)
    running: dict[Future[tuple[NumberedCounts, ReadingLog]], int] = {}
    try:
        while True:
            for number, shard in islice(waiting, most - len(running)):
                progress = () if remote else (partial(_add_progress, meter.path, number),)
                running[executor.submit(count_shard, shard, *progress)] = number
            if not running:
                return
            for future in wait(running, 0.2, FIRST_COMPLETED).done:
                number = running.pop(future)
                meter.finish(number)
                yield shards[number], *future.result()
            meter.tell()
    finally:
        if remote:
            for future in running:
                future.cancel()
