"""The table that `find` gives."""

from collections.abc import Sequence
from typing import Final

import numpy as np
import polars as pl

from lexdim.evidence import Evidence
from lexdim.inputs import string_series
from lexdim.lookup.pairs import pair_columns
from lexdim.lookup.passages import Passage, Reading
from lexdim.models.trained import TrainedModel

CONTEXT_TOKENS: Final = 30  # of its sentence, on each side of a pair
_LONGEST_CONTEXT = 1000  # characters on each side


def find_table(
    evidence: Evidence, model: TrainedModel | None, texts: Sequence[str], *, lines: bool
) -> pl.DataFrame:
    reading = Reading(evidence, texts, lines=lines)
    parts = [_found(passage, model, texts) for passage in reading.passages()]
    if not parts:  # an empty table needs its columns too
        return find_table(evidence, model, ["."], lines=lines)
    table, is_english = pl.concat(parts), reading.is_english
    return table if is_english.all() else table.filter(is_english[table["doc"].to_numpy()])


def _found(passage: Passage, model: TrainedModel | None, texts: Sequence[str]) -> pl.DataFrame:
    adjectives, nouns, pairs = passage.pair_adjectives, passage.pair_nouns, passage.pairs
    start, end, form = passage.batch.start, passage.batch.end, passage.tokens.form
    places = pl.DataFrame(
        {
            "doc": passage.document[adjectives],
            "start": start[adjectives],
            "end": end[adjectives],
            "noun_start": start[nouns],
            "noun_end": end[nouns],
            "context": _contexts(passage, texts),
            "adjective": pairs.adjectives[pairs.adjective].series(),
            "noun": pairs.nouns[pairs.noun].series(),
        }
    )
    return places.hstack(
        pair_columns(passage.evidence, model, pairs, form[adjectives], form[nouns], passage.context)
    )


def _contexts(passage: Passage, texts: Sequence[str]) -> pl.Series:
    adjectives, batch = passage.pair_adjectives, passage.batch
    openings = np.append(np.flatnonzero(batch.opens_sentence), len(batch.start))
    sentence = openings.searchsorted(adjectives, side="right")
    first = np.maximum(openings[sentence - 1], adjectives - CONTEXT_TOKENS)
    last = np.minimum(openings[sentence] - 1, adjectives + CONTEXT_TOKENS)
    starts = np.maximum(batch.start[first], batch.start[adjectives] - _LONGEST_CONTEXT)
    ends = np.minimum(batch.end[last], batch.end[adjectives] + _LONGEST_CONTEXT)
    places = zip(passage.document[adjectives].tolist(), starts.tolist(), ends.tolist(), strict=True)
    contexts = (texts[doc][start:end] for doc, start, end in places)
    return string_series(
        [" ".join(text.split()) if "\n" in text or "\r" in text else text for text in contexts]
    )
