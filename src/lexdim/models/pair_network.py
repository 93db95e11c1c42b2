"""A network over a pair. Its first layer is computed once for each word, not for each pair."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from lexdim.arrays import Floats
from lexdim.models.pair_features import PairFeatures
from lexdim.models.word_table import weights

_PAIRS_AT_ONCE = 512  # their hidden units fit in the cache


@dataclass(frozen=True)
class PairNetwork:
    """All the weights are whole numbers; `scale` and `offset` turn the result into the score.

    The first `len(output)` columns of a word's layer add into hidden units. The rest multiply
    the other word's.
    """

    adjective: Floats
    noun: Floats
    pair: Floats
    bias: Floats
    output: Floats
    scale: Floats  # of the hidden units' sum, and of the products' sum
    offset: float

    @classmethod
    def of(cls, arrays: dict[str, Floats]) -> "PairNetwork":
        layers = (arrays[name].astype(np.float32) for name in ("adjective", "noun", "pair", "bias"))
        adjective, noun, pair, bias = layers
        return cls(
            adjective,
            noun,
            pair,
            bias,
            arrays["output"].astype(float),
            arrays["scale"],
            float(arrays["offset"]),
        )

    def score(self, features: PairFeatures, extra: Floats | None = None) -> Floats:
        """NaN for a pair with an unknown word. `extra` is further features for each pair."""
        width, pairs = len(self.output), features.pairs
        by_adjective, by_noun = features.adjectives @ self.adjective, features.nouns @ self.noun
        by_adjective[:, :width] += self.bias
        own = features.pair if extra is None else np.hstack([features.pair, extra])
        scores = np.empty(len(own))
        for start in range(0, len(own), _PAIRS_AT_ONCE):
            part = slice(start, start + _PAIRS_AT_ONCE)
            adjective, noun = by_adjective[pairs.adjective[part]], by_noun[pairs.noun[part]]
            hidden = own[part] @ self.pair
            hidden += adjective[:, :width]
            hidden += noun[:, :width]
            products = np.einsum("ij,ij->i", adjective[:, width:], noun[:, width:], dtype=float)
            scores[part] = (
                np.maximum(hidden, 0, dtype=float) @ self.output * self.scale[0]
                + products * self.scale[1]
            )
        return np.where(features.is_known, scores + self.offset, np.nan)


@cache
def shipped(name: str) -> PairNetwork:
    return PairNetwork.of(weights(name))
