import numpy as np
import pytest

from lexdim.base.arrays import run_maxima, run_sums


@pytest.mark.parametrize("seed", range(20))
def test_runs_of_any_length_are_summed_and_topped_exactly(seed):
    rng = np.random.default_rng(seed)
    sizes = rng.choice([0, 1, 2, 7, 255, 256, 257, 900], rng.integers(1, 9))
    bounds = np.append(0, sizes.cumsum())
    rows = rng.integers(250 * (seed % 2), 256, (bounds[-1], 8), dtype=np.uint8)
    runs = np.split(rows, bounds[1:-1])
    assert run_sums(rows, bounds).tolist() == [run.sum(axis=0).tolist() for run in runs]
    assert run_maxima(rows, bounds).tolist() == [run.max(0, initial=0).tolist() for run in runs]
