"""A figure with its 95% interval."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.stats import rankdata

from lexdim.base.intervals import clustered_mean, correlation
from training.folders import SEED

SHIPPED = "lexdim"
LARGE = "lexdim, large reader"


@dataclass(frozen=True)
class Figure:
    task: str
    method: str  # SHIPPED, a baseline, or "without" a group of features
    cases: int
    value: float
    low: float
    high: float


def pearson(task: str, method: str, predicted, truth) -> Figure:
    """Every case counts: one without a prediction gets the mean prediction."""
    predicted = np.array(predicted, float)
    filled = np.where(np.isnan(predicted), np.nanmean(predicted), predicted)
    return Figure(task, method, len(filled), *correlation(filled, np.array(truth, float)))


def accuracy(task: str, method: str, is_right, clusters=None) -> Figure:
    """The interval resamples the clusters, such as adjectives, or else the cases."""
    values = np.array(is_right, float)
    return Figure(
        task,
        method,
        len(values),
        *clustered_mean(values, np.arange(len(values)) if clusters is None else clusters),
    )


def f1(flagged: np.ndarray, truth: np.ndarray) -> float:
    return 2 * (flagged & truth).sum() / (flagged.sum() + truth.sum())


def area_under_curve(scores: np.ndarray, truth: np.ndarray) -> float:
    return (rankdata(scores)[truth].mean() - (truth.sum() + 1) / 2) / (~truth).sum()


def resampled(task: str, method: str, statistic: Callable[..., float], *columns) -> Figure:
    rng, size = np.random.default_rng(SEED), len(columns[0])
    columns = [np.asarray(column) for column in columns]
    draws = (rng.integers(size, size=size) for _ in range(400))
    low, high = np.quantile(
        [statistic(*(column[draw] for column in columns)) for draw in draws], [0.025, 0.975]
    )
    return Figure(task, method, size, float(statistic(*columns)), float(low), float(high))
