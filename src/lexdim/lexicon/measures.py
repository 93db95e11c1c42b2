"""The measures of Hill and Korhonen (2014), as pure functions of counts and ratings."""

from collections.abc import Mapping

import numpy as np

from lexdim.base.arrays import Flags, Floats, Integers, ratio
from lexdim.lexicon.manifest import Manifest
from lexdim.lexicon.rates import FEATURES

Tallies = Mapping[str, Floats]

# These two can be unseen for a word that is counted in full, and then add nothing to the sum.
_MAY_BE_UNSEEN = ("left_tendency", "adverbiability")


def is_adjective(tallies: Tallies) -> Flags:
    return (tallies["adjective"] > 0) | (tallies["left_tendency_trials"] > 0)


def measured(counts: Floats, tally: str, manifest: Manifest) -> Floats:
    """Unknown where no source could count, or where a cut-off may have made the zero."""
    if tally not in manifest.supplied:
        return np.full(len(counts), np.nan)
    return np.where(counts == 0, np.nan, counts) if tally in manifest.cutoffs else counts


def features(tallies: Tallies, manifest: Manifest) -> dict[str, Floats]:
    """The six features. Each is its hits over its trials, which `tally.py` defines."""
    seen = is_adjective(tallies)
    return {
        name: ratio(
            measured(tallies[f"{name}_hits"], f"{name}_hits", manifest),
            tallies[f"{name}_trials"] * seen,
        )
        for name in FEATURES
    }


def subj_sum(tallies: Tallies, manifest: Manifest) -> Floats:
    """SUBJ: the sum of the six features."""
    is_known = is_adjective(tallies) & all(map(manifest.supplies, FEATURES))
    for name in FEATURES:
        is_known &= (tallies[f"{name}_trials"] > 0) | (name in _MAY_BE_UNSEEN)
    return np.where(is_known, np.nansum(list(features(tallies, manifest).values()), axis=0), np.nan)


def mean_over_pairs(owner: Integers, value: Floats, count: Integers, owners: int) -> Floats:
    """For each word, the mean of a value over its pairs, weighted by their occurrences.

    ExpCONC is this for adjectives and their nouns' ratings, and SUBJpfl for nouns and their
    adjectives' SUBJ. Pairs whose value is unknown are left out.
    """
    weight = count * ~np.isnan(value)
    return ratio(
        np.bincount(owner, np.nan_to_num(value) * weight, owners),
        np.bincount(owner, weight, owners),
    )


def delta(expected_concreteness: Floats, noun_concreteness: Floats) -> Floats:
    return expected_concreteness - noun_concreteness


def log_dice(count: Floats, adjective_pairs: Floats, noun_pairs: Floats) -> Floats:
    """Rychlý's measure of association, over pairs: 14 if two words pair only with each other."""
    return 14 + np.log2(ratio(2 * np.where(count > 0, count, np.nan), adjective_pairs + noun_pairs))


def zipf(occurrences: Floats, words: int) -> Floats:
    """The common logarithm of the occurrences in a billion words."""
    return np.log10(np.where(occurrences > 0, occurrences, np.nan) * 1e9 / max(words, 1))
