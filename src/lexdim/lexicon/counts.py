"""COUNTS: tables of integers, which `adding.py` adds in any order to the same result."""

from dataclasses import dataclass
from itertools import combinations_with_replacement
from typing import Final, Self

import polars as pl

from lexdim.lexicon.rates import RATES

TALLIES: Final = (
    *("occurrences", "adjective", "noun"),
    *(f"{rate}_{side}" for rate in RATES for side in ("hits", "trials")),
)
# Each event adds its token's weight to these tallies of one word.
EVENTS: Final = {
    "occurrence": ("occurrences",),
    "plain": ("adverbiability_trials",),
    "graded": ("comparability_hits",),
    "adjective": (
        *("adjective", "comparability_trials", "modifiability_trials", "predicativity_trials"),
        *("non_nominality_hits", "non_nominality_trials", "periphrasis_trials"),
    ),
    "noun": ("noun", "non_nominality_trials"),
    "adverb": ("adverbiability_hits", "adverbiability_trials"),
    "first": ("left_tendency_hits", "left_tendency_trials"),
    "second": ("left_tendency_trials",),
    "modified": ("modifiability_hits",),
    "periphrastic": ("periphrasis_hits",),
    "predicative": ("predicativity_hits",),
}

# The events that make up the six features. A plain adjective is one that is not graded.
FEATURE_EVENTS: Final = (
    *("adjective", "graded", "modified", "predicative", "first", "second"),
    *("noun", "adverb"),
)
# For each two, the sum over documents of the product of their counts. What a token makes with
# itself is left out where the named event's tally gives it, so most words need no row.
PRODUCTS: Final = {
    (a, b): b if a == b or (a == "adjective" and b not in ("noun", "adverb")) else None
    for a, b in combinations_with_replacement(FEATURE_EVENTS, 2)
}
WORD_REPEATS: Final = (
    *("adjective_repeats", "noun_repeats"),  # tokens after a document's first
    *(f"{a}_x_{b}" for a, b in PRODUCTS),
)
# The same products for the adjective's rated nouns and their `rating_steps`.
RATING_PRODUCTS: Final = ("rated_x_rated", "rated_x_rating", "rating_x_rating")
PAIR_REPEATS: Final = ("repeats", "count_x_count")
# For a ratio of two of a document's totals.
MOMENTS: Final = ("documents", "hits", "trials", "hits_x_hits", "hits_x_trials", "trials_x_trials")

_WORD_KEYS = ("word", "group")
_PAIR_KEYS = ("adjective", "noun", "group")
_COLUMNS = {
    "words": (_WORD_KEYS, TALLIES),
    "pairs": (_PAIR_KEYS, ("count",)),
    "word_repeats": (_WORD_KEYS, WORD_REPEATS + RATING_PRODUCTS),
    "pair_repeats": (_PAIR_KEYS, PAIR_REPEATS),
    "documents": (("ratio", "group"), MOMENTS),
}
SCHEMAS: Final = {
    name: pl.Schema(dict.fromkeys(keys, pl.String) | dict.fromkeys(values, pl.Int64))
    for name, (keys, values) in _COLUMNS.items()
}
KEYS: Final = {name: keys for name, (keys, _) in _COLUMNS.items()}


@dataclass(frozen=True)
class Counts:
    """A null `group` is text in no group. A null `word` stands for rare names and numbers.

    The last three tables give the variance by document. Text without documents adds nothing there.
    """

    words: pl.DataFrame
    pairs: pl.DataFrame
    word_repeats: pl.DataFrame
    pair_repeats: pl.DataFrame
    documents: pl.DataFrame

    @classmethod
    def of(cls, **tables: pl.DataFrame) -> Self:
        """A table that is not given is empty."""
        return cls(
            *(tables[name] if name in tables else SCHEMAS[name].to_frame() for name in SCHEMAS)
        )

    @property
    def tables(self) -> dict[str, pl.DataFrame]:
        return vars(self)

    @property
    def rows(self) -> int:
        return len(self.words) + len(self.pairs)
