"""The choice among given sets, as an integer program."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.optimize import LinearConstraint, linprog, milp

from lexdim.base.arrays import Floats, Integers
from lexdim.study.matching.greedy import first_come
from lexdim.study.matching.pool import ItemPool
from lexdim.study.matching.proposals import promising_sets

_MOST_FOR_BRANCHING = 2_000  # sets
_MOST_WORK = 200_000  # those, times the sets wanted
_MOST_BRANCHES = 100
_SLACK = 1e-6


@dataclass(frozen=True)
class Solution:
    sets: Integers
    is_proved: bool  # that no n sets cost less or, if they are under n, that no more can be made


class SetProgram:
    """How often to use each of some sets, first in fractions.

    With a `unit`, the mean cost of some n sets, it seeks the cheapest n. With none it seeks the
    most, up to n.
    """

    def __init__(self, pool: ItemPool, sets: Integers, n: int, unit: float | None) -> None:
        self.pool, self.n, self.unit = pool, n, unit
        self.sets = self._affordable(sets)
        stocks, rows = np.unique(pool.stock[self.sets].ravel(), return_inverse=True)
        columns = np.arange(len(self.sets)).repeat(pool.conditions)
        uses = sparse.csc_array((np.ones(len(rows)), (rows, columns)))
        every = sparse.csc_array(np.full((1, len(self.sets)), -1.0 if unit else 1.0))
        self.matrix = sparse.vstack([uses, every], format="csc")
        self.limits = np.append(pool.supply[stocks], -n if unit else n)
        self.costs = self._costs(self.sets)
        result = linprog(self.costs, self.matrix, self.limits, method="highs-ds")
        self.amounts, self.bound, self.regrets = result.x, result.fun, result.lower.marginals
        duals, prices = np.maximum(-result.ineqlin.marginals, 0), np.zeros(len(pool.supply))
        prices[stocks] = duals[:-1]
        self.prices = prices[pool.stock]
        self.worth = duals[-1] if unit else 1 - duals[-1]  # of one more set
        self.is_met = not unit and self.bound < _SLACK - n

    def _affordable(self, sets: Integers) -> Integers:
        """A set that alone costs more than the whole start is no use, and would spoil the scale."""
        return sets[self._costs(sets) <= self.n * (1 + _SLACK)]

    def _costs(self, sets: Integers) -> Floats:
        return self.pool.cost(sets) / self.unit if self.unit else np.full(len(sets), -1.0)

    def better_sets(self, width: int) -> tuple[Integers, bool]:
        scale = self.unit or 1
        worth = max(self.worth - _SLACK, _SLACK**2) * scale
        sets, saw_all = promising_sets(
            self.pool, self.prices * scale, worth, width, counts_distance=bool(self.unit)
        )
        return self._affordable(sets), saw_all

    def whole_sets(self, start: Integers) -> Solution:
        """The best in whole numbers, and no worse than the start."""
        order = np.lexsort([self.regrets, -self.amounts.round(6)])
        copies = np.maximum(self.amounts[order].round(), 1).astype(np.int64)
        best = min(first_come(self.pool, self.sets[order], copies, self.n), start, key=self._total)
        # The least improvement is a whole set, or the solver's precision.
        gap = self._total(best) - self.bound - (_SLACK if self.unit else 1 - _SLACK)
        if gap <= 0:
            return Solution(best, True)
        # No set whose reduced cost exceeds the gap is part of anything better.
        useful = np.flatnonzero(self.regrets <= gap + _SLACK)
        kept = useful[np.argsort(self.regrets[useful], kind="stable")[:_MOST_FOR_BRANCHING]]
        if self.n * len(kept) > _MOST_WORK:
            return Solution(best, False)
        result = milp(
            self.costs[kept],
            integrality=1,
            constraints=LinearConstraint(self.matrix[:, kept], ub=self.limits),
            options={"mip_rel_gap": 0, "node_limit": _MOST_BRANCHES},
        )
        if result.x is not None:
            found = self.sets[kept].repeat(result.x.round().astype(np.int64), axis=0)[: self.n]
            best = min(best, found, key=self._total)
        is_finished = result.status in (0, 2)  # solved, or shown to have nothing better
        left_out = np.sort(self.regrets)[len(kept) :]
        is_whole = len(kept) == len(useful) or left_out[0] >= self._total(best) - self.bound
        return Solution(best, is_finished and is_whole)

    def _total(self, sets: Integers) -> float:
        return np.inf if self.unit and len(sets) < self.n else float(self._costs(sets).sum())
