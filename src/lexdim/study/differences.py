"""Differences between two corpora, from unshrunk counts, with simultaneous intervals."""

from dataclasses import dataclass
from typing import Final

import numpy as np
import polars as pl
from scipy.special import ndtri

from lexdim.base.arrays import Floats, Integers, frame, ratio
from lexdim.base.intervals import wilson
from lexdim.english.words import Words
from lexdim.lexicon import measures
from lexdim.lexicon.evidence import Evidence
from lexdim.lexicon.rates import FEATURES

# Words come in bursts, and features rise together, so counts vary more than independent draws.
# The bulk of the words show by how much, where there are enough of them.
DISPERSION: Final = (1.5, 4.0)  # the least and the most; beyond that, the corpora really differ
_ENOUGH_WORDS = 100
# Few of a word's tokens are trials of left_tendency, whose noise would then drown the other five.
_AMPLE_TRIALS = 200
_MEDIAN_CHI_SQUARE = 0.4549
# One document may repeat a pair dozens of times, which shows only in the tail.
_ENOUGH_FOR_TAIL, _TAIL_CHI_SQUARE, _MOST_BURSTS = 300, 6.635, 12


@dataclass(frozen=True)
class Estimate:
    value: Floats
    variance: Floats


def shared_features(*sides: Evidence) -> list[str]:
    return [name for name in FEATURES if all(side.manifest.supplies(name) for side in sides)]


def feature_sums(sides: list[Evidence], adjectives: Words) -> list[Estimate]:
    """Each side's sum of features. A feature counts for a word only if every side measured it."""
    profiles = [side.profile(adjectives) for side in sides]
    values = [
        measures.features(profile, side.manifest)
        for profile, side in zip(profiles, sides, strict=True)
    ]
    sums, variances = np.zeros((2, len(sides), len(adjectives)))
    for name in shared_features(*sides):
        rates = np.array([features[name] for features in values])
        hits, trials = (
            np.array([profile[f"{name}_{part}"] for profile in profiles])
            for part in ("hits", "trials")
        )
        tokens = np.array([profile["adjective"] for profile in profiles])
        is_shared = (~np.isnan(rates) & (trials >= np.minimum(_AMPLE_TRIALS, tokens / 2))).all(
            axis=0
        )
        # A small side's own rate may be 0 by chance, so the pooled one sets a floor.
        pooled, own = (hits.sum(axis=0) + 1) / (trials.sum(axis=0) + 2), (hits + 1) / (trials + 2)
        spread = np.maximum(pooled * (1 - pooled), own * (1 - own))
        sums += np.where(is_shared, rates, 0)
        variances += np.where(is_shared, ratio(spread, trials), 0)
    return [Estimate(*parts) for parts in zip(sums, variances, strict=True)]


def noun_concreteness(side: Evidence, adjectives: Words) -> tuple[Estimate, Floats | Integers]:
    """Each adjective's expected concreteness, and the number of rated nouns behind it."""
    pairs = side.pairs
    ratings = side.norms.rate(Words.of(pairs.nouns.words))[pairs.noun]
    size, rows = len(pairs.adjectives.words) + 1, pairs.adjectives.rows(adjectives)
    mean, square = (
        measures.mean_over_pairs(pairs.adjective, ratings**power, pairs.count, size)[rows]
        for power in (1, 2)
    )
    count = np.bincount(pairs.adjective, pairs.count * ~np.isnan(ratings), size)[rows]
    # A few nouns may agree by chance, so five of the usual spread are added to them.
    usual = ((side.norms.scale[1] - side.norms.scale[0]) / 4) ** 2
    spread = (count * (square - mean**2) + 5 * usual) / (count + 4)
    return Estimate(mean, ratio(spread, count)), count


def _critical_value(change: Floats, variance: Floats, *, has_bursts: bool = False) -> float:
    """How many standard errors make a Bonferroni interval, allowing for dispersion."""
    squares = ratio(change**2, variance)
    tested = squares[~np.isnan(squares)]
    in_bulk = np.median(tested) / _MEDIAN_CHI_SQUARE if len(tested) >= _ENOUGH_WORDS else 0
    dispersion = float(np.clip(in_bulk, *DISPERSION))
    if has_bursts and len(tested) >= _ENOUGH_FOR_TAIL:
        in_tail = 2 * float(np.quantile(tested, 0.99)) / _TAIL_CHI_SQUARE
        dispersion = max(dispersion, min(in_tail, _MOST_BURSTS))
    return float(-ndtri(0.025 / max(len(tested), 1)) * np.sqrt(dispersion))


def _interval_table(change: Floats, low: Floats, high: Floats) -> pl.DataFrame:
    """`clear` is the interval's end nearest 0, or 0 if the interval holds it."""
    return frame({"change": change, "low": low, "high": high, "clear": np.clip(0, low, high)})


def with_intervals(change: Floats, variance: Floats) -> pl.DataFrame:
    half = _critical_value(change, variance) * np.sqrt(variance)
    return _interval_table(change, change - half, change + half)


def pair_counts(side: Evidence) -> pl.DataFrame:
    pairs = side.pairs
    columns = {
        "adjective": pairs.adjectives.words.gather(pairs.adjective),
        "noun": pairs.nouns.words.gather(pairs.noun),
    }
    return pl.DataFrame(columns | {"count": pairs.count})


def pair_keyness(first: Evidence, second: Evidence, min_count: int) -> pl.DataFrame:
    """The base-2 log ratio of each pair's share of all pairs, second over first."""
    table = pair_counts(first).join(
        pair_counts(second), ["adjective", "noun"], "full", coalesce=True
    )
    table = table.rename({"count": "count_a", "count_right": "count_b"})
    # Below a cut-off a pair is unlisted, not absent, so it gets the most that it could have.
    table = table.with_columns(
        pl.col(name).fill_null(max(side.manifest.cutoffs.get("pairs", 0) - 1, 0))
        for name, side in (("count_a", first), ("count_b", second))
    )
    table = table.filter(pl.col("count_a") + pl.col("count_b") >= min_count).sort(
        "adjective", "noun"
    )
    a, b = table["count_a"].to_numpy().astype(float), table["count_b"].to_numpy().astype(float)
    total_a, total_b = (max(float(side.pairs.count.sum()), 1) for side in (first, second))
    share = total_b / (total_a + total_b)
    # Without a change, a pair's occurrences fall on the two sides as all pairs' do.
    z = _critical_value(b - (a + b) * share, (a + b) * share * (1 - share), has_bursts=True)
    # One added occurrence, split likewise, keeps the ratio finite where a side has none.
    shares = [
        (hits + share) / (a + b + 1)
        for hits in (b, *((a + b) * end for end in wilson(b, a + b, z)))
    ]
    return table.hstack(
        _interval_table(*(np.log2(x / (1 - x) * total_a / total_b) for x in shares))
    )
