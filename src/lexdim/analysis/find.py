"""The rows that `find` gives."""

import polars as pl

from lexdim.analysis.columns import Result, declared
from lexdim.analysis.pairs import pair_columns
from lexdim.analysis.passages import Passage
from lexdim.base.arrays import Flags


def pair_rows(passage: Passage, is_english: Flags) -> pl.DataFrame:
    adjectives, nouns, pairs = passage.pair_adjectives, passage.pair_nouns, passage.pairs
    form = passage.tokens.form
    columns = {
        **passage.places(adjectives),
        "noun_start": passage.batch.start[nouns],
        "noun_end": passage.batch.end[nouns],
        "context": passage.contexts(adjectives),
        "adjective": pairs.adjectives[pairs.adjective].series(),
        "noun": pairs.nouns[pairs.noun].series(),
        **pair_columns(passage.basis, pairs, form[adjectives], form[nouns]),
        "nonliteral": passage.nonliteral[adjectives],
    }
    return declared(Result.FIND, columns).filter(is_english[columns["doc"]])
