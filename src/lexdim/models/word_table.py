"""What the heavy models knew of each word, distilled into a table and small vectors."""

from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Final

import numpy as np
import polars as pl

from lexdim.base.arrays import MISSING, Floats, Integers
from lexdim.english.derivation import Derivation, derive
from lexdim.english.morphology import Mapping, look_up
from lexdim.english.words import Remembered, WordIndex, Words

VECTOR_STEPS: Final = 8  # a stored vector's steps to one unit


class WordTable:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.values = cache(self._values)
        self.derivation_of = lru_cache(maxsize=1 << 16)(self._derivation_of)

    @cached_property
    def index(self) -> WordIndex:
        path = self._folder / "words.parquet"
        return WordIndex(pl.read_parquet(path, columns=["word"], glob=False).to_series())

    def _values(self, name: str) -> Floats:
        """A value for each word, stored in thousandths, and a last NaN for MISSING."""
        return np.append(np.load(self._folder / f"{name}.npy") / 1000, np.nan)

    def _derivation_of(self, word: str) -> Derivation | None:
        return derive(word, self.index.__contains__)

    @cached_property
    def derivation_lines(self) -> Floats:
        """For each kind of derivation, an intercept and the slopes of its two parts' ratings."""
        with np.load(self._folder / "derivations.npz") as arrays:
            return arrays["lines"]

    def own_rows(self, words: Words, *to_lemma: Mapping | Words) -> Integers:
        return look_up(self.index, words, *to_lemma)

    @cached_property
    def nearest_rows(self) -> Remembered:
        """Each word's row, or else that of the word that it is made from."""
        return Remembered(self._nearest_rows, np.int32)

    def _nearest_rows(self, words: Words) -> Integers:
        rows = self.own_rows(words, "noun", "adjective", "verb")
        if len(missing := (rows == MISSING).nonzero()[0]):
            found = map(self.derivation_of, words[missing].strings())
            rows[missing] = self.index.find([derived.head if derived else "" for derived in found])
        return rows

    @cached_property
    def _vectors(self) -> tuple[Integers, Integers]:
        # A plain view, since slicing a memmap object is slow.
        table = np.load(self._folder / "vectors.npy", mmap_mode="r").view(np.ndarray)
        return table, np.append(np.load(self._folder / "vector-rows.npy"), np.intp(MISSING))

    def vectors_at(self, rows: Integers) -> Floats:
        """Whole numbers, with the leading dimensions first, and zeros for MISSING."""
        table, vector_rows = self._vectors
        return table.take(vector_rows.take(rows), axis=0).astype(np.float32)

    def vectors_of(self, words: Words) -> Floats:
        """In units, and NaN for an unknown word."""
        rows = self.nearest_rows(words)
        vectors = self.vectors_at(rows).astype(float) / VECTOR_STEPS
        return np.where((rows == MISSING)[:, None], np.nan, vectors)
