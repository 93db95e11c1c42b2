"""The table that `words` gives."""

import numpy as np
import polars as pl

from lexdim.analysis.basis import Basis
from lexdim.analysis.columns import Result, declared
from lexdim.annotate.tokens import WordClass
from lexdim.base.arrays import MISSING, Flags, Floats, column_at, distinct
from lexdim.english.morphology import Mapping, convert, lemmas
from lexdim.english.words import Words
from lexdim.lexicon import measures
from lexdim.lexicon.evidence import Evidence
from lexdim.lexicon.manifest import Manifest
from lexdim.lexicon.norms import dominant_modality
from lexdim.models.concreteness import Concreteness
from lexdim.models.pair_inputs import PairInputs, Pairs
from lexdim.models.phrases import phrase_concreteness
from lexdim.models.subjectivity import subjectivity, subjectivity_source

# A word alone has no word class, so its lemma is sought in each, in this order.
ANY_CLASS: tuple[Mapping, ...] = ("noun", "adjective", "verb")


def counted_words(basis: Basis, min_count: int) -> pl.DataFrame:
    is_counted = pl.any_horizontal(
        pl.col("adjective", "noun", "adjective_pairs", "noun_pairs") >= min_count
    )
    profiles = basis.evidence.profile_table
    lemma = Words.of(profiles.filter(is_counted).select("word").drop_nulls().collect().to_series())
    return _table(basis, lemma, lemma, lemma)


def words_table(basis: Basis, entries: pl.Series) -> pl.DataFrame:
    values, positions = distinct(entries.fill_null(""))
    written = Words.written(values)
    forms, rows = written.distinct()
    table = _table(basis, forms, lemmas(forms, "adjective"), lemmas(forms, "noun"))[rows]
    is_name = _are_names(basis, values, written)
    if is_name.any():
        # "China" is not the porcelain, nor "US" the pronoun.
        of_the_word = pl.col(
            "concreteness",
            "concreteness_source",
            "rated_as",
            "modality",
            *(n.name for n in basis.added),
        )
        table = table.with_columns(
            pl.when(~is_name).then(of_the_word),
            word_class=pl.when(is_name).then(pl.lit("proper noun")).otherwise("word_class"),
        )
    return table[positions].with_columns(word=entries)


def _are_names(basis: Basis, entries: pl.Series, forms: Words) -> pl.Series:
    """Whether each is a name that is only spelt like a word."""
    facts = basis.models.facts
    is_capitalized, is_in_capitals = (
        entries.str.contains(pattern).to_numpy() for pattern in (r"^\s*\p{Lu}", r"^\P{Ll}*$")
    )
    # Lists of stimuli are often in capitals, so CHIP and NET are words, though also acronyms.
    is_a_content_word = facts.of("word_class", forms) > WordClass.PROPER_NOUN
    is_the_word = (is_in_capitals & is_a_content_word) | forms.are_in("rated-names")
    return pl.Series(facts.are_names(forms, is_capitalized, is_in_capitals) & ~is_the_word)


def _table(basis: Basis, forms: Words, adjectives: Words, nouns: Words) -> pl.DataFrame:
    evidence, manifest, facts = basis.evidence, basis.evidence.manifest, basis.models.facts
    as_adjective, as_noun = evidence.profile(adjectives), evidence.profile(nouns)
    occurrences = evidence.profile(convert(forms, "spelling"))["occurrences"]
    written, rated = forms.series(), basis.concreteness(forms, *ANY_CLASS)
    _estimate_phrases(basis, written, rated)
    is_known = is_a_word(
        forms, rated.value, occurrences + as_adjective["adjective"] + as_noun["noun"]
    )
    is_known &= ~written.str.contains(" ", literal=True).to_numpy()  # no phrase is counted
    is_known &= ~lacks_own_counts(manifest, forms)
    columns = {
        "word": written,
        "concreteness": rated.value,
        **sources(evidence, rated),
        "subjectivity": (value := subjectivity(basis.models, evidence, adjectives)),
        "subjectivity_source": subjectivity_source(basis.models, adjectives, value),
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
        "general_zipf": facts.general_zipf(forms),
        "letters": written.str.count_matches(r"\p{L}").replace(0, None),
        "syllables": facts.syllables(forms),
        "word_class": pl.Series([None, *WordClass.NAMES[1:]]).gather(facts.of("word_class", forms)),
    }
    added = {norm.name: norm.norms.rate(forms, *ANY_CLASS) for norm in basis.added}
    return declared(Result.WORDS, columns | added)


def _estimate_phrases(basis: Basis, written: pl.Series, rated: Concreteness) -> None:
    """An unrated phrase of two words gets the estimate that `pairs` gives it."""
    has_two = written.str.count_matches(" ", literal=True).to_numpy() == 1
    if len(at := (has_two & (rated.norm_row == MISSING)).nonzero()[0]):
        first, last = (Words.of(written.gather(at).str.split(" ").list.get(n)) for n in (0, 1))
        pairs = Pairs.of(lemmas(first, "adjective"), lemmas(last, "noun"))
        inputs = PairInputs.of(basis.models.table, basis.evidence, pairs)
        rated.value[at] = phrase_concreteness(
            basis.models, basis.evidence.norms, inputs, first, last
        )


def is_a_word(forms: Words, rating: Floats, occurrences: Floats) -> Flags:
    """A real word that the corpus lacks has a count of 0. A string that is no word has none."""
    return ~forms.is_unlisted() | ~np.isnan(rating) | (occurrences > 0)


def lacks_own_counts(manifest: Manifest, forms: Words) -> Flags:
    """Format 1 counted "cheque" as "check", so it cannot say how many there were."""
    if all(source.digest_of_ends for source in manifest.sources):
        return np.zeros(len(forms), bool)
    return forms.are_in("distinct-spellings")


def counts(values: Floats, is_known: Flags) -> pl.Series:
    return pl.Series(np.where(is_known, values, np.nan), nan_to_null=True).cast(pl.Int64)


def sources(evidence: Evidence, rated: Concreteness) -> dict[str, pl.Series]:
    """Where each concreteness came from."""
    table, rows = evidence.norms.table, rated.norm_row
    estimated = np.flatnonzero((rows == MISSING) & ~np.isnan(rated.value))
    return {
        "concreteness_source": column_at(table["source"], rows).scatter(estimated, "estimated"),
        "rated_as": column_at(table["word"], rows),
    }
