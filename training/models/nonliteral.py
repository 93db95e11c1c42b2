"""Fit `nonliteral`, alone and in context: `python -m training.models.nonliteral`.

Settings for the phrase alone were chosen on the adjectives of DEV_FOLDS, and those for context on
VUA's training part.
"""

from dataclasses import replace
from functools import cache

import numpy as np
import polars as pl
from scipy.optimize import brentq
from scipy.special import expit
from torch.nn.functional import binary_cross_entropy_with_logits

from lexdim.english.morphology import lemmas
from lexdim.english.words import Words
from lexdim.models.nonliteral import probability, without
from lexdim.models.pair_inputs import PairInputs
from lexdim.models.pair_network import PairNetwork
from training import judgements
from training.folders import MODELS, SEED
from training.models.networks import Examples, Settings, features_of, save, train
from training.models.running_text import judged_in_corpus, vua_pairs

FOLDS, DEV_FOLDS = 12, range(4)
ALONE = Settings(members=6, hidden=32, steps=700, decay=0.5, noise=0.9)
IN_CONTEXT = Settings(members=3, hidden=64, steps=10_000, decay=0.06, noise=0.3)
# Each source's share of the training examples.
SHARES_ALONE = {"tsvetkov": 1.0, "gutierrez": 1.0, "model-labelled": 1.0, "abstract": 1.0}
SHARES_IN_CONTEXT = {"vua": 0.15, "teacher": 1.0, "lists": 0.1}
# The teacher knows conventional metaphors, and the phrase model vivid ones and plain literal pairs.
TEACHER_WEIGHT, ALONE_WEIGHT = 0.7, 0.4
_SURELY_LITERAL, _ABSTRACT = -4.0, 3.5  # in log odds, and in concreteness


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
    """Corpus pairs with an abstract noun, of adjectives that the VUA teacher never doubts.

    The lists have few such pairs, and Tsvetkov's count a metaphorical noun too (economic
    meltdown), from which a model learns to flag whatever is economic.
    """
    judged = judged_in_corpus()
    is_plain = (pl.col("log_odds").quantile(0.9) < _SURELY_LITERAL).over("adjective")
    is_abstract = pl.lit(judged.features.ratings[:, 1] < _ABSTRACT)
    return with_folds(
        judged.table.filter(is_plain & is_abstract).select("adjective", "noun", label=False)
    )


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


def fit_in_context(leave_out: tuple[str, ...] = ()) -> PairNetwork:
    """`leave_out` names kinds of evidence, or "sentence"."""
    kinds, sees_sentence = (
        [kind for kind in leave_out if kind != "sentence"],
        "sentence" not in leave_out,
    )

    def examples(source: str, features: PairInputs, context: np.ndarray, target) -> Examples:
        weight = SHARES_IN_CONTEXT[source] / len(context)
        return Examples.of(without(features, *kinds), context * sees_sentence, target, weight)

    vua, judged = vua_pairs("train"), judged_in_corpus()
    alone = np.nan_to_num(MODELS.pair_network("nonliteral-alone").score(judged.features))
    taught = expit(TEACHER_WEIGHT * judged.table["log_odds"].to_numpy() + ALONE_WEIGHT * alone)
    phrases = pl.concat(table.select("adjective", "noun", "label") for table in lists().values())
    anywhere = np.random.default_rng(SEED).choice(judged.context, len(phrases))
    parts = [
        examples("vua", vua.features, vua.context, vua.table["label"]),
        examples("teacher", judged.features, judged.context, taught),
        examples("lists", features_of(phrases), anywhere, phrases["label"]),
    ]
    network = train(Examples.joined(parts), binary_cross_entropy_with_logits, IN_CONTEXT)
    # So that the probabilities sum to the annotators' count, and not the teacher's.
    scores = network.score(without(vua.features, *kinds), vua.context * sees_sentence)
    true_count = vua.table["label"].to_numpy()[~np.isnan(scores)].sum()
    shift = brentq(lambda shift: np.nansum(expit(scores + shift)) - true_count, -5, 5)
    return replace(network, offset=network.offset + shift)


def main() -> None:
    save("nonliteral-alone", train(_examples_alone(())[0], binary_cross_entropy_with_logits, ALONE))
    save("nonliteral-in-context", fit_in_context())


if __name__ == "__main__":
    main()
