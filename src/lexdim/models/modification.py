"""Whether a pair is intersective (red car), subsective (good knife) or privative (fake gun)."""

from typing import Final

import numpy as np
import polars as pl

from lexdim.base.arrays import Floats, likeliest
from lexdim.models.fitted import Models
from lexdim.models.pair_inputs import PairInputs

CLASSES: Final = ("intersective", "subsective", "privative")


def combine(of_adjective: Floats, nonliteral: Floats, line: Floats) -> Floats:
    """An adjective that is not meant literally does not hold of the thing itself: dark humour.

    So the pair's `nonliteral` moves a share of the adjective's intersective to subsective.
    """
    share = 1 / (
        1 + np.exp(-line[0] - line[1] * np.log((nonliteral + 1e-4) / (1 - nonliteral + 1e-4)))
    )
    return of_adjective + (of_adjective[:, 0] * share)[:, None] * [-1, 1, 0]


def classify(models: Models, features: PairInputs, nonliteral: Floats) -> tuple[pl.Series, Floats]:
    """Each pair's class, and its probability."""
    of_adjective = np.column_stack(
        [models.table.values(name)[features.adjective_rows] for name in CLASSES]
    )
    probabilities = combine(
        of_adjective[features.pairs.adjective], nonliteral, models.weights("modification")["line"]
    )
    kind, highest = likeliest(CLASSES, probabilities)
    return kind, highest.round(3)
