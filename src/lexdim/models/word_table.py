"""What the heavy models knew of each word, distilled into a table and small vectors."""

from functools import cache, lru_cache
from typing import Any, Final

import numpy as np
import polars as pl

from lexdim.arrays import MISSING, Floats, Integers
from lexdim.english.derivation import Derivation, derive
from lexdim.english.morphology import Mapping, look_up
from lexdim.english.words import WordIndex, Words
from lexdim.resources import DATA

FOLDER: Final = DATA / "models"
VECTOR_STEPS: Final = 8  # a stored vector's steps to one unit


@cache
def word_index() -> WordIndex:
    return WordIndex(
        pl.read_parquet(FOLDER / "words.parquet", columns=["word"], glob=False).to_series()
    )


@cache
def word_values(name: str) -> Floats:
    """A value for each word, stored in thousandths, and a last NaN for MISSING."""
    stored = np.load(FOLDER / f"{name}.npy")
    return np.append(stored / 1000, np.nan)


@cache
def weights(name: str) -> dict[str, Any]:
    with np.load(FOLDER / f"{name}.npz") as arrays:
        return dict(arrays)


@lru_cache(maxsize=1 << 16)
def derivation_of(word: str) -> Derivation | None:
    return derive(word, word_index().__contains__)


def own_rows(words: Words, *to_lemma: Mapping | Words) -> Integers:
    return look_up(word_index(), words, *to_lemma)


def nearest_rows(words: Words) -> Integers:
    """Each word's row, or else that of the word that it is made from."""
    rows = word_index().rows(words)
    if len(missing := (rows == MISSING).nonzero()[0]):
        rows[missing] = own_rows(words[missing], "noun", "adjective", "verb")
        missing = missing[rows[missing] == MISSING]
        found = map(derivation_of, words[missing].strings())
        rows[missing] = word_index().find([derived.head if derived else "" for derived in found])
    return rows


@cache
def _vectors() -> tuple[Integers, Integers]:
    # A plain view, since slicing a memmap object is slow.
    return np.load(FOLDER / "vectors.npy", mmap_mode="r").view(np.ndarray), np.append(
        np.load(FOLDER / "vector-rows.npy"), MISSING
    )


def vectors_at(rows: Integers) -> Floats:
    """Whole numbers, with the leading dimensions first, and zeros for MISSING."""
    table, vector_rows = _vectors()
    return table.take(vector_rows.take(rows), axis=0).astype(np.float32)


@cache
def leading_dimensions(count: int) -> Integers:
    """The start of each row's vector, in a table small enough for the cache."""
    table, vector_rows = _vectors()
    return np.ascontiguousarray(table[:, :count]).take(vector_rows, axis=0)


def vectors_of(words: Words) -> Floats:
    """In units, and NaN for an unknown word."""
    rows = nearest_rows(words)
    return np.where(
        (rows == MISSING)[:, None], np.nan, vectors_at(rows).astype(float) / VECTOR_STEPS
    )
