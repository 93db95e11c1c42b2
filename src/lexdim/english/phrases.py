"""Finding phrases of two or three words in a sorted column."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from lexdim.base.arrays import MISSING, Integers
from lexdim.base.hashing import KeyIndex, Keys
from lexdim.english.morphology import american, british
from lexdim.english.words import WordIndex, Words, form_property, listed_count

_ID_BITS = 20
_FEW_PHRASES = 50  # so few are cheaper to spell out than a filter is to make


def _keys(first: Words, second: Words) -> Keys:
    """Equal for both spellings of two words. All unlisted words are alike."""
    ids = [np.minimum(words.ids, listed_count()) for words in (first, second)]
    spelled = [part + form_property("spelling")[part] for part in ids]
    return ((spelled[0].astype(np.int64) + 1) << _ID_BITS | spelled[1]).view(np.uint64)


class PhraseIndex:
    """Only the phrases whose last two words end some phrase of the column are spelled out."""

    def __init__(self, index: WordIndex) -> None:
        self._index, self._sought = index, 0

    @cached_property
    def _endings(self) -> KeyIndex:
        phrases = self._index.words.filter(self._index.words.str.contains(" ", literal=True))
        words = phrases.str.split(" ")
        keys = _keys(*(Words.written(words.list.get(place)) for place in (-2, -1)))
        return KeyIndex(np.unique(keys))

    def _could_end(self, first: Words, second: Words) -> Integers:
        """The positions at which these two words may end a phrase."""
        self._sought += len(first)
        if self._sought <= _FEW_PHRASES:
            return np.arange(len(first))
        return (self._endings.find(_keys(first, second)) != MISSING).nonzero()[0]

    def rows(self, parts: Sequence[Words], last_lemma: Words) -> Integers:
        """Each phrase's row: as written, else with its last word's lemma, else respelled."""
        rows = np.full(len(last_lemma), MISSING)
        for last, is_new in ((parts[-1], True), (last_lemma, last_lemma.ids != parts[-1].ids)):
            at = self._could_end(parts[-2], last)
            at = at[((rows == MISSING) & is_new)[at]]
            written = [words[at] for words in (*parts[:-1], last)]
            self._fill(rows, at, written)
            for respell in (american, british) if len(at) else ():
                respelled = [respell(words) for words in written]
                differs = np.any(
                    [a.ids != b.ids for a, b in zip(written, respelled, strict=True)], axis=0
                )
                new = (differs & (rows[at] == MISSING)).nonzero()[0]
                self._fill(rows, at[new], [words[new] for words in respelled])
        return rows

    def _fill(self, rows: Integers, at: Integers, parts: list[Words]) -> None:
        if len(at):
            phrases = zip(*(words.strings() for words in parts), strict=True)
            rows[at] = self._index.find(list(map(" ".join, phrases)))
