"""A teacher for `phrase_concreteness`, which reads each phrase whole with large models."""

import zlib

import numpy as np
import polars as pl
import torch
from torch import nn

from lexdim.models.phrases import rating_features
from lexdim.models.word_table import VECTOR_STEPS
from training.folders import MODELS, SEED
from training.models import labels
from training.models.encoders import encode
from training.models.networks import attested_pairs, features_of
from training.models.phrase_readings import readings

CORPUS_PAIRS = 90_000
NETWORKS = 6
STEPS = 1200
OUTPUT_SCALE, STATE_SCALE = 3.5, 0.5  # of the large reader's, whose states are many
_NAMES = ["adjective", "noun", "word"]


def corpus_pairs() -> pl.DataFrame:
    """Attested pairs of many adjectives, as `adjective`, `noun` and `word`."""
    of_adjective, of_noun = pl.len().over("adjective"), pl.len().over("noun")
    pairs = attested_pairs().with_columns(
        word=pl.col("adjective") + " " + pl.col("noun"),
        weight=pl.col("count").log1p() * (of_adjective.cast(float) * of_noun) ** -0.3,
    )
    pairs = labels.for_training(pairs.filter(pl.col("count") > 1, of_adjective > 3, of_noun > 3))
    # A weighted draw by each pair's own hash, so that a slightly larger corpus keeps most of it.
    chance = np.array([zlib.crc32(f"{SEED} {word}".encode()) + 1 for word in pairs["word"]]) / 2**32
    order = np.argsort(-np.log(chance) / pairs["weight"].to_numpy(), kind="stable")
    return pairs[order[:CORPUS_PAIRS]].select("adjective", "noun", "word")


def _inputs(table: pl.DataFrame) -> tuple[torch.Tensor, int]:
    """With the number of columns that come before the large reader's states."""
    features = features_of(table)
    of_words = features.adjectives[features.pairs.adjective], features.nouns[features.pairs.noun]
    small = (
        np.hstack([*of_words, features.pair, rating_features(MODELS.table, features)])
        / VECTOR_STEPS
    )
    whole = encode("mpnet", table["word"].to_list(), "phrases")
    outputs, states = readings(table["word"].to_list())
    blocks = [small, whole * np.sqrt(whole.shape[1]), OUTPUT_SCALE * outputs, STATE_SCALE * states]
    inputs = torch.cat([torch.from_numpy(block).bfloat16() for block in blocks], 1)
    return inputs, inputs.shape[1] - states.shape[1]


def teach(rated: pl.DataFrame, unrated: pl.DataFrame) -> np.ndarray:
    """Learn from the `rating` of some phrases, and rate the others."""
    torch.manual_seed(SEED)
    inputs, without_states = _inputs(pl.concat(part[_NAMES] for part in (rated, unrated)))
    inputs -= inputs[: len(rated)].float().mean(0).bfloat16()
    targets = torch.tensor(rated["rating"].to_numpy()).float()
    # Networks with the states and without them err differently, so their mean is better.
    widths = [without_states, inputs.shape[1]] * (NETWORKS // 2)
    guesses = [_guess(inputs[:, :width], targets - targets.mean()) for width in widths]
    return (targets.mean() + torch.stack(guesses).mean(0)).numpy()


def _guess(inputs: torch.Tensor, targets: torch.Tensor) -> torch.Tensor:
    """From the first rows, which have the targets, for the rest."""
    masks = ((torch.rand(4096, inputs.shape[1]) > 0.4) / 0.6).bfloat16()
    network = nn.Sequential(nn.Linear(inputs.shape[1], 256), nn.GELU(), nn.Linear(256, 1))
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.3, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 2e-3, STEPS)
    with torch.autocast("cpu", torch.bfloat16, cache_enabled=False):
        for rows in torch.randint(len(targets), (STEPS, 256)):
            guesses = network(inputs[rows] * masks[torch.randint(len(masks), (len(rows),))])
            nn.functional.mse_loss(guesses[:, 0].float(), targets[rows]).backward()
            optimizer.step()
            optimizer.zero_grad()
            schedule.step()
        with torch.no_grad():
            return network(inputs[len(targets) :])[:, 0].float()
