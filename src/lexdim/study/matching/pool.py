"""The candidates as the solver sees them.

Rows that agree in their condition and in every control are one *kind*, so ties cost nothing. A set
is a row of kinds, one from each condition in order.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lexdim.base.arrays import Flags, Floats, Integers

APART = 1e5  # between strata, in standard deviations: further than any two candidates
_ROUNDING = 1e-9  # so that 4.3 and 4.1 are within 0.2


@dataclass(frozen=True)
class ItemPool:
    conditions: int
    # For each kind, in order of condition, stratum and first control:
    condition: Integers
    stratum: Integers  # the same for kinds that agree in every exact control
    points: Floats  # the numeric controls in standard deviations, the tightest tolerance first
    stock: Integers  # what it draws on; an item with rows of several kinds is one stock of 1
    supply: Integers  # the items in each stock
    reach: Floats  # each control's tolerance, unless the strata see to it
    kind_of_row: Integers

    @classmethod
    def of(
        cls, condition: Integers, item: Integers, labels: Floats, values: Floats, tolerances: Floats
    ) -> "ItemPool":
        """From a row for each candidate: its exact `labels`, and `values` for each tolerance."""
        stratum = codes(np.column_stack([labels, values[:, tolerances == 0]]))
        spread = values.std(axis=0)
        spread[spread == 0] = 1
        reach = np.where(tolerances == 0, np.inf, tolerances / spread + _ROUNDING)
        order = np.argsort(reach, kind="stable")
        points = ((values - values.min(axis=0)) / spread)[:, order]
        shared_item = np.where(np.bincount(item)[item] > 1, item, -1)
        kind = codes(np.column_stack([condition, stratum, points, shared_item]))
        _, first, sizes = np.unique(kind, return_index=True, return_counts=True)
        is_shared = shared_item[first] >= 0
        _, stock = np.unique(
            np.where(is_shared, -1 - shared_item[first], kind[first]), return_inverse=True
        )
        supply = np.ones(stock.max() + 1, np.int64)
        supply[stock[~is_shared]] = sizes[~is_shared]
        of_kinds = condition[first], stratum[first], points[first], stock
        return cls(int(condition.max()) + 1, *of_kinds, supply, reach[order], kind)

    @cached_property
    def members(self) -> list[Integers]:
        return [np.flatnonzero(self.condition == index) for index in range(self.conditions)]

    @cached_property
    def boxes(self) -> Floats:
        """Coordinates in which two kinds may share a set if none differs by over 1."""
        has_limit = np.isfinite(self.reach)
        return np.column_stack([self.stratum * 2, (self.points / self.reach)[:, has_limit]])

    @cached_property
    def ceiling(self) -> int:
        """The most sets that the exact controls allow."""
        sizes = np.zeros((self.stratum.max() + 1, self.conditions), np.int64)
        np.add.at(sizes, (self.stratum, self.condition), self.supply[self.stock])
        return int(min(sizes.min(axis=1).sum(), self.supply.sum() // self.conditions))

    @cached_property
    def shares_items(self) -> bool:
        return len(self.supply) < len(self.stock)

    def places(self, sets: Integers) -> Floats:
        """Each set's centre, with a first coordinate that keeps the strata apart."""
        return np.column_stack([self.stratum[sets[:, 0]] * APART, self.points[sets].mean(axis=1)])

    def cost(self, sets: Integers) -> Floats:
        """The squared distance between every two members, summed."""
        offsets = self.points[sets[:, 1:]] - self.points[sets[:, :1]]
        squares = sets.shape[1] * (offsets**2).sum(axis=(1, 2))
        return squares - (offsets.sum(axis=1) ** 2).sum(axis=1)

    def cheapest(self, sets: Integers, n: int | None = None) -> Integers:
        return sets[np.argsort(self.cost(sets), kind="stable")[:n]]

    def may_join(self, sets: Integers, kinds: Integers) -> Flags:
        """Whether each kind is another item than its set's, and within each tolerance of them."""
        is_allowed = np.ones(len(kinds), bool)
        for member in sets.T:
            is_allowed &= self.stock[member] != self.stock[kinds]
            is_allowed &= (np.abs(self.boxes[member] - self.boxes[kinds]) <= 1).all(axis=1)
        return is_allowed

    def rows(self, sets: Integers, random: np.random.Generator) -> Integers:
        """A row for each kind in the sets. Rows of one kind are equally good, so chance decides."""
        shuffled = random.permutation(len(self.kind_of_row))
        by_kind = shuffled[np.argsort(self.kind_of_row[shuffled], kind="stable")]
        order = np.argsort(sets, axis=None, kind="stable")
        kinds = sets.ravel()[order]
        repeat = np.arange(len(kinds)) - np.searchsorted(kinds, kinds)
        rows = np.empty(sets.size, np.int64)
        rows[order] = by_kind[np.searchsorted(self.kind_of_row[by_kind], kinds) + repeat]
        return rows.reshape(sets.shape)


def codes(rows: Floats) -> Integers:
    """Each row's rank among the different rows."""
    order = np.lexsort([np.zeros(len(rows)), *rows.T[::-1]])
    ranks = np.zeros(len(rows), np.int64)
    ranks[order[1:]] = np.cumsum((rows[order[1:]] != rows[order[:-1]]).any(axis=1))
    return ranks
