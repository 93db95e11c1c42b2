"""95% intervals."""

from typing import Any, Final

import numpy as np

from lexdim.base.arrays import Floats, ratio

Z: Final = 1.959963984540054


def wilson(hits: Any, trials: Any, z: float = Z) -> tuple[Floats, Floats]:
    """For a proportion. It stays between 0 and 1, and is not empty when there are no hits."""
    hits, trials = np.asarray(hits, float), np.asarray(trials, float)
    half = z * np.sqrt(ratio(hits * (trials - hits), trials) + z**2 / 4)
    low, high = ((hits + z**2 / 2 + side * half) / (trials + z**2) for side in (-1, 1))
    return np.clip(low, 0, 1), np.clip(high, 0, 1)


def correlation(x: Floats, y: Floats) -> tuple[float, float, float]:
    """Pearson's r and its interval by Fisher's z, over the cases where both values are known."""
    is_known = ~(np.isnan(x) | np.isnan(y))
    x, y = x[is_known], y[is_known]
    if len(x) < 4 or np.ptp(x) < 1e-12 or np.ptp(y) < 1e-12:
        return np.nan, np.nan, np.nan
    r = float(np.corrcoef(x, y)[0, 1])
    centre, half = np.arctanh(np.clip(r, -1 + 1e-15, 1 - 1e-15)), Z / np.sqrt(len(x) - 3)
    return r, float(np.tanh(centre - half)), float(np.tanh(centre + half))


def clustered_mean(values: Floats, clusters: Any) -> tuple[float, float, float]:
    """A mean and its interval, from resampling whole clusters, such as an adjective's pairs."""
    _, cluster = np.unique(np.asarray(clusters), return_inverse=True)
    sums, sizes = np.bincount(cluster, values), np.bincount(cluster)
    rng = np.random.default_rng(0)
    draws = (rng.integers(len(sizes), size=len(sizes)) for _ in range(2000))
    low, high = np.quantile(
        [sums[draw].sum() / sizes[draw].sum() for draw in draws], [0.025, 0.975]
    )
    return float(values.mean()), float(low), float(high)
