"""The table that `pairs` gives, whose columns `find` shares."""

import numpy as np
import polars as pl

from lexdim import measures
from lexdim.arrays import Floats, Integers, frame
from lexdim.english.morphology import Mapping, lemmas
from lexdim.english.words import Words
from lexdim.evidence import Evidence
from lexdim.lookup.words import counts, is_a_word
from lexdim.models import modification, nonliteral
from lexdim.models.concreteness import concreteness
from lexdim.models.pair_features import PairFeatures, Pairs
from lexdim.models.phrases import phrase_concreteness
from lexdim.models.subjectivity import subjectivity
from lexdim.models.trained import TrainedModel

_PAIRS_AT_ONCE = 500_000


def written_pairs(written: pl.DataFrame) -> tuple[Pairs, Words, Words]:
    """The lemmas of the columns `adjective` and `noun`, and the forms as written."""
    adjectives, nouns = (
        Words.written(written[name].fill_null("")) for name in ("adjective", "noun")
    )
    return Pairs.of(_lemmas(adjectives, "adjective"), _lemmas(nouns, "noun")), adjectives, nouns


def _lemmas(forms: Words, mapping: Mapping) -> Words:
    distinct, positions = forms.distinct()
    return lemmas(distinct, mapping)[positions]


def pairs_table(
    evidence: Evidence, model: TrainedModel | None, written: pl.DataFrame, positions: Integers
) -> pl.DataFrame:
    parts = [
        written.slice(start, _PAIRS_AT_ONCE)
        for start in range(0, len(written) or 1, _PAIRS_AT_ONCE)
    ]
    table = pl.concat(pair_columns(evidence, model, *written_pairs(part)) for part in parts)
    return written.hstack(table)[positions]


def attested_pairs(evidence: Evidence, model: TrainedModel | None, min_count: int) -> pl.DataFrame:
    """Every pair of the lexicon, commonest first."""
    table = evidence.pairs
    rows = np.argsort(-table.count, kind="stable")[: np.count_nonzero(table.count >= min_count)]
    adjectives = Words.of(table.adjectives.words)[table.adjective[rows]]
    nouns = Words.of(table.nouns.words)[table.noun[rows]]
    parts = (
        slice(start, start + _PAIRS_AT_ONCE) for start in range(0, len(rows) or 1, _PAIRS_AT_ONCE)
    )
    columns = pl.concat(
        pair_columns(
            evidence, model, Pairs.of(adjectives[part], nouns[part]), adjectives[part], nouns[part]
        )
        for part in parts
    )
    return pl.DataFrame({"adjective": adjectives.series(), "noun": nouns.series()}).hstack(columns)


def pair_columns(
    evidence: Evidence,
    model: TrainedModel | None,
    pairs: Pairs,
    adjective_forms: Words,
    noun_forms: Words,
    context: Floats | None = None,
) -> pl.DataFrame:
    """Every column after `adjective` and `noun`.

    With `context`, `nonliteral` is for running text.
    """
    manifest, at_adjective, at_noun = evidence.manifest, pairs.adjective, pairs.noun
    of_adjective, of_noun = evidence.profile(pairs.adjectives), evidence.profile(pairs.nouns)
    forms, at_form = noun_forms.distinct()
    rating = concreteness(evidence.norms, forms, "noun").value[at_form]
    expected = of_adjective["expected_concreteness"][at_adjective]
    count = evidence.pair_counts(pairs.adjectives[at_adjective], pairs.nouns[at_noun])
    adjective_subjectivity = subjectivity(evidence, pairs.adjectives)
    is_known = is_a_word(pairs.adjectives, adjective_subjectivity, of_adjective["occurrences"])[
        at_adjective
    ]
    is_known = (is_known & is_a_word(noun_forms, rating, of_noun["noun"][at_noun])) | (count > 0)

    features = PairFeatures.of(evidence, pairs)
    alone = nonliteral.alone(features)
    kind, kind_probability = modification.classify(features, alone)
    columns = {
        "count": counts(measures.measured(count, "pairs", manifest), is_known),
        "log_dice": measures.log_dice(
            count, of_adjective["adjective_pairs"][at_adjective], of_noun["noun_pairs"][at_noun]
        ),
        "nonliteral": alone if context is None else nonliteral.in_context(features, context),
        "modification": kind,
        "modification_probability": kind_probability,
        "delta": measures.delta(expected, rating),
        "concreteness": rating,
        "expected_concreteness": expected,
        "subjectivity": adjective_subjectivity[at_adjective],
        "subj_sum": measures.subj_sum(of_adjective, manifest)[at_adjective],
        "subj_profile": of_noun["subj_profile"][at_noun],
        "phrase_concreteness": phrase_concreteness(
            evidence.norms, features, adjective_forms, noun_forms
        ),
    }
    return frame(columns | (model.columns(evidence, pairs) if model else {}))
