"""Finding phrases of two or three words in a sorted column."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from lexdim.arrays import MISSING, Integers
from lexdim.english.morphology import british, convert
from lexdim.english.words import WordIndex, Words, form_property, listed_count

_ID_BITS = 20
_FEW_PHRASES = 50  # so few are cheaper to spell out than a filter is to make


def _keys(first: Words, second: Words) -> Integers:
    """Equal for both spellings of two words. All unlisted words are alike."""
    ids = [np.minimum(words.ids, listed_count()) for words in (first, second)]
    spelled = [part + form_property("spelling")[part] for part in ids]
    return spelled[0].astype(np.int64) << _ID_BITS | spelled[1]


class PhraseIndex:
    """Only the phrases whose last two words end some phrase of the column are spelled out."""

    def __init__(self, index: WordIndex) -> None:
        self._index, self._sought = index, 0

    @cached_property
    def _endings(self) -> Integers:
        phrases = self._index.words.filter(self._index.words.str.contains(" ", literal=True))
        words = phrases.str.split(" ")
        keys = _keys(*(Words.written(words.list.get(place)) for place in (-2, -1)))
        return np.append(np.unique(keys), np.iinfo(np.int64).max)

    def _could_end(self, first: Words, second: Words) -> Integers:
        """The positions at which these two words may end a phrase."""
        self._sought += len(first)
        if self._sought <= _FEW_PHRASES:
            return np.arange(len(first))
        keys = _keys(first, second)
        return (self._endings[self._endings.searchsorted(keys)] == keys).nonzero()[0]

    def rows(self, parts: Sequence[Words], last_lemma: Words) -> Integers:
        """Each phrase's row: as written, else with its last word's lemma, else respelled."""
        rows = np.full(len(last_lemma), MISSING)
        for last in (parts[-1], last_lemma):
            at = self._could_end(parts[-2], last)
            for respell in (None, lambda words: convert(words, "spelling"), british):
                if not len(at := at[rows[at] == MISSING]):
                    break
                columns = [
                    (respell(words[at]) if respell else words[at]).strings()
                    for words in (*parts[:-1], last)
                ]
                rows[at] = self._index.find(
                    [" ".join(phrase) for phrase in zip(*columns, strict=True)]
                )
        return rows
