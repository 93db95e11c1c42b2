"""Array types, and the few operations between NumPy and Polars that every stage needs."""

from collections.abc import Sequence
from typing import Any, Final

import numpy as np
import polars as pl
from numpy.typing import NDArray

Integers = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]  # NaN is unknown, and becomes null in a frame
Flags = NDArray[np.bool_]

MISSING: Final = -1

_FEW = 100  # below this, finding the distinct values costs more than it saves


def distinct(strings: pl.Series) -> tuple[pl.Series, Integers]:
    """Values to work on, of which few if any repeat, and each string's position among them."""
    if len(strings) < _FEW:
        return strings, np.arange(len(strings))
    chosen, positions = elect(strings.hash().to_numpy().view(np.int64))
    return strings.gather(chosen), positions


def elect(hashes: Integers) -> tuple[Integers, Integers]:
    """Positions that stand for all the different hashes, and each hash's place among those.

    Hashes that share a slot of a table elect one of them, and those that differ from it try again.
    """
    own = np.arange(len(hashes))
    elected, waiting, shift = own.copy(), own, 0
    while len(waiting) >= _FEW:
        size = 1 << len(waiting).bit_length()
        slot = (hashes >> shift % 32) & (size - 1)
        table = np.empty(size, np.intp)
        table[slot] = own[: len(slot)]
        winner = table[slot]
        elected[waiting] = waiting[winner]
        differs = (hashes[winner] != hashes).nonzero()[0]
        waiting, hashes, shift = waiting[differs], hashes[differs], shift + 11
    elected[waiting] = waiting
    chosen = (elected == own).nonzero()[0]
    own[chosen] = np.arange(len(chosen))
    return chosen, own[elected]


def take(values: Floats, rows: Integers) -> Floats:
    """The values at these rows, and NaN for MISSING."""
    found = np.full(rows.shape + values.shape[1:], np.nan, values.dtype)
    known = rows != MISSING
    found[known] = values[rows[known]]
    return found


def column_at(column: pl.Series, rows: Integers) -> pl.Series:
    """The values at these rows, and null for MISSING."""
    return column.extend_constant(None, 1).gather(rows)


def likeliest(labels: Sequence[str], probabilities: Floats) -> tuple[pl.Series, Floats]:
    """Each row's most probable label and its probability. A row of NaN gets null."""
    highest = probabilities.max(axis=1)
    best = np.where(np.isnan(highest), MISSING, probabilities.argmax(axis=1))
    return column_at(pl.Series(labels), best), highest


def ratio(numerator: Floats | Integers, denominator: Floats | Integers) -> Floats:
    """The quotient, which is unknown where there is nothing to divide by."""
    quotient = np.full(np.shape(numerator), np.nan)
    return np.divide(numerator, denominator, out=quotient, where=denominator > 0)


def frame(columns: dict[str, Any]) -> pl.DataFrame:
    return pl.DataFrame(columns, nan_to_null=True)
