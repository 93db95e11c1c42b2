"""Words as 64-bit keys, computed for a whole batch at once."""

import numpy as np
import polars as pl

from lexdim.annotate.symbols import Symbols
from lexdim.base.arrays import Integers
from lexdim.base.hashing import MIXER, Keys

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
