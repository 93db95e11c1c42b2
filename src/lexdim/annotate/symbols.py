"""Text as an array of bytes, one for each character that the tokenizer should see."""

import unicodedata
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
    '"': "“”„‟«»″\x93\x94",  # these controls are Windows' marks, read as Latin-1
    "'": "\x91\x92",
    "(": "[{",
    ")": "]}",
    "$": "£€¥",
    ".": "。",
    ",": "、",
    ":": "|•◦▪●",
    chr(DASH): "‒–—―−\x96\x97",
    chr(ELLIPSIS): "…",
    chr(NEWLINE): "\n\x85\u2028",
    chr(PARAGRAPH): "\u2029",
    chr(RETURN): "\r",
    " ": "_*~^\\\u200b™",  # emphasis marks and the like
}
_LAST_CHARACTER = 0x1F18A  # those from here on are emoji and rare scripts, and read as spaces
_STYLED = np.r_[0x2102:0x214A, 0x24B6:0x24EA, 0x1D400:0x1D6A4, 0x1D7CE:0x1D800, 0x1F130:0x1F14A]
_SMALL_CAPITALS = "ᴀʙᴄᴅᴇꜰɢʜɪᴊᴋʟᴍɴᴏᴘꞯʀꜱᴛᴜᴠᴡʏᴢ"
LIGATURES = "ﬀﬁﬂﬃﬄﬅﬆæœÆŒĳ"


@cache
def _symbol_table() -> Symbols:
    table = np.full(_LAST_CHARACTER + 1, SPACE, np.uint8)
    characters = np.arange(0x10000, dtype=np.uint32).view("U1")
    table[np.strings.isalpha(characters).nonzero()] = FOREIGN_LETTER
    codes = np.r_[33:0x2100, 0xFE00:0xFF5F].tolist()
    # In one call, since every start waits for this.
    for code, folded in zip(codes, fold("\0".join(map(chr, codes))).split("\0"), strict=True):
        if not folded:
            table[code] = DROPPED
        elif len(folded) == 1 and "!" <= folded <= "~":
            table[code] = ord(folded)
    capitals = np.strings.isupper(characters).nonzero()[0]
    table[capitals[table[capitals] > SPACE]] &= 0xDF  # the case bit, as in ASCII
    for code in _STYLED.tolist():
        if len(plain := unicodedata.normalize("NFKC", chr(code))) == 1 and plain.isascii():
            table[code] = ord(plain)
    for letter in _SMALL_CAPITALS:
        table[ord(letter)] = ord(unicodedata.name(letter)[-1].lower())
    for symbol, originals in _STAND_INS.items():
        table[[ord(character) for character in originals]] = ord(symbol)
    return table


class Draft:
    """A text's symbols while they are repaired. Until `finish`, there is one per character."""

    def __init__(self, text: str, *, lines: bool) -> None:
        self.text, self.lines = text, lines
        self.codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
        self.symbols = _symbol_table().take(self.codes, mode="clip")
        self._added: list[tuple[int, int]] = []  # a character's index, and a further symbol of it
        self._omitted: list[int] = []

    def blank(self, start: int, end: int, symbol: int = SPACE) -> None:
        self.symbols[start:end] = SPACE
        self.symbols[start] = symbol

    def drop(self, start: int, end: int) -> None:
        """The characters count as part of the one before."""
        self.symbols[start:end] = DROPPED

    def omit(self, start: int, end: int) -> None:
        """The characters part nothing, and a token before them ends where they begin."""
        self.drop(start, end)
        self._omitted.append(start)

    def write(self, start: int, end: int, character: str) -> None:
        self.drop(start, end)
        if character not in LIGATURES:
            self.symbols[start] = _symbol_table()[min(ord(character), _LAST_CHARACTER)]
            return
        letters = fold(character).title() if character.isupper() else fold(character)
        self.symbols[start] = ord(letters[0])
        self._added += [(start, ord(letter)) for letter in letters[1:]]

    def before(self, position: int, count: int) -> str:
        """The symbols so far, with the start of the text as the end of a paragraph."""
        some = self.symbols[max(position - count, 0) : position].tobytes().replace(b"\0", b"")
        return "\n\n" * (position < count) + some.decode("latin-1")

    def finish(self) -> tuple[Symbols, tuple[Integers, Integers] | None]:
        """The symbols and, if any moved, the offsets of a token that starts or stops at each."""
        if not self._added and self.symbols.all():
            return self.symbols, None
        starts = np.flatnonzero(self.symbols != DROPPED)
        symbols = self.symbols[starts]
        if added := [entry for entry in self._added if self.symbols[entry[0]] > SPACE]:
            origins, letters = np.array(added).T
            places = starts.searchsorted(origins, side="right")
            symbols = np.insert(symbols, places, letters)
            starts = np.insert(starts, places, origins)
        ends = starts = np.append(starts, len(self.text))
        if self._omitted:
            ends = starts.copy()
            np.minimum.at(ends, starts.searchsorted(self._omitted), self._omitted)
        return symbols, (starts, ends)
