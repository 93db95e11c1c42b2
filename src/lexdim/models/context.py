"""What the rest of the sentence says about a pair."""

from functools import cache
from typing import Final

import numpy as np

from lexdim.annotate.tokens import Tokens, WordClass
from lexdim.base.arrays import Flags, Floats, Integers, ratio
from lexdim.english.morphology import convert
from lexdim.models.pair_inputs import in_steps
from lexdim.models.word_table import VECTOR_STEPS, WordTable

REACH: Final = 6  # content words on each side of the adjective
TOPIC_DIMENSIONS: Final = 32


@cache
def _leading(table: WordTable) -> Integers:
    rows = np.append(np.arange(len(table.index.words)), -1)
    return table.vectors_at(rows)[:, :TOPIC_DIMENSIONS].astype(np.int8)


def context_features(table: WordTable, tokens: Tokens, opens_sentence: Flags) -> Floats:
    """For each pair: how concrete its sentence is, how well each word fits it, and its topic."""
    adjectives, nouns = tokens.pairs()
    content = (tokens.word_class >= WordClass.NOUN).nonzero()[0]
    rows = table.index.rows(convert(tokens.lemma[content], "spelling"))
    sentence = opens_sentence.cumsum()[content]
    adjective, noun = content.searchsorted(adjectives), content.searchsorted(nouns)

    window = adjective[:, None] + np.arange(-REACH, REACH + 1)
    near = window.clip(0, max(len(content) - 1, 0))
    is_other = (near == window) & (sentence[near] == sentence[adjective, None])
    is_other &= (near != adjective[:, None]) & (near != noun[:, None])
    others = np.where(is_other, rows[near], -1)
    known = (others >= 0).sum(axis=1)

    vectors = _leading(table)
    summed = vectors.take(others.T, axis=0).sum(axis=0, dtype=np.int16)
    topic = summed / np.sqrt(known + 1)[:, None] / VECTOR_STEPS
    fits = [
        (topic * vectors.take(rows[word], axis=0)).sum(axis=1) / (20 * VECTOR_STEPS)
        for word in (adjective, noun)
    ]
    concreteness = ratio(np.nansum(table.values("concreteness")[others], axis=1), known)
    return in_steps(np.column_stack([2 * (concreteness - 2.9), (known - 7) / 3, *fits, topic / 2]))
