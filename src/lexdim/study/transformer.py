"""The features of `train` as a scikit-learn transformer."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin

from lexdim.analysis.pairs import written_pairs
from lexdim.api.functions import load
from lexdim.api.lexicon import Lexicon
from lexdim.base.arrays import Floats
from lexdim.base.errors import check_choice
from lexdim.io.values import as_pairs
from lexdim.models.paper_features import FEATURE_SETS, paper_features


class PairFeatures(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Phrases, (adjective, noun) rows, or a frame with those columns, to a matrix.

    `features` is "concreteness", "subjectivity", "combined" or "extended". What is unknown is NaN,
    so follow it with an imputer.
    """

    def __init__(self, features: str = "extended", lexicon: Lexicon | None = None) -> None:
        self.features = features
        self.lexicon = lexicon

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        return tags

    def fit(self, X: Any, y: Any = None) -> Self:
        return self

    def transform(self, X: Any) -> Floats:
        written, positions = as_pairs(X)
        basis = (self.lexicon or load()).basis
        feature_set = check_choice("feature set", self.features, FEATURE_SETS)
        return paper_features(
            basis.models.table, basis.evidence, written_pairs(written)[0], feature_set
        )[positions]

    def get_feature_names_out(self, input_features: Any = None) -> Any:
        return np.array(FEATURE_SETS[self.features], object)
