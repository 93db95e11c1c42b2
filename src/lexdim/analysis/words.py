"""The table that `words` gives."""

import numpy as np
import polars as pl

from lexdim.analysis.basis import Basis
from lexdim.analysis.columns import Result, declared
from lexdim.base.arrays import MISSING, Flags, Floats, column_at, distinct
from lexdim.english.morphology import Mapping, convert, lemmas
from lexdim.english.words import Words
from lexdim.lexicon import measures
from lexdim.lexicon.evidence import Evidence
from lexdim.lexicon.norms import dominant_modality
from lexdim.models.concreteness import Concreteness
from lexdim.models.subjectivity import subjectivity

# A word alone has no word class, so its lemma is sought in each, in this order.
ANY_CLASS: tuple[Mapping, ...] = ("noun", "adjective", "verb")


def counted_words(basis: Basis, min_count: int) -> pl.DataFrame:
    is_counted = pl.any_horizontal(
        pl.col("adjective", "noun", "adjective_pairs", "noun_pairs") >= min_count
    )
    entries = (
        basis.evidence.profile_table.filter(is_counted)
        .select("word")
        .drop_nulls()
        .collect()
        .to_series()
    )
    lemma = Words.of(entries)
    return _table(basis, lemma, lemma, lemma)


def words_table(basis: Basis, entries: pl.Series) -> pl.DataFrame:
    values, positions = distinct(entries.fill_null(""))
    forms, rows = Words.written(values).distinct()
    table = _table(basis, forms, lemmas(forms, "adjective"), lemmas(forms, "noun"))
    return table[rows[positions]].with_columns(word=entries)


def _table(basis: Basis, forms: Words, adjectives: Words, nouns: Words) -> pl.DataFrame:
    evidence, manifest = basis.evidence, basis.evidence.manifest
    as_adjective, as_noun = evidence.profile(adjectives), evidence.profile(nouns)
    occurrences = evidence.profile(convert(forms, "spelling"))["occurrences"]
    rated = basis.concreteness(forms, *ANY_CLASS)
    is_known = is_a_word(
        forms, rated.value, occurrences + as_adjective["adjective"] + as_noun["noun"]
    )
    return declared(
        Result.WORDS,
        {
            "word": forms.series(),
            "concreteness": rated.value,
            "concreteness_source": sources(evidence, rated),
            "subjectivity": subjectivity(basis.models, evidence, adjectives),
            "subj_sum": measures.subj_sum(as_adjective, manifest),
            **measures.features(as_adjective, manifest),
            "expected_concreteness": as_adjective["expected_concreteness"],
            "subj_profile": as_noun["subj_profile"],
            "adjective_count": counts(
                measures.measured(as_adjective["adjective"], "words", manifest), is_known
            ),
            "noun_count": counts(measures.measured(as_noun["noun"], "words", manifest), is_known),
            "zipf": measures.zipf(occurrences, evidence.size),
            "modality": dominant_modality(forms, *ANY_CLASS),
        },
    )


def is_a_word(forms: Words, rating: Floats, occurrences: Floats) -> Flags:
    """A real word that the corpus lacks has a count of 0. A string that is no word has none."""
    return ~forms.is_unlisted() | ~np.isnan(rating) | (occurrences > 0)


def counts(values: Floats, is_known: Flags) -> pl.Series:
    return pl.Series(np.where(is_known, values, np.nan), nan_to_null=True).cast(pl.Int64)


def sources(evidence: Evidence, rated: Concreteness) -> pl.Series:
    is_estimated = (rated.norm_row == MISSING) & ~np.isnan(rated.value)
    return column_at(evidence.norms.table["source"], rated.norm_row).scatter(
        np.flatnonzero(is_estimated), "estimated"
    )
