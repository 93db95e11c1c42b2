"""The rows that `find` gives."""

import re
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
import polars as pl

from lexdim.analysis.basis import Job
from lexdim.analysis.columns import Result, declared
from lexdim.analysis.pairs import pair_columns
from lexdim.analysis.passages import Passage
from lexdim.analysis.sought import Sought
from lexdim.annotate.tokens import WordClass
from lexdim.base.arrays import Flags, Integers
from lexdim.english.words import Words
from lexdim.io.values import Strings
from lexdim.models.pair_inputs import Pairs

_HYPHEN = re.compile(r"[-‐‑–]\s*|$")


@dataclass(frozen=True, kw_only=True)
class WordSearch(Job):
    """A job that finds only some words' pairs."""

    sought: Sought


def seeking(job: Job, word: Strings | None) -> Job:
    if word is None:
        return job
    return WordSearch(**{f.name: getattr(job, f.name) for f in fields(job)}, sought=Sought.of(word))


def pair_rows(passage: Passage, is_english: Flags) -> pl.DataFrame:
    adjectives, nouns, job = passage.pair_adjectives, passage.pair_nouns, passage.job
    if isinstance(job, WordSearch):
        lemmas = passage.lemmas(adjectives), passage.lemmas(nouns)
        is_sought = job.sought.has_word(*lemmas) | job.sought.has_pair(*lemmas)
        pairs = Pairs.of(lemmas[0][is_sought], lemmas[1][is_sought])
        rows = _open_pairs(passage, adjectives[is_sought], nouns[is_sought], pairs)
        rows = pl.concat([rows, *_hyphenated_pairs(passage, job.sought)]).sort("doc", "start")
    else:
        rows = _open_pairs(passage, adjectives, nouns, passage.pairs)
    return rows.filter(is_english[rows["doc"].to_numpy()])


def _open_pairs(
    passage: Passage, adjectives: Integers, nouns: Integers, pairs: Pairs
) -> pl.DataFrame:
    own = {
        "noun_start": passage.batch.start[nouns],
        "noun_end": passage.batch.end[nouns],
        "nonliteral": passage.in_context(adjectives).nonliteral,
    }
    form = passage.tokens.form
    return _rows(passage, adjectives, pairs, (form[adjectives], form[nouns]), own)


def _hyphenated_pairs(passage: Passage, sought: Sought) -> list[pl.DataFrame]:
    """Nouns such as fellow-citizens, which `compare` counts with the pair."""
    tokens, batch = passage.tokens, passage.batch
    at = np.flatnonzero(batch.spans.is_hyphenated & (tokens.word_class == WordClass.NOUN))
    at = at[passage.lemmas(at).series().str.contains("^[^-]+-[^-]+$").to_numpy()]
    adjectives, nouns = _halves(passage.lemmas(at))
    is_attested = passage.basis.evidence.pair_counts(adjectives, nouns) > 0
    kept = sought.has_pair(adjectives, nouns) | (sought.has_word(adjectives, nouns) & is_attested)
    if not len(at := at[kept]):
        return []
    hyphens = np.array([next(_HYPHEN.finditer(word)).span() for word in passage.written(at)])
    own = {
        "end": batch.start[at] + hyphens[:, 0],
        "noun_start": batch.start[at] + hyphens[:, 1],
        "noun_end": batch.end[at],
        "nonliteral": np.full(len(at), np.nan),  # the reader judged the whole word
    }
    pairs = Pairs.of(adjectives[kept], nouns[kept])
    return [_rows(passage, at, pairs, _halves(tokens.form[at]), own)]


def _halves(compounds: Words) -> tuple[Words, Words]:
    parts = [compound.partition("-") for compound in compounds.strings()]
    return Words.of(part[0] for part in parts), Words.of(part[2] for part in parts)


def _rows(
    passage: Passage, at: Integers, pairs: Pairs, forms: tuple[Words, Words], own: dict[str, Any]
) -> pl.DataFrame:
    columns = {
        **passage.places(at),
        "context": passage.contexts(at),
        "adjective": pairs.adjectives[pairs.adjective].series(),
        "noun": pairs.nouns[pairs.noun].series(),
        **pair_columns(passage.basis, pairs, *forms),
    }
    return declared(Result.FIND, columns | own)
