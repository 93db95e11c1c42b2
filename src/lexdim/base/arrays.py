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
    if not len(values):
        return np.full(rows.shape + values.shape[1:], np.nan, values.dtype)
    found = values.take(rows, axis=0)
    found[(rows == MISSING).nonzero()] = np.nan
    return found


def run_starts(values: Integers) -> Integers:
    """Where each run of equal values begins."""
    differs = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=differs[1:])
    return np.flatnonzero(differs)


def run_sums(rows: NDArray[np.uint8], bounds: Integers) -> Integers:
    """The sums of the rows between each two of `bounds`. The width is a multiple of four."""
    # Four columns are added at once as one 64-bit number, in pieces too short to overflow.
    is_cut = np.zeros(len(rows) + 1, bool)
    is_cut[bounds] = is_cut[::256] = True
    cuts = is_cut[:-1].nonzero()[0]
    totals = np.zeros((len(cuts) + 1, rows.shape[1]), np.int32)
    totals[1:] = np.add.reduceat(rows.astype(np.uint16).view(np.uint64), cuts).view(np.uint16)
    return np.diff(totals.cumsum(axis=0, out=totals).take(cuts.searchsorted(bounds), 0), axis=0)


def run_maxima(rows: NDArray[np.uint8], bounds: Integers) -> NDArray[np.uint8]:
    """The highest values in the rows between each two of `bounds`, and 0 where there are none."""
    first, sizes = bounds[:-1], np.diff(bounds)
    maxima, width = np.zeros((len(first), rows.shape[1]), np.uint8), 1
    # Each row holds the maxima of `width` rows from it on, and two such spans cover a run.
    while (sizes >= width).any():
        at = (sizes // width == 1).nonzero()[0]
        maxima[at] = np.maximum(rows.take(first[at], 0), rows.take(bounds[at + 1] - width, 0))
        rows, width = np.maximum(rows[:-width], rows[width:]), 2 * width
    return maxima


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
