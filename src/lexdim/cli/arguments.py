"""Whether a command's arguments are the input itself, or name the files that hold it."""

import os
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from lexdim.base.errors import LexdimError
from lexdim.io.documents.reading import DOCUMENT_KINDS
from lexdim.io.files import find_sources, one_source
from lexdim.io.source import Source
from lexdim.io.tables.reading import KINDS

_ENDINGS = "|".join(
    [*(ending[1:] for ending in (*KINDS, *DOCUMENT_KINDS)), "txt|text|md|odt|gz|bz2|xz|zip"]
)
_FILE_NAME = re.compile(
    rf"(?!.*://)(?:\S*|.{{0,80}})\.(?:{_ENDINGS})|(?:\.{{0,2}}|~)/\S+|[^\s:]+/"
    r"|(?:[a-z]:|\.{1,2})\\\S+|[\w.-]+(?:\\[\w.-]+)*\\",  # as Windows writes them
    re.IGNORECASE,
)
_GLOB = re.compile(r"[^\s:]*[/\\][^\s/\\]*\*\S*")


def _names_file(argument: str, *, are_texts: bool) -> bool:
    """A mistyped file name is an error and not a text. A bare word is a word, even "docs"."""
    if _FILE_NAME.fullmatch(argument):
        return True
    could_be = bool(argument.strip(" ./")) or (are_texts and argument in (".", ".."))
    if not could_be or not os.path.exists(argument):  # noqa: PTH110  (Path raises on a long text)
        return bool(_GLOB.fullmatch(argument))
    return are_texts or any(mark in argument for mark in "/\\.")


@contextmanager
def standard_input() -> Iterator[Source]:
    """As a file, which can be read twice."""
    if sys.stdin is None or sys.stdin.isatty():
        raise LexdimError(
            "There is no input. Give it as arguments, as files or on standard input; see --help."
        )
    with tempfile.TemporaryDirectory(prefix="lexdim-") as folder:
        with (path := Path(folder) / "stdin").open("wb") as copy:
            shutil.copyfileobj(sys.stdin.buffer, copy)
        yield replace(one_source(path), name="stdin")


@contextmanager
def resolve(
    arguments: tuple[str, ...], *, are_texts: bool, must_be_files: bool
) -> Iterator[tuple[list[str], list[Source]]]:
    """The literal inputs and the files. One of the two is empty."""
    if arguments in ((), ("-",)):
        with standard_input() as source:
            yield [], [source]
        return
    files = [name for name in arguments if must_be_files or _names_file(name, are_texts=are_texts)]
    sources = find_sources(files)
    if files and len(files) < len(arguments):
        stray = next(name for name in arguments if name not in files)
        raise LexdimError(
            f"{stray[:60]!r} is no file, and {files[0]!r} is. Give either files or the input "
            "itself."
        )
    # Under LC_ALL=C, Python keeps an argument's UTF-8 as undecoded bytes.
    yield (
        [] if files else [os.fsencode(text).decode(errors="replace") for text in arguments],
        sources,
    )
