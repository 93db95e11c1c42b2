"""The concreteness of an adjective-noun phrase as a whole."""

import numpy as np

from lexdim.arrays import Floats, take
from lexdim.english.words import Words
from lexdim.models.pair_features import PairFeatures, in_steps
from lexdim.models.pair_network import PairNetwork, shipped
from lexdim.models.word_table import word_values
from lexdim.norms import STANDARD_SCALE, Norms


def phrase_concreteness(
    norms: Norms, features: PairFeatures, adjectives: Words, nouns: Words
) -> Floats:
    """The rating of the phrase as written, or of its lemmas, and otherwise an estimate."""
    pairs = features.pairs
    rated = take(norms.ratings, norms.phrases.rows([adjectives, nouns], pairs.nouns[pairs.noun]))
    if norms.scale != STANDARD_SCALE:
        return rated
    return np.where(np.isnan(rated), estimate(shipped("phrases"), features), rated)


def rating_features(features: PairFeatures) -> Floats:
    """Each word's rating and its estimate, finely. A gap between them hints at two senses."""
    estimates = word_values("concreteness")
    at_words = (
        estimates[features.adjective_rows][features.pairs.adjective],
        estimates[features.noun_rows][features.pairs.noun],
    )
    return in_steps(3 * (np.column_stack([features.ratings, *at_words]) - 3.4))


def estimate(network: PairNetwork, features: PairFeatures) -> Floats:
    return network.score(features, rating_features(features)).clip(1, 5).round(2)
