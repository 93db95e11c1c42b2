"""Each side's measures, with variances that take the document as the unit."""

from dataclasses import dataclass
from typing import Final

import numpy as np
import polars as pl

from lexdim.base.arrays import Flags, Floats, Integers, ratio
from lexdim.english.words import Words
from lexdim.lexicon import measures
from lexdim.lexicon.counts import EVENTS, FEATURE_EVENTS, PRODUCTS, RATING_PRODUCTS
from lexdim.lexicon.norms import Norms, default_norms
from lexdim.lexicon.rates import FEATURES
from lexdim.lexicon.repeats import rating_steps
from lexdim.study.sides import Side

# Few of a word's tokens are trials of left_tendency, whose noise would then drown the other five.
AMPLE_TRIALS: Final = 200
_USUAL_NOUNS = 5  # a few nouns may agree by chance, so this many of the usual spread join them


@dataclass(frozen=True)
class Estimate:
    value: Floats
    variance: Floats  # from the documents' residuals
    least_variance: Floats  # if tokens were independent
    tokens: Floats
    documents: Floats  # as many of equal weight as would be worth the real ones


def _columns(table: pl.DataFrame) -> dict[str, Floats]:
    return dict(zip(table.columns, table.fill_null(0).to_numpy().T.astype(float), strict=True))


def tallies_of(side: Side, adjectives: pl.Series) -> dict[str, Floats]:
    rows = adjectives.to_frame("word").join(side.words, "word", "left", maintain_order="left")
    return _columns(rows.drop("word"))


def shared_features(*sides: Side) -> list[str]:
    return [name for name in FEATURES if all(side.manifest.supplies(name) for side in sides)]


def _in_events(tally: str) -> Floats:
    """The tally as a sum of FEATURE_EVENTS."""
    weights = {event: float(tally in EVENTS[event]) for event in FEATURE_EVENTS}
    weights["adjective"] += tally in EVENTS["plain"]
    weights["graded"] -= tally in EVENTS["plain"]
    return np.array(list(weights.values()))


def _event_products(tallies: dict[str, Floats]) -> Floats:
    """For each word and each two events, the sum over documents of the product of their counts."""
    totals = {event: tallies[EVENTS[event][0]] for event in FEATURE_EVENTS}
    totals["second"] = totals["second"] - totals["first"]
    products = np.empty((len(totals["noun"]), len(totals), len(totals)))
    for (a, b), own in PRODUCTS.items():
        i, j = FEATURE_EVENTS.index(a), FEATURE_EVENTS.index(b)
        products[:, i, j] = products[:, j, i] = tallies[f"{a}_x_{b}"] + (totals[own] if own else 0)
    return products


def _squared(weights: Floats, products: Floats) -> Floats:
    """The sum over documents of the square of a weighted sum of events."""
    return (weights[..., None, :] @ products @ weights[..., None])[:, 0, 0]


def feature_sums(
    sides: list[Side], adjectives: pl.Series, present: list[Flags] | None = None
) -> tuple[list[Estimate], list[dict[str, Floats]]]:
    """Each side's sum of features, and the features in it, which are NaN where left out.

    A feature counts for a word only if every side on which the word is `present` measured it.
    """
    tallies = [tallies_of(side, adjectives) for side in sides]
    rates = [measures.features(own, s.manifest) for own, s in zip(tallies, sides, strict=True)]
    tokens = np.array([own["adjective"] for own in tallies])
    products = [_event_products(own) for own in tallies]
    residuals = np.zeros((*tokens.shape, len(FEATURE_EVENTS)))
    sums, least = np.zeros((2, *tokens.shape))
    documents = np.full(tokens.shape, np.inf)
    used: list[dict[str, Floats]] = [{} for _ in sides]
    for name in shared_features(*sides):
        rate = np.array([features[name] for features in rates])
        hits, trials = (
            np.array([t[f"{name}_{part}"] for t in tallies]) for part in ("hits", "trials")
        )
        is_ample = ~np.isnan(rate) & (trials >= np.minimum(AMPLE_TRIALS, tokens / 2))
        is_shared = (is_ample if present is None else is_ample | ~np.array(present)).all(axis=0)
        is_used = is_shared & is_ample
        rate, weight = np.where(is_used, rate, 0), np.where(is_used, ratio(is_used, trials), 0)
        of_hits, of_trials = _in_events(f"{name}_hits"), _in_events(f"{name}_trials")
        residuals += weight[..., None] * (of_hits - rate[..., None] * of_trials)
        # A small side's own rate may be 0 by chance, so the pooled one sets a floor.
        pooled, own = (hits.sum(axis=0) + 1) / (trials.sum(axis=0) + 2), (hits + 1) / (trials + 2)
        least += weight * np.maximum(pooled * (1 - pooled), own * (1 - own))
        sums += rate
        worth = ratio(trials**2, np.array([_squared(of_trials, own) for own in products]))
        documents = np.where(is_used, np.minimum(documents, worth), documents)
        for features, values in zip(used, np.where(is_used, rate, np.nan), strict=True):
            features[name] = values
    sums[least == 0] = np.nan
    variances = map(_squared, residuals, products)
    return list(map(Estimate, sums, variances, least, tokens, documents)), used


def _ratings(norms: Norms, nouns: pl.Series) -> Floats:
    distinct = nouns.unique()
    rated = pl.Series(norms.rate(Words.of(distinct)))
    return nouns.replace_strict(distinct, rated, return_dtype=pl.Float64).to_numpy()


def _means(
    owner: Integers, owners: int, value: Floats, count: Integers
) -> tuple[Floats, Floats, Floats]:
    """Each owner's tokens with a value and their mean, and each row's squared deviation."""
    tokens = np.bincount(owner, count * ~np.isnan(value), owners).astype(float)
    mean = measures.mean_over_pairs(owner, value, count, owners)
    return tokens, mean, np.nan_to_num((value - mean[owner]) ** 2)


def _least_variance(norms: Norms, squares: Floats, tokens: Floats) -> Floats:
    usual = ((norms.scale[1] - norms.scale[0]) / 4) ** 2
    return ratio((squares + _USUAL_NOUNS * usual) / (tokens + _USUAL_NOUNS - 1), tokens)


def noun_concreteness(side: Side, adjectives: pl.Series) -> Estimate:
    """Each adjective's expected concreteness.

    The build measured how the published ratings cluster, and other norms are taken to do the same.
    """
    pairs = side.pairs.join(adjectives.to_frame("adjective").with_row_index(), "adjective")
    owner, size = pairs["index"].to_numpy().astype(np.intp), len(adjectives)
    count, repeated = pairs["count"].to_numpy(), pairs["count_x_count"].to_numpy()
    published = _ratings(default_norms(), pairs["noun"])
    own = published if side.norms is default_norms() else _ratings(side.norms, pairs["noun"])
    tokens, mean, deviation = _means(owner, size, own, count)
    squares = np.bincount(owner, count * deviation, size).astype(float)

    rated, centre, in_steps = _means(owner, size, rating_steps(published), count)
    tallies = tallies_of(side, adjectives)
    both_rated, rated_rating, both_ratings = (tallies[name] for name in RATING_PRODUCTS)
    shared = both_ratings - 2 * centre * rated_rating + centre**2 * both_rated
    inflation = 1 + np.nan_to_num(ratio(shared, np.bincount(owner, count * in_steps, size)))
    # The repeats of each single pair are known under any norms.
    total = np.maximum(
        squares * inflation, np.bincount(owner, (count + repeated) * deviation, size)
    )
    documents = np.minimum(ratio(rated**2, rated + both_rated), tokens)
    least = _least_variance(side.norms, squares, tokens)
    return Estimate(mean, ratio(total, tokens**2), least, tokens, documents)


def overall(side: Side, name: str) -> Estimate:
    """One of RATIOS over the whole side, with a rate for each hundred."""
    moments = {key: np.array([value], float) for key, value in side.moments_of(name).items()}
    mean = ratio(moments["hits"], moments["trials"])
    residuals = moments["hits_x_hits"] - 2 * mean * moments["hits_x_trials"]
    residuals += mean**2 * moments["trials_x_trials"]
    variance = ratio(np.maximum(residuals, 0), moments["trials"] ** 2)
    documents = ratio(moments["trials"] ** 2, moments["trials_x_trials"])
    if name.endswith("concreteness"):
        nouns, count = (
            side.pairs.select("noun", "count")
            if name == "pair_concreteness"
            else side.words.select("word", "noun").filter(pl.col("noun") > 0)
        )

        def spread(norms: Norms) -> tuple[Floats, Floats, Floats]:
            owner, weight = np.zeros(len(nouns), np.intp), count.to_numpy()
            tokens, mean, deviation = _means(owner, 1, _ratings(norms, nouns), weight)
            return mean, _least_variance(norms, weight @ deviation, tokens), tokens

        value, least, tokens = spread(side.norms)
        scale = 1 if side.norms is default_norms() else least / spread(default_norms())[1]
        return Estimate(value, variance / 100 * scale, least, tokens, documents)
    columns = (
        ("adjective", "occurrences") if name == "adjectives" else (f"{name}_hits", f"{name}_trials")
    )
    hits, trials = (np.array([side.words[column].sum()], float) for column in columns)
    smoothed = (hits + 1) / (trials + 2)
    least = ratio(smoothed * (1 - smoothed), trials)
    return Estimate(100 * ratio(hits, trials), 100**2 * variance, 100**2 * least, trials, documents)
