"""The probability that a phrase's adjective is used non-literally, with no sentence to go by."""

from dataclasses import replace
from typing import Final

import numpy as np
import polars as pl

from lexdim.base.arrays import Floats
from lexdim.models.fitted import Models
from lexdim.models.pair_inputs import PAIR_COLUMNS, WORD_COLUMNS, PairInputs

THRESHOLD_ALONE: Final = 0.5
THRESHOLD_IN_CONTEXT: Final = 0.3

# Each kind of evidence, as the columns of the adjective's, the noun's and the pair's features.
_NONE = slice(0)
EVIDENCE: Final = {
    "the adjective's meaning": (WORD_COLUMNS["vector"], _NONE, _NONE),
    "the noun's meaning": (_NONE, WORD_COLUMNS["vector"], _NONE),
    "the adjective's concreteness": (WORD_COLUMNS["concreteness"], _NONE, _NONE),
    "the noun's concreteness, and delta": (
        _NONE,
        WORD_COLUMNS["concreteness"],
        PAIR_COLUMNS["delta"],
    ),
    "the senses that they engage": (
        WORD_COLUMNS["senses"],
        WORD_COLUMNS["senses"],
        PAIR_COLUMNS["senses"],
    ),
    "how the corpus uses the adjective": (WORD_COLUMNS["corpus"], _NONE, _NONE),
    "how the corpus uses the noun": (_NONE, WORD_COLUMNS["corpus"], _NONE),
    "how alike the two words are": (_NONE, _NONE, PAIR_COLUMNS["similarity"]),
    "how often they pair": (_NONE, _NONE, PAIR_COLUMNS["corpus"]),
}


def probability(log_odds: Floats) -> Floats:
    return (1 / (1 + np.exp(-log_odds))).round(4)


def alone(models: Models, features: PairInputs) -> Floats:
    """For the phrase by itself, where literal and non-literal phrases are equally common."""
    return probability(models.pair_network("nonliteral-alone").score(features))


def without(features: PairInputs, *kinds: str) -> PairInputs:
    """The features with some kinds of EVIDENCE made average."""
    blocks = [block.copy() for block in (features.adjectives, features.nouns, features.pair)]
    for kind in kinds:
        for block, columns in zip(blocks, EVIDENCE[kind], strict=True):
            block[:, columns] = 0
    return replace(features, adjectives=blocks[0], nouns=blocks[1], pair=blocks[2])


def effects(models: Models, features: PairInputs) -> pl.DataFrame:
    """How each kind of evidence moves one pair's probability."""
    network = models.pair_network("nonliteral-alone")
    lacking = np.concatenate([network.score(without(features, kind)) for kind in EVIDENCE])
    table = pl.DataFrame(
        {
            "evidence": list(EVIDENCE),
            "without": probability(lacking),
            "moves": network.score(features) - lacking,
        }
    )
    return table.sort(pl.col("moves").abs(), descending=True, maintain_order=True)
