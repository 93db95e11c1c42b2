"""The table that `pairs` gives, whose columns `find` shares."""

from typing import Any

import numpy as np
import polars as pl

from lexdim.analysis.basis import Basis
from lexdim.analysis.columns import Result, declared
from lexdim.analysis.words import counts, is_a_word, lacks_own_counts
from lexdim.base.arrays import Integers
from lexdim.english.morphology import Mapping, lemmas
from lexdim.english.words import Words
from lexdim.lexicon import measures
from lexdim.lexicon.evidence import default_evidence
from lexdim.models import modification, nonliteral
from lexdim.models.pair_inputs import PairInputs, Pairs
from lexdim.models.phrases import phrase_concreteness
from lexdim.models.subjectivity import subjectivity

_PAIRS_AT_ONCE = 500_000


def written_pairs(written: pl.DataFrame) -> tuple[Pairs, Words, Words]:
    """The lemmas of the columns `adjective` and `noun`, and the forms as written."""
    adjectives, nouns = (
        Words.written(written[name].fill_null("")) for name in ("adjective", "noun")
    )
    return Pairs.of(_lemmas(adjectives, "adjective"), _lemmas(nouns, "noun")), adjectives, nouns


def pair_lemmas(written: pl.DataFrame) -> pl.DataFrame:
    """The columns `adjective` and `noun` as lemmas, as `find` gives them."""
    pairs = written_pairs(written)[0]
    adjectives, nouns = pairs.adjectives[pairs.adjective], pairs.nouns[pairs.noun]
    return pl.DataFrame({"adjective": adjectives.series(), "noun": nouns.series()})


def _lemmas(forms: Words, mapping: Mapping) -> Words:
    distinct, positions = forms.distinct()
    return lemmas(distinct, mapping)[positions]


def pairs_table(basis: Basis, written: pl.DataFrame, positions: Integers) -> pl.DataFrame:
    parts = (written[part] for part in _parts(len(written)))
    return pl.concat(_table(basis, part, *written_pairs(part)) for part in parts)[positions]


def attested_pairs(basis: Basis, min_count: int) -> pl.DataFrame:
    """Every pair of the lexicon, commonest first."""
    table = basis.evidence.pairs
    rows = np.argsort(-table.count, kind="stable")[: np.count_nonzero(table.count >= min_count)]
    adjectives = Words.of(table.adjectives.words)[table.adjective[rows]]
    nouns = Words.of(table.nouns.words)[table.noun[rows]]
    names = pl.DataFrame({"adjective": adjectives.series(), "noun": nouns.series()})
    sides = ((names[part], adjectives[part], nouns[part]) for part in _parts(len(rows)))
    return pl.concat(_table(basis, part, Pairs.of(*words), *words) for part, *words in sides)


def _parts(rows: int) -> list[slice]:
    return [slice(start, start + _PAIRS_AT_ONCE) for start in range(0, rows or 1, _PAIRS_AT_ONCE)]


def _table(basis: Basis, names: pl.DataFrame, pairs: Pairs, *forms: Words) -> pl.DataFrame:
    return declared(Result.PAIRS, names.to_dict() | pair_columns(basis, pairs, *forms))


def pair_columns(
    basis: Basis, pairs: Pairs, adjective_forms: Words, noun_forms: Words
) -> dict[str, Any]:
    """Every column after `adjective` and `noun`."""
    evidence, models = basis.evidence, basis.models
    manifest, at_adjective, at_noun = evidence.manifest, pairs.adjective, pairs.noun
    of_adjective, of_noun = evidence.profile(pairs.adjectives), evidence.profile(pairs.nouns)
    forms, at_form = noun_forms.distinct()
    rating = basis.concreteness(forms, "noun").value[at_form]
    expected = of_adjective["expected_concreteness"][at_adjective]
    features = PairInputs.of(models.table, evidence, pairs)
    count = features.usual_count
    if evidence is not default_evidence():
        count = evidence.pair_counts(pairs.adjectives[at_adjective], pairs.nouns[at_noun])
    adjective_subjectivity = subjectivity(models, evidence, pairs.adjectives)
    is_known = is_a_word(pairs.adjectives, adjective_subjectivity, of_adjective["occurrences"])[
        at_adjective
    ]
    is_known = (is_known & is_a_word(noun_forms, rating, of_noun["noun"][at_noun])) | (count > 0)
    is_known &= ~lacks_own_counts(manifest, pairs.adjectives)[at_adjective]
    is_known &= ~lacks_own_counts(manifest, pairs.nouns)[at_noun]

    alone = nonliteral.alone(models, features)
    kind, kind_probability = modification.classify(models, features, alone)
    columns = {
        "count": counts(measures.measured(count, "pairs", manifest), is_known),
        "log_dice": measures.log_dice(
            count, of_adjective["adjective_pairs"][at_adjective], of_noun["noun_pairs"][at_noun]
        ),
        "nonliteral": alone,
        "modification": kind,
        "modification_probability": kind_probability,
        "delta": measures.delta(expected, rating),
        "concreteness": rating,
        "expected_concreteness": expected,
        "subjectivity": adjective_subjectivity[at_adjective],
        "subj_sum": measures.subj_sum(of_adjective, manifest)[at_adjective],
        "subj_profile": of_noun["subj_profile"][at_noun],
        "phrase_concreteness": phrase_concreteness(
            models, evidence.norms, features, adjective_forms, noun_forms
        ),
    }
    for norm in basis.added:
        columns[f"adjective_{norm.name}"] = norm.norms.rate(adjective_forms, "adjective")
        columns[f"noun_{norm.name}"] = norm.norms.rate(noun_forms, "noun")
    return columns | (basis.trained.columns(models.table, evidence, pairs) if basis.trained else {})
