"""The pairs that lexdim finds in VUA's raw sentences, with the annotators' labels."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import polars as pl

from lexdim.analysis.passages import Reading
from lexdim.lexicon.evidence import default_evidence
from lexdim.models.pair_inputs import PairInputs
from training import judgements
from training.models.networks import features_of


@dataclass(frozen=True)
class Found:
    table: pl.DataFrame
    features: PairInputs
    context: np.ndarray


def pairs_in(sentences: list[str]) -> tuple[pl.DataFrame, np.ndarray]:
    """Each pair's place and lemmas, and its context features."""
    tables, contexts = [], []
    for passage in Reading(default_evidence(), sentences, lines=False).passages():
        adjectives, nouns = passage.pair_adjectives, passage.pair_nouns
        columns = {
            "doc": passage.document[adjectives],
            "start": passage.batch.start[adjectives],
            "adjective": passage.lemmas(adjectives).series(),
            "noun": passage.lemmas(nouns).series(),
            "is_adjacent": nouns == adjectives + 1,
        }
        tables.append(pl.DataFrame(columns))
        contexts.append(passage.context)
    return pl.concat(tables), np.vstack(contexts)


@cache
def vua_pairs(part: str) -> Found:
    sentences, words = judgements.vua(part)
    pairs, context = pairs_in(sentences)
    table = pairs.with_row_index().join(words, ["doc", "start"], maintain_order="left")
    return Found(table, features_of(table), context[table["index"].to_numpy()])


@cache
def judged_in_corpus() -> Found:
    """The corpus pairs that the teacher judged."""
    from training.models.metaphor_teacher import judged_pairs

    judged = judged_pairs()
    paragraphs = judged["text"].unique(maintain_order=True)
    judged = judged.select(
        "start",
        "log_odds",
        doc=pl.col("text").cast(pl.Enum(paragraphs)).to_physical().cast(pl.Int64),
    )
    pairs, context = pairs_in(paragraphs.to_list())
    table = pairs.with_row_index().join(judged, ["doc", "start"], maintain_order="left")
    return Found(table, features_of(table), context[table["index"].to_numpy()])
