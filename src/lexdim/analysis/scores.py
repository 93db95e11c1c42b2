"""The scores of texts and of sentences. Both come from sums, so a long text's parts add up."""

from typing import Any, Final

import numpy as np
import polars as pl

from lexdim.analysis.columns import Result, declared
from lexdim.analysis.passages import Passage, Reading
from lexdim.base.arrays import MISSING, Flags, Floats, Integers, ratio

Sums = dict[str, Integers]

# Values are summed as whole billionths, so a text's score is the same however it is batched.
_UNIT: Final = 1e9


def _sums(passage: Passage, bounds: Integers, is_english: Flags) -> Sums:
    """For the tokens between each two of `bounds`. Of other languages, only `words` are counted."""
    sums: Sums = {}

    def count(name: str, positions: Integers) -> None:
        sums[name] = np.diff(positions.searchsorted(bounds))

    def add(name: str, positions: Integers, values: Floats) -> None:
        known = (~np.isnan(values)).nonzero()[0]
        totals = np.zeros(len(known) + 1, np.int64)
        np.rint(values[known] * _UNIT).astype(np.int64).cumsum(out=totals[1:])
        edges = positions[known].searchsorted(bounds)
        sums[name], sums[f"{name} known"] = np.diff(totals[edges]), np.diff(edges)

    units = passage.rated
    is_rated = units.concreteness.norm_row != MISSING
    count("English words", passage.words)
    count("units", units.positions)
    count("adjectives", passage.adjectives)
    count("pairs", passage.pair_adjectives)
    add("concreteness", units.positions, units.concreteness.value)
    add("rated", units.positions[is_rated], units.concreteness.value[is_rated])
    add("subjectivity", passage.adjectives, passage.subjectivity)
    add("nonliteral", passage.pair_adjectives, passage.nonliteral)
    return {name: row * is_english for name, row in sums.items()} | {"words": sums["English words"]}


def _columns(sums: Sums) -> dict[str, Any]:
    def mean(name: str) -> Floats:
        return ratio(sums[name] / _UNIT, sums[f"{name} known"])

    # A text without adjectives has a density of 0. One whose adjectives are all unknown has none.
    has_density = (sums["subjectivity known"] > 0) | (sums["adjectives"] == 0)
    scores = {
        "concreteness": mean("concreteness"),
        "rated_concreteness": mean("rated"),
        "coverage": ratio(sums["rated known"], sums["units"]),
        "adjectives": sums["adjectives"],
        "unknown_adjectives": sums["adjectives"] - sums["subjectivity known"],
        "subjectivity": mean("subjectivity"),
        "subjective_density": 100
        * ratio(sums["subjectivity"] / _UNIT, sums["English words"] * has_density),
        "pairs": sums["pairs"],
        "nonliteral": mean("nonliteral"),
    }
    if (is_foreign := (sums["English words"] == 0) & (sums["words"] > 0)).any():
        scores = {name: np.where(is_foreign, np.nan, values) for name, values in scores.items()}
    return {"words": sums["words"]} | scores


def text_sums(reading: Reading) -> list[tuple[Integers, Sums]]:
    """For each passage, the texts that it has some of, and its sums for them."""
    found = []
    for passage in reading.passages:
        starts = np.flatnonzero(np.diff(passage.document, prepend=MISSING))
        texts, bounds = passage.document[starts], np.append(starts, len(passage.document))
        found.append((texts, _sums(passage, bounds, reading.is_english[texts])))
    return found


class _Totals(dict[str, Integers]):
    def __init__(self, texts: int) -> None:
        self._texts = texts

    def __missing__(self, name: str) -> Integers:
        return self.setdefault(name, np.zeros(self._texts, np.int64))


def score_table(texts: int, parts: list[tuple[Integers, Sums]]) -> pl.DataFrame:
    totals = _Totals(texts)
    for positions, sums in parts:
        for name, values in sums.items():
            totals[name][positions] += values
    return declared(Result.SCORE, _columns(totals))


def sentence_rows(passage: Passage, is_english: Flags) -> pl.DataFrame:
    bounds = passage.sentence_bounds
    places = passage.places(bounds[:-1]) | {"end": passage.batch.end[bounds[1:] - 1]}
    scores = _columns(_sums(passage, bounds, is_english[places["doc"]]))
    columns = places | {"sentence": passage.quoted(*places.values())} | scores
    return declared(Result.SENTENCES, columns).filter(scores["words"] > 0)
