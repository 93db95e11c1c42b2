"""Project Gutenberg's header and licence, which wrap each of its books."""

import re
from collections.abc import Iterable, Iterator

_HEADER_CHARACTERS = 1 << 15  # room for the small print, which the oldest headers hold

_BOOK = r"OF (?:TH(?:E|IS) )?(?:COPYRIGHTED )?PROJECT GUTENBERG"
_START = rf"\*{{3}} ?START {_BOOK}(?:[^*]{{0,400}}\*{{3,}}(?=[ \t]*$)|.*)"
_SMALL_PRINT = r"\*END[* ]THE SMALL PRINT.*(?:\n\n?.*\*END\*)?"  # ends the oldest headers
_END = (
    rf"\*{{3}} ?END {_BOOK}|"
    r"\**End of (?:th(?:e|is) )?Project Gutenberg(?:['’]s| E-?(?:text|book))"
)
_MARKS = re.compile(
    rf"^[ \t\ufeff]*+(?:(?P<start>{_START})|(?P<old>{_SMALL_PRINT})|(?P<end>{_END}))",
    re.IGNORECASE | re.MULTILINE,
)
_HEADER_WORDS = ("project gutenberg", "copyright laws are changing", "small print")
_QUOTED_CELL = re.compile(r'[,;|\t\n]"')  # a table of books is not a book


def header_end(text: str) -> int:
    """Where the book begins, or 0 if the text does not open with Project Gutenberg's header."""
    opening = _plain(text[:1000]).lower()
    places = [opening.find(words) for words in _HEADER_WORDS if words in opening]
    if not places or _QUOTED_CELL.search(opening, 0, min(places)):
        return 0
    ends: dict[str | None, int] = {}
    for mark in _MARKS.finditer(_plain(text[:_HEADER_CHARACTERS])):
        if mark.lastgroup == "end":
            break
        if mark.lastgroup == "start" or text[mark.end() : mark.end() + 1000].strip():
            ends.setdefault(mark.lastgroup, mark.end())
    return ends.get("start") or ends.get("old", 0)


def unwrapped(pieces: Iterable[str]) -> Iterator[str]:
    """Whole lines, with all but the books turned to spaces, so that lines and offsets hold."""
    in_book = True
    for number, piece in enumerate(pieces):
        done = 0 if number else header_end(piece)
        yield _blank(piece[:done])
        for mark in _MARKS.finditer(_plain(piece), done):  # a file may hold one book after another
            before = piece[done : mark.start()]
            yield (before if in_book else _blank(before)) + _blank(piece[slice(*mark.span())])
            in_book, done = mark.lastgroup != "end", mark.end()
        yield piece[done:] if in_book else _blank(piece[done:])


def _plain(text: str) -> str:
    """As long as it was, with one kind of line ending and of space."""
    return text.replace("\r", "\n").replace("\xa0", " ")


def _blank(text: str) -> str:
    return re.sub(r"[^\r\n]+", lambda line: " " * len(line[0]), text)
