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
from training.judgements import TEST_FOLD, rated_phrases
from training.models.networks import Examples, Settings, features_of, save, train

SETTINGS = Settings(members=4, hidden=48, products=0, steps=3500, decay=0.15, noise=1.0)


def fit(
    table: pl.DataFrame, settings: Settings = SETTINGS, leave_out: tuple[str, ...] = ()
) -> PairNetwork:
    features = features_of(table)
    weight = np.where(table["is_pair"], 1.0, 0.6)
    examples = Examples.of(
        without(features, *leave_out), rating_features(features), table["rating"] - 3.5, weight
    )
    return replace(network := train(examples, mse_loss, settings), offset=network.offset + 3.5)


if __name__ == "__main__":
    save("phrases", fit(rated_phrases().filter(pl.col("fold") != TEST_FOLD)))
