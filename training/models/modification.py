"""Fit `modification`: `python -m training.models.modification`.

RNPC gives each adjective's class. Model-labelled pairs give only the two numbers by which a
pair's `nonliteral` turns intersective into subsective.
"""

from functools import cache

import numpy as np
import polars as pl
from sklearn.linear_model import LogisticRegression

from lexdim.english.words import Words
from lexdim.lexicon.evidence import default_evidence
from lexdim.models.fitted import SHIPPED_MODELS
from lexdim.models.modification import CLASSES
from lexdim.models.shrinkage import adjective_features
from training import judgements
from training.models import nonliteral
from training.models.encoders import vocabulary
from training.models.subjectivity import vocabulary_rows, word_groups
from training.models.vectors import save_values

WEIGHTS = {"spacy": 1.0, "mpnet": 1.0, "e5": 1.0, "pairs": 0.7, "feeling": 0.2, "rates": 0.3}
WIDTH = 0.2
REGULARIZATION = 0.05


@cache
def _groups() -> dict[str, np.ndarray]:
    rates = adjective_features(default_evidence(), Words.of(vocabulary()["word"]))
    labelled = rates[labelled_words()["row"].to_numpy()]
    return word_groups() | {
        "rates": ((rates - labelled.mean(axis=0)) / labelled.std(axis=0) / 3).astype(np.float32)
    }


def _with_rows(table: pl.DataFrame) -> pl.DataFrame:
    """Each lemma's `row` in the vocabulary, or -1."""
    return table.with_columns(row=vocabulary_rows(Words.of(table["lemma"])))


def rnpc_words() -> pl.DataFrame:
    table = judgements.rnpc().with_columns(adjective=pl.col("word").str.strip_chars("-"))
    return _with_rows(nonliteral.with_folds(table))


def labelled_pairs() -> pl.DataFrame:
    return _with_rows(nonliteral.lists()["model-labelled"])


@cache
def labelled_words() -> pl.DataFrame:
    return rnpc_words().filter(pl.col("row") >= 0)


def _kernel(rows: np.ndarray, others: np.ndarray, leave_out: tuple[str, ...]) -> np.ndarray:
    a, b = (
        np.hstack([WEIGHTS[name] * x[at] for name, x in _groups().items() if name not in leave_out])
        for at in (rows, others)
    )
    return np.exp(-WIDTH * ((a**2).sum(axis=1)[:, None] + (b**2).sum(axis=1) - 2 * a @ b.T))


def predict(train: pl.DataFrame, rows: np.ndarray, leave_out: tuple[str, ...] = ()) -> np.ndarray:
    """Kernel ridge regression on the classes, made probabilities on its leave-one-out scores."""
    known = train["row"].to_numpy()
    classes = np.array([CLASSES.index(label) for label in train["label"]])
    targets = np.eye(len(CLASSES))[classes] - 1 / len(CLASSES)
    inverse = np.linalg.inv(_kernel(known, known, leave_out) + REGULARIZATION * np.eye(len(known)))
    dual = inverse @ targets
    calibration = LogisticRegression(C=10).fit(targets - dual / np.diag(inverse)[:, None], classes)
    parts = np.array_split(rows, len(rows) // 5000 + 1)
    return np.vstack(
        [calibration.predict_proba(_kernel(part, known, leave_out) @ dual) for part in parts]
    )


def fit_line(pairs: pl.DataFrame, chance: np.ndarray) -> np.ndarray:
    """From the pairs of adjectives that have intersective uses."""
    is_used = pairs.select(
        (pl.col("modification") == "intersective").any().over("adjective")
        & (pl.col("modification") != "privative")
    )
    is_used = is_used.to_series().to_numpy() & ~np.isnan(chance)
    log_odds = np.log((chance + 1e-4) / (1 - chance + 1e-4))[is_used, None]
    line = LogisticRegression().fit(
        log_odds, (pairs["modification"] == "subsective").to_numpy()[is_used]
    )
    return np.array([line.intercept_[0], line.coef_[0, 0]])


def main() -> None:
    probabilities = predict(labelled_words(), np.arange(len(vocabulary())))
    for name, column in zip(CLASSES, probabilities.T, strict=True):
        save_values(name, column.round(2))
    line = fit_line(labelled_pairs(), nonliteral.held_out_alone()["model-labelled"])
    np.savez(SHIPPED_MODELS / "modification.npz", line=line)


if __name__ == "__main__":
    main()
