"""A teacher for `phrase_concreteness`, which reads each phrase whole with a large encoder."""

import numpy as np
import polars as pl
import torch
from torch import nn

from lexdim.lexicon.evidence import default_evidence
from lexdim.models.phrases import rating_features
from lexdim.models.word_table import VECTOR_STEPS
from training.folders import MODELS, SEED
from training.models.encoders import encode
from training.models.networks import features_of

CORPUS_PAIRS = 130_000
NETWORKS = 4
STEPS = 1500


def corpus_pairs() -> pl.DataFrame:
    """Attested pairs of many adjectives, as `adjective`, `noun` and `word`."""
    pairs = default_evidence().pairs
    by_adjective, by_noun = (np.bincount(side) for side in (pairs.adjective, pairs.noun))
    weight = np.log1p(pairs.count) * (by_adjective[pairs.adjective] * by_noun[pairs.noun]) ** -0.3
    weight *= (pairs.count > 1) & (by_adjective[pairs.adjective] > 3) & (by_noun[pairs.noun] > 3)
    rows = np.random.default_rng(SEED).choice(
        len(weight), CORPUS_PAIRS, False, weight / weight.sum()
    )
    adjectives, nouns = (
        pairs.adjectives.words.gather(pairs.adjective[rows]),
        pairs.nouns.words.gather(pairs.noun[rows]),
    )
    return pl.DataFrame({"adjective": adjectives, "noun": nouns, "word": adjectives + " " + nouns})


def _inputs(table: pl.DataFrame) -> torch.Tensor:
    features = features_of(table)
    of_words = features.adjectives[features.pairs.adjective], features.nouns[features.pairs.noun]
    small = (
        np.hstack([*of_words, features.pair, rating_features(MODELS.table, features)])
        / VECTOR_STEPS
    )
    whole = encode("mpnet", table["word"].to_list(), "phrases")
    return torch.from_numpy(np.hstack([small, whole * np.sqrt(whole.shape[1])])).bfloat16()


def teach(rated: pl.DataFrame, unrated: pl.DataFrame) -> np.ndarray:
    """Learn from the `rating` of some phrases, and rate the others."""
    torch.manual_seed(SEED)
    inputs, wanted, targets = (
        _inputs(rated),
        _inputs(unrated),
        torch.tensor(rated["rating"].to_numpy()).float(),
    )
    centre, mean = inputs.float().mean(0).bfloat16(), targets.mean()
    masks = ((torch.rand(4096, len(centre)) > 0.4) / 0.6).bfloat16()
    total = torch.zeros(len(wanted))
    for _ in range(NETWORKS):
        network = nn.Sequential(nn.Linear(len(centre), 256), nn.GELU(), nn.Linear(256, 1))
        optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.3, fused=True)
        schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 2e-3, STEPS)
        with torch.autocast("cpu", torch.bfloat16, cache_enabled=False):
            for rows in torch.randint(len(inputs), (STEPS, 256)):
                guesses = network(
                    (inputs[rows] - centre) * masks[torch.randint(len(masks), (len(rows),))]
                )
                nn.functional.mse_loss(guesses[:, 0].float() + mean, targets[rows]).backward()
                optimizer.step()
                optimizer.zero_grad()
                schedule.step()
            with torch.no_grad():
                total += network(wanted - centre)[:, 0].float()
    return (mean + total / NETWORKS).numpy()
