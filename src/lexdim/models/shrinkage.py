"""An adjective's rates as the fitted models take them: steady however rare the word is."""

from typing import Final

import numpy as np

from lexdim.base.arrays import Floats
from lexdim.english.words import Words
from lexdim.lexicon.evidence import Evidence, Profile, default_evidence
from lexdim.lexicon.rates import RATES

# Of adjectives in general, in the order of RATES, and the tokens that this knowledge is worth.
_USUAL_RATES: Final = np.array([0.06, 0.003, 0.55, 0.03, 0.17, 0.8, 0.015])
_USUAL_WEIGHT: Final = 5
_USUAL_NOUNS: Final = 3.4  # their concreteness
# A user's corpus outweighs the default lexicon only when it has a word this many times.
DEFAULT_WEIGHT: Final = 300


def _counts(profile: Profile, side: str) -> Floats:
    return np.array([profile[f"{name}_{side}"] for name in RATES]).T


def adjective_features(evidence: Evidence, adjectives: Words) -> Floats:
    """For each adjective, the square root of each of RATES, and then its expected concreteness."""
    usual = default_evidence().profile(adjectives)
    rates = (_counts(usual, "hits") + _USUAL_WEIGHT * _USUAL_RATES) / (
        _counts(usual, "trials") + _USUAL_WEIGHT
    )
    nouns = _towards(
        _USUAL_NOUNS, _USUAL_WEIGHT, usual["expected_concreteness"], usual["adjective_pairs"]
    )
    if evidence.group or not evidence.is_default_corpus:
        own, manifest = evidence.profile(adjectives), evidence.manifest
        hits, trials = _counts(own, "hits"), _counts(own, "trials")
        is_cut_off = (hits == 0) & [f"{name}_hits" in manifest.cutoffs for name in RATES]
        own_rates = np.where(is_cut_off, np.nan, hits / np.maximum(trials, 1))
        rates = _towards(rates, DEFAULT_WEIGHT, own_rates, trials)
        if evidence.own_norms is None:  # a user's norms may rate a few nouns, all of one kind
            nouns = _towards(
                nouns, DEFAULT_WEIGHT, own["expected_concreteness"], own["adjective_pairs"]
            )
    return np.column_stack([np.sqrt(rates.clip(0, 1)), nouns])


def _towards(prior: Floats | float, weight: float, value: Floats, count: Floats) -> Floats:
    """Between a prior and a value seen `count` times. An unknown value leaves the prior."""
    return np.where(np.isnan(value), prior, prior + (value - prior) * count / (count + weight))
