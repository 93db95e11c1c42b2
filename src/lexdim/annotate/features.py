"""What the network is told about each token. Training and inference share it."""

from functools import cache
from typing import Final

import numpy as np

from lexdim.annotate.keys import keys_of_words, short_keys
from lexdim.annotate.tokenizer import Spans, is_capital, is_letter
from lexdim.base.arrays import Integers
from lexdim.base.hashing import MIXER, KeyIndex, Keys
from lexdim.english.words import listed_forms, members_of


class Shape:
    """0 is a word in a sentence whose capitals say nothing."""

    LOWER: Final = 1
    TITLE: Final = 2
    UPPER: Final = 3
    NUMBER: Final = 4
    MARK: Final = 5
    HYPHENATED: Final = 6  # added to any of the others
    COUNT: Final = 12


AFFIX_BITS: Final = 14
# The convolutions see three tokens each way, so this many blank rows isolate a sentence.
GAP: Final = 3
# Where the second stage looks, and where it can find the noun, from the adjective.
WINDOW: Final = np.arange(-5, 9)
NOUN_OFFSETS: Final = np.array([-3, -2, -1, *range(1, 11)])

_SUFFIX_LENGTHS = np.array([1, 2, 3, 4, 6])
_PREFIX_LENGTH = 3
_SALTS = np.arange(1, len(_SUFFIX_LENGTHS) + 2, dtype=np.uint64) << np.uint64(56)


@cache
def form_keys() -> Keys:
    return keys_of_words(listed_forms().words)


@cache
def form_index() -> KeyIndex:
    """Finds a token's id among the listed forms."""
    return KeyIndex(form_keys())


def shapes(spans: Spans, form_ids: Integers) -> Integers:
    """Each token's shape. A headline has the same shapes in title, upper and lower case."""
    initial = spans.symbols[spans.first]
    has_letter, has_capital = is_letter(initial), is_capital(initial)
    is_upper = has_capital & is_capital(spans.symbols[1:][spans.first]) & (spans.length > 1)
    is_minor = members_of("headline-words")[form_ids]
    openings = np.flatnonzero(spans.opens_sentence)
    is_cased = np.logical_or.reduceat(has_capital, openings)
    is_cased &= np.logical_or.reduceat(has_letter & ~has_capital & ~is_minor, openings)

    shape = has_capital.view(np.uint8) + is_upper.view(np.uint8) + np.uint8(Shape.LOWER)
    shape *= np.repeat(is_cased, np.diff(openings, append=len(spans))) & has_letter
    is_number = spans.is_word & ~has_letter & (initial != ord("'"))
    shape += is_number * np.uint8(Shape.NUMBER) + ~spans.is_word * np.uint8(Shape.MARK)
    return shape + spans.is_hyphenated * np.uint8(Shape.HYPHENATED)


def affixes(octets: Keys, first: Integers, length: Integers) -> Integers:
    """For each word, the rows of its prefix and suffixes in the table of affixes."""
    lengths = np.minimum(length[:, None], [_PREFIX_LENGTH, *_SUFFIX_LENGTHS])
    starts = (first + length)[:, None] - lengths
    starts[:, 0] = first
    keys = short_keys(octets, starts, lengths) ^ _SALTS
    return ((keys * MIXER) >> np.uint64(64 - AFFIX_BITS)).astype(np.intp)
