"""`sense_concreteness`, for the senses of words and for whole texts."""

import random
from collections.abc import Iterator
from functools import cache

import numpy as np
import polars as pl

import lexdim
from evaluation.figures import Figure, accuracy, pearson
from training import judgements
from training.corpus import corpus_names, is_kept_from_readers, paragraphs_of
from training.folders import SEED

SENSES = "Two senses in the raters' order, Glasgow"
_MOST_SENTENCES, _LONGEST = 10, 400  # for each sense; characters


@cache
def _sense_pairs() -> pl.DataFrame:
    """Two senses of a word, where `cue` is rated a point or more above `cue_lower`."""
    senses = judgements.glasgow_senses()
    both = senses.join(senses, "word", suffix="_lower")
    return both.filter(pl.col("rating") - pl.col("rating_lower") >= 1)


@cache
def _sentences() -> pl.DataFrame:
    """Sentences that no reader learnt from, with a word and every word of just one of its cues."""
    kept = [
        text
        for name in corpus_names()
        for text in paragraphs_of(name)
        if is_kept_from_readers(name, text)
    ]
    random.Random(SEED).shuffle(kept)
    texts = pl.Series("text", kept).str.extract_all(r"[^.!?]+[.!?]*").explode().str.strip_chars()
    texts = texts.filter(texts.str.len_chars() <= _LONGEST).unique(maintain_order=True)
    senses = judgements.glasgow_senses().join(_sense_pairs(), "word", "semi")
    words = pl.col("text").str.to_lowercase().str.extract_all(r"[a-z]+")
    cases = (
        texts.to_frame()
        .lazy()
        .with_columns(word=words.list.set_intersection(senses["word"].unique().to_list()))
        .explode("word")
        .join(senses.lazy(), "word", maintain_order="left")
        .filter(pl.col("cue").str.extract_all(r"[a-z]+").list.set_difference(words).list.len() == 0)
        .filter(pl.len().over("text", "word") == 1)
        .filter(pl.int_range(pl.len()).over("word", "cue") < _MOST_SENTENCES)
    )
    return cases.collect()


def _in_order(method: str, values: pl.DataFrame) -> Figure:
    """Each sense gets the mean `value` over its sentences, and a tie counts as half."""
    means = values.group_by("word", "cue").agg(pl.col("value").mean().round(6)).drop_nulls()
    lower = means.rename({"cue": "cue_lower", "value": "lower"})
    pairs = (
        _sense_pairs()
        .join(means, ["word", "cue"])
        .join(lower, ["word", "cue_lower"])
        .sort("word", "cue", "cue_lower")
    )
    return accuracy(
        SENSES, method, (np.sign(pairs["value"] - pairs["lower"]) + 1) / 2, pairs["word"]
    )


def _without_length(values: np.ndarray, words: np.ndarray) -> np.ndarray:
    length = np.log(words)
    return values - np.polyval(np.polyfit(length, values, 1), length)


def _of_texts(method: str, reader: str, column: str) -> Iterator[Figure]:
    for (name,), rated in judgements.specificity().group_by("set", maintain_order=True):
        scores = lexdim.score(rated["text"], reader=reader)
        values, truth = (
            scores[column].fill_null(strategy="mean").to_numpy(),
            rated["rating"].to_numpy(),
        )
        task = f"Text {column}, {name}"
        yield pearson(f"{task}, r", method, values, truth)
        words = np.maximum(scores["words"].to_numpy(), 1)
        partial = (_without_length(side, words) for side in (values, truth))
        yield pearson(f"{task}, r with length held constant", method, *partial)


def figures(method: str, reader: str) -> Iterator[Figure]:
    cases = _sentences().with_columns(doc=pl.int_range(pl.len()))
    tokens = lexdim.score(cases["text"], per_token=True, reader=reader)
    tokens = tokens.with_columns(
        word=pl.col("token").str.to_lowercase(), value="sense_concreteness"
    )
    yield _in_order(method, cases.join(tokens, ["doc", "word"]))
    yield from _of_texts(method, reader, "sense_concreteness")


def baselines(method: str) -> Iterator[Figure]:
    """`method` is lexdim's own name, for the column that needs no reader."""
    cases = _sentences()
    of_sentence = lexdim.score(cases["text"])["concreteness"]
    yield _in_order("the sentence's mean concreteness", cases.with_columns(value=of_sentence))
    yield from _of_texts(method, "fast", "concreteness")
