"""The table that `score(per_token=True)` gives: the words behind each text's scores."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from lexdim.arrays import MISSING, Floats, Integers, column_at, frame
from lexdim.evidence import Evidence
from lexdim.inputs import string_series
from lexdim.lookup.passages import Passage, Reading
from lexdim.lookup.words import sources
from lexdim.tokens import Role, WordClass

_SCORES = ("concreteness", "concreteness_source", "compound", "subjectivity", "noun", "nonliteral")


def token_table(evidence: Evidence, texts: Sequence[str], *, lines: bool) -> pl.DataFrame:
    reading = Reading(evidence, texts, lines=lines)
    parts = [_rows(passage, texts) for passage in reading.passages()]
    if not parts:  # an empty table needs its columns too
        return token_table(evidence, ["."], lines=lines)
    table = pl.concat(parts)
    is_english = pl.lit(reading.is_english[table["doc"].to_numpy()])
    return table.with_columns(pl.when(is_english).then(pl.col("word_class", "role", *_SCORES)))


def _rows(passage: Passage, texts: Sequence[str]) -> pl.DataFrame:
    words, tokens, units = passage.words, passage.tokens, passage.rated

    def spread(positions: Integers, values: pl.Series | Floats) -> pl.Series:
        rows = np.full(len(tokens), MISSING)
        rows[positions] = np.arange(len(positions))
        return column_at(pl.Series(values, nan_to_null=True), rows[words])

    places = {
        "doc": passage.document[words],
        "start": passage.batch.start[words],
        "end": passage.batch.end[words],
    }
    spans = zip(*(place.tolist() for place in places.values()), strict=True)
    is_compound = units.first < units.positions
    compounds = passage.evidence.norms.table["word"].gather(
        units.concreteness.norm_row[is_compound]
    )
    return frame(
        {
            **places,
            "token": string_series([texts[doc][start:end] for doc, start, end in spans]),
            "lemma": passage.lemmas(words).series(),
            "word_class": pl.Series(WordClass.NAMES).gather(tokens.word_class[words]),
            "role": pl.Series(Role.NAMES).gather(tokens.role[words]),
            "concreteness": spread(units.positions, units.concreteness.value),
            "concreteness_source": spread(
                units.positions, sources(passage.evidence, units.concreteness)
            ),
            "compound": spread(units.positions[is_compound], compounds),
            "subjectivity": spread(passage.adjectives, passage.subjectivity),
            "noun": spread(passage.pair_adjectives, passage.lemmas(passage.pair_nouns).series()),
            "nonliteral": spread(passage.pair_adjectives, passage.nonliteral),
        }
    )
