"""Fit `nonliteral` for a phrase alone: `python -m training.models.nonliteral`.

Settings were chosen on the adjectives of DEV_FOLDS.
"""

from functools import cache

import numpy as np
import polars as pl
from torch.nn.functional import binary_cross_entropy_with_logits

from lexdim.english.morphology import lemmas
from lexdim.english.words import Words
from lexdim.models.nonliteral import probability, without
from training import judgements
from training.models.networks import Examples, Settings, features_of, save, train
from training.reader.usual import pairs_in_context

FOLDS, DEV_FOLDS = 12, range(4)
ALONE = Settings(members=6, hidden=32, steps=700, decay=0.5, noise=0.9)
# Each source's share of the training examples.
SHARES_ALONE = {"tsvetkov": 1.0, "gutierrez": 1.0, "model-labelled": 1.0, "abstract": 1.0}
_SURELY_LITERAL, _ABSTRACT = 0.05, 3.5  # a probability, and a concreteness


@cache
def lists() -> dict[str, pl.DataFrame]:
    """The labelled phrases, with the `fold` of each one's adjective."""
    tables = {
        "tsvetkov": judgements.tsvetkov(),
        "gutierrez": judgements.gutierrez(),
        "model-labelled": judgements.model_labelled(),
    }
    return {name: with_folds(table) for name, table in tables.items()}


def with_folds(table: pl.DataFrame) -> pl.DataFrame:
    plain = lemmas(Words.written(table["adjective"]), "adjective").series()
    return table.with_columns(lemma=plain, fold=judgements.fold_of(plain, FOLDS))


@cache
def _abstract_literal_pairs() -> pl.DataFrame:
    """Corpus pairs with an abstract noun, of adjectives that the reader seldom doubts.

    The lists have few such pairs, and Tsvetkov's count a metaphorical noun too (economic
    meltdown), from which a model learns to flag whatever is economic.
    """
    is_plain = (pl.col("nonliteral").quantile(0.9) < _SURELY_LITERAL).over("adjective")
    pairs = pairs_in_context().filter(is_plain, pl.col("concreteness") < _ABSTRACT)
    return with_folds(pairs.select("adjective", "noun", label=False))


def _balanced(labels: pl.Series, share: float) -> np.ndarray:
    return np.where(labels, 1 / max(labels.sum(), 1), 1 / (~labels).sum()) * share / 2


def _examples_alone(leave_out: tuple[str, ...]) -> tuple[Examples, np.ndarray]:
    sources = lists() | {"abstract": _abstract_literal_pairs()}
    tables = {name: table for name, table in sources.items() if name not in leave_out}
    kinds = [kind for kind in leave_out if kind not in SHARES_ALONE]
    parts = [
        Examples.of(
            without(features_of(table), *kinds),
            None,
            table["label"],
            _balanced(table["label"], SHARES_ALONE[name]),
        )
        for name, table in tables.items()
    ]
    return Examples.joined(parts), np.concatenate([table["fold"] for table in tables.values()])


@cache
def held_out_alone(
    leave_out: tuple[str, ...] = (), folds: range = range(FOLDS), settings: Settings = ALONE
) -> dict[str, np.ndarray]:
    """Each list's probabilities, from networks that saw the pair's adjective in no source.

    `leave_out` names sources, or kinds of evidence, to do without.
    """
    examples, fold = _examples_alone(leave_out)
    kinds = [kind for kind in leave_out if kind not in SHARES_ALONE]
    features = {name: without(features_of(table), *kinds) for name, table in lists().items()}
    found = {name: np.full(len(table), np.nan) for name, table in lists().items()}
    for held_out in folds:
        network = train(examples[fold != held_out], binary_cross_entropy_with_logits, settings)
        for name, table in lists().items():
            np.copyto(
                found[name],
                probability(network.score(features[name])),
                where=table["fold"].to_numpy() == held_out,
            )
    return found


def main() -> None:
    save("nonliteral-alone", train(_examples_alone(())[0], binary_cross_entropy_with_logits, ALONE))


if __name__ == "__main__":
    main()
