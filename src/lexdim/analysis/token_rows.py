"""The rows that `score(per_token=True)` gives: the words behind each text's scores."""

import numpy as np
import polars as pl

from lexdim.analysis.columns import Result, declared
from lexdim.analysis.passages import Passage
from lexdim.analysis.words import sources
from lexdim.annotate.tokens import Role, WordClass
from lexdim.base.arrays import MISSING, Flags, Floats, Integers, column_at


def token_rows(passage: Passage, is_english: Flags) -> pl.DataFrame:
    words, tokens, units = passage.words, passage.tokens, passage.rated
    evidence, is_foreign = passage.basis.evidence, ~is_english[passage.document]

    def spread(positions: Integers, values: pl.Series | Floats) -> pl.Series:
        rows = np.full(len(tokens), MISSING)
        rows[positions] = np.arange(len(positions))
        rows[is_foreign] = MISSING
        return column_at(pl.Series(values, nan_to_null=True), rows[words])

    is_compound = units.first < units.positions
    compounds = evidence.norms.table["word"].gather(units.concreteness.norm_row[is_compound])
    columns = {
        **passage.places(words),
        "token": passage.written(words),
        "lemma": passage.lemmas(words).series(),
        "word_class": spread(words, pl.Series(WordClass.NAMES).gather(tokens.word_class[words])),
        "role": spread(words, pl.Series(Role.NAMES).gather(tokens.role[words])),
        "concreteness": spread(units.positions, units.concreteness.value),
        **{
            name: spread(units.positions, values)
            for name, values in sources(evidence, units.concreteness).items()
        },
        "compound": spread(units.positions[is_compound], compounds),
        "subjectivity": spread(passage.adjectives, passage.subjectivity),
        "noun": spread(passage.pair_adjectives, passage.lemmas(passage.pair_nouns).series()),
        "nonliteral": spread(passage.content, passage.of_content.nonliteral),
        "opinion": spread(words, passage.judged.opinion[words]),
        "sense_concreteness": spread(passage.content, passage.of_content.sense_concreteness),
    }
    added = {name: spread(words, values) for name, values in passage.added(words).items()}
    return declared(Result.TOKENS, columns | added)
