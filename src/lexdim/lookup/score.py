"""The table that `score` gives."""

from collections.abc import Sequence
from typing import Final

import numpy as np
import polars as pl

from lexdim.arrays import MISSING, Floats, Integers, ratio
from lexdim.evidence import Evidence
from lexdim.lookup.passages import Reading

# Values are summed as whole billionths, so a long text's score is the same however it is batched.
_UNIT: Final = 1e9


class _Mean:
    def __init__(self, texts: int) -> None:
        self.tokens, self.known, self._sum = np.zeros((3, texts), np.int64)

    def add(self, owner: Integers, values: Floats) -> None:
        is_known = ~np.isnan(values)
        np.add.at(self.tokens, owner, 1)
        np.add.at(self.known, owner[is_known], 1)
        np.add.at(self._sum, owner[is_known], np.rint(values[is_known] * _UNIT).astype(np.int64))

    def over(self, divisor: Integers) -> Floats:
        return ratio(self._sum / _UNIT, divisor)

    @property
    def mean(self) -> Floats:
        return self.over(self.known)


def score_table(evidence: Evidence, texts: Sequence[str], *, lines: bool) -> pl.DataFrame:
    words = np.zeros(len(texts), np.int64)
    concreteness, rated, subjectivity, nonliteral = (_Mean(len(texts)) for _ in range(4))
    reading = Reading(evidence, texts, lines=lines)
    for passage in reading.passages():
        owner, units = passage.document, passage.rated
        np.add.at(words, owner[passage.words], 1)
        concreteness.add(owner[units.positions], units.concreteness.value)
        is_rated = units.concreteness.norm_row != MISSING
        rated.add(owner[units.positions[is_rated]], units.concreteness.value[is_rated])
        subjectivity.add(owner[passage.adjectives], passage.subjectivity)
        nonliteral.add(owner[passage.pair_adjectives], passage.nonliteral)

    # A text without adjectives has a density of 0. One whose adjectives are all unknown has none.
    has_density = (subjectivity.known > 0) | (subjectivity.tokens == 0)
    columns = {
        "concreteness": concreteness.mean,
        "rated_concreteness": rated.mean,
        "coverage": ratio(rated.known, concreteness.tokens),
        "adjectives": subjectivity.tokens,
        "unknown_adjectives": subjectivity.tokens - subjectivity.known,
        "subjectivity": subjectivity.mean,
        "subjective_density": 100 * subjectivity.over(words * has_density),
        "pairs": nonliteral.tokens,
        "nonliteral": nonliteral.mean,
    }
    scores = [pl.Series(name, values, nan_to_null=True) for name, values in columns.items()]
    if len(foreign := (~reading.is_english & (words > 0)).nonzero()[0]):
        scores = [column.scatter(foreign, None) for column in scores]
    return pl.DataFrame([pl.Series("words", words), *scores])
