"""Exact methods for two conditions that share no item. None means that they do not fit."""

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.sparse import csr_array
from scipy.sparse.csgraph import maximum_flow
from scipy.spatial.distance import cdist

from lexdim.base.arrays import Integers
from lexdim.study.matching.pool import ItemPool
from lexdim.study.matching.proposals import every_set

_MOST_CELLS = 5_000_000
_MOST_EDGES = 3_000_000


def cheapest_pairs(pool: ItemPool, n: int) -> Integers | None:
    """The cheapest n, given that there are so many."""
    if pool.conditions > 2 or pool.shares_items:
        return None
    copies = np.minimum(pool.supply[pool.stock], n)
    few, many = sorted((kinds.repeat(copies[kinds]) for kinds in pool.members), key=len)
    spare = len(few) - n
    if len(few) * (len(many) + spare) > _MOST_CELLS:
        return None
    costs = cdist(pool.points[few], pool.points[many], "sqeuclidean")
    costs[cdist(pool.boxes[few], pool.boxes[many], "chebyshev") > 1] = np.inf
    # Free columns take the rows that stay unmatched.
    rows, columns = linear_sum_assignment(np.pad(costs, [(0, 0), (0, spare)]))
    is_real = columns < len(many)
    return pool.cheapest(np.sort(np.column_stack([few[rows[is_real]], many[columns[is_real]]])), n)


def most_pairs(pool: ItemPool) -> Integers | None:
    if pool.conditions > 2 or pool.shares_items or (pairs := every_set(pool, _MOST_EDGES)) is None:
        return None
    supply, (firsts, seconds) = pool.supply[pool.stock], pool.members
    source, sink = len(supply), len(supply) + 1
    tails = np.concatenate([np.full(len(firsts), source), pairs[:, 0], seconds])
    heads = np.concatenate([firsts, pairs[:, 1], np.full(len(seconds), sink)])
    room = np.concatenate([supply[firsts], supply[pairs[:, 0]], supply[seconds]])
    room, tails, heads = (values.astype(np.int32) for values in (room, tails, heads))
    network = csr_array((room, (tails, heads)), shape=(sink + 1, sink + 1))
    flow = maximum_flow(network, source, sink).flow[: len(firsts), :source].tocoo()
    return np.column_stack([flow.row, flow.col]).repeat(flow.data, axis=0)
