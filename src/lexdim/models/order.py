"""The natural order of adjectives before a noun."""

import warnings
from typing import Final

import numpy as np
import polars as pl

from lexdim.base.arrays import MISSING, Floats
from lexdim.base.errors import LexdimError, LexdimWarning, listing
from lexdim.english.morphology import are_quantifiers, convert, lemmas
from lexdim.english.words import Words
from lexdim.lexicon.evidence import Evidence
from lexdim.models.fitted import Models
from lexdim.models.shrinkage import adjective_features

MOST_ADJECTIVES: Final = 1000
_MODEL_WEIGHT: Final = 3  # in sightings of the two adjectives together


def form_features(evidence: Evidence, forms: Words) -> Floats:
    """The lemma's rates, and whether the form is a comparative, a superlative, or no adjective."""
    is_graded = convert(forms, "adjective").ids != forms.ids
    strings = forms.strings()
    is_superlative = is_graded & [form.endswith("st") for form in strings]
    is_number = [form[:1].isdigit() for form in strings]
    kinds = np.column_stack(
        [is_graded & ~is_superlative, is_superlative, are_quantifiers(forms), is_number]
    )
    return np.hstack([adjective_features(evidence, lemmas(forms, "adjective")), kinds])


def earliness(models: Models, evidence: Evidence, forms: Words) -> Floats:
    """The difference between two of these is the log odds that the first word comes first."""
    term = np.nan_to_num(
        models.table.values("order")[models.table.nearest_rows(lemmas(forms, "adjective"))]
    )
    return (form_features(evidence, forms) * models.weights("order")["slopes"]).sum(axis=1) + term


def comes_first(models: Models, first: Words, second: Words, gap: Floats) -> Floats:
    """The probability of this order: what the gap in `earliness` says, and then the corpus."""
    spelled = [convert(forms, "spelling") for forms in (first, second)]
    this_way, other_way = (
        models.sequences.counts_of(*spelled),
        models.sequences.counts_of(*spelled[::-1]),
    )
    return (this_way + _MODEL_WEIGHT / (1 + np.exp(-gap))) / (this_way + other_way + _MODEL_WEIGHT)


def natural_order(models: Models, evidence: Evidence, adjectives: pl.Series) -> list[str]:
    if len(adjectives) > MOST_ADJECTIVES:
        raise LexdimError(
            f"order takes up to {MOST_ADJECTIVES:,} adjectives for one noun, not "
            f"{len(adjectives):,}."
        )
    if adjectives.is_empty():
        return []
    forms = Words.written(adjectives)
    plain = lemmas(forms, "adjective")
    is_unknown = (
        (models.table.nearest_rows(plain) == MISSING)
        & (evidence.profile(plain)["adjective"] == 0)
        & ~are_quantifiers(forms)
    )
    if is_unknown.any():
        unknown = listing(map(repr, adjectives.filter(is_unknown)), 5)
        warnings.warn(
            f"Nothing is known of {unknown}, so the order is a guess.", LexdimWarning, stacklevel=4
        )
    scores = earliness(models, evidence, forms)
    first, second = np.indices((len(forms), len(forms))).reshape(2, -1)
    chances = comes_first(models, forms[first], forms[second], scores[first] - scores[second])
    # Each adjective goes by how many of the others it is expected to precede.
    places = (-chances.reshape(len(forms), -1).sum(axis=1)).round(9)
    return [adjective for _, adjective in sorted(zip(places.tolist(), adjectives, strict=True))]
