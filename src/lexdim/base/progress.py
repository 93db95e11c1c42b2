"""A progress bar on standard error."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from typing import Any


@cache
def _console() -> Any:
    """One for all bars, so that a bar can stand under another."""
    from rich.console import Console

    return Console(stderr=True)


@contextmanager
def progress_bar(label: str, total: int, *, show: bool) -> Iterator[Callable[[int], None]]:
    """Yields a function that moves the bar on.

    Only a terminal or a notebook gets one, and only until the end.
    """
    if not show or not (sys.stderr.isatty() or "ipykernel" in sys.modules):
        yield lambda _: None
        return
    from rich.progress import Progress

    with Progress(console=_console(), transient=True, redirect_stdout=False) as bar:
        yield partial(bar.advance, bar.add_task(label, total=total or None))
