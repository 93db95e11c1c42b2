"""A network over a pair. Its first layer is computed once for each word, not for each pair."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from lexdim.base.arrays import Floats
from lexdim.models.pair_inputs import PairInputs

_PAIRS_AT_ONCE = 512  # their hidden units fit in the cache


@dataclass(frozen=True)
class PairNetwork:
    """All the weights are whole numbers; `scale` and `offset` turn the result into the score."""

    adjective: Floats
    noun: Floats
    pair: Floats
    bias: Floats
    output: Floats
    scale: float
    offset: float

    @classmethod
    def of(cls, saved: dict[str, Any]) -> Self:
        adjective, noun, pair, bias = (
            saved[part].astype(np.float32) for part in ("adjective", "noun", "pair", "bias")
        )
        output, scale, offset = saved["output"].astype(float), saved["scale"], saved["offset"]
        return cls(adjective, noun, pair, bias, output, float(scale), float(offset))

    def score(self, features: PairInputs, extra: Floats | None = None) -> Floats:
        """NaN for a pair with an unknown word. `extra` is further features for each pair."""
        by_adjective = features.adjectives @ self.adjective + self.bias
        by_noun, pairs = features.nouns @ self.noun, features.pairs
        own = features.pair if extra is None else np.hstack([features.pair, extra])
        scores = np.empty(len(own))
        for start in range(0, len(own), _PAIRS_AT_ONCE):
            part = slice(start, start + _PAIRS_AT_ONCE)
            hidden = own[part] @ self.pair
            hidden += by_adjective.take(pairs.adjective[part], axis=0)
            hidden += by_noun.take(pairs.noun[part], axis=0)
            scores[part] = np.maximum(hidden, 0, dtype=float) @ self.output
        return np.where(features.is_known, scores * self.scale + self.offset, np.nan)
