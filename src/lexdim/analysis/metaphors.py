"""The rows that `metaphors` gives."""

import numpy as np
import polars as pl

from lexdim.analysis.columns import Result, declared
from lexdim.analysis.passages import Passage
from lexdim.annotate.tokens import WordClass
from lexdim.base.arrays import Flags, Integers


def metaphor_rows(passage: Passage, is_english: Flags) -> pl.DataFrame:
    words = passage.content[passage.judged.nonliteral[passage.content] >= passage.job.threshold]
    words = words[is_english[passage.document[words]]]
    values = passage.in_context(words)
    words = words[is_known := ~np.isnan(values.nonliteral)]
    columns = {
        **passage.places(words),
        "token": passage.written(words),
        "lemma": passage.lemmas(words).series(),
        "word_class": pl.Series(WordClass.NAMES).gather(passage.tokens.word_class[words]),
        "nonliteral": values.nonliteral[is_known],
        "sense_concreteness": values.sense_concreteness[is_known],
        "concreteness": values.concreteness.value[is_known],
        "context": passage.contexts(words),
        "occurrence": _occurrences(passage, words),
    }
    return declared(Result.METAPHORS, columns | passage.added(words))


def _occurrences(passage: Passage, words: Integers) -> Integers:
    keys, reach = passage.batch.spans.key, words - passage.context_tokens(words)[0]
    counts = np.ones(len(words), np.int64)
    for back in range(1, reach.max(initial=0) + 1):
        counts += (back <= reach) & (keys[words - back] == keys[words])
    return counts
