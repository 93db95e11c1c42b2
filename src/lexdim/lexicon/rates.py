"""The rates that are counted for each adjective, and which of them a source can observe."""

from typing import Final

FEATURES: Final = (
    "adverbiability",
    "comparability",
    "left_tendency",
    "modifiability",
    "predicativity",
    "non_nominality",
)
# Tallied like the features, for the fitted models: "more" or "most" before the adjective.
RATES: Final = (*FEATURES, "periphrasis")

# What a source can observe: "words", "pairs", and each rate's "_hits" and "_trials".
Supplies = frozenset[str]


def both_sides(*rates: str) -> Supplies:
    return frozenset(f"{rate}_{side}" for rate in rates for side in ("hits", "trials"))


EVERYTHING: Final = both_sides(*RATES) | {"words", "pairs"}
