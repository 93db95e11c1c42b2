"""Words as integers, so that no stage handles a string per token."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
import polars as pl

from lexdim.base.arrays import MISSING, Flags, Integers, distinct
from lexdim.base.resources import DATA
from lexdim.english.folding import fold_column
from lexdim.english.lists import word_list

FORMS_FILE = DATA / "english" / "forms.parquet"

_NOT_SEARCHED = -2
_FEW = 16  # words; a call into Polars costs as much as seeking these one by one


def _row_in(sorted_words: pl.Series | list[str], word: str) -> int:
    row = bisect_left(sorted_words, word)
    return row if row < len(sorted_words) and sorted_words[row] == word else MISSING


class WordIndex:
    """Finds words in a sorted column, which has each only once, by binary search."""

    def __init__(self, sorted_words: pl.Series) -> None:
        self.words = sorted_words.rechunk()

    @cached_property
    def _listed(self) -> list[str]:
        return self.words.to_list()

    def row(self, word: str) -> int:
        """The word's row, or MISSING. It is for rules that try many words, one at a time."""
        return _row_in(self._listed, word)

    def __contains__(self, word: str) -> bool:
        return self.row(word) != MISSING

    def find(self, words: pl.Series | Sequence[str]) -> Integers:
        """Each word's row, or MISSING."""
        if len(words) <= _FEW or self.words.is_empty():
            return np.array([_row_in(self.words, word) for word in words], np.intp)
        sought = pl.Series(words, dtype=pl.String)
        rows = self.words.search_sorted(sought).to_numpy().astype(np.intp)
        is_found = self.words.gather(rows.clip(max=len(self.words) - 1)) == sought
        return np.where(is_found.to_numpy(), rows, MISSING)

    @cached_property
    def _row_of_form(self) -> Integers:
        return np.full(listed_count() + 1, _NOT_SEARCHED, np.int32)

    def rows(self, words: "Words") -> Integers:
        """The same for words as integers. A listed form is sought only once."""
        rows = self._row_of_form.take(words.ids, mode="clip")
        if len(new := (rows == _NOT_SEARCHED).nonzero()[0]):
            sought, positions = words[new].distinct()
            found, is_listed = self.find(sought.strings()), ~sought.is_unlisted()
            rows[new] = found[positions]
            self._row_of_form[sought.ids[is_listed]] = found[is_listed]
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
        ids = listed_forms().find(strings)
        unlisted = (ids == MISSING).nonzero()[0]
        ids[unlisted] = np.arange(listed_count(), listed_count() + len(unlisted))
        return cls(ids, [strings[position] for position in unlisted.tolist()])

    @classmethod
    def written(cls, strings: pl.Series) -> "Words":
        """From words in any case and typography."""
        values, positions = distinct(strings)
        return cls.of(fold_column(values))[positions]

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, selection: Integers | Flags | slice) -> "Words":
        return Words(self.ids[selection], self.unlisted)

    def is_unlisted(self) -> Flags:
        return self.ids >= listed_count()

    def unlisted_positions(self) -> Integers:
        return self.is_unlisted().nonzero()[0] if self.unlisted else np.empty(0, np.intp)

    def strings(self) -> list[str]:
        unlisted, count = self.unlisted_positions(), listed_count()
        if len(unlisted) == len(self):
            return list(map(self.unlisted.__getitem__, (self.ids - count).tolist()))
        strings: list[str] = listed_forms().words.gather(np.minimum(self.ids, count - 1)).to_list()
        for position, index in zip(
            unlisted.tolist(), (self.ids[unlisted] - count).tolist(), strict=True
        ):
            strings[position] = self.unlisted[index]
        return strings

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
    return int(listed_forms().find([listed_form])[0])


@cache
def members_of(list_name: str) -> Flags:
    """Whether each listed form is in a word list, and a last False for every unlisted word."""
    is_member = np.zeros(listed_count() + 1, bool)
    is_member[Words.of(word_list(list_name)).ids] = True
    return is_member
