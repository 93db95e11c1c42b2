"""Rated compounds in running text, such as "ice cream", which count as one word."""

from typing import NamedTuple

import numpy as np

from lexdim.annotate.tokens import Tokens, WordClass
from lexdim.base.arrays import MISSING, Flags, Integers
from lexdim.lexicon.norms import Norms

_OVERLAPPING = 5  # the most compounds that can come before one and share a word with it


class Compounds(NamedTuple):
    first: Integers
    last: Integers
    norm_row: Integers


def find_compounds(norms: Norms, tokens: Tokens, opens_sentence: Flags) -> Compounds:
    """Two or three content words that end in a common noun: from the left, the longest first."""
    joins_next = (tokens.word_class[:-1] >= WordClass.PROPER_NOUN) & ~opens_sentence[1:]
    last = (joins_next & (tokens.word_class[1:] == WordClass.NOUN)).nonzero()[0] + 1
    found = [np.empty((3, 0), np.intp)]
    for length in (2, 3):
        if length == 3:
            last = last[(last >= 2) & joins_next[last - 2]]
        if len(last):
            parts = [tokens.form[last - back] for back in reversed(range(length))]
            rows = norms.phrases.rows(parts, tokens.lemma[last])
            found.append(np.array([last - length + 1, last, rows])[:, rows != MISSING])
    first, last, rows = np.hstack(found)
    order = np.lexsort((-last, first))
    first, last, rows = first[order], last[order], rows[order]
    is_kept = np.ones(len(first), bool)
    for later in ((first[1:] <= np.maximum.accumulate(last[:-1])).nonzero()[0] + 1).tolist():
        near = slice(max(later - _OVERLAPPING, 0), later)
        is_kept[later] = not (is_kept[near] & (last[near] >= first[later])).any()
    return Compounds(first[is_kept], last[is_kept], rows[is_kept])
