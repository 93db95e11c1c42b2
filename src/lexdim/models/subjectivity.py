"""An adjective's subjectivity, 0 to 1: a linear function of its rates, plus a term for the word."""

from functools import lru_cache, partial
from typing import Final

import numpy as np
import polars as pl

from lexdim.base.arrays import MISSING, Floats, column_at
from lexdim.english.morphology import are_quantifiers
from lexdim.english.words import Remembered, Words
from lexdim.lexicon.evidence import Evidence, default_evidence
from lexdim.models.fitted import Models
from lexdim.models.shrinkage import adjective_features

# A noun is mistaken for an adjective now and then, but not this often.
_LEAST_SHARE: Final = 0.1
_LEAST_LISTED_SHARE: Final = 0.02  # even a dictionary's adjective needs this: "umbrella" is none


def subjectivity(
    models: Models, evidence: Evidence, adjectives: Words, *, is_adjective: bool = False
) -> Floats:
    """NaN for a word that is no adjective. In running text, the sentence says that it is one."""
    table = models.table
    model, rows = models.weights("subjectivity"), table.nearest_rows(adjectives)
    term = np.nan_to_num(table.values("subjectivity")[rows])
    value = (
        (adjective_features(evidence, adjectives) * model["slopes"]).sum(axis=1)
        + model["intercept"]
        + term
    )
    is_known = (rows != MISSING) & is_adjective
    is_known |= models.facts.of("modifies_nouns", adjectives) > 0  # "marble", "stolen"
    for source in {default_evidence(), evidence} if not is_known.all() else ():
        profile = source.profile(adjectives)
        is_known |= profile["adjective"] > _LEAST_SHARE * np.maximum(
            profile["occurrences"], profile["noun"]
        )
        if source is default_evidence():
            is_listed = table.values("in-wordnet-as-adjective")[table.index.rows(adjectives)] > 0
            is_known |= is_listed & (profile["adjective"] >= _LEAST_LISTED_SHARE * profile["noun"])
    return np.where(is_known & ~are_quantifiers(adjectives), value.clip(0, 1).round(3), np.nan)


@lru_cache(maxsize=4)
def subjectivity_in_text(models: Models, evidence: Evidence) -> Remembered:
    return Remembered(partial(subjectivity, models, evidence, is_adjective=True), float)


def subjectivity_source(models: Models, adjectives: Words, values: Floats) -> pl.Series:
    """Whether each of the `values` that `subjectivity` gave is blended with a rating."""
    is_rated = np.isin(
        models.table.index.rows(adjectives), models.weights("subjectivity")["rated_rows"]
    )
    return column_at(
        pl.Series(["estimated", "blended"]), np.where(np.isnan(values), MISSING, is_rated)
    )
