"""The features of the paper's classifiers, and of the models that users train."""

from typing import Final

import numpy as np

from lexdim.base.arrays import Floats
from lexdim.lexicon import measures
from lexdim.lexicon.evidence import Evidence
from lexdim.lexicon.rates import FEATURES
from lexdim.models.concreteness import standard_concreteness
from lexdim.models.pair_inputs import Pairs
from lexdim.models.word_table import WordTable

_DIMENSIONS = 32  # a few hundred labels cannot support more

_CONCRETENESS = ("concreteness", "expected_concreteness")
_SUBJECTIVITY = ("subj_sum", "subj_profile")
_VECTORS = tuple(
    f"{part}_{index}" for part in ("adjective", "noun") for index in range(_DIMENSIONS)
)
FEATURE_SETS: Final = {
    "concreteness": _CONCRETENESS,
    "subjectivity": _SUBJECTIVITY,
    "combined": _CONCRETENESS + _SUBJECTIVITY,
    "extended": (
        *_CONCRETENESS,
        *_SUBJECTIVITY,
        *FEATURES,
        "adjective_concreteness",
        "interaction",
        "similarity",
        *_VECTORS,
    ),
}


def paper_features(table: WordTable, evidence: Evidence, pairs: Pairs, feature_set: str) -> Floats:
    """A row for each pair, with NaN for what is unknown, and concreteness from 1 to 5."""
    manifest, norms = evidence.manifest, evidence.norms
    of_adjective = evidence.profile(pairs.adjectives)
    by_adjective = measures.features(of_adjective, manifest) | {
        "expected_concreteness": norms.standardize(of_adjective["expected_concreteness"]),
        "subj_sum": measures.subj_sum(of_adjective, manifest),
        "adjective_concreteness": standard_concreteness(table, norms, pairs.adjectives),
    }
    columns = {name: values[pairs.adjective] for name, values in by_adjective.items()} | {
        "concreteness": standard_concreteness(table, norms, pairs.nouns)[pairs.noun],
        "subj_profile": evidence.profile(pairs.nouns)["subj_profile"][pairs.noun],
    }
    if feature_set == "extended":
        adjective, noun = (table.vectors_of(words) for words in (pairs.adjectives, pairs.nouns))
        lengths = (
            np.linalg.norm(adjective, axis=1)[pairs.adjective]
            * np.linalg.norm(noun, axis=1)[pairs.noun]
        )
        columns["similarity"] = (
            np.einsum("ij,ij->i", adjective[pairs.adjective], noun[pairs.noun]) / lengths
        )
        columns["interaction"] = (columns["expected_concreteness"] - 3) * (
            columns["concreteness"] - 3
        )
        leading = np.c_[adjective[pairs.adjective, :_DIMENSIONS], noun[pairs.noun, :_DIMENSIONS]]
        columns |= dict(zip(_VECTORS, leading.T, strict=True))
    return np.column_stack([columns[name] for name in FEATURE_SETS[feature_set]])
