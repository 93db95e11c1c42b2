"""How a reader does on the dev slices, which choose its settings and calibrate it."""

import numpy as np
import polars as pl
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score, f1_score, roc_auc_score
from torch import nn

from lexdim.annotate.tokens import WordClass
from lexdim.models.nonliteral import THRESHOLD_IN_CONTEXT
from lexdim.models.readers.judgement import as_rating, sense_concreteness
from training.reader.examples import LABELS


def labelled_words(dev: pl.DataFrame, label: str, *sources: str) -> tuple[pl.DataFrame, np.ndarray]:
    """The words that have this label, and the reader's scores for them."""
    per_token = ["lemma", "word_class", "rating", "word_scores", *LABELS]
    words = dev.filter(pl.col("source").is_in(sources)).select(per_token).explode(per_token)
    words = words.filter(pl.col(label).is_not_nan())
    if label != "opinion":
        words = words.filter(pl.col("word_class") >= WordClass.NOUN, pl.col("rating").is_not_nan())
    return words, np.array(words["word_scores"].to_list())


def calibrate(layer: nn.Linear, slope: float, intercept: float) -> None:
    """Put a layer's first output on a line."""
    layer.weight.data[0] *= slope
    layer.bias.data[0] = layer.bias.data[0] * slope + intercept


def calibration(dev: pl.DataFrame) -> tuple[float, float]:
    """The line that turns a reader's log odds of non-literal use into those of VUA's labels."""
    words, scores = labelled_words(dev, "nonliteral", "vua")
    line = LogisticRegression(C=1e4).fit(scores[:, :1], words["nonliteral"])
    return float(line.coef_[0, 0]), float(line.intercept_[0])


def sentence_calibration(dev: pl.DataFrame) -> tuple[float, float]:
    """The same for a sentence's opinion. People's labels of news weigh as much as the model's."""
    own = dev.filter(
        pl.col("source").is_in(["newssd", "opinions"]), pl.col("sentence_opinion") != 0.5
    )
    weights = own.select(1 / pl.len().over("source")).to_series()
    line = LogisticRegression(C=1e4).fit(
        own.select("sentence_score"), own["sentence_opinion"] > 0.5, weights
    )
    return float(line.coef_[0, 0]), float(line.intercept_[0])


def report(dev: pl.DataFrame) -> str:
    figures, (slope, intercept) = {}, calibration(dev)
    for label, source in (
        ("nonliteral", "vua"),
        ("nonliteral", "written figures"),
        ("contrasted", "written uses"),
        ("figurative", "senses"),
    ):
        words, scores = labelled_words(dev, label, source)
        chance = expit(slope * scores[:, 0] + intercept)
        figures[f"{source} F1"] = f1_score(words[label], chance >= THRESHOLD_IN_CONTEXT)
        figures[f"{source} AP"] = average_precision_score(words[label], chance)
    words, scores = labelled_words(dev, "opinion", "opinions")
    figures["word opinion r"] = np.corrcoef(words["opinion"], expit(scores[:, 1]))[0, 1]
    words, scores = labelled_words(dev, "sense", "senses")
    rating, truth = words["rating"].to_numpy(), words["sense"].to_numpy()
    sense = sense_concreteness(rating, as_rating(expit(scores[:, 2])), expit(scores[:, 3]))
    figures["sense r"] = np.corrcoef(sense, truth)[0, 1]
    figures["sense shift r"] = np.corrcoef(sense - rating, truth - rating)[0, 1]
    sentence_slope, sentence_intercept = sentence_calibration(dev)
    for source in ("newssd", "opinions", "written opinions"):
        own = dev.filter(pl.col("sentence_opinion") != 0.5, source=source)
        truth, scores = own["sentence_opinion"] > 0.5, own["sentence_score"]
        figures[f"{source} AUC"] = roc_auc_score(truth, scores)
        figures[f"{source} macro-F1"] = f1_score(
            truth, sentence_slope * scores + sentence_intercept >= 0, average="macro"
        )
    listed = ", ".join(f"{name} {value:.3f}" for name, value in figures.items())
    return f"{listed}; calibrated by {slope:.2f} x + {intercept:.2f}"
