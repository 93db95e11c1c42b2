"""Differences between two sides, with 95% intervals that hold for all the rows of a test."""

from typing import Final

import numpy as np
import polars as pl
from scipy.special import betaincinv, stdtrit

from lexdim.base.arrays import Floats, frame, ratio
from lexdim.base.errors import LexdimError
from lexdim.lexicon.rates import FEATURES
from lexdim.lexicon.repeats import RATIOS
from lexdim.study import estimates
from lexdim.study.estimates import Estimate
from lexdim.study.sides import PAIR, Side, under_one_spelling, written_otherwise

FEWEST_DOCUMENTS: Final = 8  # on each side, for any interval
_TAIL = 0.025
_MANY_USES = 0.1  # as a share of an adjective's
_FEWEST_DEGREES = 1.0  # of freedom


def has_intervals(supply: str, *sides: Side) -> bool:
    return all((side.documents(supply) or 0) >= FEWEST_DOCUMENTS for side in sides)


def _degrees(estimate: Estimate) -> Floats:
    return np.maximum(np.nan_to_num(estimate.documents, posinf=0) - 1, _FEWEST_DEGREES)


def _variance(estimate: Estimate) -> Floats:
    """Residuals about a side's own mean are too small, by one document's worth."""
    return np.fmax(estimate.variance * (1 + 1 / _degrees(estimate)), estimate.least_variance)


def margin(estimate: Estimate) -> Floats:
    """Half of the 95% interval for one value alone."""
    return -stdtrit(_degrees(estimate), _TAIL) * np.sqrt(_variance(estimate))


def _margins(a: Estimate, b: Estimate) -> Floats:
    """By Welch's t. A side may lack its outlying documents by chance, so it varies as both do."""
    pooled = ratio(_variance(a) * a.tokens**2 + _variance(b) * b.tokens**2, a.tokens + b.tokens)
    first, second = (np.maximum(_variance(e), ratio(pooled, e.tokens)) for e in (a, b))
    degrees = (first + second) ** 2 / (first**2 / _degrees(a) + second**2 / _degrees(b))
    tested = max(int((~np.isnan(b.value - a.value)).sum()), 1)
    return -stdtrit(degrees, _TAIL / tested) * np.sqrt(first + second)


def _intervals(change: Floats, low: Floats, high: Floats) -> pl.DataFrame:
    """`rank` is the interval's end nearest 0, or 0 if the interval holds it."""
    return frame({"change": change, "low": low, "high": high, "rank": np.clip(0, low, high)})


def _untested(change: Floats, variance: Floats) -> pl.DataFrame:
    """The variance of independent tokens is too small to report, but keeps rare words down."""
    return frame({"change": change, "rank": ratio(change, np.sqrt(variance))})


def _changes(a: Estimate, b: Estimate, *, are_known: bool) -> pl.DataFrame:
    change, values = b.value - a.value, frame({"value_a": a.value, "value_b": b.value})
    if not are_known:
        return values.hstack(_untested(change, a.least_variance + b.least_variance))
    half = _margins(a, b)
    return values.hstack(_intervals(change, change - half, change + half))


def overall(a: Side, b: Side) -> pl.DataFrame:
    needs = {name: supply for name, (*_, supply) in RATIOS.items() if name != "pairs"}
    names = [
        name
        for name, supply in needs.items()
        if all(supply in side.manifest.supplied for side in (a, b))
        and (name not in FEATURES or name in estimates.shared_features(a, b))
    ]
    if not names:
        raise LexdimError("The two sides have no measure in common. See lexdim info for each.")
    first, second = (
        Estimate(*np.hstack([list(vars(estimates.overall(side, name)).values()) for name in names]))
        for side in (a, b)
    )
    is_known = pl.Series([has_intervals(needs[name], a, b) for name in names])
    table = _changes(first, second, are_known=is_known.any())
    table = table.with_columns(pl.when(is_known).then(pl.col("^(low|high|rank)$")))
    return table.insert_column(0, pl.Series("measure", names)).drop_nulls("change")


def _with_documents(table: pl.DataFrame, supply: str, a: Side, b: Side) -> pl.DataFrame:
    """From `repeats` to the documents that use each row, where those are known."""
    for end, side in (("a", a), ("b", b)):
        if documents := side.documents(supply):
            using = pl.col(f"count_{end}") - pl.col(f"repeats_{end}")
            # One that has two spellings would count twice.
            table = table.with_columns(using.clip(0, documents).alias(f"documents_{end}"))
    return table.drop("repeats_a", "repeats_b")


def shared_adjectives(a: Side, b: Side, min_count: int) -> pl.DataFrame:
    def common(side: Side, end: str) -> pl.DataFrame:
        in_pairs = side.pairs.group_by(word="adjective").agg(in_pairs=pl.col("count").sum())
        words = side.words.select("word", "adjective", "adjective_repeats")
        count = pl.max_horizontal("adjective", "in_pairs")
        if side.documents("words"):  # the pairs may be another corpus's
            count = pl.col("adjective")
        return (
            words.join(in_pairs, "word", "full", coalesce=True)
            .filter(count >= max(min_count, 1))
            .select(
                pl.col("word").alias("adjective"),
                count.alias(f"count_{end}"),
                pl.col("adjective_repeats").alias(f"repeats_{end}"),
            )
        )

    both = common(a, "a").join(common(b, "b"), "adjective").sort("adjective")
    return _with_documents(both, "words", a, b)


def feature_sums(a: Side, b: Side, adjectives: pl.DataFrame) -> pl.DataFrame:
    """With each feature's change, and as `moved` the one that gave the most of the sum's."""
    sums, (before, after) = estimates.feature_sums([a, b], adjectives["adjective"])
    table = adjectives.hstack(_changes(*sums, are_known=has_intervals("words", a, b)))
    steps = {name: after[name] - before[name] for name in before}
    matrix = np.array(list(steps.values()))
    most = np.nan_to_num(matrix * np.sign(np.nansum(matrix, axis=0)), nan=-1).argmax(axis=0)
    moved = {
        "moved": pl.Series(list(steps)).gather(most),
        "moved_by": matrix[most, np.arange(len(most))],
    }
    return table.hstack(frame(moved | steps)).drop_nulls("change")


def noun_concreteness(a: Side, b: Side, adjectives: pl.DataFrame, min_count: int) -> pl.DataFrame:
    both = [estimates.noun_concreteness(side, adjectives["adjective"]) for side in (a, b)]
    is_tested = np.minimum(both[0].tokens, both[1].tokens) >= max(min_count, 1)
    tested = (Estimate(*(values[is_tested] for values in vars(e).values())) for e in both)
    changes = _changes(*tested, are_known=has_intervals("pairs", a, b))
    return adjectives.filter(is_tested).hstack(changes)


def _respelled(adjectives: pl.DataFrame, pairs: pl.DataFrame) -> pl.Series:
    """The adjectives that gained or lost many of their uses through pairs that were respelled."""
    counts = pl.col("count_a", "count_b")
    moved = (
        pairs.filter("is_respelled", pl.col("rank") != 0).group_by("adjective").agg(counts.sum())
    )
    before, after = (pl.col(name) / pl.col(f"{name}_right") for name in ("count_a", "count_b"))
    return moved.join(adjectives, "adjective").filter((after - before).abs() > _MANY_USES)[
        "adjective"
    ]


def tests(a: Side, b: Side, min_count: int) -> dict[str, pl.DataFrame]:
    """The rows of each test that the sides can supply. A clear row has a `rank` other than 0."""
    found = {"overall": overall(a, b)}
    a, b = under_one_spelling([a, b])
    adjectives = shared_adjectives(a, b, min_count)
    if estimates.shared_features(a, b):
        found["feature_sum"] = feature_sums(a, b, adjectives)
    if all("pairs" in side.manifest.supplied for side in (a, b)):
        found["concreteness"] = noun_concreteness(a, b, adjectives, min_count)
        found["pairs"] = pair_keyness(a, b, min_count)
        is_respelled = pl.col("adjective").is_in(_respelled(adjectives, found["pairs"]).implode())
        for test in found.keys() & {"feature_sum", "concreteness"}:
            found[test] = found[test].with_columns(is_respelled=is_respelled)
    return found


def pair_keyness(a: Side, b: Side, min_count: int) -> pl.DataFrame:
    """The base-2 log ratio of each pair's share of all pairs, second over first.

    `is_respelled` marks a pair where another spelling may have moved the other way instead.
    """
    first, second = (
        side.pairs.select(*PAIR, pl.col("count", "repeats", "count_x_count").name.suffix(end))
        for side, end in ((a, "_a"), (b, "_b"))
    )
    # Below a cut-off a pair is unlisted, not absent, so it gets the most that it could have.
    unlisted = (
        pl.col(name).fill_null(max(side.manifest.cutoffs.get("pairs", 0) - 1, 0))
        for name, side in (("count_a", a), ("count_b", b))
    )
    table = first.join(second, PAIR, "full", coalesce=True).with_columns(unlisted).fill_null(0)
    table = table.filter(pl.col("count_a") + pl.col("count_b") >= min_count).sort(PAIR)
    x, y = table["count_a"].to_numpy().astype(float), table["count_b"].to_numpy().astype(float)
    total_a, total_b = (max(float(side.pairs["count"].sum()), 1) for side in (a, b))
    share = total_b / (total_a + total_b)

    # Without a change, a pair's bursts fall on the two sides as all pairs do.
    burst = 1 + (table["count_x_count_a"] + table["count_x_count_b"]).to_numpy() / (x + y)
    tail = _TAIL / max(len(table), 1)
    on_a, on_b = x / burst, y / burst
    # Clopper and Pearson's least share for each side. Without a burst there, it is unbounded.
    least_a, least_b = (
        np.nan_to_num(betaincinv(own, other + 1, tail))
        for own, other in ((on_a, on_b), (on_b, on_a))
    )
    with np.errstate(divide="ignore"):
        # One added burst, split likewise, keeps the ratio finite where a side has none.
        odds = (on_b + share) / (on_a + 1 - share), least_b / (1 - least_b), 1 / least_a - 1
        change, low, high = (np.log2(value * total_a / total_b) for value in odds)
    table = table.drop("count_x_count_a", "count_x_count_b")
    excess = y - (x + y) * share
    tested = _intervals(change, low, high)
    if not has_intervals("pairs", a, b):
        tested = _untested(excess, (x + y) * burst).with_columns(change=change)
    table = _with_documents(table, "pairs", a, b).hstack(tested)

    others_a, others_b = (written_otherwise(side, table).to_numpy() for side in (a, b))
    other_excess = others_b - (others_a + others_b) * share
    return table.with_columns(is_respelled=-2 * other_excess * np.sign(excess) > np.abs(excess))
