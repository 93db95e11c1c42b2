"""Fit `nonliteral` for a phrase alone: `python -m training.models.nonliteral`.

Settings were chosen on the adjectives of DEV_FOLDS.
"""

from functools import cache, lru_cache

import numpy as np
import polars as pl
from torch.nn.functional import binary_cross_entropy_with_logits

from lexdim.english.morphology import lemmas
from lexdim.english.words import Words
from lexdim.models.nonliteral import probability, without
from lexdim.models.pair_network import PairNetwork
from training import judgements
from training.folders import SEED
from training.models import labels
from training.models.networks import Examples, Settings, attested_pairs, features_of, save, train

FOLDS, DEV_FOLDS = 12, range(4)
ALONE = Settings(members=6, hidden=32, steps=1200, decay=0.5, noise=0.9)
# Each source's share of the training examples.
SHARES_ALONE = {"tsvetkov": 1.5, "gutierrez": 1.0, "written": 1.0, "drawn": 0.5, "relational": 3.0}
_PAIRS_OF_EACH = 40  # relational adjective


@cache
def lists() -> dict[str, pl.DataFrame]:
    """The labelled phrases, with the `fold` of each one's adjective."""
    tables = {
        "tsvetkov": judgements.tsvetkov(),
        "gutierrez": judgements.gutierrez(),
        "written": labels.written_pairs(),
        "drawn": labels.drawn_pairs(),
        "relational": _relational_pairs(),
    }
    return {name: with_folds(table) for name, table in tables.items()}


def with_folds(table: pl.DataFrame) -> pl.DataFrame:
    plain = lemmas(Words.written(table["adjective"]), "adjective").series()
    return table.with_columns(lemma=plain, fold=judgements.fold_of(plain, FOLDS))


def _plain_adjectives() -> pl.DataFrame:
    """The relational adjectives that no written pair shows to be figurative."""
    relational = labels.adjectives().filter(kind="relational")
    return relational.join(labels.written_pairs().filter("label"), "adjective", "anti")


def _relational_pairs() -> pl.DataFrame:
    """Literal pairs, many with an abstract noun, of which the published lists have few."""
    pairs = attested_pairs().join(_plain_adjectives(), "adjective", "semi")
    shuffled = pairs.sort("adjective", "noun").sample(fraction=1, shuffle=True, seed=SEED)
    some = shuffled.group_by("adjective", maintain_order=True).head(_PAIRS_OF_EACH)
    return some.select("adjective", "noun", label=False)


def _balanced(is_nonliteral: pl.Series, share: float) -> np.ndarray:
    return share / 2 / np.where(is_nonliteral, is_nonliteral.sum(), (~is_nonliteral).sum())


def is_in_noun() -> pl.Expr:
    """Whether a pair's metaphor must be its noun, as in Tsvetkov's "economic meltdown".

    From those a model learns to flag whatever is economic.
    """
    return pl.col("label") & pl.col("lemma").is_in(set(_plain_adjectives()["adjective"]))


def _evidence(leave_out: tuple[str, ...]) -> list[str]:
    return [kind for kind in leave_out if kind not in SHARES_ALONE]


@lru_cache(maxsize=1)
def _examples_alone(leave_out: tuple[str, ...]) -> tuple[Examples, np.ndarray]:
    is_used = pl.lit("relational" in leave_out) | ~is_in_noun()
    tables = {
        name: labels.for_training(table).filter(is_used)
        for name, table in lists().items()
        if name not in leave_out
    }
    parts = [
        Examples.of(
            without(features_of(table), *_evidence(leave_out)),
            None,
            table["label"],
            _balanced(table["label"], SHARES_ALONE[name]),
        )
        for name, table in tables.items()
    ]
    return Examples.joined(parts), np.concatenate([table["fold"] for table in tables.values()])


@cache
def _network_without(fold: int, leave_out: tuple[str, ...]) -> PairNetwork:
    examples, folds = _examples_alone(leave_out)
    return train(examples[folds != fold], binary_cross_entropy_with_logits, ALONE)


def held_out_alone(
    table: pl.DataFrame, leave_out: tuple[str, ...] = (), folds: range = range(FOLDS)
) -> np.ndarray:
    """The probabilities of pairs in these folds, by networks that never saw their adjectives.

    `leave_out` names sources, or kinds of evidence, to do without.
    """
    features = without(features_of(table), *_evidence(leave_out))
    found = np.full(len(table), np.nan)
    for fold in folds:
        scores = _network_without(fold, leave_out).score(features)
        np.copyto(found, probability(scores), where=table["fold"].to_numpy() == fold)
    return found


def main() -> None:
    save("nonliteral-alone", train(_examples_alone(())[0], binary_cross_entropy_with_logits, ALONE))


if __name__ == "__main__":
    main()
