"""Worker processes, which need no main guard and work from notebooks."""

import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from typing import Any, TypeVar

import numpy as np

from lexdim.base.errors import LexdimError

Item = TypeVar("Item")
Result = TypeVar("Result")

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


def keep_freed_memory() -> None:
    """Saves the system from clearing new pages for every batch's arrays.

    Once it has freed a block, glibc reuses blocks up to that size, to a limit of 32 MiB: see
    M_MMAP_THRESHOLD in mallopt(3). Elsewhere this does nothing.
    """
    np.empty(33_000_000, np.uint8)


_task: Any = None  # in a worker: sent once, since it may hold a whole lexicon


def _start_worker(task: Callable[[Any], Any] | None, lifeline: Any) -> None:
    global _task
    _task = task
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    threading.Thread(target=_end_with_parent, args=(lifeline,), daemon=True).start()


def _end_with_parent(lifeline: Any) -> None:
    with suppress(EOFError, OSError):
        lifeline.recv_bytes()
    os._exit(1)


@cache
def _lifeline(_process: int) -> tuple[Any, Any]:
    """A pipe that is never written to. It closes when this process ends, even by kill -9."""
    from multiprocessing import Pipe

    return Pipe(duplex=False)


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Puts off Ctrl-C, at which a half-started worker would print a traceback."""
    heard: list[int] = []
    handler = signal.getsignal(signal.SIGINT)
    with ExitStack() as stack:
        if handler is not None and threading.current_thread() is threading.main_thread():
            stack.callback(lambda: signal.raise_signal(signal.SIGINT) if heard else None)
            signal.signal(signal.SIGINT, lambda number, _: heard.append(number))
            stack.callback(signal.signal, signal.SIGINT, handler)
        if hasattr(signal, "pthread_sigmask"):  # workers inherit the mask, but not the handler
            mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
            stack.callback(signal.pthread_sigmask, signal.SIG_SETMASK, mask)
        yield


def _run_task(item: Any) -> Any:
    return _task(item)


def map_in_order(
    task: Callable[[Item], Result], items: Iterable[Item], workers: int
) -> Iterator[Result]:
    """Like `map`, and just as lazy but for a few items that are under way."""
    if workers == 1:
        yield from map(task, items)
        return
    with processes(workers, task) as pool:
        running: deque[Future[Result]] = deque()
        for item in items:
            running.append(pool.submit(_run_task, item))
            if len(running) > 2 * workers:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()


def start_pool(workers: int, task: Callable[[Any], Any] | None = None) -> Any:
    from loky import ProcessPoolExecutor

    class Pool(ProcessPoolExecutor):  # type: ignore[misc]
        def submit(self, *arguments: Any, **options: Any) -> Any:
            with _uninterrupted():  # this is where workers start
                return super().submit(*arguments, **options)

    with _uninterrupted():
        return Pool(
            workers,
            timeout=20,  # ends idle workers
            initializer=_start_worker,
            initargs=(task, _lifeline(os.getpid())[0]),
            env=_ONE_THREAD,
        )


@contextmanager
def processes(workers: int, task: Callable[[Any], Any] | None = None) -> Iterator[Executor]:
    pool = start_pool(workers, task)
    try:
        yield pool
    except BrokenExecutor as error:
        raise LexdimError(
            "A worker process died, perhaps for want of memory. Try fewer --workers."
        ) from error
    finally:
        pool.shutdown(kill_workers=True)
