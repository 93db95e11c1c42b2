"""Fit `phrase_concreteness` to Muraki's ratings: `python -m training.models.phrases`.

It learns from all phrases of two words but those of the test fold. Settings were chosen on fold 1.
"""

from dataclasses import replace

import numpy as np
import polars as pl
from torch.nn.functional import mse_loss

from lexdim.models.nonliteral import without
from lexdim.models.pair_network import PairNetwork
from lexdim.models.phrases import rating_features
from training.folders import MODELS
from training.judgements import TEST_FOLD, rated_phrases
from training.models import labels
from training.models.networks import Examples, Settings, features_of, save, train
from training.models.phrase_teacher import corpus_pairs, teach

TEACHER_WEIGHT = 1.5
_CENTRE = 3.5
_TAUGHT: dict[tuple[str, ...], np.ndarray] = {}
SETTINGS = Settings(members=4, hidden=48, steps=10_000, decay=0.08, noise=0.1)


def fit(
    table: pl.DataFrame, settings: Settings = SETTINGS, leave_out: tuple[str, ...] = ()
) -> PairNetwork:
    """From the rated phrases, and from corpus pairs as a teacher trained on them rates those."""
    table, unrated = labels.for_training(table), corpus_pairs()
    weight = np.r_[np.where(table["is_pair"], 1.0, 0.6), np.full(len(unrated), TEACHER_WEIGHT)]
    ratings = np.r_[table["rating"], _taught(table, unrated)]
    features = features_of(
        pl.concat([part.select("adjective", "noun") for part in (table, unrated)])
    )
    examples = Examples.of(
        without(features, *leave_out),
        rating_features(MODELS.table, features),
        ratings - _CENTRE,
        weight,
    )
    network = train(examples, mse_loss, settings)
    return replace(network, offset=network.offset + _CENTRE)


def _taught(table: pl.DataFrame, unrated: pl.DataFrame) -> np.ndarray:
    if (key := tuple(table["word"])) not in _TAUGHT:
        _TAUGHT[key] = teach(table, unrated)
    return _TAUGHT[key]


if __name__ == "__main__":
    save("phrases", fit(rated_phrases().filter(pl.col("fold") != TEST_FOLD)))
