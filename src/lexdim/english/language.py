"""Whether a text is English, from how common its words are in sixteen other languages.

Evidence is in tenths of a log ratio, and is for the other language when positive.
"""

from functools import cache
from typing import Final

import numpy as np

from lexdim.base.arrays import Flags, Integers
from lexdim.base.resources import DATA
from lexdim.english.words import Words, listed_count

FILE: Final = DATA / "english" / "languages.npy"
LANGUAGES: Final = 16
ONE_WORD: Final = 25  # the most that a listed word counts, and too little alone: "Gut." is English
_UNLISTED, _OTHER_SCRIPT = 7, 30


@cache
def _table() -> Integers:
    listed = np.load(FILE)
    unlisted = np.array([[0], [_UNLISTED], [_OTHER_SCRIPT]], np.int8)
    return np.concatenate([listed, np.repeat(unlisted, LANGUAGES, axis=1)])


def foreign_evidence(words: Words, starts: Integers) -> Integers:
    """For each text, given where its words start, the evidence for each other language."""
    rows = np.minimum(words.ids, listed_count())
    if len(unlisted := words.unlisted_positions()):
        rows[unlisted] += np.array([_kind(word) for word in words[unlisted].strings()])
    return np.add.reduceat(_table().take(rows, axis=0).astype(np.int32), starts)


def _kind(word: str) -> int:
    """0 for a number or a symbol, 1 for a word in Latin letters and 2 for one in others."""
    if word.isascii():
        return word[:1].isalpha()
    return 2 if len(word) > 1 or word > "\u2e80" else 0  # a lone Greek letter is a symbol


def are_english(evidence: Integers) -> Flags:
    verdicts: Flags = evidence.max(axis=1, initial=0) <= ONE_WORD
    return verdicts
