"""The rows that can be chosen, each with its condition and its controls."""

from collections import Counter
from dataclasses import dataclass
from itertools import product
from math import prod

import numpy as np
import polars as pl

from lexdim.base.arrays import MISSING, Flags, Floats, Integers
from lexdim.base.errors import LexdimError, listing
from lexdim.io.tables.columns import find_column, numbers_in
from lexdim.io.tables.table import Rows
from lexdim.study.matching.cells import labels_in, scores_in
from lexdim.study.matching.design import Design, Factor
from lexdim.study.matching.items import Items
from lexdim.study.matching.pool import ItemPool, codes

MOST_CONDITIONS = 24


@dataclass(frozen=True)
class Candidates:
    design: Design
    conditions: list[str]
    added: pl.DataFrame  # the columns that lexdim looked up, for every row of the table
    left_out: dict[str, int]  # rows, by the reason; those that were not asked for are not counted
    # For each candidate:
    row: Integers
    item: Integers
    condition: Integers
    values: Floats
    labels: Floats

    @classmethod
    def of(cls, items: Items, rows: Rows, design: Design) -> "Candidates":
        own = {name: find_column(items.table, name) for name in design.columns}
        columns = {n: rows.frame[c] if c else items.looked_up(n) for n, c in own.items()}
        added = {columns[name].name: columns[name] for name in own if own[name] is None}
        spanned = [factor.column for factor in (*design.by, *design.where) if factor.spans]
        scores = {n: scores_in(columns[n], items.table, rows) for n in (*design.on, *spanned)}
        known = {n: scores[n] if n in scores else labels_in(c) for n, c in columns.items()}
        is_kept, levels = np.ones(len(rows.frame), bool), []
        for factor in (*design.where, *design.by):
            column = known[factor.column]
            levels.append(_levels(factor, column, is_kept))
            is_kept &= (levels[-1][1] != MISSING) | column.is_null().to_numpy()
        names, places = zip(*levels[len(design.where) :], strict=True)
        identities, left_out = items.identities(), {}
        for name, column in {" or ".join(items.columns): identities, **known}.items():
            is_empty = column.is_null().to_numpy() & is_kept
            left_out[f"with no {name}"], is_kept = int(is_empty.sum()), is_kept & ~is_empty
        conditions = _crossed(design, names)
        row = np.flatnonzero(is_kept)
        item = identities.gather(row).to_numpy().astype(np.int64)
        condition = np.ravel_multi_index([p[row] for p in places], [*map(len, names)])
        values = _matrix([scores[name] for name in design.on], row)
        labels = _matrix([_folded(known[name]).rank("dense") for name in design.exact], row)
        # In order of item, so that the order of the table's rows decides nothing.
        _, firsts = np.unique(codes(np.c_[item, condition, values, labels]), return_index=True)
        left_out["repeating an earlier row's item"] = len(row) - len(firsts)
        left_out = {reason: count for reason, count in left_out.items() if count}
        kept = row[firsts], item[firsts], condition[firsts], values[firsts], labels[firsts]
        return cls(design, conditions, pl.DataFrame(added), left_out, *kept)

    @property
    def sizes(self) -> dict[str, int]:
        counts = Counter(self.condition.tolist())
        return {name: counts[index] for index, name in enumerate(self.conditions)}

    @property
    def omissions(self) -> str:
        """A sentence, or nothing."""
        parts = ", ".join(f"{count:,} {reason}" for reason, count in self.left_out.items())
        return parts and f"Rows left out: {parts}."

    @property
    def limits(self) -> list[str]:
        """The controls that can keep two candidates out of one set."""
        on = self.design.on
        return [*(name for name in on if on[name] < np.inf), *self.design.exact]

    def pool(self, *without: str) -> ItemPool:
        """With every limit but those named."""
        on, exact = self.design.on, self.design.exact
        tolerances = np.array([np.inf if name in without else on[name] for name in on] or [np.inf])
        labels = self.labels[:, [at for at, name in enumerate(exact) if name not in without]]
        values = self.values if on else np.zeros((len(self.row), 1))
        return ItemPool.of(self.condition, self.item, labels, values, tolerances)


def _matrix(columns: list[pl.Series], rows: Integers) -> Floats:
    return np.column_stack(
        [np.empty((len(rows), 0)), *(c.gather(rows).to_numpy() for c in columns)]
    )


def _folded(column: pl.Series) -> pl.Series:
    """Equal for labels that differ only in case, and for 1 and 1.0."""
    labels = column.cast(pl.String)
    return labels.str.to_lowercase().str.replace(r"^(-?\d+)\.0+$", "$1")


def _levels(factor: Factor, column: pl.Series, is_wanted: Flags) -> tuple[list[str], Integers]:
    """The factor's levels, and each row's place among them."""
    if factor.spans:
        places, values = np.full(len(column), MISSING), column.to_numpy()
        # A value where two ranges meet goes to the higher.
        for place, span in sorted(enumerate(factor.spans), key=lambda part: part[1].low):
            places[(values >= span.low) & (values <= span.high)] = place
        return [span.name for span in factor.spans], places
    labels, folded = column.cast(pl.String), _folded(column)
    names = pl.Series(factor.values, dtype=pl.String)
    if not factor.values:
        names = labels.filter(is_wanted).drop_nulls().unique().sort()
        names = names.gather(numbers_in(names).fill_null(np.inf).to_numpy().argsort(kind="stable"))
    if len(alike := names.filter(_folded(names).is_duplicated())) and not factor.values:
        raise LexdimError(
            f"{factor.column} has both {listing(map(repr, alike))}. Write each in one way, "
            f"or list them, as in {factor.column}={','.join(names[:4])}."
        )
    keys, cells = (names, labels) if len(alike) else (_folded(names), folded)
    if len(absent := names.filter(~keys.is_in(cells.implode()))):
        raise LexdimError(
            f"No row's {factor.column} is {absent[0]!r}. It has "
            f"{listing(labels.drop_nulls().unique().sort())}. A range is written as 1..2."
        )
    found = cells.replace_strict(keys, range(len(keys)), default=MISSING, return_dtype=pl.Int64)
    return names.to_list(), found.to_numpy()


def _crossed(design: Design, levels: tuple[list[str], ...]) -> list[str]:
    count, columns = prod(map(len, levels)), [factor.column for factor in design.by]
    if not 2 <= count <= MOST_CONDITIONS:
        raise LexdimError(
            f"{' with '.join(columns)} gives {count:,} condition{'s' * (count != 1)}, and matching "
            f"takes 2 to {MOST_CONDITIONS}. For a score, give ranges, as in "
            f"{columns[0]}=low:1..2,high:4..5."
        )
    return [" / ".join(names) for names in product(*levels)]
