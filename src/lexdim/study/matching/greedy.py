"""Good sets, quickly: a start for the solver, and a way to round its fractions."""

import numpy as np
from scipy.spatial import KDTree

from lexdim.base.arrays import Flags, Integers
from lexdim.study.matching.pool import APART, ItemPool


def first_come(pool: ItemPool, offered: Integers, copies: Integers, n: int) -> Integers:
    """Up to n sets: those offered while their items last, and then the nearest of what is left."""
    left = pool.supply.tolist()
    taken: list[list[int]] = []

    def take(kinds: list[int], stocks: list[int], most: int) -> None:
        if count := min(most, n - len(taken), *(left[stock] for stock in stocks)):
            taken.extend([kinds] * count)
            for stock in stocks:
                left[stock] -= count

    for offer in zip(offered.tolist(), pool.stock[offered].tolist(), copies.tolist(), strict=True):
        take(*offer)
        if len(taken) == n:
            return np.array(taken)
    leftovers = _Leftovers(pool, np.array(left) > 0)
    for anchor in leftovers.anchors():
        while len(taken) < n and left[pool.stock[anchor]] and (kinds := leftovers.around(anchor)):
            take(kinds, stocks := pool.stock[kinds].tolist(), n)
            leftovers.is_left[stocks] = [left[stock] > 0 for stock in stocks]
    return np.array(taken, np.int64).reshape(-1, pool.conditions)


class _Leftovers:
    def __init__(self, pool: ItemPool, is_left: Flags) -> None:
        self.pool, self.is_left = pool, is_left
        self.kinds = sorted((kinds[is_left[pool.stock[kinds]]] for kinds in pool.members), key=len)
        # Kinds are sorted by this, so those within the tightest tolerance of one lie together.
        self.line = pool.stratum * APART + pool.points[:, 0]
        self.window = min(pool.reach[0], APART / 4) + 1e-4
        self.others = [
            (kinds, self.line[kinds], pool.stock[kinds], pool.points[kinds].T.copy())
            for kinds in self.kinds[1:]
        ]

    def anchors(self) -> list[int]:
        """The scarcest condition's kinds, those nearest to the other conditions first."""
        if not len(scarce := self.kinds[0]):
            return []
        pool = self.pool
        places = pool.places(scarce[:, None])
        gaps = sum(KDTree(pool.places(kinds[:, None])).query(places)[0] for kinds in self.kinds[1:])
        return scarce[np.argsort(gaps, kind="stable")].tolist()

    def around(self, anchor: int) -> list[int]:
        """A set of the anchor and its nearest neighbours, or nothing."""
        pool, members = self.pool, [anchor]
        ends = self.line[anchor] + np.array([-self.window, self.window])
        for kinds, line, stocks, points in self.others:
            near = slice(*line.searchsorted(ends))
            is_open, distance = self.is_left[stocks[near]], np.zeros(len(stocks[near]))
            for member in members:
                is_open &= stocks[near] != pool.stock[member]
                for values, own, reach in zip(points, pool.points[member], pool.reach, strict=True):
                    squares = (values[near] - own) ** 2
                    distance += squares
                    if reach < np.inf:
                        is_open &= squares <= reach**2
            if not is_open.any():
                return []
            members.append(kinds[near][np.where(is_open, distance, np.inf).argmin()])
        return sorted(members)
