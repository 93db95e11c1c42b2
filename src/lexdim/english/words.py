"""Words as integers, so that no stage handles a string per token."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexdim.arrays import MISSING, Flags, Integers, distinct
from lexdim.english.folding import fold
from lexdim.english.lists import word_list
from lexdim.hashing import KeyIndex, Keys
from lexdim.resources import DATA

FORMS_FILE = DATA / "english" / "forms.parquet"

_NOT_SEARCHED = -2
_FEW = 32  # words; fewer are not worth an operation on arrays
_SEARCH_COST = 20  # of a binary search, in words put into a dictionary


def _hashes(strings: Sequence[str]) -> Keys:
    return np.fromiter(map(hash, strings), np.int64, len(strings)).view(np.uint64)


@cache
def _form_hashes() -> Keys:
    return _hashes(listed_forms().at(np.arange(listed_count())))


class WordIndex:
    """Finds words in a sorted column, which has each only once."""

    def __init__(self, sorted_words: pl.Series) -> None:
        self.words = sorted_words.rechunk()
        self._searches = 0

    @cached_property
    def _strings(self) -> NDArray[np.object_]:
        return self.words.to_numpy()

    @cached_property
    def _by_string(self) -> dict[str, int]:
        return dict(zip(self._strings.tolist(), range(len(self.words)), strict=True))

    @cached_property
    def _by_hash(self) -> KeyIndex:
        return KeyIndex(_hashes(self.words.to_list()))

    @cached_property
    def _by_column_hash(self) -> KeyIndex:
        return KeyIndex(self.words.hash().to_numpy())

    def find_column(self, strings: pl.Series) -> Integers:
        """Each string's row, or MISSING."""
        return self._by_column_hash.find(strings.hash().to_numpy())

    def find(self, strings: Sequence[str]) -> list[int]:
        """The same for a list.

        A short run builds no table, and a long one gets what it pays for.
        """
        if len(strings) >= _FEW:
            return self._by_hash.find(_hashes(strings)).tolist()
        self._searches += len(strings)
        if self._searches * _SEARCH_COST >= len(self.words):
            return [self._by_string.get(string, MISSING) for string in strings]
        places = [min(bisect_left(self.words, s), len(self.words) - 1) for s in strings]
        return [
            row if self.words[row] == s else MISSING for row, s in zip(places, strings, strict=True)
        ]

    def __contains__(self, string: str) -> bool:
        if self._searches * _SEARCH_COST >= len(self.words):
            return string in self._by_string
        return self.find([string]) != [MISSING]

    def at(self, rows: Integers) -> list[str]:
        if len(rows) >= _FEW:
            return self._strings[rows].tolist()
        return [self.words[row] for row in rows.tolist()]

    @cached_property
    def _row_of_form(self) -> Integers:
        return np.full(listed_count() + 1, _NOT_SEARCHED, np.int32)

    def rows(self, words: "Words") -> Integers:
        """Each word's row, or MISSING. The rows of listed forms are remembered."""
        rows = self._row_of_form.take(words.ids, mode="clip")
        if not len(new := (rows == _NOT_SEARCHED).nonzero()[0]):
            return rows
        listed = new[words.ids[new] < listed_count()]
        if len(listed) >= 10 * _FEW:
            self._row_of_form[:-1] = self._by_hash.find(_form_hashes())
            return self.rows(words)
        rows[new] = self.find(words[new].strings())
        self._row_of_form[words.ids[listed]] = rows[listed]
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
        if len(strings) < _FEW:
            return cls.of(map(fold, strings.to_list()))
        # Most are listed as they stand or in lower case, and only the rest become Python strings.
        ids = listed_forms().find_column(strings)
        others = (ids == MISSING).nonzero()[0]
        values, positions = distinct(strings.gather(others))
        found = listed_forms().find_column(values.str.to_lowercase())
        rest = (found == MISSING).nonzero()[0]
        folded = cls.of(map(fold, values.gather(rest).to_list()))
        found[rest] = folded.ids
        ids[others] = found[positions]
        return cls(ids, folded.unlisted)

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
        strings = listed_forms().at(np.minimum(self.ids, count - 1))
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
    return listed_forms().find([listed_form])[0]


@cache
def members_of(list_name: str) -> Flags:
    """Whether each listed form is in a word list, and a last False for every unlisted word."""
    is_member = np.zeros(listed_count() + 1, bool)
    is_member[Words.of(word_list(list_name)).ids] = True
    return is_member
