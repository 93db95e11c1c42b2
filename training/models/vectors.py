"""The word table's small vectors: `python -m training.models.vectors`."""

from functools import cache

import numpy as np
from scipy.sparse import coo_array
from sklearn.utils.extmath import randomized_svd

from lexdim.english.words import Words
from lexdim.lexicon.evidence import default_evidence
from lexdim.models.fitted import SHIPPED_MODELS
from lexdim.models.word_table import VECTOR_STEPS
from training.folders import SEED
from training.models.encoders import vocabulary, word_vectors

DIMENSIONS = 160
OWN_VECTORS = 50_000  # a rarer word borrows the vector of its nearest neighbour among these
SHARES = {"spacy": 1.0, "mpnet": 0.8, "e5": 0.6, "pairs": 0.6}


def unit_rows(matrix: np.ndarray) -> np.ndarray:
    return matrix / (np.linalg.norm(matrix, axis=1, keepdims=True) + 1e-9)


def save_values(name: str, values: np.ndarray) -> None:
    """Ship a value for each word of the vocabulary, in thousandths."""
    shipped = values[vocabulary()["is_shipped"].to_numpy()]
    np.save(SHIPPED_MODELS / f"{name}.npy", np.rint(1000 * shipped).astype(np.int16))


@cache
def usage() -> np.ndarray:
    """How often each word is a noun or an adjective."""
    profile = default_evidence().profile(Words.of(vocabulary()["word"]))
    return profile["noun"] + profile["adjective"]


def _pair_vectors() -> np.ndarray:
    """Adjectives by the nouns that they modify, and nouns by their adjectives."""
    pairs, words = default_evidence().pairs, Words.of(vocabulary()["word"])
    by_adjective, by_noun = (
        np.bincount(side, pairs.count) for side in (pairs.adjective, pairs.noun)
    )
    smoothed = by_noun**0.75
    association = np.log(
        pairs.count * smoothed.sum() / by_adjective[pairs.adjective] / smoothed[pairs.noun]
    )
    is_used = (
        (association > 0) & (by_adjective[pairs.adjective] >= 10) & (by_noun[pairs.noun] >= 10)
    )
    shape = len(by_adjective) + 1, len(by_noun) + 1  # the last of each is blank, for MISSING
    matrix = coo_array(
        (association[is_used], (pairs.adjective[is_used], pairs.noun[is_used])), shape
    )
    left, scales, right = randomized_svd(matrix.tocsr().astype(np.float32), 100, random_state=SEED)
    sides = []
    for vectors, index, totals in (
        (left, pairs.adjectives, by_adjective),
        (right.T, pairs.nouns, by_noun),
    ):
        rows = index.rows(words)
        count = np.append(totals * (totals >= 10), 0)[rows]
        share = count / (count + 30) * np.minimum(2 * count / (usage() / 4 + 1), 1)
        sides.append(unit_rows(vectors[rows] * np.sqrt(scales)) * share[:, None])
    return np.hstack(sides).astype(np.float32)


@cache
def centred_vectors(name: str) -> np.ndarray:
    if name == "pairs":
        return _pair_vectors()
    vectors = word_vectors(name)
    return unit_rows(vectors - vectors[usage() >= 20].mean(axis=0)) * vectors.any(
        axis=1, keepdims=True
    )


def principal_components(matrix: np.ndarray, count: int) -> np.ndarray:
    """On the axes of the common words, which matter most."""
    common = matrix[usage() >= 50]
    mean = common.mean(axis=0)
    axes = np.linalg.eigh((common - mean).T @ (common - mean))[1][:, ::-1][:, :count]
    axes = np.ascontiguousarray(axes * np.sign(axes.sum(axis=0)))
    return matrix @ axes - mean @ axes


def main() -> None:
    import torch

    words = vocabulary()
    is_shipped = words["is_shipped"].to_numpy()
    joined = np.hstack([share * centred_vectors(name) for name, share in SHARES.items()])
    vectors = unit_rows(principal_components(joined, DIMENSIONS)[is_shipped]) * np.sqrt(DIMENSIONS)
    is_known = (words["is_adjective"] | words["is_noun"]).to_numpy() & word_vectors("spacy").any(
        axis=1
    )
    priority = (usage() + 3 * is_known + 2 * words["is_adjective"].to_numpy())[is_shipped]
    own = np.sort(np.argsort(-priority, kind="stable")[:OWN_VECTORS])
    others = np.setdiff1d(np.arange(len(vectors)), own)
    rows, table = np.zeros(len(vectors), np.int32), torch.from_numpy(vectors).bfloat16()
    rows[own] = np.arange(len(own))
    for part in np.array_split(others, 60):
        rows[part] = (table[part] @ table[own].T).float().argmax(1).numpy()

    stored = np.rint(vectors[own] * VECTOR_STEPS).clip(-127, 127).astype(np.int8)
    np.save(SHIPPED_MODELS / "vectors.npy", np.vstack([stored, np.zeros((1, DIMENSIONS), np.int8)]))
    np.save(SHIPPED_MODELS / "vector-rows.npy", rows)
    save_values("in-wordnet-as-adjective", words["is_adjective"].to_numpy())


if __name__ == "__main__":
    main()
