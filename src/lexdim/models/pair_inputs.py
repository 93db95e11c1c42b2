"""What the pair models are told: a row for each different word, and a few numbers for each pair.

Every feature is a small whole number. The networks' sums are then exact in floating point, so a
pair gets the same score on any machine and in any batch.
"""

from dataclasses import dataclass
from typing import Final, Self

import numpy as np

from lexdim.base.arrays import MISSING, Flags, Floats, Integers
from lexdim.english.words import Words
from lexdim.lexicon.evidence import Evidence, default_evidence
from lexdim.lexicon.norms import perceptual_strengths
from lexdim.models.concreteness import standard_concreteness
from lexdim.models.shrinkage import adjective_features
from lexdim.models.word_table import VECTOR_STEPS, WordTable

DIMENSIONS: Final = 160
WORD_COLUMNS: Final = {
    "vector": slice(0, DIMENSIONS),
    "senses": slice(DIMENSIONS, DIMENSIONS + 6),
    "concreteness": slice(DIMENSIONS + 6, DIMENSIONS + 7),
    "corpus": slice(DIMENSIONS + 7, None),
}
PAIR_COLUMNS: Final = {
    "similarity": slice(0, 1),
    "delta": slice(1, 2),
    "corpus": slice(2, 4),
    "senses": slice(4, None),
}
_PAIRS_AT_ONCE = 2048
_RATE_SCALES = np.array([4, 8, 4, 6, 4, 3, 8, 2])  # to spreads of about 1
_RATE_CENTRES = np.array([0.2, 0.05, 0.7, 0.15, 0.35, 0.9, 0.1, 3.3])


@dataclass(frozen=True)
class Pairs:
    """Each different lemma once, and each pair as positions among them."""

    adjectives: Words
    nouns: Words
    adjective: Integers
    noun: Integers

    @classmethod
    def of(cls, adjectives: Words, nouns: Words) -> Self:
        (adjectives, adjective), (nouns, noun) = adjectives.distinct(), nouns.distinct()
        return cls(adjectives, nouns, adjective, noun)


def in_steps(values: Floats) -> Floats:
    """From values with a spread of about 1. An unknown one is average."""
    steps = np.rint(values * VECTOR_STEPS).clip(-127, 127).astype(np.float32)
    steps[np.isnan(steps)] = 0
    return steps


@dataclass(frozen=True)
class PairInputs:
    pairs: Pairs
    adjectives: Floats
    nouns: Floats
    pair: Floats
    ratings: Floats  # the adjective's and the noun's concreteness, unrounded
    usual_count: Floats  # in the default lexicon
    adjective_rows: Integers  # in the word table
    noun_rows: Integers
    is_known: Flags

    @classmethod
    def of(cls, table: WordTable, evidence: Evidence, pairs: Pairs) -> Self:
        usual, words = default_evidence(), (pairs.adjectives, pairs.nouns)
        adjective_rows, noun_rows = map(table.nearest_rows, words)
        adjective_vectors, noun_vectors = map(table.vectors_at, (adjective_rows, noun_rows))
        adjective_rating, noun_rating = (
            standard_concreteness(table, evidence.norms, side) for side in words
        )
        of_adjective, of_noun = map(usual.profile, words)
        adjective_senses, noun_senses = map(perceptual_strengths, words)
        rates = adjective_features(evidence, pairs.adjectives)
        adjective_total, noun_total = (
            np.log1p(of_adjective["adjective_pairs"]),
            np.log1p(of_noun["noun_pairs"]),
        )
        adjective_numbers = np.column_stack(
            [
                adjective_senses,
                1.3 * (adjective_rating - 2.8),
                (rates - _RATE_CENTRES) * _RATE_SCALES,
                (adjective_total - 7) / 2,
            ]
        )
        noun_numbers = np.column_stack(
            [
                noun_senses,
                noun_rating - 3.4,
                4 * (of_noun["subj_profile"] - 1.9),
                (noun_total - 6) / 2,
            ]
        )

        at_adjective, at_noun = pairs.adjective, pairs.noun
        similarity = np.empty(len(at_noun))
        for start in range(0, len(at_noun), _PAIRS_AT_ONCE):
            part = slice(start, start + _PAIRS_AT_ONCE)
            similarity[part] = np.einsum(
                "ij,ij->i", adjective_vectors[at_adjective[part]], noun_vectors[at_noun[part]]
            )
        usual_count = usual.pair_counts(pairs.adjectives[at_adjective], pairs.nouns[at_noun])
        count = np.log1p(usual_count)
        pair = np.column_stack(
            [
                8 * similarity / (DIMENSIONS * VECTOR_STEPS**2) - 0.5,
                rates[at_adjective, -1] - noun_rating[at_noun],
                count / 1.5 - 1,
                (count - adjective_total[at_adjective] - noun_total[at_noun] + 12) / 2,
                adjective_senses[at_adjective] * noun_senses[at_noun] / 2,
            ]
        )
        return cls(
            pairs,
            np.hstack([adjective_vectors, in_steps(adjective_numbers)]),
            np.hstack([noun_vectors, in_steps(noun_numbers)]),
            in_steps(pair),
            np.column_stack([adjective_rating[at_adjective], noun_rating[at_noun]]),
            usual_count,
            adjective_rows,
            noun_rows,
            (adjective_rows != MISSING)[at_adjective] & (noun_rows != MISSING)[at_noun],
        )
