"""The scores of texts and of sentences. Both come from sums, so a long text's parts add up."""

from typing import Any, Final

import numpy as np
import polars as pl

from lexdim.analysis.basis import Basis
from lexdim.analysis.columns import Result, declared
from lexdim.analysis.passages import Passage, Reading
from lexdim.annotate.tokenizer import is_digit
from lexdim.annotate.tokens import WordClass
from lexdim.base.arrays import MISSING, Flags, Floats, Integers, ratio, run_starts
from lexdim.english.lists import word_list

Sums = dict[str, Integers]

# Values are summed as whole billionths, so a text's score is the same however it is batched.
_UNIT: Final = 1e9


def _sums(passage: Passage, bounds: Integers, is_english: Flags) -> Sums:
    """For the tokens between each two of `bounds`. Of other languages, only `words` are counted."""
    sums: Sums = {}

    def count(name: str, positions: Integers) -> None:
        sums[name] = np.diff(positions.searchsorted(bounds))

    def add(name: str, positions: Integers, values: Floats) -> None:
        whole, totals = np.rint(values * _UNIT), np.zeros(len(values) + 1, np.int64)
        whole[unknown := np.isnan(whole).nonzero()[0]] = 0
        whole.astype(np.int64).cumsum(out=totals[1:])
        edges = positions.searchsorted(bounds)
        sums[name] = np.diff(totals[edges])
        sums[f"{name} known"] = np.diff(edges - unknown.searchsorted(edges))

    units = passage.rated
    is_rated = units.concreteness.norm_row != MISSING
    count("English words", passage.words)
    count("units", units.positions)
    count("strays", passage.strays)
    count("adjectives", passage.adjectives)
    count("pairs", passage.pair_adjectives)
    add("concreteness", units.positions, units.concreteness.value)
    add("rated", units.positions[is_rated], units.concreteness.value[is_rated])
    add("subjectivity", passage.adjectives, passage.subjectivity)
    nonliteral, in_pairs = passage.of_content.nonliteral, passage.pair_adjectives
    add("nonliteral", in_pairs, nonliteral[passage.content.searchsorted(in_pairs)])
    add("nonliteral words", passage.content, nonliteral)
    add("sense", passage.content, passage.of_content.sense_concreteness)
    add("opinion words", passage.words, passage.judged.opinion[passage.words])
    count("content", passage.content)
    for name, values in passage.added(passage.content).items():
        add(f"added {name}", passage.content, values)

    openings = passage.batch.sentence_bounds
    lengths = np.diff(passage.words.searchsorted(openings))
    count("sentences", openings[:-1][lengths > 0])
    add("opinion", openings[:-1], passage.judged.sentence_opinion * lengths)
    is_name = passage.tokens.word_class == WordClass.PROPER_NOUN
    is_name[1:] &= ~is_name[:-1] | passage.batch.opens_sentence[1:]  # "New York" is one
    count("names", is_name.nonzero()[0])
    count("numbers", _numbers(passage))
    return {name: row * is_english for name, row in sums.items()} | {"words": sums["English words"]}


def _numbers(passage: Passage) -> Integers:
    """Where each number begins, in figures or in words. "Two hundred" is one, and "one" none."""
    spans, forms = passage.batch.spans, passage.tokens.form
    is_number = is_digit(spans.symbols[spans.first]) | forms.are_in("numbers")
    hyphenated = spans.is_hyphenated.nonzero()[0]  # "forty-two", "three-year-old"
    numbers, compounds = word_list("numbers"), forms[hyphenated].strings()
    is_number[hyphenated] |= np.array([c.partition("-")[0] in numbers for c in compounds], bool)
    is_number[1:] &= ~is_number[:-1] | spans.opens_sentence[1:]
    return is_number.nonzero()[0]


def _columns(sums: Sums, basis: Basis) -> dict[str, Any]:
    def mean(name: str) -> Floats:
        return ratio(sums[name] / _UNIT, sums[f"{name} known"])

    def per_word(name: str) -> Floats:
        return ratio(sums[name] / _UNIT, sums["English words"])

    # A text without content words has a density of 0. One whose are all unknown has none.
    is_unknown = (sums["nonliteral words known"] == 0) & (sums["units"] > 0)
    scores = {
        "concreteness": mean("concreteness"),
        "rated_concreteness": mean("rated"),
        "coverage": ratio(sums["rated known"], sums["units"] + sums["strays"]),
        "adjectives": sums["adjectives"],
        "unknown_adjectives": sums["adjectives"] - sums["subjectivity known"],
        "subjectivity": mean("subjectivity"),
        "subjective_density": 100 * per_word("opinion words"),
        "pairs": sums["pairs"],
        "nonliteral": mean("nonliteral"),
        "nonliteral_density": np.where(is_unknown, np.nan, 100 * per_word("nonliteral words")),
        "sense_concreteness": mean("sense"),
        "opinion": per_word("opinion"),
        **{name: sums[name] for name in ("sentences", "names", "numbers")},
    }
    for norm in basis.added:
        scores[norm.name] = mean(f"added {norm.name}")
        scores[f"{norm.name}_coverage"] = ratio(
            sums[f"added {norm.name} known"], sums["content"] + sums["strays"]
        )
    if (is_foreign := (sums["English words"] == 0) & (sums["words"] > 0)).any():
        scores = {name: np.where(is_foreign, np.nan, values) for name, values in scores.items()}
    return {"words": sums["words"]} | scores


def text_sums(reading: Reading) -> list[tuple[Integers, Sums]]:
    """For each passage, the texts that it has some of, and its sums for them."""
    found = []
    for passage in reading.passages:
        starts = run_starts(passage.document)
        texts, bounds = passage.document[starts], np.append(starts, len(passage.document))
        found.append((texts, _sums(passage, bounds, reading.is_english[texts])))
    return found


class _Totals(dict[str, Integers]):
    def __init__(self, texts: int) -> None:
        self._texts = texts

    def __missing__(self, name: str) -> Integers:
        return self.setdefault(name, np.zeros(self._texts, np.int64))


def score_table(basis: Basis, texts: int, parts: list[tuple[Integers, Sums]]) -> pl.DataFrame:
    totals = _Totals(texts)
    for positions, sums in parts:
        for name, values in sums.items():
            totals[name][positions] += values
    return declared(Result.SCORE, _columns(totals, basis))


def sentence_rows(passage: Passage, is_english: Flags) -> pl.DataFrame:
    bounds = passage.batch.sentence_bounds
    places = passage.places(bounds[:-1]) | {"end": passage.batch.end[bounds[1:] - 1]}
    scores = _columns(_sums(passage, bounds, is_english[places["doc"]]), passage.basis)
    columns = places | {"sentence": passage.quoted(*places.values())} | scores
    return declared(Result.SENTENCES, columns).filter(scores["words"] > 0)
