"""Pair F1 from raw text, beside spaCy's: `python -m evaluation.annotation [--dev]`.

A gold pair is an ADJ that is amod of a NOUN, or a conjunct of one. Pairs match by character
offsets. Those that touch a hyphen, and quantifiers and ordinals, are left out on both sides.
"""

import sys
from collections.abc import Iterable, Iterator

import numpy as np
import polars as pl

from lexdim.annotate.annotator import annotate_documents
from lexdim.annotate.given import tokens_from
from lexdim.english.morphology import is_quantifier
from training.folders import SEED, source_data
from training.treebanks import Sentence, Word, open_treebanks, read_treebank

Pair = tuple[int, int, int, int, int]  # a sentence, and the adjective's and the noun's offsets


def parsed_pairs(number: int, words: list[Word]) -> Iterator[Pair]:
    """Written apart from lexdim's own rules, so that it is a check on them."""
    for word in words:
        first = word
        while first.relation == "conj":
            first = words[first.parent]
        noun = words[first.parent]
        if (
            word.upos == "ADJ"
            and first.relation.partition(":")[0] == "amod"
            and noun.upos == "NOUN"
        ):
            yield number, word.start, word.end, noun.start, noun.end


def lexdim_pairs(sentences: list[Sentence]) -> Iterator[Pair]:
    for document, batch in annotate_documents([sentence.text for sentence in sentences]):
        adjectives, nouns = batch.tokens.pairs()
        columns = (
            document[adjectives],
            batch.start[adjectives],
            batch.end[adjectives],
            batch.start[nouns],
            batch.end[nouns],
        )
        yield from zip(*(column.tolist() for column in columns), strict=True)


def spacy_pairs(sentences: list[Sentence]) -> Iterator[Pair]:
    import spacy

    nlp = spacy.load("en_core_web_sm", exclude=["ner"])
    for number, doc in enumerate(nlp.pipe(sentence.text for sentence in sentences)):
        words = [Word(t.text, t.pos_, t.tag_, t.head.i, t.dep_, t.idx, t.idx + len(t)) for t in doc]
        yield from parsed_pairs(number, words)


def tag_pairs(sentences: list[Sentence]) -> Iterator[Pair]:
    """From gold Penn tags alone, by the method for corpora without syntax."""
    words = [(number, word) for number, sentence in enumerate(sentences) for word in sentence.words]
    rows = [(word.form, word.xpos, word is sentences[number].words[0]) for number, word in words]
    tokens = tokens_from(
        pl.DataFrame(rows, ["form", "tag", "opens_sentence"], orient="row"), "penn"
    )
    for adjective, noun in zip(*tokens.pairs(), strict=True):
        (number, first), (_, second) = words[adjective], words[noun]
        yield number, first.start, first.end, second.start, second.end


def comparable(pairs: Iterable[Pair], sentences: list[Sentence]) -> set[Pair]:
    def counts(number: int, start: int, end: int, noun_start: int, noun_end: int) -> bool:
        text = sentences[number].text
        around = text[max(start - 1, 0) : end + 1] + text[max(noun_start - 1, 0) : noun_end + 1]
        return "-" not in around and not is_quantifier(text[start:end].lower())

    return {pair for pair in pairs if counts(*pair)}


def gold_pairs(sentences: list[Sentence]) -> set[Pair]:
    return comparable(
        (p for n, s in enumerate(sentences) for p in parsed_pairs(n, s.words)), sentences
    )


def scores(found: Iterable[Pair], sentences: list[Sentence]) -> dict[str, float]:
    """With a 95% interval for F1, from resampling sentences."""
    found, gold = comparable(found, sentences), gold_pairs(sentences)
    counts = np.array(
        [
            np.bincount([p[0] for p in pairs], minlength=len(sentences))
            for pairs in (found & gold, found, gold)
        ]
    )
    draws = np.random.default_rng(SEED).poisson(size=(len(sentences), 1000))
    right, predicted, true = counts.sum(axis=1)
    again = counts @ draws
    low, high = np.quantile(2 * again[0] / (again[1] + again[2]), [0.025, 0.975])
    return {
        "pairs": true,
        "precision": right / predicted,
        "recall": right / true,
        "f1": 2 * right / (predicted + true),
        "low": low,
        "high": high,
    }


def test_sets() -> dict[str, list[Sentence]]:
    files = sorted((source_data() / "treebanks" / "evaluation-only").glob("*.xz"))
    sets = {path.name.partition(".")[0]: list(read_treebank(path)) for path in files}
    return sets | {"both": [sentence for sentences in sets.values() for sentence in sentences]}


def table(sets: dict[str, list[Sentence]]) -> pl.DataFrame:
    rows = []
    for name, sentences in sets.items():
        methods = {"lexdim": lexdim_pairs, "spaCy en_core_web_sm": spacy_pairs}
        if name in ("dev", "ud-gum-other-genres"):  # ParTUT has no Penn tags
            methods["gold tags, no syntax"] = tag_pairs
        rows += [
            {"treebank": name, "method": method} | scores(find(sentences), sentences)
            for method, find in methods.items()
        ]
    return pl.DataFrame(rows)


if __name__ == "__main__":
    from lexdim.results import table_text

    print(table_text(table({"dev": open_treebanks()[1]} if "--dev" in sys.argv else test_sets())))
