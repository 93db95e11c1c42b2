"""Estimate every word's concreteness: `python -m training.models.concreteness`.

A rated word's estimate comes from networks that never saw its fold, so the shipped table holds no
rating, and testing it against the ratings is fair. Settings were chosen on fold 1.
"""

import re
from collections import Counter
from functools import cache

import numpy as np
import torch
from torch import nn

from lexdim.english.derivation import KINDS, derive
from lexdim.english.morphology import convert
from lexdim.english.words import Words
from lexdim.lexicon.evidence import default_evidence
from lexdim.models.fitted import SHIPPED_MODELS
from lexdim.models.shrinkage import adjective_features
from training import judgements
from training.folders import SEED
from training.models.encoders import vocabulary
from training.models.vectors import centred_vectors, principal_components, save_values

EPOCHS = 7
NETWORKS = 2  # for each fold
NEIGHBOURS = 24
COMPONENTS = {"spacy": 300, "mpnet": 320, "e5": 320, "pairs": 60}


@cache
def ratings() -> np.ndarray:
    table = vocabulary().join(
        judgements.brysbaert().unique("word"), "word", "left", maintain_order="left"
    )
    return table["rating"].to_numpy()


@cache
def _rows() -> dict[str, int]:
    return {word: row for row, word in enumerate(vocabulary()["word"])}


@cache
def fixed_groups() -> dict[str, np.ndarray]:
    """The features that do not depend on which words are rated."""
    words = vocabulary()["word"].to_list()
    blocks = [
        principal_components(centred_vectors(name), count) for name, count in COMPONENTS.items()
    ]
    blocks = [block / block.std(axis=0) ** 0.5 for block in blocks]  # half whitened
    endings = Counter(word[-n:] for word in words for n in (2, 3, 4) if len(word) > n + 2)
    column = {ending: index for index, (ending, _) in enumerate(endings.most_common(110))}
    spelling = np.zeros((len(words), len(column)), np.float32)
    for row, word in enumerate(words):
        spelling[row, [column[word[-n:]] for n in (2, 3, 4) if word[-n:] in column]] = 2
    profile = default_evidence().profile(Words.of(words))
    corpus = [np.log1p(profile[name]) / 3 for name in ("occurrences", "noun", "adjective")]
    corpus += [
        np.nan_to_num(profile["subj_profile"] - 1.9) * 3,
        *(adjective_features(default_evidence(), Words.of(words)).T * 2),
    ]
    classes = vocabulary().select("is_noun", "is_verb", "is_adjective", "is_adverb").to_numpy() * 2
    corpus = np.column_stack(corpus)
    return {
        "vectors": np.hstack([block / block.std() for block in blocks]),
        "spelling": np.column_stack([spelling, classes, [len(word) / 4 - 2 for word in words]]),
        "corpus": corpus - corpus.mean(axis=0),
    }


@cache
def _relatives() -> list[tuple[np.ndarray, np.ndarray]]:
    """Several ways to find a word's rated relatives, each as rows and weights."""
    words, rows, rated = (
        vocabulary()["word"].to_list(),
        _rows(),
        np.flatnonzero(~np.isnan(ratings())),
    )
    found = []
    for names in (["spacy"], ["spacy", "mpnet", "e5"]):
        parts = [principal_components(centred_vectors(name), 200) for name in names]
        vectors = nn.functional.normalize(torch.from_numpy(np.hstack(parts))).bfloat16()
        nearest = [(part @ vectors[rated].T).topk(NEIGHBOURS) for part in vectors.split(2048)]
        similarity, index = (torch.cat(parts) for parts in zip(*nearest, strict=True))
        found.append((rated[index.numpy()], np.exp(10 * (similarity.float().numpy() - 0.6))))
    # Words that begin alike are neighbours in the alphabet.
    beside = rated[
        (np.searchsorted(rated, np.arange(len(words)))[:, None] + np.arange(-5, 6)).clip(
            0, len(rated) - 1
        )
    ]
    likeness = (
        torch.stack([(vectors * vectors[column]).sum(1) for column in beside.T], 1).float().numpy()
    )
    found.append((beside, np.exp(8 * (likeness - 0.6))))
    lemmas = [
        convert(Words.of(words), name).strings() for name in ("noun", "verb", "adjective", "adverb")
    ]
    parts = []
    for word, *forms in zip(words, *lemmas, strict=True):
        derived = derive(word, lambda part: part in rows and not np.isnan(ratings()[rows[part]]))
        lemma = next((form for form in forms if form != word and form in rows), word)
        parts.append([rows[part] for part in (lemma, *(derived[1:] if derived else (word, word)))])
    return found + [(column[:, None], np.ones((len(words), 1))) for column in np.array(parts).T]


def relative_features(known: np.ndarray) -> np.ndarray:
    """The mean `known` rating of each kind of relative. A word is never its own relative."""
    columns = []
    for rows, weights in _relatives():
        weights = weights * ~np.isnan(known[rows]) * (rows != np.arange(len(rows))[:, None])
        total = weights.sum(axis=1)
        columns += [
            3 * (np.nan_to_num(known[rows] - 3) * weights).sum(axis=1) / (total + 0.05),
            np.log(total + 0.05),
        ]
    return np.column_stack(columns)


def predict(
    known: np.ndarray, wanted: np.ndarray, networks: int = NETWORKS, leave_out: str | None = None
) -> np.ndarray:
    """Train on the words that have a `known` rating, and estimate the `wanted` rows."""
    groups = fixed_groups() | {"relatives": relative_features(known)}
    features = torch.from_numpy(
        np.hstack([x for name, x in groups.items() if name != leave_out], dtype=np.float32)
    ).bfloat16()
    train = torch.from_numpy(np.flatnonzero(~np.isnan(known)))
    targets = torch.from_numpy(known - 3).float()
    total = torch.zeros(len(wanted))
    for _ in range(networks):
        layers = [
            nn.Linear(features.shape[1], 384),
            nn.GELU(),
            nn.Linear(384, 128),
            nn.GELU(),
            nn.Linear(128, 1),
        ]
        network = nn.Sequential(*layers)
        optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.3, fused=True)
        batches = len(train) // 256
        schedule = torch.optim.lr_scheduler.OneCycleLR(
            optimizer, 2e-3, EPOCHS * batches, pct_start=0.1
        )
        masks = (
            torch.rand(4096, features.shape[1]) > 0.25
        ).bfloat16() / 0.75  # drawing afresh is slow
        with torch.autocast("cpu", torch.bfloat16, cache_enabled=False):
            for _ in range(EPOCHS):
                for rows in train[torch.randperm(len(train))[: batches * 256]].view(batches, -1):
                    guesses = network(
                        features[rows] * masks[torch.randint(len(masks), (len(rows),))]
                    )
                    nn.functional.mse_loss(guesses[:, 0].float(), targets[rows]).backward()
                    optimizer.step()
                    optimizer.zero_grad()
                    schedule.step()
            with torch.no_grad():
                total += network(features[wanted])[:, 0].float()
    return (3 + total.numpy() / networks).clip(1, 5)


def _derivation_lines(known: np.ndarray, estimates: np.ndarray) -> np.ndarray:
    """For each kind of derivation, a line from its parts' concreteness to the word's."""
    rows, shipped = _rows(), set(vocabulary().filter("is_shipped")["word"])
    values = np.where(np.isnan(known), estimates, known)
    cases = [
        (derived.kind, 1, values[rows[derived.head]], values[rows[derived.first]], values[row])
        for word, row in rows.items()
        if (not np.isnan(known[row]) or re.search("-", word))
        and (derived := derive(word, shipped.__contains__))
    ]
    kind, inputs, targets = np.hsplit(np.array(cases), [1, 4])
    # A rare affix is drawn towards the line for all of them.
    overall = np.linalg.lstsq(inputs, targets, rcond=1e-6)[0]
    lines = []
    for index in range(len(KINDS)):
        x, y = inputs[kind[:, 0] == index], targets[kind[:, 0] == index]
        lines.append(
            overall + np.linalg.solve(x.T @ x + np.diag([0.5, 5, 5]), x.T @ (y - x @ overall))
        )
    return np.array(lines)[:, :, 0]


def main() -> None:
    torch.manual_seed(SEED)
    torch.set_num_threads(1)
    fold, is_rated = judgements.fold_of(vocabulary()["word"]), ~np.isnan(ratings())
    estimates = np.zeros(len(fold))
    for held_out in range(10):
        wanted = np.flatnonzero(~is_rated | (fold == held_out))
        found = predict(np.where(fold == held_out, np.nan, ratings()), wanted)
        estimates[wanted] += np.where(is_rated[wanted], found, found / 10)
        print("fold", held_out, flush=True)
    save_values("concreteness", estimates.round(2))
    known = np.where(fold == judgements.TEST_FOLD, np.nan, ratings())
    np.savez(SHIPPED_MODELS / "derivations.npz", lines=_derivation_lines(known, estimates))


if __name__ == "__main__":
    main()
