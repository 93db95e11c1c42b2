"""Training a classifier on a user's labelled pairs."""

import numpy as np
import polars as pl

from lexdim.analysis.info import provenance
from lexdim.api.functions import load
from lexdim.api.lexicon import Lexicon
from lexdim.base.errors import check_choice
from lexdim.base.results import Report, Section
from lexdim.models.paper_features import FEATURE_SETS
from lexdim.models.trained import TrainedModel
from lexdim.study.classifying import (
    HEADINGS,
    classifier,
    cross_validate,
    describe_task,
    distinct_examples,
)
from lexdim.study.labelled import Labelled, read_pairs
from lexdim.study.performance import worst_errors
from lexdim.study.transformer import PairFeatures


def train(
    labelled: Labelled, *, lexicon: Lexicon | None = None, features: str = "extended"
) -> tuple[TrainedModel, Report]:
    """A model fitted on all the pairs, and a report on how it does under cross-validation."""
    check_choice("feature set", features, FEATURE_SETS)
    lexicon, given = lexicon or load(), read_pairs(labelled)
    pairs = distinct_examples(given)
    table, held_out = cross_validate(lexicon, pairs)
    matrix = PairFeatures(features, lexicon).transform(pairs)
    pipeline = classifier(matrix.shape[1]).fit(matrix, pairs["label"].to_numpy())
    scaler, regression = pipeline[-2], pipeline[-1]
    weights, intercepts = regression.coef_ / scaler.scale_, regression.intercept_
    if len(weights) == 1:  # two classes have one set of weights, for the second
        weights, intercepts = np.r_[0 * weights, weights], np.r_[0, intercepts]
    model = TrainedModel(
        classes=regression.classes_.tolist(),
        feature_set=features,
        features=list(FEATURE_SETS[features]),
        means=scaler.mean_.tolist(),
        weights=weights.tolist(),
        intercepts=intercepts.tolist(),
        provenance=provenance(lexicon.basis),
        examples=[list(row) for row in pairs.iter_rows()],
    )
    predictions = given.unique(pairs.columns, keep="first", maintain_order=True).with_columns(
        predicted=pl.Series(model.classes).gather(held_out[features].argmax(axis=1)),
        confidence=held_out[features].max(axis=1),
    )
    sections = [
        Section(
            "Cross-validation",
            [describe_task(pairs), f"The saved model is {features}."],
            {"accuracy": table},
            headings=HEADINGS,
        ),
        worst_errors(predictions),
    ]
    return model, Report("A model of your labels", sections, model.provenance)
