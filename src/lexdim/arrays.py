"""Array types, and the few operations between NumPy and Polars that every stage needs."""

from typing import Any, Final

import numpy as np
import polars as pl
from numpy.typing import NDArray

Integers = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]  # NaN is unknown, and becomes null in a frame
Flags = NDArray[np.bool_]

MISSING: Final = -1

_FEW = 64  # below this, finding the distinct values costs more than it saves


def distinct(strings: pl.Series) -> tuple[pl.Series, Integers]:
    """Values to work on once each, and the position of each string among them."""
    if len(strings) < _FEW:
        return strings, np.arange(len(strings))
    values = strings.unique(maintain_order=True)
    return values, strings.cast(pl.Enum(values)).to_physical().to_numpy()


def take(values: Floats, rows: Integers) -> Floats:
    """The values at these rows, and NaN for MISSING."""
    found = np.full(rows.shape + values.shape[1:], np.nan, values.dtype)
    known = rows != MISSING
    found[known] = values[rows[known]]
    return found


def column_at(column: pl.Series, rows: Integers) -> pl.Series:
    """The values at these rows, and null for MISSING."""
    return column.gather(pl.Series(rows).scatter(np.flatnonzero(rows == MISSING), None))


def ratio(numerator: Floats | Integers, denominator: Floats | Integers) -> Floats:
    """The quotient, which is unknown where there is nothing to divide by."""
    quotient = np.full(np.shape(numerator), np.nan)
    return np.divide(numerator, denominator, out=quotient, where=denominator > 0)


def frame(columns: dict[str, Any]) -> pl.DataFrame:
    return pl.DataFrame(columns, nan_to_null=True)
