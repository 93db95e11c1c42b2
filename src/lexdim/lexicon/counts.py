"""COUNTS: two tables of integers, which add in any order to the same result."""

from dataclasses import dataclass
from typing import Final, Self

import polars as pl

from lexdim.lexicon.rates import RATES

TALLIES: Final = (
    *("occurrences", "adjective", "noun"),
    *(f"{rate}_{side}" for rate in RATES for side in ("hits", "trials")),
)
WORD_KEYS: Final = ("word", "group")
PAIR_KEYS: Final = ("adjective", "noun", "group")
WORD_SCHEMA: Final = pl.Schema(
    dict.fromkeys(WORD_KEYS, pl.String) | dict.fromkeys(TALLIES, pl.Int64)
)
PAIR_SCHEMA: Final = pl.Schema(dict.fromkeys(PAIR_KEYS, pl.String) | {"count": pl.Int64})

_FEWEST_TO_ADD = 1_000_000  # rows


@dataclass(frozen=True)
class Counts:
    """A null `group` is text in no group. A null `word` stands for rare names and numbers."""

    words: pl.DataFrame
    pairs: pl.DataFrame

    @classmethod
    def empty(cls) -> Self:
        return cls(WORD_SCHEMA.to_frame(), PAIR_SCHEMA.to_frame())

    @classmethod
    def sum(cls, parts: "list[Counts]") -> Self:
        return cls(
            pl.concat(part.words for part in parts).group_by(WORD_KEYS).sum(),
            pl.concat(part.pairs for part in parts).group_by(PAIR_KEYS).sum(),
        )

    @property
    def rows(self) -> int:
        return len(self.words) + len(self.pairs)

    def sorted(self) -> "Counts":
        return Counts(self.words.sort(WORD_KEYS), self.pairs.sort(PAIR_KEYS))


class RunningSum:
    """Adds parts once they outweigh the sum so far, for linear time in bounded memory."""

    def __init__(self) -> None:
        self._parts = [Counts.empty()]
        self._waiting_rows = 0

    def add(self, counts: Counts) -> None:
        self._parts.append(counts)
        self._waiting_rows += counts.rows
        if self._waiting_rows > max(2 * self._parts[0].rows, _FEWEST_TO_ADD):
            self._parts, self._waiting_rows = [Counts.sum(self._parts)], 0

    def total(self) -> Counts:
        return Counts.sum(self._parts).sorted()
