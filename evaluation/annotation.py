"""Pair F1 from raw text, beside spaCy's.

A gold pair is an ADJ that is amod of a NOUN, or a conjunct of one. Pairs match by character
offsets. Those that touch a hyphen, and quantifiers and ordinals, are left out on both sides.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from importlib.util import find_spec

import numpy as np
import polars as pl

from evaluation.figures import SHIPPED, Figure, resampled
from lexdim.annotate.annotator import annotate_documents
from lexdim.annotate.given import tokens_from
from lexdim.english.morphology import is_quantifier
from training.folders import sources
from training.treebanks import Sentence, Word, read_treebank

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


def pair_f1(task: str, method: str, found: Iterable[Pair], sentences: list[Sentence]) -> Figure:
    """The interval resamples sentences."""
    found, gold = comparable(found, sentences), gold_pairs(sentences)
    counts = (
        np.bincount([p[0] for p in pairs], minlength=len(sentences))
        for pairs in (found & gold, found, gold)
    )
    figure = resampled(
        task, method, lambda right, ours, true: 2 * right.sum() / (ours.sum() + true.sum()), *counts
    )
    return replace(figure, cases=len(gold))


def from_raw_text() -> Iterator[Figure]:
    files = sources("treebanks/evaluation-only/*")
    gum, partut = (list(read_treebank(path)) for path in files)
    for name, sentences in {"GUM and ParTUT": gum + partut, "GUM": gum, "ParTUT": partut}.items():
        for method, find in {SHIPPED: lexdim_pairs, "spaCy en_core_web_sm": spacy_pairs}.items():
            if method == SHIPPED or find_spec("en_core_web_sm"):
                yield pair_f1(
                    f"Pairs from raw text, {name}, F1", method, find(sentences), sentences
                )
    yield pair_f1("Pairs from gold tags without syntax, GUM, F1", SHIPPED, tag_pairs(gum), gum)


TASKS = (from_raw_text,)
