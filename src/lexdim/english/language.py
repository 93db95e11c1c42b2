"""Whether a text is English, from how common its words are in sixteen other languages.

Evidence is in tenths of a log ratio, and is for the other language when positive.
"""

from functools import cache
from typing import Final

import numpy as np
from numpy.typing import NDArray

from lexdim.base.arrays import Flags, Integers, run_sums
from lexdim.base.resources import DATA
from lexdim.english.usage import Trait, have, usage
from lexdim.english.words import Words, listed_count, listed_forms

FILE: Final = DATA / "english" / "languages.npy"
LANGUAGES: Final = 16
ONE_WORD: Final = 25  # the most that a listed word counts, and too little alone: "Gut." is English
_UNLISTED, _OTHER_SCRIPT = 7, 30
_ZERO = 128  # in the table, whose bytes have no sign
_WELL_KNOWN = 30  # tenths of Zipf


@cache
def _table() -> NDArray[np.uint8]:
    listed = np.load(FILE)
    unlisted = np.array([[0], [_UNLISTED], [_OTHER_SCRIPT]], np.int8)
    signed = np.concatenate([listed, np.repeat(unlisted, LANGUAGES, axis=1)])
    return signed.view(np.uint8) + np.uint8(_ZERO)


@cache
def _may_be_name() -> Flags:
    return np.append(have(np.arange(listed_count()), Trait.NAME), True)


@cache
def _is_well_known_name() -> Flags:
    """Many a short one is a common word elsewhere: "Las", "Der"."""
    lengths = np.append(listed_forms().words.str.len_bytes().to_numpy(), np.intp(0))
    is_known: Flags = _may_be_name() & (usage("zipf") >= _WELL_KNOWN) & (lengths > 3)
    return is_known


def foreign_evidence(words: Words, starts: Integers, is_capitalized: Flags) -> Integers:
    """For each text, given where its words start, the evidence for each other language.

    Well-known or capitalized names give none, nor does the "de" between two.
    """
    rows = np.minimum(words.ids, listed_count())
    is_name = _is_well_known_name().take(rows) | is_capitalized & _may_be_name().take(rows)
    before, after = np.roll(is_name, 1), np.roll(is_name, -1)
    before[starts] = after[starts - 1] = False
    is_name |= before & after & words.are_in("name-joiners")
    if len(unlisted := words.unlisted_positions()):
        rows[unlisted] += np.array([_kind(word) for word in words[unlisted].strings()])
    rows[is_name] = listed_count()
    bounds = np.append(starts, np.intp(len(rows)))
    return run_sums(_table().take(rows, axis=0), bounds) - _ZERO * np.diff(bounds)[:, None]


def _kind(word: str) -> int:
    """0 for a number or a symbol, 1 for a word in Latin letters and 2 for one in others."""
    if word.isascii():
        return word[:1].isalpha()
    return 2 if len(word) > 1 or word > "\u2e80" else 0  # a lone Greek letter is a symbol


def are_english(evidence: Integers) -> Flags:
    verdicts: Flags = evidence.max(axis=1, initial=0) <= ONE_WORD
    return verdicts
