"""The n sets of least total cost.

Where the possible sets are too many to list, a linear program over some of them prices the items,
and the prices say which sets to add (column generation). With two conditions that can prove the
optimum too. Limits are of work and never of time, so that every run gives the same result.
"""

import numpy as np

from lexdim.base.arrays import Integers
from lexdim.study.matching.greedy import first_come
from lexdim.study.matching.pool import ItemPool
from lexdim.study.matching.program import SetProgram, Solution
from lexdim.study.matching.proposals import every_set, promising_sets
from lexdim.study.matching.reassigning import reassigned
from lexdim.study.matching.two_conditions import cheapest_pairs, most_pairs

_MOST_LISTED = 40_000
_MOST_ROUNDS = 30
_MOST_WORK = 1.5e8  # sets offered times sets wanted, over all rounds
_HARDER = 12  # that work, once there are more than two conditions
_MOST_NEIGHBOURS = 2_000_000
_WIDTH, _WIDEST = 4, 256  # neighbours that each kind tries


class Solver:
    def __init__(self, pool: ItemPool) -> None:
        self.pool = pool
        listed = every_set(pool, _MOST_LISTED)
        self.has_every_set = listed is not None
        if listed is None:
            listed = promising_sets(pool, np.zeros(len(pool.stock)), np.inf, _WIDTH)[0]
        self.opening = pool.cheapest(listed)

    def best(self, n: int, random: np.random.Generator) -> Solution:
        """The best n sets, or else as many as can be made."""
        sets = self._greedy(n, random)
        if len(sets) < n:
            # Not a search for just n, so that asking for the number in a refusal always succeeds.
            if len((most := self.most()).sets) < n:
                return most
            sets = self.pool.cheapest(most.sets, n)
        if not self.pool.cost(sets).any():
            return Solution(sets, True)
        if (pairs := cheapest_pairs(self.pool, n)) is not None:
            return Solution(pairs, True)
        sets = reassigned(self.pool, sets)
        return self._improved(sets, n) if self.pool.cost(sets).any() else Solution(sets, True)

    def most(self) -> Solution:
        if (pairs := most_pairs(self.pool)) is not None:
            return Solution(pairs, True)
        ceiling = self.pool.ceiling
        sets = self._greedy(ceiling, np.random.default_rng(0))
        found = self._improved(sets, ceiling) if len(sets) < ceiling else Solution(sets, True)
        return Solution(found.sets, found.is_proved or len(found.sets) == ceiling)

    def _greedy(self, n: int, random: np.random.Generator) -> Integers:
        pool = self.pool
        perfect, rest = np.split(self.opening, [np.count_nonzero(pool.cost(self.opening) == 0)])
        # Perfect sets tie. One by one and shuffled, they do not all have the same values.
        perfect = perfect.repeat(pool.supply[pool.stock[perfect]].min(axis=1), axis=0)
        copies = np.repeat([1, n], [len(perfect), len(rest)])
        return first_come(pool, np.concatenate([random.permutation(perfect), rest]), copies, n)

    def _improved(self, start: Integers, n: int) -> Solution:
        """More sets if the start has under n, and otherwise cheaper ones."""
        pool, is_complete = self.pool, self.has_every_set
        if not len(start) + len(self.opening):
            return Solution(start, is_complete)
        unit = float(pool.cost(start).mean()) if len(start) == n else None
        batch, width, work = max(3 * n, 2000), _WIDTH, 0.0
        widest = min(_MOST_NEIGHBOURS // len(pool.stock), _WIDEST)
        offered, program = self.opening[: None if is_complete else batch], None
        for _ in range(_MOST_ROUNDS):
            sets = np.unique(np.concatenate([program.sets if program else start, offered]), axis=0)
            work += len(sets) * n * (1 if pool.conditions == 2 else _HARDER)
            if work > _MOST_WORK and not is_complete:
                break
            program = SetProgram(pool, sets, n, unit)
            if is_complete or program.is_met:
                break
            offered, saw_all = program.better_sets(width)
            while not (len(offered) or saw_all) and width * 8 <= widest:
                offered, saw_all = program.better_sets(width := width * 8)
            if not len(offered := offered[:batch]):
                is_complete = saw_all
                break
        found = program.whole_sets(start) if program else Solution(start, False)
        return Solution(found.sets, found.is_proved and is_complete)


def capacity(pool: ItemPool) -> tuple[int, bool]:
    """How many sets can be made, and whether that is certainly the most."""
    if not pool.ceiling or not (pool.shares_items or np.isfinite(pool.reach).any()):
        return pool.ceiling, True
    most = Solver(pool).most()
    return len(most.sets), most.is_proved
