"""Whether a pair is intersective (red car), subsective (good knife) or privative (fake gun)."""

from typing import Final

import numpy as np
import polars as pl

from lexdim.base.arrays import Floats, likeliest
from lexdim.models.fitted import Models
from lexdim.models.pair_inputs import PairInputs

CLASSES: Final = ("intersective", "subsective", "privative")
KIND_STEPS: Final = 50  # to a stored probability of 1


def pair_terms(features: PairInputs, nonliteral: Floats) -> Floats:
    """What moves a pair from its adjective's usual class: dark humour, false tooth."""
    concreteness = np.nan_to_num(features.ratings[:, 1] - 3.4)
    return np.column_stack([np.ones(len(nonliteral)), nonliteral, concreteness])


def probabilities(
    kinds: Floats, weights: Floats, features: PairInputs, nonliteral: Floats
) -> Floats:
    """A logistic regression, with a weight for each kind of adjective, pair term and class.

    `kinds` holds, for each different adjective, the probability of each kind.
    """
    # Unlike a matrix product, these sums do not depend on the rest of the batch.
    of_adjective = (kinds[:, :, None, None] * weights).sum(axis=1)[features.pairs.adjective]
    odds = np.exp((of_adjective * pair_terms(features, nonliteral)[:, :, None]).sum(axis=1))
    return odds / odds.sum(axis=1, keepdims=True)


def classify(models: Models, features: PairInputs, nonliteral: Floats) -> tuple[pl.Series, Floats]:
    """Each pair's class, and its probability. Both are unknown where `nonliteral` is."""
    model = models.weights("modification")
    kinds = model["kinds"][features.adjective_rows] / KIND_STEPS
    kind, highest = likeliest(CLASSES, probabilities(kinds, model["weights"], features, nonliteral))
    return kind, highest.round(3)
