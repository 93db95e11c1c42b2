"""Rated compounds in running text, such as "ice cream", which count as one word."""

from typing import NamedTuple

import numpy as np

from lexdim.annotate.tokens import Tokens, WordClass
from lexdim.base.arrays import MISSING, Flags, Integers
from lexdim.lexicon.norms import Norms


class Compounds(NamedTuple):
    first: Integers
    last: Integers
    norm_row: Integers


def find_compounds(norms: Norms, tokens: Tokens, opens_sentence: Flags) -> Compounds:
    """Two or three content words that end in a common noun: from the left, the longest first."""
    joins_next = (tokens.word_class[:-1] >= WordClass.PROPER_NOUN) & ~opens_sentence[1:]
    last = (joins_next & (tokens.word_class[1:] == WordClass.NOUN)).nonzero()[0] + 1
    found: list[tuple[int, int, int]] = []
    for length in (2, 3):
        if length == 3:
            last = last[(last >= 2) & joins_next[last - 2]]
        if len(last):
            parts = [tokens.form[last - back] for back in reversed(range(length))]
            rows = norms.phrases.rows(parts, tokens.lemma[last])
            ends, rows = last[rows != MISSING].tolist(), rows[rows != MISSING].tolist()
            found += [(end - length + 1, -end, row) for end, row in zip(ends, rows, strict=True)]
    kept, free = [], 0
    for first, negated_end, row in sorted(found):
        if first >= free:
            kept.append((first, -negated_end, row))
            free = 1 - negated_end
    return Compounds(*np.array(kept, int).reshape(-1, 3).T)
