"""Sums by integer key, gathered a batch at a time."""

from collections.abc import Mapping
from typing import Final

import numpy as np

from lexdim.base.arrays import Integers, run_starts

# A key holds a group, and below it one word or two.
WORD_BITS: Final = 25
WORD_MASK: Final = (1 << WORD_BITS) - 1

_MANY_AT_ONCE = 2000  # keys; for fewer, a place for every key costs more than it saves
_MOST_PLACES = 1 << 22
_FEWEST_TO_SUM = 2_000_000

Sums = tuple[Integers, Integers]  # ascending keys, and the sum for each


class KeySums:
    """Small keys, such as the first group's words, are places in an array. Others are sorted."""

    def __init__(self) -> None:
        self._placed = np.zeros(0, np.int64)
        self._single: list[Integers] = []
        self._weighted: list[Sums] = []
        self._room = _FEWEST_TO_SUM

    def add(self, keys: Integers, weights: Integers | None = None) -> None:
        if len(keys) >= _MANY_AT_ONCE and (highest := int(keys.max())) < _MOST_PLACES:
            if highest >= len(self._placed):
                self._placed = np.pad(self._placed, (0, highest * 9 // 8 + 1 - len(self._placed)))
            np.add.at(self._placed, keys, 1 if weights is None else weights.astype(np.int64))
            return
        if weights is None:
            self._single.append(keys)
        else:
            self._weighted.append((keys, weights))
        self._room -= len(keys)
        if self._room < 0:
            self.total()

    def total(self) -> Sums:
        """Without the keys whose sum is zero."""
        parts = [part for part in self._weighted if len(part[0])]
        if self._single:
            parts.append(counted(np.concatenate(self._single)))
        if len(self._placed) or not parts:
            places = np.flatnonzero(self._placed != 0)
            parts.append((places, self._placed[places]))
        keys, sums = (np.concatenate(side, dtype=np.int64) for side in zip(*parts, strict=True))
        if (keys[1:] <= keys[:-1]).any():
            order = keys.argsort()
            firsts = run_starts(keys := keys[order])
            keys, sums = keys[firsts], np.add.reduceat(sums[order], firsts)
        total = keys[sums != 0], sums[sums != 0]
        self._placed, self._single, self._weighted = np.zeros(0, np.int64), [], [total]
        self._room = max(_FEWEST_TO_SUM, 2 * len(keys))
        return total


def counted(keys: Integers) -> Sums:
    """How often each key occurs. It sorts them in place."""
    keys.sort()
    firsts = run_starts(keys)
    return keys[firsts], np.diff(firsts, append=len(keys))


def side_by_side(columns: Mapping[str, KeySums]) -> tuple[Integers, dict[str, Integers]]:
    """Every key of any column, and each column's sums at those keys."""
    totals = {name: column.total() for name, column in columns.items()}
    rows, _ = counted(np.concatenate([keys for keys, _ in totals.values()]))
    table: dict[str, Integers] = {name: np.zeros(len(rows), np.int64) for name in totals}
    for name, (keys, sums) in totals.items():
        table[name][slice(None) if len(keys) == len(rows) else rows.searchsorted(keys)] = sums
    return rows, table
