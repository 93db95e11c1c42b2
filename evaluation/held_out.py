"""The shipped models as they are, on data that they never saw."""

from collections.abc import Iterator

import numpy as np
import polars as pl
from scipy.stats import rankdata

import lexdim
from evaluation.figures import SHIPPED, Figure, accuracy, pearson, resampled
from lexdim.analysis.pairs import written_pairs
from lexdim.english.morphology import are_quantifiers
from lexdim.english.words import Words
from lexdim.lexicon.evidence import default_evidence
from lexdim.lexicon.norms import Norms, default_norms
from lexdim.models import concreteness, order, phrases
from lexdim.models.nonliteral import THRESHOLD_IN_CONTEXT
from lexdim.models.pair_inputs import PairInputs
from lexdim.study import train
from training import judgements
from training.folders import MODELS
from training.judgements import TEST_FOLD

WORD_CONCRETENESS = "Word concreteness, r"
PHRASE_CONCRETENESS = "Phrase concreteness, r"
IN_CONTEXT = "Non-literal in context, F1"
ORDER = "Order, accuracy"
# VUA's automatic tags call these adjectives.
_DETERMINERS = "my your his her its our their whose which what".split()


def held_out_words() -> pl.DataFrame:
    rated = judgements.brysbaert()
    return rated.filter(judgements.fold_of(rated["word"]) == TEST_FOLD)


def word_concreteness() -> Iterator[Figure]:
    test = held_out_words()
    words = Words.of(test["word"])
    estimates = MODELS.table.values("concreteness")[MODELS.table.own_rows(words)]
    # A word outside the table goes by its parts, and here only by parts with a rating to learn
    # from.
    norms = Norms(
        "training", default_norms().table.join(test, "word", "anti", maintain_order="left")
    )
    for row, word in enumerate(words.strings()):
        parts = MODELS.table.derivation_of(word) if np.isnan(estimates[row]) else None
        if parts and not np.isnan(default_norms().rate(Words.of(parts[1:]))).any():
            estimates[row] = concreteness.from_parts(MODELS.table, [word], norms)[0]
    yield pearson(WORD_CONCRETENESS, SHIPPED, estimates, test["rating"])

    others = judgements.glasgow()
    found = (
        lexdim.words(others["word"])
        .with_columns(truth=others["concreteness"])
        .filter(concreteness_source="estimated")
    )
    yield pearson(
        "Unrated words against the Glasgow norms, r", SHIPPED, found["concreteness"], found["truth"]
    )


def held_out_phrases() -> tuple[pl.DataFrame, PairInputs]:
    test = judgements.rated_phrases().filter(fold=TEST_FOLD, is_pair=True)
    return test, PairInputs.of(MODELS.table, default_evidence(), written_pairs(test)[0])


def phrase_concreteness() -> Iterator[Figure]:
    test, features = held_out_phrases()
    yield pearson(
        PHRASE_CONCRETENESS,
        SHIPPED,
        phrases.estimate(MODELS.table, MODELS.pair_network("phrases"), features),
        test["rating"],
    )
    yield pearson(PHRASE_CONCRETENESS, "the noun's rating", features.ratings[:, 1], test["rating"])


def _f1(flagged: np.ndarray, truth: np.ndarray) -> float:
    return 2 * (flagged & truth).sum() / (flagged.sum() + truth.sum())


def in_context_cases(found: pl.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """Probabilities and labels of the adjectives that lexdim or VUA's tags put directly before a
    noun.

    `found` has `doc`, `start`, `is_adjacent` and `nonliteral`. One that lexdim misses counts as 0.
    """
    words = judgements.vua("val")[1]
    is_adjective = (
        ~are_quantifiers(Words.of(words["word"])) & ~words["word"].is_in(_DETERMINERS).to_numpy()
    )
    cases = words.with_columns(pl.col("is_target") & is_adjective).join(
        found, ["doc", "start"], "left", maintain_order="left"
    )
    cases = cases.filter(pl.col("is_target") | pl.col("is_adjacent"))
    return cases["nonliteral"].fill_nan(None).fill_null(0).to_numpy(), cases["label"].to_numpy()


def in_context_f1(
    method: str, found: pl.DataFrame, threshold: float = THRESHOLD_IN_CONTEXT
) -> Figure:
    chance, truth = in_context_cases(found)
    return resampled(IN_CONTEXT, method, _f1, chance >= threshold, truth)


def nonliteral_in_context() -> Iterator[Figure]:
    paper_model = train(judgements.tsvetkov().cast({"label": pl.String}), features="combined")[0]
    found = lexdim.load(model=paper_model).find(judgements.vua("val")[0])
    found = found.select(
        "doc",
        "start",
        "nonliteral",
        "p_true",
        is_adjacent=pl.col("noun_start") == pl.col("end") + 1,
    )
    yield in_context_f1(SHIPPED, found)
    yield in_context_f1("flag every pair", found.with_columns(nonliteral=1.0))
    yield in_context_f1("the paper's model", found.with_columns(nonliteral="p_true"), 0.5)
    yield resampled(
        "Non-literal in context, probabilities over true count",
        SHIPPED,
        lambda p, y: p.sum() / y.sum(),
        *in_context_cases(found),
    )


def order_accuracy(
    method: str, earliness, *, attested: bool = False, task: str = ORDER, triples=None
) -> Figure:
    """A tie, or a word without a score, is a coin's toss."""
    triples = judgements.dyer() if triples is None else triples
    first, second = (np.array(earliness(triples[name]), float) for name in ("first", "second"))
    margin = np.nan_to_num(first - second)
    if attested:
        margin = (
            order.comes_first(
                MODELS, *(Words.written(triples[name]) for name in ("first", "second")), margin
            )
            - 0.5
        )
    return accuracy(task, method, (np.sign(margin) + 1) / 2)


def shipped_earliness(words: pl.Series) -> np.ndarray:
    return order.earliness(MODELS, default_evidence(), Words.written(words))


def adjective_order() -> Iterator[Figure]:
    yield order_accuracy(SHIPPED, shipped_earliness, attested=True)
    yield order_accuracy("left_tendency", lambda words: lexdim.words(words)["left_tendency"])
    yield order_accuracy("the paper's SUBJ", lambda words: lexdim.words(words)["subj_sum"])
    everything = judgements.dyer("all")
    yield order_accuracy(
        "all triples, with those that chose settings",
        shipped_earliness,
        attested=True,
        triples=everything,
    )


def _area_under_curve(scores: np.ndarray, truth: np.ndarray) -> float:
    return (rankdata(scores)[truth].mean() - (truth.sum() + 1) / 2) / (~truth).sum()


def text_subjectivity() -> Iterator[Figure]:
    from textblob import TextBlob

    sentences = judgements.pang_lee()
    tokens = lexdim.score(sentences["text"], per_token=True)
    subj_sum = lexdim.words(tokens["lemma"])["subj_sum"].fill_null(0) * (
        tokens["word_class"] == "adjective"
    ).fill_null(False)
    methods = {
        SHIPPED: lexdim.score(sentences["text"])["subjective_density"].fill_null(0).to_numpy(),
        "TextBlob": np.array([TextBlob(text).sentiment.subjectivity for text in sentences["text"]]),
        "the paper's SUBJ per word": np.bincount(tokens["doc"], subj_sum)
        / np.maximum(np.bincount(tokens["doc"]), 1),
    }
    for method, scores in methods.items():
        yield resampled(
            "Text subjectivity, AUC",
            method,
            _area_under_curve,
            scores,
            sentences["label"].to_numpy(),
        )


TASKS = (
    word_concreteness,
    phrase_concreteness,
    nonliteral_in_context,
    adjective_order,
    text_subjectivity,
)
