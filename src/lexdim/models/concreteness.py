"""A word's concreteness: the human rating if there is one, and otherwise an estimate."""

from dataclasses import dataclass

import numpy as np

from lexdim.base.arrays import MISSING, Floats, Integers, take
from lexdim.english.morphology import Mapping, convert
from lexdim.english.words import Words
from lexdim.lexicon.norms import STANDARD_SCALE, Norms, default_norms
from lexdim.models.word_table import WordTable


@dataclass(frozen=True)
class Concreteness:
    value: Floats
    norm_row: Integers  # MISSING for an estimate


def concreteness(
    table: WordTable, norms: Norms, words: Words, *to_lemma: Mapping | Words
) -> Concreteness:
    """On the norms' scale. Estimates run from 1 to 5, so norms on another scale get none."""
    rows = norms.rows(words, *to_lemma)
    value = take(norms.ratings, rows)
    if norms.scale == STANDARD_SCALE and len(unrated := (rows == MISSING).nonzero()[0]):
        ways = [way[unrated] if isinstance(way, Words) else way for way in to_lemma]
        value[unrated] = estimate(table, words[unrated], *ways)
    return Concreteness(value, rows)


def standard_concreteness(table: WordTable, norms: Norms, lemmas: Words) -> Floats:
    """From 1 to 5, for a model: a user's rating converted, else the default value."""
    value = concreteness(table, default_norms(), lemmas).value
    if norms is default_norms():
        return value
    own = norms.standardize(norms.rate(lemmas))
    return np.where(np.isnan(own), value, own)


def estimate(table: WordTable, words: Words, *to_lemma: Mapping | Words) -> Floats:
    """From the table, or from the words that a rare word is made of."""
    value = table.values("concreteness")[table.own_rows(words, *to_lemma)]
    if len(missing := np.isnan(value).nonzero()[0]):
        way = to_lemma[0] if to_lemma else words
        lemmas = way[missing] if isinstance(way, Words) else convert(words[missing], way)
        value[missing] = from_parts(table, lemmas.strings(), default_norms())
    return value


def _part_values(table: WordTable, parts: list[str], norms: Norms) -> Floats:
    words = Words.of(parts)
    rated = norms.rate(words)
    return np.where(np.isnan(rated), table.values("concreteness")[table.own_rows(words)], rated)


def from_parts(table: WordTable, words: list[str], norms: Norms) -> Floats:
    value = np.full(len(words), np.nan)
    derived = {at: found for at, word in enumerate(words) if (found := table.derivation_of(word))}
    if derived:
        kinds, heads, firsts = zip(*derived.values(), strict=True)
        intercept, of_head, of_first = table.derivation_lines[list(kinds)].T
        head, first = _part_values(table, [*heads, *firsts], norms).reshape(2, -1)
        value[list(derived)] = (intercept + of_head * head + of_first * first).clip(1, 5).round(2)
    return value
