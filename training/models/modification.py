"""Fit `modification`: `python -m training.models.modification`.

The labelled adjectives give every word its probability of each of KINDS. The labelled pairs of the
corpus turn those into a pair's class, so that privatives are as rare as they are there.
"""

from functools import cache

import numpy as np
import polars as pl
from sklearn.linear_model import LogisticRegression

from lexdim.english.words import Words
from lexdim.lexicon.evidence import default_evidence
from lexdim.models.fitted import SHIPPED_MODELS
from lexdim.models.modification import CLASSES, KIND_STEPS, pair_terms
from lexdim.models.shrinkage import adjective_features
from training.models import labels, nonliteral
from training.models.encoders import vocabulary
from training.models.networks import features_of
from training.models.subjectivity import vocabulary_rows, word_groups

KINDS = ("absolute", "relative", "relational", "privative", "imitating", "modal")
WEIGHTS = {"spacy": 1.0, "mpnet": 1.0, "e5": 1.0, "pairs": 0.7, "feeling": 0.2, "rates": 0.3}
WIDTH = 0.2
REGULARIZATION = 0.1


@cache
def _groups() -> dict[str, np.ndarray]:
    rates = adjective_features(default_evidence(), Words.of(vocabulary()["word"]))
    labelled = rates[labelled_words()["row"].to_numpy()]
    return word_groups() | {
        "rates": ((rates - labelled.mean(axis=0)) / labelled.std(axis=0) / 3).astype(np.float32)
    }


@cache
def labelled_words() -> pl.DataFrame:
    """With each adjective's `fold`, and its `row` in the vocabulary."""
    table = nonliteral.with_folds(labels.adjectives())
    rows = vocabulary_rows(Words.of(table["adjective"]))
    return table.with_columns(row=rows).filter(pl.col("row") >= 0)


@cache
def shipped_rows() -> np.ndarray:
    """The vocabulary's row for each row of the word table."""
    return np.flatnonzero(vocabulary()["is_shipped"])


def _kernel(rows: np.ndarray, others: np.ndarray, leave_out: tuple[str, ...]) -> np.ndarray:
    a, b = (
        np.hstack([WEIGHTS[name] * x[at] for name, x in _groups().items() if name not in leave_out])
        for at in (rows, others)
    )
    a, b = a.astype(np.float32), b.astype(np.float32)
    return np.exp(-WIDTH * ((a**2).sum(axis=1)[:, None] + (b**2).sum(axis=1) - 2 * a @ b.T))


def kinds_at(rows: np.ndarray, train: pl.DataFrame, leave_out: tuple[str, ...] = ()) -> np.ndarray:
    """For rows of the word table. A labelled word keeps its label.

    The rest get kernel ridge regression, made probabilities on its leave-one-out scores.
    """
    known, rows = train["row"].to_numpy(), shipped_rows()[rows]
    kinds = np.array([KINDS.index(kind) for kind in train["kind"]])
    labelled = np.eye(len(KINDS), dtype=np.float32)[kinds]
    targets = labelled - labelled.mean(axis=0)
    inverse = np.linalg.inv(_kernel(known, known, leave_out) + REGULARIZATION * np.eye(len(known)))
    dual = inverse @ targets
    calibration = LogisticRegression(C=10, max_iter=500)
    calibration.fit(targets - dual / np.diag(inverse)[:, None], kinds)
    parts = np.array_split(rows, len(rows) // 5000 + 1)
    found = np.vstack(
        [calibration.predict_proba(_kernel(part, known, leave_out) @ dual) for part in parts]
    )
    position = np.full(len(vocabulary()), -1)
    position[known] = np.arange(len(known))
    return np.where(position[rows, None] >= 0, labelled[position[rows]], found)


def calibration_pairs() -> pl.DataFrame:
    """With the `nonliteral` that each would have if its adjective were new."""
    pairs = labels.for_training(nonliteral.lists()["drawn"])
    return pairs.with_columns(nonliteral=nonliteral.held_out_alone(pairs)).drop_nans("nonliteral")


def fit_weights(pairs: pl.DataFrame, kinds: np.ndarray) -> np.ndarray:
    """`kinds` has a row for each row of the word table."""
    features = features_of(pairs)
    of_adjective = kinds[features.adjective_rows][features.pairs.adjective]
    terms = pair_terms(features, pairs["nonliteral"].to_numpy())
    products = (of_adjective[:, :, None] * terms[:, None]).reshape(len(pairs), -1)
    classes = [CLASSES.index(name) for name in pairs["modification"]]
    model = LogisticRegression(C=10, fit_intercept=False, max_iter=500).fit(products, classes)
    return model.coef_.T.reshape(len(KINDS), -1, len(CLASSES))


def main() -> None:
    steps = np.rint(KIND_STEPS * kinds_at(np.arange(len(shipped_rows())), labelled_words()))
    weights = fit_weights(calibration_pairs(), steps / KIND_STEPS)
    np.savez_compressed(
        SHIPPED_MODELS / "modification.npz", kinds=steps.astype(np.uint8), weights=weights
    )


if __name__ == "__main__":
    main()
