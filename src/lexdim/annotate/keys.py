"""Words as 64-bit keys, computed and looked up for a whole batch at once."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexdim.annotate.symbols import Symbols
from lexdim.arrays import MISSING, Integers

Keys = NDArray[np.uint64]

MIXER = np.uint64(0x9E3779B97F4A7C15)
LONGEST_KEYED = 32  # letters; the key of a longer word also holds its length

_LOWER_CASE = np.uint64(0x2020202020202020)
_FIRST_BYTES = np.array([(1 << 8 * count) - 1 for count in range(9)], np.uint64)


def octets_of(symbols: Symbols) -> Keys:
    """A view whose element `i` holds the eight symbols from `i` on."""
    padded = np.concatenate([symbols, np.zeros(8, np.uint8)])
    return np.ndarray(len(symbols) + 1, "<u8", padded, strides=(1,))


def short_keys(octets: Keys, start: Integers, length: Integers) -> Keys:
    """The first eight letters of each span in lower case, which is a short word's whole key."""
    return (octets[start] | _LOWER_CASE) & _FIRST_BYTES.take(length, mode="clip")


def keys_of(octets: Keys, start: Integers, length: Integers) -> Keys:
    keys = short_keys(octets, start, length)
    longer = np.flatnonzero(length > 8)
    for offset in range(8, LONGEST_KEYED, 8):
        if not len(longer):
            break
        remaining = length[longer] - offset
        mixed = keys[longer] * MIXER
        mixed ^= mixed >> np.uint64(29)
        mixed = (mixed + remaining.astype(np.uint64)) * MIXER
        keys[longer] = mixed ^ short_keys(octets, start[longer] + offset, remaining)
        longer = longer[remaining > 8]
    return keys


def pack(words: pl.Series) -> tuple[Keys, Integers, Integers]:
    """The octets, starts and lengths of ASCII words laid end to end."""
    symbols = np.frombuffer(words.str.join("").item().encode("ascii"), np.uint8)
    length = words.str.len_bytes().to_numpy().astype(np.intp)
    return octets_of(symbols), np.cumsum(length) - length, length


def keys_of_words(words: pl.Series) -> Keys:
    """The keys that the tokenizer gives to these ASCII words."""
    return keys_of(*pack(words))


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
