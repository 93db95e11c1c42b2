"""How each listed form is used: how often, and as what. The repairs of typed text go by this."""

from functools import cache, lru_cache
from typing import Final

import numpy as np
import polars as pl

from lexdim.base.arrays import Flags, Integers
from lexdim.base.resources import DATA
from lexdim.english.words import listed_count, listed_forms

USAGE_FILE: Final = DATA / "english" / "usage.parquet"


class Trait:
    WORD: Final = 1  # a dictionary has it in lower case
    NAME: Final = 2
    ADJECTIVE: Final = 4  # more often than not
    ONLY_ADJECTIVE: Final = 8
    MISSPELT: Final = 16  # so often that it is listed


@cache
def usage(name: str) -> Integers:
    """`traits`, or `zipf` in tenths, and a last 0 that stands for every unlisted word."""
    column = pl.read_parquet(USAGE_FILE, columns=[name], glob=False).to_series().to_numpy()
    return np.append(column, column.dtype.type(0))


def have(form_ids: Integers, traits: int) -> Flags:
    """Whether each form has any of the traits."""
    found: Flags = usage("traits").take(np.minimum(form_ids, listed_count())) & traits > 0
    return found


@lru_cache(maxsize=1 << 16)
def form_id(form: str) -> int:
    return listed_forms().row(form)


def has(form: str, traits: int) -> bool:
    return bool(usage("traits")[form_id(form)] & traits)


def zipf(form: str) -> float:
    """log10 of its occurrences in a billion words, and 0 for an unlisted form."""
    return int(usage("zipf")[form_id(form)]) / 10
