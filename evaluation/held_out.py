"""The shipped models as they are, on data that they never saw."""

from collections.abc import Iterator

import numpy as np
import polars as pl

import lexdim
from evaluation.figures import SHIPPED, Figure, accuracy, pearson
from lexdim.analysis.pairs import written_pairs
from lexdim.english.words import Words
from lexdim.lexicon.evidence import default_evidence
from lexdim.lexicon.norms import Norms, default_norms
from lexdim.models import concreteness, order, phrases
from lexdim.models.pair_inputs import PairInputs
from training import judgements
from training.folders import MODELS, source
from training.judgements import TEST_FOLD
from training.models import labels
from training.models.networks import attested_pairs

WORD_CONCRETENESS = "Word concreteness, r"
PHRASE_CONCRETENESS = "Phrase concreteness, r"
MODIFICATION = "Modification type of attested pairs, accuracy"
RNPC = "Modification type, agreement with RNPC"
ORDER = "Order, accuracy"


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


def modification_type() -> Iterator[Figure]:
    test = labels.drawn_pairs().filter(part="test")
    found, truth = lexdim.pairs(test.select("adjective", "noun").rows()), test["modification"]
    yield accuracy(MODIFICATION, SHIPPED, found["modification"].eq_missing(truth))
    yield accuracy(MODIFICATION, "majority", truth == truth.mode()[0])


def modification_against_rnpc() -> Iterator[Figure]:
    """RNPC classes adjectives, so each gets the commonest class of its attested pairs."""
    listed = judgements.rnpc().with_columns(adjective=pl.col("word").str.strip_chars("-"))
    pairs = attested_pairs().join(listed, "adjective", "semi").select("adjective", "noun")
    usual = (
        lexdim.pairs(pairs.rows())
        .group_by("adjective")
        .agg(pl.col("modification").drop_nulls().mode().sort().first())
    )
    table = listed.join(usual, "adjective", maintain_order="left").drop_nulls()
    is_right = table["modification"] == table["label"]
    yield accuracy(RNPC, SHIPPED, is_right)
    yield accuracy(RNPC, "majority", table["label"] == table["label"].mode()[0])
    is_relational = table["adjective"].is_in(
        set(labels.adjectives().filter(kind="relational")["adjective"])
    )
    yield accuracy(RNPC, "adjectives that are not relational", is_right.filter(~is_relational))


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


def frequency() -> Iterator[Figure]:
    path = source("norms/SUBTLEXus74286wordstextversion.txt")
    counted = pl.read_csv(path, separator="\t", quote_char=None).drop_nulls()
    commonest = counted.sort("FREQcount", descending=True, maintain_order=True).head(12_000)
    found = lexdim.words(commonest["Word"])
    for method, column in ((SHIPPED, "general_zipf"), ("zipf", "zipf")):
        yield pearson(
            "Frequency, SUBTLEX, r", method, found[column], commonest["FREQcount"].log10()
        )


TASKS = (
    frequency,
    word_concreteness,
    phrase_concreteness,
    modification_type,
    modification_against_rnpc,
    adjective_order,
)
