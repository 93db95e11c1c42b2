"""What dictionaries and the corpus say of each listed form."""

from functools import cache
from pathlib import Path
from typing import Final

import numpy as np
import polars as pl

from lexdim.base.arrays import Flags, Floats, Integers
from lexdim.english.words import Words


class Name:
    """The ways of writing a form that make it a name. They combine."""

    CAPITALIZED: Final = 1  # China
    IN_CAPITALS: Final = 2  # US


class FormFacts:
    def __init__(self, path: Path) -> None:
        self._path, self._column = path, cache(self._read)

    def _read(self, name: str) -> Integers:
        column = pl.read_parquet(self._path, columns=[name], glob=False).to_series().to_numpy()
        return np.append(column, column.dtype.type(0))

    def of(self, name: str, forms: Words) -> Integers:
        """0 is unknown, as it is for every unlisted form."""
        return self._column(name).take(forms.ids, mode="clip")

    def general_zipf(self, forms: Words) -> Floats:
        hundredths = self.of("general_zipf", forms)
        return np.where(hundredths > 0, hundredths / 100, np.nan)

    def syllables(self, forms: Words) -> Floats:
        """A phrase or a hyphenated word goes by its parts."""
        counts = self.of("syllables", forms).astype(float)
        if len(missing := (counts == 0).nonzero()[0]):
            parts = forms[missing].series().str.replace_all("-", " ").str.split(" ")
            of_parts = self.of("syllables", Words.of(parts.explode()))
            owner = np.repeat(np.arange(len(missing)), parts.list.len())
            counts[missing] = np.bincount(owner, np.where(of_parts > 0, of_parts, np.nan))
        return counts

    def are_names(self, forms: Words, is_capitalized: Flags, is_in_capitals: Flags) -> Flags:
        """Whether each is written as a name is. A list in capitals keeps its DOG and its CHINA."""
        way = np.where(is_in_capitals, Name.IN_CAPITALS, Name.CAPITALIZED * is_capitalized)
        return (self.of("name", forms) & way) > 0
