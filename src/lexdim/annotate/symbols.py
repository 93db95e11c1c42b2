"""Text as an array of bytes, one for each character that the tokenizer should see."""

import html
import re
from functools import cache

import numpy as np
from numpy.typing import NDArray

from lexdim.base.arrays import Integers
from lexdim.english.folding import fold

Symbols = NDArray[np.uint8]

DROPPED, NEWLINE, PARAGRAPH, RETURN, SPACE = 0, 10, 11, 13, 32
DASH, ELLIPSIS = ord("~"), ord("|")
FOREIGN_LETTER = 0xE0
AS_ASCII = {DASH: "--", ELLIPSIS: "...", FOREIGN_LETTER: "x", FOREIGN_LETTER & 0xDF: "X"}

_STAND_INS = {
    '"': "“”„‟«»″",
    "(": "[{",
    ")": "]}",
    "$": "£€¥",
    ".": "。",
    ",": "、",
    ":": "|•",
    chr(DASH): "‒–—―−",
    chr(ELLIPSIS): "…",
    chr(NEWLINE): "\n\x85\u2028",
    chr(PARAGRAPH): "\u2029",
    chr(RETURN): "\r",
    " ": "_*~^\\\u200b™",  # emphasis marks and the like
}
_LAST_CHARACTER = 0xFFFF  # those above it are emoji and rare scripts, and all read as spaces

_LINE_BREAK_TAG = r"<br\s?/?>"
_MARKUP = re.compile(
    rf"""(?P<block>{_LINE_BREAK_TAG}[ ]?{_LINE_BREAK_TAG}
            |</?(?:p|div|li|ul|ol|tr|td|th|h[1-6]|title|blockquote)(?:[ ][^<>\n]{{0,500}})?>)
      |(?P<tag></?[a-z][a-z0-9]{{0,11}}
            (?:[ ]+[a-z:-]{{1,40}}=(?:"[^"<>\n]{{0,500}}"|[^\s"<>]{{1,500}})){{0,20}}[ ]?/?>)
      |(?P<entity>&(?:[a-z]{{2,8}}|\#[0-9]{{2,6}}|\#x[0-9a-f]{{2,5}});)
      |(?P<address>(?:://|\.(?<=www\.)|@(?=[\w-]{{1,63}}\.\w))[^\s<>"”]{{0,2000}}[\w/])
      |(?P<wrapped>-(?<=[^\W_]-)[ ]?\r?\n[ \t]{{0,16}}(?=\w))""",
    re.IGNORECASE | re.VERBOSE,
)
_ADDRESS_START = re.compile(r"[\w.+-]*")


@cache
def _symbol_table() -> Symbols:
    codes = np.arange(_LAST_CHARACTER + 1, dtype=np.uint32)
    characters = codes.view("U1")
    table = np.where(np.strings.isalpha(characters), FOREIGN_LETTER, SPACE).astype(np.uint8)
    foldable = np.r_[33:0x2100, 0xFB00:0xFB07, 0xFE00:0xFF5F]
    for code in foldable.tolist():
        if len(folded := fold(chr(code))) == 1 and folded.isascii() and folded.isprintable():
            table[code] = ord(folded)
        elif not folded and not chr(code).isspace() and fold(f"a{chr(code)}b") == "ab":
            table[code] = DROPPED
    table[np.strings.isupper(characters) & (table > SPACE)] &= 0xDF  # the case bit, as in ASCII
    for symbol, originals in _STAND_INS.items():
        table[[ord(character) for character in originals]] = ord(symbol)
    return table


def symbols_of(text: str, *, lines: bool) -> tuple[Symbols, Integers | None]:
    """The text's symbols and, if characters were dropped, each symbol's index in the text.

    Emoji, addresses and markup become spaces, so a sentence reads the same with or without them.
    """
    codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
    symbols = _symbol_table().take(codes, mode="clip")
    _hide_markup(text, symbols, lines)
    if symbols.all():
        return symbols, None
    kept = np.flatnonzero(symbols != DROPPED)
    return symbols[kept], np.append(kept, len(text))


def _hide_markup(text: str, symbols: Symbols, lines: bool) -> None:
    # Trying the pattern only where it can match is twenty times faster than a search.
    here, following = symbols[:-1], symbols[1:]
    may_match = (here == ord("<")) | (here == ord("&")) | (here == ord("@"))
    may_match |= (here == ord(":")) & (following == ord("/"))
    may_match[1:] |= (here[1:] == ord(".")) & ((here[:-1] | SPACE) == ord("w"))
    if not lines:
        may_match |= (here == ord("-")) & (following <= SPACE)
    done = 0
    for position in np.flatnonzero(may_match).tolist():
        if position < done or not (match := _MARKUP.match(text, position)):
            continue
        start, end = match.span()
        if match.lastgroup == "wrapped":
            symbols[start + 1 : end] = DROPPED
        elif match.lastgroup == "entity":
            if len(character := html.unescape(match[0])) == 1:
                symbols[start] = _symbol_table().take(ord(character), mode="clip")
                symbols[start + 1 : end] = DROPPED
        elif match.lastgroup == "address":
            before = _ADDRESS_START.match(text[max(done, start - 64) : start][::-1])
            symbols[start - (before.end() if before else 0) : end] = SPACE
        else:
            symbols[start:end] = PARAGRAPH if match.lastgroup == "block" else SPACE
        done = end
