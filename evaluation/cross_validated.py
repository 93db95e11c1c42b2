"""The models that ship trained on all their labels, refitted without their test cases."""

from collections.abc import Iterator

import numpy as np
import polars as pl
from textblob import TextBlob

import lexdim
from evaluation.figures import SHIPPED, Figure, accuracy, pearson
from lexdim.lexicon.rates import FEATURES
from lexdim.models.modification import CLASSES, combine
from lexdim.study import PairFeatures
from lexdim.study.classifying import held_out_probabilities
from training import judgements
from training.models import modification, nonliteral, subjectivity
from training.models.nonliteral import DEV_FOLDS, FOLDS

SUBJECTIVITY = "Subjectivity, r"
MODIFICATION = "Modification type, accuracy"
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
    adjectives, ratings = subjectivity.rated_adjectives()
    groups = {
        name: x for name, x in subjectivity.rated_groups()[0].items() if name not in leave_out
    }
    predicted = np.zeros(len(ratings))
    for train, test in _folds(judgements.fold_of(adjectives.series())):
        process = subjectivity.fit({name: x[train] for name, x in groups.items()}, ratings[train])
        predicted[test] = process.predict({name: x[test] for name, x in groups.items()})
    return pearson(SUBJECTIVITY, method, predicted.clip(0, 1), ratings)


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
    found = nonliteral.held_out_alone(leave_out, TEST_FOLDS if leave_out else range(FOLDS))
    for name, task in LISTS.items():
        table = nonliteral.lists()[name]
        yield _on_test_adjectives(
            task, method, table, (found[name] >= 0.5) == table["label"].to_numpy()
        )


def nonliteral_alone() -> Iterator[Figure]:
    yield from nonliteral_accuracy(SHIPPED)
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
        by_itself = nonliteral.held_out_alone(others, TEST_FOLDS)[name]
        yield _on_test_adjectives(
            task, "trained on this list alone (not shipped)", table, (by_itself >= 0.5) == truth
        )
        is_right = (nonliteral.held_out_alone((), range(FOLDS))[name] >= 0.5) == truth
        yield accuracy(
            task,
            "all adjectives, with those that chose settings",
            is_right,
            table["lemma"].to_numpy(),
        )


def _adjective_classes(table: pl.DataFrame, leave_out: tuple[str, ...] = ()) -> np.ndarray:
    """Each row's probabilities, from a model that never saw its adjective."""
    known, probabilities = modification.labelled_words(), np.zeros((len(table), len(CLASSES)))
    for number in range(FOLDS):
        test = np.flatnonzero((table["fold"] == number) & (table["row"] >= 0))
        probabilities[test] = modification.predict(
            known.filter(pl.col("fold") != number), table["row"].to_numpy()[test], leave_out
        )
    return probabilities


def modification_accuracy(method: str, leave_out: tuple[str, ...] = ()) -> Figure:
    table = modification.rnpc_words()
    predicted = np.array(CLASSES)[_adjective_classes(table, leave_out).argmax(axis=1)]
    return _on_test_adjectives(MODIFICATION, method, table, predicted == table["label"].to_numpy())


def modification_type() -> Iterator[Figure]:
    table = modification.rnpc_words()
    classes = np.array([CLASSES.index(label) for label in table["label"]])
    by_paper = held_out_probabilities(
        lexdim.words(table["lemma"]).select(FEATURES).to_numpy(),
        classes,
        _folds(table["fold"].to_numpy()),
    )
    yield modification_accuracy(SHIPPED)
    yield _on_test_adjectives(
        MODIFICATION, "majority", table, classes == np.bincount(classes).argmax()
    )
    yield _on_test_adjectives(
        MODIFICATION, "the paper's six features", table, by_paper.argmax(axis=1) == classes
    )

    pairs, chance = (
        modification.labelled_pairs(),
        nonliteral.held_out_alone((), range(FOLDS))["model-labelled"],
    )
    of_adjective, is_dev = _adjective_classes(pairs), pairs["fold"].is_in(DEV_FOLDS).to_numpy()
    of_pair = combine(
        of_adjective,
        np.nan_to_num(chance),
        modification.fit_line(pairs.filter(is_dev), chance[is_dev]),
    )
    for method, probabilities in ((SHIPPED, of_pair), ("the adjective alone", of_adjective)):
        is_right = (
            np.array(CLASSES)[probabilities.argmax(axis=1)] == pairs["modification"].to_numpy()
        )
        yield _on_test_adjectives(
            "Modification type of model-labelled pairs, accuracy", method, pairs, is_right
        )


TASKS = (adjective_subjectivity, nonliteral_alone, modification_type)
