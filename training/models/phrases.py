"""Fit `phrase_concreteness` to Muraki's ratings: `python -m training.models.phrases`.

It learns from all phrases of two words but those of the test fold. Settings were chosen on fold 1.
"""

from dataclasses import replace
from functools import cache

import numpy as np
import polars as pl
from torch.nn.functional import mse_loss

from lexdim.english.morphology import are_quantifiers, lemmas
from lexdim.english.words import Words
from lexdim.evidence import default_evidence
from lexdim.models.nonliteral import without
from lexdim.models.pair_network import PairNetwork
from lexdim.models.phrases import rating_features
from training import judgements
from training.models.networks import Examples, Settings, features_of, save, train

TEST_FOLD = 0
SETTINGS = Settings(members=3, hidden=64, products=12, steps=5000, decay=0.15, noise=0.5)


@cache
def rated_phrases() -> pl.DataFrame:
    """A phrase `is_pair` if the corpus mostly has its words as an adjective and a noun."""
    table, evidence = judgements.muraki(), default_evidence()
    first, last = (
        lemmas(Words.written(table["adjective"]), "adjective"),
        lemmas(Words.written(table["noun"]), "noun"),
    )
    of_first, of_last = evidence.profile(first), evidence.profile(last)
    is_pair = (2 * of_first["adjective"] > of_first["occurrences"]) & (
        2 * of_last["noun"] > of_last["occurrences"]
    )
    # By lemmas, so that a plural cannot give its singular away.
    fold = judgements.fold_of(first.series() + " " + last.series())
    return table.with_columns(is_pair=is_pair & ~are_quantifiers(first), fold=fold)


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
