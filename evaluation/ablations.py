"""Each model refitted without one group of features, or one source of labels."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from evaluation import cross_validated, held_out
from evaluation.figures import Figure, pearson
from lexdim.english.morphology import lemmas
from lexdim.english.words import Words
from lexdim.lexicon.evidence import default_evidence
from lexdim.models.nonliteral import without
from lexdim.models.order import form_features
from lexdim.models.phrases import estimate
from training import judgements
from training.folders import MODELS
from training.models import concreteness, order, phrases
from training.models.encoders import vocabulary
from training.models.subjectivity import vocabulary_rows

ALL_GROUPS = "with all groups"  # where the ablations are run more cheaply than the shipped model
_WORD_GROUPS = {
    "corpus": ("rates", "pairs"),
    "vectors": ("spacy", "mpnet", "e5"),
    "feeling": ("feeling",),
}
_PAIR_GROUPS = {
    "vectors": ("the adjective's meaning", "the noun's meaning", "how alike the two words are"),
    "concreteness": ("the adjective's concreteness", "the noun's concreteness, and delta"),
    "corpus": (
        "how the corpus uses the adjective",
        "how the corpus uses the noun",
        "how often they pair",
    ),
    "Lancaster norms": ("the senses that they engage",),
}


def adjectives() -> Iterator[Figure]:
    for name, groups in _WORD_GROUPS.items():
        yield cross_validated.subjectivity_r(f"without {name}", groups)
        yield cross_validated.modification_accuracy(f"without {name}", groups)


def word_concreteness() -> Iterator[Figure]:
    ratings = concreteness.ratings()
    is_test = judgements.fold_of(vocabulary()["word"]) == judgements.TEST_FOLD
    test = np.flatnonzero(is_test & ~np.isnan(ratings))
    for group in (None, "vectors", "relatives", "spelling", "corpus"):
        predicted = concreteness.predict(np.where(is_test, np.nan, ratings), test, 1, group)
        yield pearson(
            held_out.WORD_CONCRETENESS,
            f"without {group}" if group else ALL_GROUPS,
            predicted,
            ratings[test],
        )


def phrase_concreteness() -> Iterator[Figure]:
    test, features = held_out.held_out_phrases()
    training = judgements.rated_phrases().filter(pl.col("fold") != judgements.TEST_FOLD)
    for name in ("vectors", "corpus", "Lancaster norms"):
        network = phrases.fit(training, leave_out=_PAIR_GROUPS[name])
        predicted = estimate(MODELS.table, network, without(features, *_PAIR_GROUPS[name]))
        yield pearson(held_out.PHRASE_CONCRETENESS, f"without {name}", predicted, test["rating"])


def nonliteral_alone() -> Iterator[Figure]:
    model_labelled = {"model-labelled pairs": ("written", "drawn", "relational")}
    for name, groups in (_PAIR_GROUPS | model_labelled).items():
        yield from cross_validated.nonliteral_accuracy(f"without {name}", groups)


def adjective_order() -> Iterator[Figure]:
    for name, group in {
        "corpus rates": "rates",
        "vectors": "vectors",
        "each word's own term": "own",
    }.items():
        slopes, terms = order.fit(order.sequences(), (group,))

        def earliness(words: pl.Series, slopes=slopes, terms=terms) -> np.ndarray:
            forms = Words.written(words)
            rows = vocabulary_rows(lemmas(forms, "adjective"))
            return form_features(default_evidence(), forms) @ slopes + terms[rows] * (rows >= 0)

        yield held_out.order_accuracy(f"without {name}", earliness, attested=True)
    yield held_out.order_accuracy("without attested orders", held_out.shipped_earliness)


TASKS = (
    adjectives,
    word_concreteness,
    phrase_concreteness,
    nonliteral_alone,
    adjective_order,
)
