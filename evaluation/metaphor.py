"""`nonliteral` in running text, from raw sentences."""

from collections.abc import Iterator
from functools import cache

import numpy as np
import polars as pl
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import lexdim
from evaluation.figures import Figure, f1, resampled
from lexdim.english.morphology import are_quantifiers
from lexdim.english.words import Words
from lexdim.models.nonliteral import THRESHOLD_IN_CONTEXT
from lexdim.study import PairFeatures
from training import judgements

CONTENT, ATTRIBUTIVE = "Metaphor, VUA, content words", "Metaphor, VUA, attributive adjectives"
MOH_X = "Metaphor, MOH-X, F1"
_CLASSES = {"NOUN": "nouns", "VERB": "verbs", "ADJ": "adjectives", "ADV": "adverbs"}
# VUA's automatic tags call these adjectives.
_DETERMINERS = "my your his her its our their whose which what".split()


@cache
def _vua(part: str, reader: str = "fast") -> pl.DataFrame:
    """VUA's words with lexdim's. A word that lexdim gives no `nonliteral` counts as 0."""
    sentences, words = judgements.vua(part)
    analysis = lexdim.analyze(sentences, reader=reader)
    adjacent = analysis.pairs.filter(pl.col("noun_start") == pl.col("end") + 1)
    is_adjective = (
        ~are_quantifiers(Words.of(words["word"])) & ~words["word"].is_in(_DETERMINERS).to_numpy()
    )
    by_tags = (
        (pl.col("tag") == "ADJ") & (pl.col("tag").shift(-1).over("doc") == "NOUN") & is_adjective
    )
    for found in (
        analysis.tokens.select("doc", "start", "lemma", "nonliteral"),
        adjacent.select("doc", "start", "noun"),
    ):
        words = words.join(found, ["doc", "start"], "left", maintain_order="left")
    return words.with_columns(
        pl.col("nonliteral").fill_null(0),
        lemma=pl.coalesce("lemma", "word"),
        is_attributive=by_tags.fill_null(False) | pl.col("noun").is_not_null(),
    )


def _f1(task: str, method: str, words: pl.DataFrame, threshold=THRESHOLD_IN_CONTEXT) -> Figure:
    return resampled(task, method, f1, words["nonliteral"] >= threshold, words["label"])


def _on_vua(method: str, words: pl.DataFrame) -> Iterator[Figure]:
    content = words.filter(pl.col("tag").is_in(_CLASSES))
    yield _f1(f"{CONTENT}, F1", method, content)
    for tag, name in _CLASSES.items():
        yield _f1(f"Metaphor, VUA, {name}, F1", method, words.filter(tag=tag))
    yield _f1(f"{ATTRIBUTIVE}, F1", method, words.filter("is_attributive"))
    yield resampled(
        f"{CONTENT}, probabilities over true count",
        method,
        lambda chance, truth: chance.sum() / truth.sum(),
        content["nonliteral"],
        content["label"],
    )


@cache
def _moh_x(reader: str) -> pl.DataFrame:
    cases = judgements.moh_x()
    tokens = lexdim.score(cases["text"], per_token=True, reader=reader)
    return cases.join(tokens, ["doc", "start"], "left").with_columns(
        pl.col("nonliteral").fill_null(0)
    )


def figures(method: str, reader: str) -> Iterator[Figure]:
    yield from _on_vua(method, _vua("val", reader))
    yield _f1(MOH_X, method, _moh_x(reader))


def baselines() -> Iterator[Figure]:
    taught, test = pl.concat([_vua("train"), _vua("dev")]), _vua("val")
    rates = taught.group_by("lemma").agg(nonliteral=pl.col("label").mean())

    def by_rate(words: pl.DataFrame) -> pl.DataFrame:
        rated = words.drop("nonliteral").join(rates, "lemma", "left", maintain_order="left")
        return rated.with_columns(pl.col("nonliteral").fill_null(0))

    yield from _on_vua("each word's training rate", by_rate(test))
    yield _f1(MOH_X, "each word's training rate", by_rate(_moh_x("fast")))
    yield _f1(MOH_X, "flag every verb", _moh_x("fast").with_columns(nonliteral=1.0))

    def pairs(words: pl.DataFrame) -> pl.DataFrame:
        return words.select(adjective="lemma", noun="noun")

    paper = make_pipeline(
        PairFeatures("combined"), SimpleImputer(), StandardScaler(), LogisticRegression()
    )
    taught, test = taught.drop_nulls("noun"), test.filter("is_attributive")
    paper.fit(pairs(taught), taught["label"])
    # Its probabilities are flat, so it gets the threshold that suits it best in training.
    own, truth = paper.predict_proba(pairs(taught))[:, 1], taught["label"].to_numpy()
    threshold = max(np.arange(0.05, 0.5, 0.01), key=lambda least: f1(own >= least, truth))
    chance = paper.predict_proba(pairs(test))[:, 1] * test["noun"].is_not_null().to_numpy()
    method = "the paper's features, trained on VUA"
    yield _f1(f"{ATTRIBUTIVE}, F1", method, test.with_columns(nonliteral=chance), threshold)
