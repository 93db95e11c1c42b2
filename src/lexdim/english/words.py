"""Words as integers, so that no stage handles a string per token."""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import Self

import numpy as np
import polars as pl

from lexdim.arrays import MISSING, Flags, Integers, distinct, search
from lexdim.english.folding import fold
from lexdim.english.lists import word_list
from lexdim.resources import DATA

FORMS_FILE = DATA / "english" / "forms.parquet"

_NO_STRINGS = pl.Series(dtype=pl.String)
_NOT_SEARCHED = -2


@cache
def listed_forms() -> pl.Series:
    """The word forms that lexdim knows, sorted. A form's position is its id."""
    return pl.read_parquet(FORMS_FILE, columns=["form"]).to_series().rechunk()


@cache
def form_property(name: str) -> Integers:
    """A column of the table of forms, and a last 0 that stands for every unlisted word."""
    column = pl.read_parquet(FORMS_FILE, columns=[name]).to_series().to_numpy()
    return np.append(column, column.dtype.type(0))


@dataclass(frozen=True)
class Words:
    """A sequence of folded words.

    The ids past the listed forms index `unlisted`, which may hold a word more than once.
    """

    ids: Integers
    unlisted: pl.Series

    @classmethod
    def of(cls, folded: pl.Series) -> Self:
        strings, positions = distinct(folded)
        ids = search(listed_forms(), strings)
        unlisted = np.flatnonzero(ids == MISSING)
        ids[unlisted] = len(listed_forms()) + np.arange(len(unlisted))
        return cls(ids[positions], strings.gather(unlisted))

    @classmethod
    def written(cls, strings: pl.Series) -> "Words":
        """From words in any case and typography."""
        values, positions = distinct(strings)
        return cls.of(fold(values))[positions]

    @classmethod
    def listed(cls, ids: Integers) -> Self:
        return cls(ids, _NO_STRINGS)

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, selection: Integers | Flags | slice) -> "Words":
        return Words(self.ids[selection], self.unlisted)

    def is_unlisted(self) -> Flags:
        return self.ids >= len(listed_forms())

    def strings(self) -> pl.Series:
        return pl.concat([listed_forms(), self.unlisted], rechunk=False).gather(self.ids)

    def replace(self, positions: Integers, others: "Words") -> "Words":
        """A copy with `others` at the given positions."""
        ids = self.ids.astype(np.intp)
        if others.unlisted is self.unlisted or others.unlisted.is_empty():
            ids[positions] = others.ids
            return Words(ids, self.unlisted)
        ids[positions] = others.ids + others.is_unlisted() * len(self.unlisted)
        return Words(ids, pl.concat([self.unlisted, others.unlisted]))

    def are(self, listed_form: str) -> Flags:
        matches: Flags = self.ids == _id_of(listed_form)
        return matches

    def are_in(self, list_name: str) -> Flags:
        """Whether each word is in one of the package's word lists."""
        return members_of(list_name).take(self.ids, mode="clip")


@cache
def _id_of(listed_form: str) -> int:
    return int(search(listed_forms(), pl.Series([listed_form]))[0])


@cache
def members_of(list_name: str) -> Flags:
    """Whether each listed form is in a word list, and a last False for every unlisted word."""
    is_member = np.zeros(len(listed_forms()) + 1, bool)
    is_member[Words.of(pl.Series(sorted(word_list(list_name)))).ids] = True
    return is_member


class WordIndex:
    """Finds words in a sorted column, and remembers where the listed forms were."""

    def __init__(self, sorted_words: pl.Series) -> None:
        self.words = sorted_words.rechunk()

    @cached_property
    def _row_of_form(self) -> Integers:
        return np.full(len(listed_forms()) + 1, _NOT_SEARCHED, np.int32)

    def rows(self, words: Words) -> Integers:
        """Each word's row, or MISSING."""
        rows = self._row_of_form.take(words.ids, mode="clip")
        new = np.flatnonzero(rows == _NOT_SEARCHED)
        if len(new):
            ids, positions = np.unique(words.ids[new], return_inverse=True)
            sought = Words(ids, words.unlisted)
            found, is_listed = search(self.words, sought.strings()), ~sought.is_unlisted()
            self._row_of_form[ids[is_listed]] = found[is_listed]
            rows[new] = found[positions]
        return rows
