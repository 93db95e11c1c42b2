"""Worker processes, which need no main guard and work from notebooks."""

import signal
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Executor
from contextlib import contextmanager

from lexdim.errors import LexdimError

MOST_WORKERS = 1024
_ONE_THREAD = dict.fromkeys(("POLARS_MAX_THREADS", "OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"), "1")


def worker_count(workers: int | None) -> int:
    """By default, the cores that this process may use, under any affinity or container limit."""
    if workers is None:
        from loky import cpu_count

        return int(cpu_count())
    if not 1 <= workers <= MOST_WORKERS:
        raise LexdimError(f"workers must be from 1 to {MOST_WORKERS}, not {workers}.")
    return workers


@contextmanager
def processes(workers: int) -> Iterator[Executor]:
    from loky import ProcessPoolExecutor

    # Ctrl-C is the parent's to handle. The time-out ends workers whose parent was killed.
    pool = ProcessPoolExecutor(
        workers,
        timeout=60,
        initializer=signal.signal,
        initargs=(signal.SIGINT, signal.SIG_IGN),
        env=_ONE_THREAD,
    )
    try:
        yield pool
    except BrokenExecutor as error:
        raise LexdimError(
            "A worker process died, perhaps for want of memory. Try fewer --workers."
        ) from error
    finally:
        pool.shutdown(kill_workers=True)
