"""Groups' means and their differences from the first group's, when rows cluster by text.

Variances are Bell and McCaffrey's bias-reduced ones (CR2), with Satterthwaite's degrees of freedom.
With one row for each text, these give Student's, Welch's and the paired t interval. A mean's
interval is then lengthened on its skewed side, by the first term of the Cornish-Fisher expansion,
with more skewness than the texts show.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexdim.base.arrays import Floats, Integers
from lexdim.base.intervals import Z

_ROUNDING = 1e-12  # of a mean; a smaller spread is none
# Chosen for the intervals to hold in six corpora, of which `evaluation/groups.py` uses none.
_UNSEEN_SKEW, _MOST_ASSUMED_SKEW = 6, 10


@dataclass(frozen=True)
class Clusters:
    """A cell is one text's rows in one group. They may come in several runs."""

    groups: int
    cell: Integers  # of each run
    group: Integers  # of each cell
    text: Integers  # of each cell

    @classmethod
    def of(cls, groups: int, group: Integers, text: Integers) -> "Clusters":
        """From each run's group and text, both numbered from 0."""
        texts = int(text.max(initial=0)) + 1
        cells, cell = np.unique(group.astype(np.int64) * texts + text, return_inverse=True)
        return cls(groups, cell, cells // texts, cells % texts)

    def total(self, of_cells: NDArray[Any]) -> Floats:
        return np.bincount(self.group, of_cells, self.groups).astype(float)

    def _with_first(self, of_cells: Floats) -> Floats:
        """For each group, the sum over texts of its value times the first group's."""
        of_texts = np.bincount(self.text, np.where(self.group == 0, of_cells, 0))
        return self.total(of_cells * of_texts[self.text])

    @np.errstate(divide="ignore", invalid="ignore")
    def estimates(self, sizes: Floats, sums: Floats, variances: Floats) -> dict[str, Floats]:
        """From the number of known values in each run, their sum and their variance."""
        size, total = np.bincount(self.cell, sizes), np.bincount(self.cell, sums)
        n, texts = self.total(size), self.total(size > 0)
        mean = self.total(total) / n
        share = np.nan_to_num(size / n[self.group])
        residual = (total - size * mean[self.group]) / (n[self.group] * np.sqrt(1 - share))
        residual[(size == 0) | (share == 1)] = 0
        variance = self.total(residual**2)
        freedom = np.where(texts > 1, self._freedom(share).clip(1, texts - 1), np.nan)

        skewness = self.total(residual**3) / variance**1.5
        shift = _shift(np.nan_to_num(skewness, posinf=0, neginf=0), freedom + 1) * np.sqrt(variance)

        difference = mean - mean[:1]
        difference[:1] = np.nan
        joint = (variance + variance[:1] - 2 * self._with_first(residual)).clip(0)
        # Welch's degrees of freedom, which fall to one group's as the two share their texts.
        evenness, doubt = self.total(share**2), variance / np.sqrt(freedom)
        overlap = self._with_first(share) / np.sqrt(evenness * evenness[:1])
        doubts = doubt**2 + doubt[:1] ** 2 + 2 * overlap * doubt * doubt[:1]
        joint_freedom = np.where(doubts == 0, freedom, (variance + variance[:1]) ** 2 / doubts)

        between = np.nan_to_num(sums / sizes - mean[self.group[self.cell]]) ** 2
        squares = self.total(np.bincount(self.cell, sizes * (variances + between)))
        rows = n + n[:1] - 2
        spread = np.sqrt((squares + squares[:1]) / rows)
        spread[(spread <= _ROUNDING * np.abs(mean)) | (rows < 2)] = np.nan
        return {
            "n": n,
            **_with_interval("mean", mean, variance, freedom, shift),
            **_with_interval("difference", difference, joint, joint_freedom),
            **_effect(difference / spread, joint / spread**2, joint_freedom, rows),
        }

    def _freedom(self, share: Floats) -> Floats:
        """As if a text's rows were all alike, so that a few long texts count as few."""
        weight, own = 1 / (1 - share), share**2
        pull = own - share * self.total(own)[self.group] / 2
        shared = weight * share * pull
        expected = self.total(weight * own - 2 * shared)
        scatter = (
            self.total(weight * own * (weight * own - 4 * shared))
            + 2 * self.total(shared) ** 2
            + 2 * self.total(weight * share**2) * self.total(weight * pull**2)
        )
        return expected**2 / scatter


def _shift(skewness_of_mean: Floats, texts: Floats) -> Floats:
    """How far the skewed end moves, in standard errors.

    A sample tends to lack a long tail's rare extremes, so one that is clearly skewed is taken to
    come from texts that are far more so. A slight skew, which may be chance, stays about as it is.
    """
    seen = np.abs(skewness_of_mean) * np.sqrt(texts)
    assumed = np.maximum(seen, np.minimum(seen + _UNSEEN_SKEW * seen**3, _MOST_ASSUMED_SKEW))
    return np.sign(skewness_of_mean) * assumed / np.sqrt(texts) * (2 * Z**2 + 1) / 6


def _with_interval(
    name: str, value: Floats, variance: Floats, freedom: Floats, shift: Floats | float = 0
) -> dict[str, Floats]:
    from scipy.special import stdtrit

    half = stdtrit(freedom, 0.975) * np.sqrt(variance)
    low, high = value - half + np.minimum(shift, 0), value + half + np.maximum(shift, 0)
    return {name: value, f"{name}_low": low, f"{name}_high": high}


def _effect(cohen: Floats, variance: Floats, freedom: Floats, rows: Floats) -> dict[str, Floats]:
    """Hedges' g. Its interval is from the normal approximation to the noncentral t."""
    centre, half = cohen * (1 - 1 / (4 * freedom)), Z * np.sqrt(variance + cohen**2 / (2 * freedom))
    hedges = cohen * (1 - 3 / (4 * rows - 1))
    return {"effect": hedges, "effect_low": centre - half, "effect_high": centre + half}
