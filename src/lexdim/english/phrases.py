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


def _keys(parts: Sequence[Words]) -> Keys:
    """Equal for both spellings of a phrase. All unlisted words are alike."""
    keys = np.zeros(len(parts[0]), np.int64)
    for words in parts:
        ids = np.minimum(words.ids, listed_count())
        keys = keys << _ID_BITS | ids + form_property("spelling").take(ids) + 1
    return keys.view(np.uint64)


class PhraseIndex:
    """Only the phrases whose key is that of some phrase in the column are spelled out."""

    def __init__(self, index: WordIndex) -> None:
        self._index, self._sought = index, 0

    @cached_property
    def _filter(self) -> KeyIndex:
        phrases, keys = self._index.words.str.split(" "), []
        for length in (2, 3):
            words = Words.written(
                phrases.filter(phrases.list.len() == length).explode().drop_nulls()
            )
            keys.append(_keys([words[place::length] for place in range(length)]))
        return KeyIndex(np.unique(np.concatenate(keys)))

    def _candidates(self, parts: Sequence[Words]) -> Integers:
        self._sought += len(parts[0])
        if self._sought <= _FEW_PHRASES:
            return np.arange(len(parts[0]))
        return (self._filter.find(_keys(parts)) != MISSING).nonzero()[0]

    def rows(self, parts: Sequence[Words], last_lemma: Words) -> Integers:
        """Each phrase's row: as written, else with its last word's lemma, else respelled."""
        rows = np.full(len(last_lemma), MISSING)
        for last, is_new in ((parts[-1], True), (last_lemma, last_lemma.ids != parts[-1].ids)):
            at = ((rows == MISSING) & is_new).nonzero()[0]
            at = at[self._candidates([words[at] for words in (*parts[:-1], last)])]
            written = [words[at] for words in (*parts[:-1], last)]
            self._fill(rows, at, written)
            for respell in (american, british) if MISSING in rows[at] else ():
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
