"""Fit `subjectivity` to Futrell's ratings: `python -m training.models.subjectivity`.

A Gaussian process adds up one kernel for each group of features. Their weights maximize the
likelihood of the training words alone, so a cross-validation around `fit` is a nested one.

Each rating is as noisy as its raters' spread and number make it. So a rated word's value lies
between its rating and the estimate made without it, weighted by the precision of each.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np
import polars as pl
from scipy.optimize import minimize
from sklearn.linear_model import RidgeCV

from lexdim.english.morphology import lemmas
from lexdim.english.words import WordIndex, Words
from lexdim.lexicon.evidence import default_evidence
from lexdim.models.fitted import SHIPPED_MODELS
from lexdim.models.shrinkage import adjective_features
from training import judgements
from training.folders import MODELS
from training.models.encoders import vocabulary
from training.models.vectors import centred_vectors, principal_components, save_values

VECTORS = ("spacy", "mpnet", "e5", "pairs")


def rated_adjectives() -> pl.DataFrame:
    """Each rating and its noise, with the `lemma`, which two ratings can share."""
    rated = judgements.futrell()
    return rated.with_columns(lemma=lemmas(Words.written(rated["word"]), "adjective").series())


def vocabulary_rows(words: Words) -> np.ndarray:
    return WordIndex(vocabulary()["word"]).rows(words)


def _predicted(words: pl.Series, targets: np.ndarray) -> np.ndarray:
    """Other judgements, spread over the vocabulary by ridge regression."""
    rows = vocabulary_rows(Words.written(words))
    model = RidgeCV(np.logspace(-1, 2, 7)).fit(_basis()[rows[rows >= 0]], targets[rows >= 0])
    return model.predict(_basis()).reshape(len(_basis()), -1)


@cache
def _basis() -> np.ndarray:
    return np.hstack([principal_components(centred_vectors(name), 250) for name in VECTORS[:3]])


@cache
def word_groups() -> dict[str, np.ndarray]:
    """The features that belong to the word and not to a corpus, for the whole vocabulary."""
    norms, concreteness = judgements.glasgow(), judgements.brysbaert()
    valence = norms["valence"].to_numpy()
    feeling = _predicted(norms["word"], np.c_[valence, np.abs(valence - 5), norms["arousal"]])
    feeling = np.c_[feeling, _predicted(concreteness["word"], concreteness["rating"].to_numpy())]
    feeling = (feeling - feeling.mean(axis=0)) / feeling.std(axis=0) / 2
    return {name: centred_vectors(name) for name in VECTORS} | {"feeling": feeling}


def _kernels(groups: dict[str, np.ndarray], others: dict[str, np.ndarray]) -> list[np.ndarray]:
    kernels = []
    for name, features in groups.items():
        product = features @ others[name].T
        kernels.append(product)
        if name != "rates":  # they stay linear, so that a user's corpus can move them
            squares = (features**2).sum(axis=1)[:, None] + (others[name] ** 2).sum(axis=1)
            kernels.append(np.exp(2 * product - squares))
    return kernels


@dataclass
class Process:
    groups: dict[str, np.ndarray]
    weights: np.ndarray
    dual: np.ndarray
    mean: float
    own: np.ndarray  # for each rating, what it says of its word that no feature explains

    def predict(self, groups: dict[str, np.ndarray]) -> np.ndarray:
        kernels = _kernels(groups, self.groups)
        return self.mean + sum(
            w * (kernel @ self.dual) for w, kernel in zip(self.weights, kernels, strict=True)
        )


def fit(groups: dict[str, np.ndarray], rated: pl.DataFrame) -> Process:
    ratings, lemma = rated["rating"].to_numpy(), rated["lemma"].to_numpy()
    kernels = np.array([*_kernels(groups, groups), lemma[:, None] == lemma])
    noise = np.diag(rated["noise"].to_numpy())
    centred = ratings - ratings.mean()
    start = np.full(len(kernels), np.log(centred.var() / len(kernels)))

    def cost(logs: np.ndarray) -> tuple[float, np.ndarray]:
        covariance = np.tensordot(np.exp(logs), kernels, 1) + noise
        inverse = np.linalg.inv(covariance)
        dual = inverse @ centred
        slope = np.exp(logs) * np.tensordot(kernels, inverse - np.outer(dual, dual), 2)
        prior = (logs - start) / 4  # a wide one, which keeps every group in play
        return centred @ dual + np.linalg.slogdet(covariance)[1] + prior @ (
            logs - start
        ), slope + 2 * prior

    weights = np.exp(minimize(cost, start, jac=True, method="L-BFGS-B", options={"maxiter": 30}).x)
    dual = np.linalg.solve(np.tensordot(weights, kernels, 1) + noise, centred)
    return Process(groups, weights[:-1], dual, ratings.mean(), weights[-1] * dual)


def rated_groups() -> tuple[dict[str, np.ndarray], np.ndarray, np.ndarray]:
    """The rated adjectives' features, and the mean and spread that their rates were scaled by."""
    adjectives = Words.of(rated_adjectives()["lemma"])
    rates, rows = adjective_features(default_evidence(), adjectives), vocabulary_rows(adjectives)
    mean, spread = rates.mean(axis=0), 3 * rates.std(axis=0)
    groups = {
        name: features[rows] * (rows >= 0)[:, None] for name, features in word_groups().items()
    }
    return {"rates": (rates - mean) / spread} | groups, mean, spread


def main() -> None:
    groups, mean, spread = rated_groups()
    rated = rated_adjectives()
    process = fit(groups, rated)
    slopes = process.weights[0] * (process.dual @ groups["rates"]) / spread
    terms = []
    for rows in np.array_split(np.arange(len(vocabulary())), 20):
        part = {name: features[rows] for name, features in word_groups().items()}
        terms.append(
            process.predict({"rates": np.zeros((len(rows), len(mean)))} | part) - process.mean
        )
    terms, words = np.concatenate(terms), Words.of(rated["lemma"])
    rows, shipped_rows = vocabulary_rows(words), MODELS.table.index.rows(words)
    np.add.at(terms, rows[rows >= 0], process.own[rows >= 0])
    save_values("subjectivity", terms)
    np.savez(
        SHIPPED_MODELS / "subjectivity.npz",
        slopes=slopes,
        intercept=process.mean - slopes @ mean,
        rated_rows=np.unique(shipped_rows[shipped_rows >= 0]).astype(np.int32),
    )


if __name__ == "__main__":
    main()
