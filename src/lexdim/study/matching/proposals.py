"""The sets that the solver chooses among: all that there are, or the most promising."""

import numpy as np
from scipy.spatial import KDTree

from lexdim.base.arrays import Floats, Integers
from lexdim.study.matching.pool import APART, ItemPool

_MOST_PARTIAL = 20_000  # sets that go on to the next condition
_STARTING_CONDITIONS = 3


def every_set(pool: ItemPool, most: int) -> Integers | None:
    """None if they are too many."""
    sets = pool.members[0][:, None]
    for others in pool.members[1:]:
        ours, theirs = KDTree(pool.boxes[sets[:, 0]]), KDTree(pool.boxes[others])
        if ours.count_neighbors(theirs, 1, p=np.inf) > most:
            return None
        near = ours.sparse_distance_matrix(theirs, 1, p=np.inf, output_type="ndarray")
        sets = _extended(pool, sets[near["i"]], others[near["j"]])
    return sets


def promising_sets(
    pool: ItemPool, prices: Floats, worth: float, width: int, *, counts_distance: bool = True
) -> tuple[Integers, bool]:
    """Sets whose cost and members' prices come to under `worth`, the cheapest first.

    Each kind tries its `width` nearest neighbours, with the price as one more dimension. The flag
    says that no such set was missed.
    """

    def outlay(sets: Integers) -> Floats:
        return prices[sets].sum(axis=1) + (pool.cost(sets) if counts_distance else 0)

    def cheapest(sets: Integers) -> Integers:
        spent = outlay(sets)
        return sets[np.argsort(spent, kind="stable")[: np.count_nonzero(spent < worth)]]

    search = _nearest if counts_distance else _within_tolerance
    found, is_complete = [], False
    for first in range(min(pool.conditions, _STARTING_CONDITIONS)):
        order = np.roll(np.arange(pool.conditions), -first)
        sets = pool.members[first][:, None]
        for step, others in enumerate(pool.members[index] for index in order[1:]):
            sets = cheapest(sets)[: _MOST_PARTIAL if step else None]
            places = search(pool, sets, outlay(sets), others, prices, worth, 2 if step else width)
            is_found = places < len(others)
            is_complete |= pool.conditions == 2 and not is_found[:, -1].any()
            sets = _extended(pool, sets[is_found.nonzero()[0]], others[places[is_found]])
        found.append(sets[:, np.argsort(order)])
    return cheapest(np.concatenate(found)), is_complete


def _nearest(
    pool: ItemPool,
    sets: Integers,
    spent: Floats,
    others: Integers,
    prices: Floats,
    worth: float,
    width: int,
) -> Integers:
    size = sets.shape[1]
    tree = KDTree(np.column_stack([pool.places(others[:, None]), np.sqrt(prices[others] / size)]))
    distances, places = tree.query(
        np.column_stack([pool.places(sets), np.zeros(len(sets))]),
        range(1, width + 1),
        distance_upper_bound=min(np.sqrt(worth / size), APART / 2),
    )
    return np.where(spent[:, None] + size * distances**2 < worth, places, len(others))


def _within_tolerance(
    pool: ItemPool,
    sets: Integers,
    spent: Floats,
    others: Integers,
    prices: Floats,
    worth: float,
    width: int,
) -> Integers:
    tree = KDTree(np.column_stack([pool.boxes[others], prices[others] / worth]))
    centres = np.column_stack([pool.boxes[sets].mean(axis=1), -spent / worth])
    return tree.query(centres, range(1, width + 1), p=np.inf, distance_upper_bound=1)[1]


def _extended(pool: ItemPool, sets: Integers, kinds: Integers) -> Integers:
    return np.column_stack([sets, kinds])[pool.may_join(sets, kinds)]
