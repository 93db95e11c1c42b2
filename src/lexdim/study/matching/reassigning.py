"""Closer sets, by giving them the best members of one condition while the others stay."""

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from lexdim.base.arrays import Integers
from lexdim.study.matching.pool import ItemPool

_MOST_CELLS = 3_000_000
_MOST_TURNS = 24


def reassigned(pool: ItemPool, sets: Integers) -> Integers:
    sets, idle = sets.copy(), 0
    for turn in range(_MOST_TURNS):
        before = pool.cost(sets).sum()
        _reassign(pool, sets, turn % pool.conditions)
        if (idle := 0 if pool.cost(sets).sum() < before else idle + 1) == pool.conditions:
            break
    return sets


def _reassign(pool: ItemPool, sets: Integers, condition: int) -> None:
    unused = pool.supply - np.bincount(pool.stock[sets].ravel(), minlength=len(pool.supply))
    members = pool.members[condition]
    members = members[np.unique(pool.stock[members], return_index=True)[1]]
    spare = members.repeat(np.minimum(unused[pool.stock[members]], len(sets)))
    kinds, others = np.append(sets[:, condition], spare), np.delete(sets, condition, axis=1)
    if len(kinds) * len(sets) > _MOST_CELLS:
        return
    costs = cdist(pool.points[others].mean(axis=1), pool.points[kinds], "sqeuclidean")
    for other in others.T:
        costs[cdist(pool.boxes[other], pool.boxes[kinds], "chebyshev") > 1] = np.inf
    sets[:, condition] = kinds[linear_sum_assignment(costs)[1]]
