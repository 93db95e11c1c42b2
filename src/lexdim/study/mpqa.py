"""The paper's validation of the six features against the MPQA subjectivity lexicon."""

import numpy as np
import polars as pl

from lexdim.api.lexicon import Lexicon
from lexdim.english.morphology import lemmas
from lexdim.english.words import Words
from lexdim.lexicon.rates import FEATURES
from lexdim.study import paper
from lexdim.study.classifying import check_labels, held_out_probabilities, random_folds
from lexdim.study.performance import accuracy

READINGS = ("strong against weak", "listed against unlisted")


def validate(lexicon: Lexicon, clues: pl.DataFrame) -> pl.DataFrame:
    """Accuracy for each feature and for all six, under two readings of "subjective or not".

    MPQA has no objective class. So either its strong adjectives are set against its weak ones, or
    all of them against as many of the lexicon's commonest adjectives that it does not list.
    """
    is_adjective = pl.any_horizontal(pl.col(FEATURES).is_not_null())
    listed = lexicon.words(clues["word"]).with_columns(clues["is_strong"]).filter(is_adjective)
    unlisted = (
        lexicon.evidence.profile_table.filter(pl.col("adjective") > 0)
        .sort("adjective", "word", descending=[True, False])
        .head(2 * len(clues))
        .collect()["word"]
    )
    unlisted = unlisted.filter(
        ~unlisted.is_in(lemmas(Words.written(clues["word"]), "adjective").series().implode())
    )
    others = lexicon.words(unlisted).head(len(listed))
    tasks = (
        listed.with_columns(label="is_strong"),
        pl.concat(
            [listed.drop("is_strong").with_columns(label=True), others.with_columns(label=False)]
        ),
    )
    feature_sets, rows = {name: [name] for name in FEATURES} | {"combined": list(FEATURES)}, []
    for reading, task in zip(READINGS, tasks, strict=True):
        check_labels(task["label"])
        classes = task["label"].to_numpy().astype(int)
        folds = random_folds(classes)
        outcomes = {"baseline": classes == np.bincount(classes).argmax()}
        for name, columns in feature_sets.items():
            probabilities = held_out_probabilities(task.select(columns).to_numpy(), classes, folds)
            outcomes[name] = probabilities.argmax(axis=1) == classes
        rows += [
            {"reading": reading, "features": name, "adjectives": len(task)} | accuracy(is_right)
            for name, is_right in outcomes.items()
        ]
    return pl.DataFrame(rows).with_columns(
        paper=pl.when(features="combined").then(paper.MPQA_ACCURACY)
    )
