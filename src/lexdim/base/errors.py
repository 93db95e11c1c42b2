"""The errors that a user can put right."""

from collections.abc import Collection, Iterable
from importlib import import_module
from types import ModuleType


class LexdimError(ValueError):
    """Bad input. The message gives the place, the cause and the fix."""


class LexdimWarning(UserWarning):
    """Something that lexdim decided, and that the user should know."""


def check_choice(what: str, chosen: str, choices: Collection[str]) -> str:
    if chosen not in choices:
        raise LexdimError(f"There is no {what} {chosen!r}. Choose from {listing(choices, 20)}.")
    return chosen


def import_extra(module: str, extra: str) -> ModuleType:
    try:
        return import_module(module)
    except ImportError as error:
        raise LexdimError(
            f'This needs {module}. In a clone of lexdim, run: pip install ".[{extra}]"'
        ) from error


def listing(names: Iterable[object], most: int = 12) -> str:
    """Names for a message, cut short if they are many."""
    shown = [str(name) for name in names]
    return ", ".join(shown[:most]) + (f" and {len(shown) - most} more" if len(shown) > most else "")


def printable(name: str) -> str:
    """A file's name, with any bytes that are not UTF-8 spelt out, as in caf\\xe9."""
    return name.encode(errors="surrogateescape").decode(errors="backslashreplace")
