"""Telling the user how a file was read, also from a worker."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from lexdim.base.errors import LexdimWarning

_held: ContextVar[list[tuple[str, str]] | None] = ContextVar("held", default=None)


def notify(name: str, notice: str) -> None:
    if (held := _held.get()) is None:
        warnings.warn(f"{name}: {notice}.", LexdimWarning, stacklevel=2)
    else:
        held.append((name, notice))


@contextmanager
def held_notices() -> Iterator[list[tuple[str, str]]]:
    """Keeps this thread's notices, to be given later or elsewhere."""
    token = _held.set(held := list[tuple[str, str]]())
    try:
        yield held
    finally:
        _held.reset(token)
