"""Words as integers, so that no stage handles a string per token."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexdim.base.arrays import MISSING, Flags, Integers, distinct
from lexdim.base.hashing import KeyIndex, Keys
from lexdim.base.resources import DATA
from lexdim.english.folding import fold_column
from lexdim.english.lists import word_list

FORMS_FILE = DATA / "english" / "forms.parquet"

_NOT_YET = -2  # no row and no score is this
_FEW = 16  # words; a call into Polars costs as much as seeking these one by one
# What a binary search costs, in units of one word's entry in the table that would replace it.
_CALL_COST, _SEARCH_COST, _LONE_SEARCH_COST, _FORM_COST = 3000, 20, 50, 5


def _row_in(sorted_words: pl.Series, word: str) -> int:
    row = bisect_left(sorted_words, word)
    return row if row < len(sorted_words) and sorted_words[row] == word else MISSING


def _hashes_of(words: pl.Series | Sequence[str]) -> Keys:
    strings = words.to_list() if isinstance(words, pl.Series) else words
    return np.fromiter(map(hash, strings), np.int64, len(words)).view(np.uint64)


class WordIndex:
    """Finds words in a sorted column, which has each only once.

    It uses binary search until that has cost as much as making a table will: a dictionary for
    single words, and a table of hashes for many at once.
    """

    def __init__(self, sorted_words: pl.Series) -> None:
        self.words = sorted_words.rechunk()
        self._patience = self._lone_patience = len(self.words)
        self._spent_on_forms = 0

    def __reduce__(self) -> tuple[Any, ...]:
        """The tables stay behind, since each process hashes strings in its own way."""
        return WordIndex, (self.words,)

    @cached_property
    def _strings(self) -> NDArray[np.object_]:
        return self.words.to_numpy()

    @cached_property
    def _dictionary(self) -> dict[str, int]:
        return dict(zip(self._strings, range(len(self.words)), strict=True))

    @cached_property
    def _hashes(self) -> Keys:
        return _hashes_of(self.words)

    @cached_property
    def _by_hash(self) -> KeyIndex:
        return KeyIndex(self._hashes)

    @cached_property
    def _row_of_form(self) -> Integers:
        return self._by_hash.find(listed_forms()._hashes).astype(np.int32)

    def row(self, word: str) -> int:
        """The word's row, or MISSING. It is for rules that try many words, one at a time."""
        if self._lone_patience <= 0:
            return self._dictionary.get(word, MISSING)
        self._lone_patience -= _LONE_SEARCH_COST
        return _row_in(self.words, word)

    def at(self, rows: Integers) -> list[str]:
        strings: list[str]
        if self._patience <= 0:
            strings = self._strings.take(rows).tolist()
        else:
            self._patience -= _CALL_COST
            strings = self.words[rows].to_list()
        return strings

    def __contains__(self, word: str) -> bool:
        return self.row(word) != MISSING

    def find(self, words: pl.Series | Sequence[str]) -> Integers:
        """Each word's row, or MISSING."""
        if len(words) <= _FEW:
            return np.array([self.row(word) for word in words], np.intp)
        self._patience -= _CALL_COST + _SEARCH_COST * len(words)
        if self._patience <= 0:
            return self._by_hash.find(_hashes_of(words))
        sought = pl.Series(words, dtype=pl.String)
        rows = self.words.search_sorted(sought).to_numpy().astype(np.intp)
        is_found = self.words.gather(rows.clip(max=len(self.words) - 1)) == sought
        return np.where(is_found.to_numpy(), rows, MISSING)

    def rows(self, words: "Words") -> Integers:
        """The same for words as integers."""
        self._spent_on_forms += _CALL_COST + _FORM_COST * len(words)
        if self._spent_on_forms < listed_count():  # this table has an entry for every listed form
            return self.find(words.strings())
        rows = self._row_of_form.take(words.ids, mode="clip")
        if len(unlisted := words.unlisted_positions()):
            rows[unlisted] = self.find(words[unlisted].strings())
        return rows


class Remembered:
    """A function that gives each word a number, and is asked only once about a listed form."""

    def __init__(self, function: Callable[["Words"], NDArray[Any]], kind: type) -> None:
        self._function = function
        self._values: NDArray[Any] = np.full(listed_count() + 1, _NOT_YET, kind)

    def __call__(self, words: "Words") -> NDArray[Any]:
        values: NDArray[Any] = self._values.take(words.ids, mode="clip")
        if len(new := (values == _NOT_YET).nonzero()[0]):
            sought = words[new]
            if sought.is_unlisted().all():
                values[new] = self._function(sought)
                return values
            sought, positions = sought.distinct()
            found, is_listed = self._function(sought), ~sought.is_unlisted()
            values[new], self._values[sought.ids[is_listed]] = found[positions], found[is_listed]
        return values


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

    @classmethod
    def joined(cls, parts: Sequence["Words"]) -> "Words":
        ids = np.concatenate([part.ids for part in parts])
        unlisted = [word for part in parts for word in part[part.is_unlisted()].strings()]
        ids[ids >= listed_count()] = np.arange(listed_count(), listed_count() + len(unlisted))
        return cls(ids, unlisted)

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
    return int(listed_forms().find([listed_form])[0])


@cache
def members_of(list_name: str) -> Flags:
    """Whether each listed form is in a word list, and a last False for every unlisted word."""
    is_member = np.zeros(listed_count() + 1, bool)
    is_member[Words.of(word_list(list_name)).ids] = True
    return is_member
