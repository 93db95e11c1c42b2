"""The concreteness of an adjective-noun phrase as a whole."""

import numpy as np

from lexdim.base.arrays import Floats, take
from lexdim.english.words import Words
from lexdim.lexicon.norms import STANDARD_SCALE, Norms
from lexdim.models.fitted import Models
from lexdim.models.pair_inputs import PairInputs, in_steps
from lexdim.models.pair_network import PairNetwork
from lexdim.models.word_table import WordTable


def phrase_concreteness(
    models: Models, norms: Norms, features: PairInputs, adjectives: Words, nouns: Words
) -> Floats:
    """The rating of the phrase as written, or of its lemmas, and otherwise an estimate."""
    pairs = features.pairs
    rated = take(norms.ratings, norms.phrases.rows([adjectives, nouns], pairs.nouns[pairs.noun]))
    if norms.scale != STANDARD_SCALE:
        return rated
    return np.where(
        np.isnan(rated), estimate(models.table, models.pair_network("phrases"), features), rated
    )


def rating_features(table: WordTable, features: PairInputs) -> Floats:
    """Each word's rating and its estimate, finely. A gap between them hints at two senses."""
    estimates = table.values("concreteness")
    at_words = (
        estimates[features.adjective_rows][features.pairs.adjective],
        estimates[features.noun_rows][features.pairs.noun],
    )
    return in_steps(3 * (np.column_stack([features.ratings, *at_words]) - 3.4))


def estimate(table: WordTable, network: PairNetwork, features: PairInputs) -> Floats:
    return network.score(features, rating_features(table, features)).clip(1, 5).round(2)
