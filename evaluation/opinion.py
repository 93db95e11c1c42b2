"""`opinion` and `subjective_density`."""

import random
from collections.abc import Callable, Iterator
from functools import cache

import numpy as np
import polars as pl
from textblob import TextBlob

import lexdim
from evaluation.figures import Figure, area_under_curve, f1, resampled
from training import judgements
from training.corpus import is_kept_from_readers, paragraphs_of
from training.folders import SEED

_PARAGRAPHS, _FEWEST_WORDS = 250, 20  # of each source
NEWS = "Opinion, NewsSD, macro-F1"

Scorer = Callable[[pl.Series, str], np.ndarray]


@cache
def reviews_and_wikipedia() -> pl.DataFrame:
    """Half the reviews are of clothes, and half of hotels and restaurants."""
    rng, rows = random.Random(SEED), []
    for name in ("reviews-clothing", "reviews-hotels-restaurants", "encyclopedic-wikipedia-2"):
        kept = [
            text
            for text in paragraphs_of(name)
            if is_kept_from_readers(name, text) and len(text.split()) >= _FEWEST_WORDS
        ]
        is_review = name.startswith("reviews")
        chosen = rng.sample(kept, min(len(kept), _PARAGRAPHS * (2 - is_review)))
        rows += [(text, is_review) for text in chosen]
    return pl.DataFrame(rows, ["text", "label"], orient="row")


def _macro_f1(flagged: np.ndarray, truth: np.ndarray) -> float:
    return (f1(flagged, truth) + f1(~flagged, ~truth)) / 2


def _ranking(method: str, score: Scorer) -> Iterator[Figure]:
    for task, cases, column in (
        ("Opinion, BABE, AUC", judgements.babe(), "opinion"),
        ("Opinion, Pang & Lee, AUC", judgements.pang_lee(), "opinion"),
        ("Density, reviews against Wikipedia, AUC", reviews_and_wikipedia(), "subjective_density"),
    ):
        scores = score(cases["text"], column)
        yield resampled(task, method, area_under_curve, scores, cases["label"])


def figures(method: str, reader: str) -> Iterator[Figure]:
    def score(texts: pl.Series, column: str) -> np.ndarray:
        """A text without a score counts as 0."""
        return lexdim.score(texts, reader=reader)[column].fill_null(0).to_numpy()

    news = judgements.newssd("test")
    yield resampled(NEWS, method, _macro_f1, score(news["text"], "opinion") >= 0.5, news["label"])
    yield from _ranking(method, score)


def _textblob_mean(texts: pl.Series, _: str = "") -> np.ndarray:
    return np.array([TextBlob(text).sentiment.subjectivity for text in texts])


def _textblob_per_word(texts: pl.Series, _: str = "") -> np.ndarray:
    assessed = (TextBlob(text).sentiment_assessments.assessments for text in texts)
    sums = np.array([sum(assessment[2] for assessment in own) for own in assessed])
    return sums / np.maximum(texts.str.count_matches(r"\w+").to_numpy(), 1)


def baselines() -> Iterator[Figure]:
    taught, news = judgements.newssd("train"), judgements.newssd("test")
    for method, score in (("TextBlob", _textblob_mean), ("TextBlob per word", _textblob_per_word)):
        own, truth = score(taught["text"]), taught["label"].to_numpy()
        threshold = max(np.unique(own), key=lambda least: _macro_f1(own >= least, truth))
        yield resampled(NEWS, method, _macro_f1, score(news["text"]) >= threshold, news["label"])
        yield from _ranking(method, score)
