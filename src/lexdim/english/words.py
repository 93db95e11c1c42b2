"""Words as integers, so that no stage handles a string per token."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import repeat

import numpy as np
import polars as pl

from lexdim.arrays import MISSING, Flags, Integers, distinct
from lexdim.english.folding import fold_phrases
from lexdim.english.lists import word_list
from lexdim.resources import DATA

FORMS_FILE = DATA / "english" / "forms.parquet"

_NOT_SEARCHED = -2
# A dictionary of a long column costs more to make than this many binary searches.
_FEW_SEARCHES = 500


class WordIndex:
    """Finds words in a sorted column."""

    def __init__(self, sorted_words: pl.Series) -> None:
        self.words = sorted_words.rechunk()
        self._searches = 0

    @cached_property
    def _list(self) -> list[str]:
        return self.words.to_list()

    @cached_property
    def _positions(self) -> dict[str, int]:
        return dict(zip(self._list, range(len(self._list)), strict=True))

    def _is_busy(self, searches: int) -> bool:
        self._searches += searches
        return self._searches > _FEW_SEARCHES

    def find(self, strings: Sequence[str]) -> list[int]:
        """Each string's row, or MISSING."""
        if self._is_busy(len(strings)):
            return list(map(self._positions.get, strings, repeat(MISSING)))
        rows = (bisect_left(self.words, string) for string in strings)
        return [
            row if row < len(self.words) and self.words[row] == string else MISSING
            for row, string in zip(rows, strings, strict=True)
        ]

    def words_for(self, count: int) -> "pl.Series | list[str]":
        """The column, in the better form for reading so many of its words."""
        return self._list if self._is_busy(count) else self.words

    @cached_property
    def _row_of_form(self) -> Integers:
        return np.full(listed_count() + 1, _NOT_SEARCHED, np.int32)

    def rows(self, words: "Words") -> Integers:
        """Each word's row, or MISSING. The rows of listed forms are remembered."""
        rows = self._row_of_form.take(words.ids, mode="clip")
        new = (rows == _NOT_SEARCHED).nonzero()[0]
        if len(new):
            sought = words[new]
            rows[new] = self.find(sought.strings())
            self._row_of_form.put(sought.ids, rows[new], mode="clip")
            self._row_of_form[-1] = _NOT_SEARCHED
        return rows


@cache
def listed_forms() -> WordIndex:
    """The word forms that lexdim knows. A form's row is its id."""
    return WordIndex(pl.read_parquet(FORMS_FILE, columns=["form"], glob=False).to_series())


@cache
def listed_count() -> int:
    return len(listed_forms().words)


@cache
def form_property(name: str) -> Integers:
    """A column of the table of forms, and a last 0 that stands for every unlisted word."""
    column = pl.read_parquet(FORMS_FILE, columns=[name], glob=False).to_series().to_numpy()
    return np.append(column, column.dtype.type(0))


@dataclass(frozen=True, slots=True)
class Words:
    """A sequence of folded words.

    The ids past the listed forms index `unlisted`, which may hold a word more than once.
    """

    ids: Integers
    unlisted: Sequence[str] = ()

    @classmethod
    def of(cls, folded: Iterable[str]) -> "Words":
        strings = folded.to_list() if isinstance(folded, pl.Series) else list(folded)
        ids = np.array(listed_forms().find(strings), np.intp)
        unlisted = (ids == MISSING).nonzero()[0]
        ids[unlisted] = np.arange(listed_count(), listed_count() + len(unlisted))
        return cls(ids, [strings[position] for position in unlisted.tolist()])

    @classmethod
    def written(cls, strings: pl.Series) -> "Words":
        """From words in any case and typography."""
        values, positions = distinct(strings)
        return cls.of(fold_phrases(values))[positions]

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, selection: Integers | Flags | slice) -> "Words":
        return Words(self.ids[selection], self.unlisted)

    def is_unlisted(self) -> Flags:
        return self.ids >= listed_count()

    def unlisted_positions(self) -> Integers:
        return self.is_unlisted().nonzero()[0] if self.unlisted else np.empty(0, np.intp)

    def strings(self) -> list[str]:
        listed, count = listed_forms().words_for(len(self)), listed_count()
        return [listed[i] if i < count else self.unlisted[i - count] for i in self.ids.tolist()]

    def series(self) -> pl.Series:
        unlisted = pl.Series(self.unlisted, dtype=pl.String)
        return pl.concat([listed_forms().words, unlisted], rechunk=False).gather(self.ids)

    def distinct(self) -> tuple["Words", Integers]:
        """Words to work on once each, and the position of each word among them."""
        ids, positions = np.unique(self.ids, return_inverse=True)
        return Words(ids, self.unlisted), positions

    def replace(self, positions: Integers, others: "Words") -> "Words":
        """A copy with `others` at the given positions."""
        ids = self.ids.astype(np.intp)
        if others.unlisted is self.unlisted or not others.unlisted:
            ids[positions] = others.ids
            return Words(ids, self.unlisted)
        # Only the unlisted words that are used come along.
        used, ids[positions] = others.unlisted_positions(), others.ids
        ids[positions[used]] = listed_count() + len(self.unlisted) + np.arange(len(used))
        return Words(ids, [*self.unlisted, *others[used].strings()])

    def are(self, listed_form: str) -> Flags:
        matches: Flags = self.ids == _id_of(listed_form)
        return matches

    def are_in(self, list_name: str) -> Flags:
        """Whether each word is in one of the package's word lists."""
        return members_of(list_name).take(self.ids, mode="clip")


@cache
def _id_of(listed_form: str) -> int:
    return listed_forms().find([listed_form])[0]


@cache
def members_of(list_name: str) -> Flags:
    """Whether each listed form is in a word list, and a last False for every unlisted word."""
    is_member = np.zeros(listed_count() + 1, bool)
    is_member[Words.of(word_list(list_name)).ids] = True
    return is_member
