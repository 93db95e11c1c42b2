"""A hash table that answers a whole array of keys at once."""

from typing import Final

import numpy as np
from numpy.typing import NDArray

from lexdim.base.arrays import MISSING, Integers

Keys = NDArray[np.uint64]

MIXER: Final = np.uint64(0x9E3779B97F4A7C15)


class KeyIndex:
    """A hash table from keys to their positions, with linear probing."""

    def __init__(self, keys: Keys) -> None:
        bits = (4 * len(keys)).bit_length()
        self._shift = np.uint64(64 - bits)
        self._keys = np.append(keys, np.uint64(0))  # what an empty slot points at; no word's key
        self._slots = np.full(1 << bits, MISSING, np.int32)
        waiting, slot = np.arange(len(keys), dtype=np.int32), self._first_slot(keys)
        while len(waiting):
            is_free = self._slots.take(slot, mode="wrap") == MISSING
            self._slots.put(slot[is_free], waiting[is_free], mode="wrap")
            lost = self._slots.take(slot, mode="wrap") != waiting
            waiting, slot = waiting[lost], slot[lost] + 1

    def _first_slot(self, keys: Keys) -> Integers:
        return ((keys * MIXER) >> self._shift).view(np.int64)

    def find(self, keys: Keys) -> Integers:
        slot = self._first_slot(keys)
        found = self._slots.take(slot).astype(np.intp)
        unsettled = np.flatnonzero(self._keys.take(found) != keys)
        while len(unsettled := unsettled[found[unsettled] != MISSING]):
            slot[unsettled] += 1
            found[unsettled] = probed = self._slots.take(slot[unsettled], mode="wrap")
            unsettled = unsettled[self._keys.take(probed) != keys[unsettled]]
        return found
