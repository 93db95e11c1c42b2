"""Logistic regression under cross-validation, as in the paper's Table 3."""

from typing import Any, Final

import numpy as np
import polars as pl
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from lexdim.api.lexicon import Lexicon
from lexdim.base.arrays import Floats, Integers
from lexdim.base.errors import LexdimError, listing
from lexdim.base.intervals import clustered_mean
from lexdim.models.paper_features import FEATURE_SETS
from lexdim.reports.headings import interval_headings
from lexdim.study.performance import accuracy
from lexdim.study.transformer import PairFeatures

FOLDS: Final = 10
FEWEST_ROWS: Final = 20
FEWEST_IN_CLASS: Final = 3
MOST_CLASSES: Final = 50
SEED: Final = 0
HEADINGS: Final = {
    "model": "The features that the regression has. The baseline gives the commonest label.",
    "accuracy": "The share of held-out rows that it gets right, in random folds.",
    "by_adjective": "The same, where no adjective is in both the training and the test rows.",
    **interval_headings("by_adjective"),
}

Folds = list[tuple[Integers, Integers]]


def classifier(features: int) -> Any:
    """The paper's few features are barely regularized; the many of "extended" need it."""
    regression = LogisticRegression(C=1.0 if features < 10 else 0.1, max_iter=1000)
    return make_pipeline(SimpleImputer(keep_empty_features=True), StandardScaler(), regression)


def check_labels(labels: pl.Series) -> None:
    sizes = dict(labels.value_counts(name="rows").sort(labels.name).iter_rows())
    if len(labels) < FEWEST_ROWS:
        raise LexdimError(
            f"There are too few labelled rows: {len(labels)}. Cross-validation needs at least "
            f"{FEWEST_ROWS}."
        )
    if len(sizes) < 2:
        raise LexdimError(
            f"There is only one class, {listing(map(repr, sizes))}. A classifier needs two or more."
        )
    if len(sizes) > MOST_CLASSES:
        raise LexdimError(
            f"There are {len(sizes):,} different labels, and the limit is {MOST_CLASSES}. Check "
            "--label."
        )
    if rare := [name for name, size in sizes.items() if size < FEWEST_IN_CLASS]:
        raise LexdimError(
            f"The labels {listing(map(repr, rare), 5)} have fewer than {FEWEST_IN_CLASS} rows "
            "each. Correct them, or add more examples."
        )


def random_folds(classes: Integers) -> Folds:
    splitter = StratifiedKFold(
        min(FOLDS, int(np.bincount(classes).min())), shuffle=True, random_state=SEED
    )
    return list(splitter.split(classes, classes))


def grouped_folds(groups: Any) -> Folds | None:
    """No group is on both sides. None if there is only one group."""
    count = min(FOLDS, len(set(groups)))
    return list(GroupKFold(count).split(groups, groups=groups)) if count > 1 else None


def held_out_probabilities(features: Floats, classes: Integers, folds: Folds) -> Floats:
    probabilities = np.zeros((len(classes), classes.max() + 1))
    for train, test in folds:
        present = np.unique(classes[train])
        if len(present) == 1:
            probabilities[test, present[0]] = 1
        else:
            fitted = classifier(features.shape[1]).fit(features[train], classes[train])
            probabilities[np.ix_(test, present)] = fitted.predict_proba(features[test])
    return probabilities


def cross_validate(lexicon: Lexicon, pairs: pl.DataFrame) -> tuple[pl.DataFrame, dict[str, Floats]]:
    """Table 3 for labelled pairs, and each feature set's held-out probabilities in random folds."""
    check_labels(pairs["label"])
    classes = np.unique(pairs["label"].to_numpy(), return_inverse=True)[1]
    adjectives = pairs["adjective"].to_numpy()
    by_row, by_adjective = random_folds(classes), grouped_folds(adjectives)
    is_majority = classes == np.bincount(classes).argmax()
    outcomes = {"baseline": (is_majority, is_majority if by_adjective else None)}
    probabilities = {}
    for name in FEATURE_SETS:
        features = PairFeatures(name, lexicon).transform(pairs)
        probabilities[name] = held_out_probabilities(features, classes, by_row)
        grouped = (
            held_out_probabilities(features, classes, by_adjective).argmax(axis=1) == classes
            if by_adjective
            else None
        )
        outcomes[name] = probabilities[name].argmax(axis=1) == classes, grouped
    rows = []
    for name, (is_right, grouped) in outcomes.items():
        interval = (
            (np.nan,) * 3 if grouped is None else clustered_mean(grouped.astype(float), adjectives)
        )
        names = ("by_adjective", "by_adjective_low", "by_adjective_high")
        rows.append({"model": name} | accuracy(is_right) | dict(zip(names, interval, strict=True)))
    return pl.DataFrame(rows).fill_nan(None), probabilities


def distinct_examples(pairs: pl.DataFrame) -> pl.DataFrame:
    """A repeated row would be tested on what it had been trained on."""
    return pairs.select("adjective", "noun", "label").unique(maintain_order=True)


def describe_task(pairs: pl.DataFrame) -> str:
    sizes = pairs["label"].value_counts(sort=False, name="rows").sort("label").iter_rows()
    return (
        f"{len(pairs):,} different pairs with {pairs['adjective'].n_unique():,} adjectives: "
        f"{', '.join(f'{rows:,} {label}' for label, rows in sizes)}. Logistic regression in "
        f"{FOLDS} folds, or as many as the smallest class allows. accuracy has random folds and a "
        "Wilson interval. by_adjective tests only adjectives that training never saw, with an "
        "interval from resampling adjectives. extended adds the six features and word vectors to "
        "combined."
    )
