"""The models that ship trained on all their labels, refitted without their test cases."""

from collections.abc import Iterator

import numpy as np
import polars as pl
from textblob import TextBlob

import lexdim
from evaluation.figures import SHIPPED, Figure, accuracy, pearson
from lexdim.base.arrays import likeliest
from lexdim.models.modification import CLASSES, probabilities
from lexdim.models.nonliteral import THRESHOLD_ALONE
from lexdim.study import PairFeatures
from lexdim.study.classifying import held_out_probabilities
from training import judgements
from training.models import labels, modification, nonliteral, subjectivity
from training.models.networks import attested_pairs, features_of
from training.models.nonliteral import DEV_FOLDS, FOLDS

SUBJECTIVITY = "Subjectivity, r"
MODIFICATION = "Modification type of model-labelled pairs, accuracy"
RELATIONAL = "Relational adjectives' pairs, share not flagged"
LISTS = {
    "gutierrez": "Non-literal phrase, Gutiérrez, accuracy",
    "tsvetkov": "Non-literal phrase, Tsvetkov, accuracy",
}
TEST_FOLDS = range(len(DEV_FOLDS), FOLDS)


def _folds(fold: np.ndarray) -> list[tuple[np.ndarray, np.ndarray]]:
    return [
        (np.flatnonzero(fold != number), np.flatnonzero(fold == number))
        for number in np.unique(fold)
    ]


def subjectivity_r(method: str, leave_out: tuple[str, ...] = ()) -> Figure:
    rated = subjectivity.rated_adjectives()
    groups = {
        name: x for name, x in subjectivity.rated_groups()[0].items() if name not in leave_out
    }
    predicted = np.zeros(len(rated))
    for train, test in _folds(judgements.fold_of(rated["lemma"])):
        process = subjectivity.fit({name: x[train] for name, x in groups.items()}, rated[train])
        predicted[test] = process.predict({name: x[test] for name, x in groups.items()})
    return pearson(SUBJECTIVITY, method, predicted.clip(0, 1), rated["rating"])


def adjective_subjectivity() -> Iterator[Figure]:
    rated = judgements.futrell()
    yield subjectivity_r(SHIPPED)
    yield pearson(
        SUBJECTIVITY,
        "TextBlob",
        [TextBlob(word).sentiment.subjectivity for word in rated["word"]],
        rated["rating"],
    )
    yield pearson(
        SUBJECTIVITY, "the paper's SUBJ", lexdim.words(rated["word"])["subj_sum"], rated["rating"]
    )


def _on_test_adjectives(
    task: str, method: str, table: pl.DataFrame, is_right: np.ndarray
) -> Figure:
    is_test = table["fold"].is_in(TEST_FOLDS).to_numpy()
    return accuracy(task, method, is_right[is_test], table["lemma"].to_numpy()[is_test])


def nonliteral_accuracy(method: str, leave_out: tuple[str, ...] = ()) -> Iterator[Figure]:
    for name, task in LISTS.items():
        table = nonliteral.lists()[name]
        yield _on_test_adjectives(task, method, table, _is_right(table, leave_out))


def _is_right(
    table: pl.DataFrame, leave_out: tuple[str, ...] = (), folds: range = TEST_FOLDS
) -> np.ndarray:
    is_flagged = nonliteral.held_out_alone(table, leave_out, folds) >= THRESHOLD_ALONE
    return is_flagged == table["label"].to_numpy()


def relational_adjectives() -> Iterator[Figure]:
    """Every attested pair, whatever its noun, counts as literal."""
    adjectives = labels.adjectives().filter(kind="relational")
    pairs = attested_pairs().join(adjectives, "adjective", "semi", maintain_order="left")
    table = nonliteral.with_folds(pairs.with_columns(label=False))
    table = table.filter(features_of(table).is_known)
    yield _on_test_adjectives(RELATIONAL, SHIPPED, table, _is_right(table))


def nonliteral_alone() -> Iterator[Figure]:
    yield from nonliteral_accuracy(SHIPPED)
    table = nonliteral.lists()["tsvetkov"].filter(~nonliteral.is_in_noun())
    yield _on_test_adjectives(
        LISTS["tsvetkov"], "less the metaphors that are in the noun", table, _is_right(table)
    )
    for name, task in LISTS.items():
        table = nonliteral.lists()[name]
        truth = table["label"].to_numpy()
        by_paper = held_out_probabilities(
            PairFeatures("combined").transform(table),
            truth.astype(int),
            _folds(table["fold"].to_numpy()),
        )
        yield _on_test_adjectives(task, "majority", table, truth == (truth.mean() > 0.5))
        yield _on_test_adjectives(
            task, "the paper's model", table, by_paper.argmax(axis=1) == truth
        )
        others = tuple(source for source in nonliteral.SHARES_ALONE if source != name)
        yield _on_test_adjectives(
            task, "trained on this list alone (not shipped)", table, _is_right(table, others)
        )
        yield accuracy(
            task,
            "all adjectives, with those that chose settings",
            _is_right(table, (), range(FOLDS)),
            table["lemma"].to_numpy(),
        )


def modification_accuracy(
    method: str, leave_out: tuple[str, ...] = (), folds: range = TEST_FOLDS
) -> Figure:
    """The column's whole recipe, refitted without each fold's adjectives."""
    table = nonliteral.lists()["written"].filter(pl.col("fold").is_in(folds))
    features, chance = features_of(table), nonliteral.held_out_alone(table, (), folds)
    pairs, words = modification.calibration_pairs(), modification.labelled_words()
    rows = np.union1d(features.adjective_rows, features_of(pairs).adjective_rows)
    kinds = np.zeros((len(modification.shipped_rows()), len(modification.KINDS)))
    found = np.zeros((len(table), len(CLASSES)))
    for fold in folds:
        is_other = pl.col("fold") != fold
        kinds[rows] = modification.kinds_at(rows, words.filter(is_other), leave_out)
        weights = modification.fit_weights(pairs.filter(is_other), kinds)
        own = probabilities(kinds[features.adjective_rows], weights, features, chance)
        np.copyto(found, own, where=table["fold"].to_numpy()[:, None] == fold)
    is_right = likeliest(CLASSES, found)[0].eq_missing(table["modification"])
    return accuracy(MODIFICATION, method, is_right, table["lemma"].to_numpy())


def modification_type() -> Iterator[Figure]:
    yield modification_accuracy(SHIPPED)
    table = nonliteral.lists()["written"]
    is_commonest = table["modification"] == table["modification"].mode()[0]
    yield _on_test_adjectives(MODIFICATION, "majority", table, is_commonest.to_numpy())


TASKS = (adjective_subjectivity, nonliteral_alone, relational_adjectives, modification_type)
