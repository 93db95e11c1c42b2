"""A classifier trained on a user's own labels, saved as one JSON file."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Final

import numpy as np

from lexdim.base.arrays import Floats, likeliest
from lexdim.base.errors import LexdimError
from lexdim.io.atomic import new_file, resolved
from lexdim.io.files import Location
from lexdim.lexicon.evidence import Evidence
from lexdim.models.pair_inputs import Pairs
from lexdim.models.paper_features import FEATURE_SETS, paper_features
from lexdim.models.word_table import WordTable

FORMAT: Final = "lexdim model"
FORMAT_VERSION: Final = 1


@dataclass(frozen=True, kw_only=True)
class TrainedModel:
    """A logistic regression. An unknown feature takes its training mean, which adds nothing."""

    classes: list[str]
    feature_set: str
    features: list[str]
    means: list[float]
    weights: list[list[float]]  # for each class, on the features less their means
    intercepts: list[float]
    provenance: dict[str, str]
    # Kept so that `evaluate` can tell which it was trained on, and a later release can fit again.
    examples: list[list[str]]

    def probabilities(self, table: WordTable, evidence: Evidence, pairs: Pairs) -> Floats:
        """A column for each class. A pair has NaN if nothing is known of one of its words."""
        features = paper_features(table, evidence, pairs, self.feature_set)
        centred = np.nan_to_num(features - self.means)
        scores = (
            np.column_stack([(centred * row).sum(axis=1) for row in self.weights]) + self.intercepts
        )
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        is_of_noun = np.array(
            [
                name in ("concreteness", "subj_profile") or name.startswith("noun")
                for name in self.features
            ]
        )
        is_unknown = np.isnan(features[:, is_of_noun]).all(axis=1) | np.isnan(
            features[:, ~is_of_noun]
        ).all(axis=1)
        return np.where(
            np.expand_dims(is_unknown, 1), np.nan, odds / odds.sum(axis=1, keepdims=True)
        )

    def columns(self, table: WordTable, evidence: Evidence, pairs: Pairs) -> dict[str, Any]:
        probabilities = self.probabilities(table, evidence, pairs)
        label, highest = likeliest(self.classes, probabilities)
        columns = {"model_label": label, "model_probability": highest}
        return columns | {f"p_{name}": probabilities[:, i] for i, name in enumerate(self.classes)}

    def to_json(self) -> str:
        return json.dumps({"format": FORMAT, "format_version": FORMAT_VERSION} | asdict(self))

    def save(self, location: Location) -> None:
        with new_file(check_destination(location)) as path:
            path.write_text(self.to_json() + "\n", encoding="utf-8")

    @classmethod
    def load(cls, location: Location) -> "TrainedModel":
        if not resolved(location).exists():
            raise FileNotFoundError(2, "No such model", str(location))
        if not (saved := _read(resolved(location))):
            raise LexdimError(f"{location} is not a lexdim model. Make one with lexdim train.")
        if saved.get("format_version") != FORMAT_VERSION:
            raise LexdimError(
                f"{location} has format version {saved.get('format_version')}, which needs a "
                "newer lexdim."
            )
        try:
            model = cls(
                **{name: value for name, value in saved.items() if not name.startswith("format")}
            )
            shapes = [
                np.array(part, float).shape
                for part in (model.weights, model.means, model.intercepts)
            ]
            classes, features = len(model.classes), len(FEATURE_SETS[model.feature_set])
            if shapes != [(classes, features), (features,), (classes,)]:
                raise ValueError("its weights do not fit its features")
        except (KeyError, TypeError, ValueError) as error:
            raise LexdimError(
                f"The model {location} is damaged ({error}). Train it again."
            ) from error
        return model


def _read(path: Path) -> dict[str, Any] | None:
    try:
        saved = json.loads(path.read_bytes())
    except (OSError, ValueError):
        return None
    return saved if isinstance(saved, dict) and saved.get("format") == FORMAT else None


def check_destination(location: Location) -> Path:
    path = resolved(location)
    if path.exists() and not _read(path):
        raise LexdimError(
            f"{location} exists and is not a lexdim model, so it is left alone. Choose another "
            "name."
        )
    return path
