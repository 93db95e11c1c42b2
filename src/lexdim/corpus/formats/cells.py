"""Tab-separated lines as offsets into their bytes, so that few cells ever become strings."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from lexdim.annotate.features import form_index
from lexdim.annotate.keys import keys_of, octets_of
from lexdim.base.arrays import MISSING, Flags, Integers, elect
from lexdim.base.hashing import MIXER, Keys
from lexdim.corpus.blocks import Block
from lexdim.english.words import Words

_NEWLINE = 10  # the tab is just below it
_MOST_DIGITS = 9


class Lines:
    def __init__(self, block: Block) -> None:
        self.block = block
        self.data = block.data.replace(b"\r\n", b"\n") if b"\r" in block.data else block.data
        self.data += b"" if self.data.endswith(b"\n") else b"\n"
        self.symbols = np.frombuffer(self.data, np.uint8)
        self.octets = octets_of(self.symbols)
        is_edge = np.empty(len(self.symbols) + 1, bool)
        is_edge[0] = True
        np.less_equal(self.symbols, _NEWLINE, out=is_edge[1:])
        # Each cell lies between two of these.
        self._edges = np.flatnonzero(is_edge)
        self._edges -= 1
        closing = np.flatnonzero(self.symbols.take(self._edges) == _NEWLINE)
        self._first_edge, self.cell_counts = closing[:-1], np.diff(closing)

    def column(self, number: int, lines: Integers) -> "Cells":
        """A line that is too short gives some other cell."""
        edge = self._first_edge[lines] + number
        start = self._edges.take(edge, mode="clip") + 1
        return Cells(self, start, np.maximum(self._edges.take(edge + 1, mode="clip") - start, 0))

    def are_blank_or_comments(self) -> tuple[Flags, Flags]:
        start = self._edges[self._first_edge] + 1
        initial, end = self.symbols[start], self._edges[self._first_edge + self.cell_counts]
        is_blank = start == end
        for line in np.flatnonzero((initial <= ord(" ")) & ~is_blank).tolist():
            is_blank[line] = self.data[start[line] : end[line]].isspace()
        return is_blank, initial == ord("#")


@dataclass(frozen=True)
class Cells:
    lines: Lines
    start: Integers
    length: Integers

    def __getitem__(self, selection: Integers) -> "Cells":
        return Cells(self.lines, self.start[selection], self.length[selection])

    def are(self, character: str) -> Flags:
        return (self.length == 1) & (
            self.lines.symbols.take(self.start, mode="clip") == ord(character)
        )

    def strings(self) -> list[str]:
        data, places = self.lines.data, zip(self.start.tolist(), self.length.tolist(), strict=True)
        with self.lines.block.decoding():
            return [data[start : start + length].decode() for start, length in places]

    def numbers(self) -> Integers:
        """MISSING for a cell that is not all digits."""
        numbers = np.where((self.length > 0) & (self.length <= _MOST_DIGITS), 0, MISSING)
        reading, place = np.flatnonzero(numbers == 0), 0
        while len(reading):
            digit = self.lines.symbols[self.start[reading] + place] - np.uint8(ord("0"))
            numbers[reading] = np.where(digit < 10, 10 * numbers[reading] + digit, MISSING)
            place += 1
            reading = reading[(digit < 10) & (self.length[reading] > place)]
        return numbers

    def _keys(self) -> Keys:
        return keys_of(self.lines.octets, self.start, self.length)

    def labels(self) -> tuple[pl.Series, Integers]:
        """The different values, whatever their case, and each cell's position among them."""
        mixed = self._keys() * MIXER
        chosen, positions = elect((mixed ^ mixed >> np.uint64(32)).view(np.int64))
        return pl.Series(self[chosen].strings(), dtype=pl.String), positions

    def words(self) -> Words:
        ids = form_index().find(self._keys())
        others = np.flatnonzero(ids == MISSING)
        return Words(ids).replace(
            others, Words.written(pl.Series(self[others].strings(), dtype=pl.String))
        )
