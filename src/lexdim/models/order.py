"""The natural order of adjectives before a noun."""

import warnings

import numpy as np
import polars as pl

from lexdim.arrays import MISSING, Floats
from lexdim.english.morphology import are_quantifiers, convert, lemmas
from lexdim.english.words import Words
from lexdim.errors import LexdimWarning, listing
from lexdim.evidence import Evidence
from lexdim.models.shrinkage import adjective_features
from lexdim.models.word_table import nearest_rows, weights, word_values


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


def earliness(evidence: Evidence, forms: Words) -> Floats:
    """The difference between two of these is the log odds that the first word comes first."""
    term = np.nan_to_num(word_values("order")[nearest_rows(lemmas(forms, "adjective"))])
    return (form_features(evidence, forms) * weights("order")["slopes"]).sum(axis=1) + term


def natural_order(evidence: Evidence, adjectives: pl.Series) -> list[str]:
    if adjectives.is_empty():
        return []
    forms = Words.written(adjectives)
    plain = lemmas(forms, "adjective")
    is_unknown = (
        (nearest_rows(plain) == MISSING)
        & (evidence.profile(plain)["adjective"] == 0)
        & ~are_quantifiers(forms)
    )
    if is_unknown.any():
        message = (
            f"Nothing is known of {listing(map(repr, adjectives.filter(is_unknown)), 5)}, so the "
            "order is a guess."
        )
        warnings.warn(message, LexdimWarning, stacklevel=4)
    ranked = sorted(zip((-earliness(evidence, forms)).tolist(), adjectives, strict=True))
    return [adjective for _, adjective in ranked]
