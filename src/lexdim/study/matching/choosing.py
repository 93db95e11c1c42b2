"""From a table and a design to the chosen rows."""

import warnings
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np
import polars as pl

from lexdim.analysis.frames import attach
from lexdim.analysis.info import provenance
from lexdim.api.functions import load
from lexdim.api.lexicon import Lexicon
from lexdim.base.arrays import Integers
from lexdim.base.errors import LexdimError, LexdimWarning
from lexdim.base.results import Report
from lexdim.io.entries import FileOptions, files_in
from lexdim.io.source import Source
from lexdim.io.tables.header import Header
from lexdim.io.tables.table import Table
from lexdim.study.frames import as_table, is_pandas
from lexdim.study.matching.balance import describe, differences
from lexdim.study.matching.candidates import Candidates
from lexdim.study.matching.design import Columns, Design, settings
from lexdim.study.matching.items import Items, read_candidates
from lexdim.study.matching.shortfall import shortfall
from lexdim.study.matching.solving import Solver, capacity

_POOR_BALANCE = 0.25  # standard deviations


def match(
    table: Any,
    *,
    by: Columns,
    on: Columns = (),
    n: int,
    exact: Columns = (),
    where: Columns = (),
    seed: int = 0,
    column: str | None = None,
    lexicon: Lexicon | None = None,
    report: bool = False,
    sheet: str | None = None,
    header: Header = None,
    format: str | None = None,
    encoding: str | None = None,
) -> Any:
    """The rows of the n closest sets, each with an item from every condition, and their `set`.

    `table` is a Polars or pandas frame, or a file as a `Path`. `by` gives the conditions, `on` the
    numeric controls, `exact` what a set's items have in common, and `where` the rows to consider.
    A column that the table lacks is looked up in `lexicon`. With `report`, the result is the rows
    and a `Report`. `docs/matching.md` has the details.
    """
    for name, value, least in (("n", n, 1), ("The seed", seed, 0)):
        if not isinstance(value, Integral) or value < least:
            raise LexdimError(f"{name} should be a whole number from {least}, not {value!r}.")
    by, on, exact, where = (_reusable(part) for part in (by, on, exact, where))
    named = [name for part in (by, on, exact, where) for name, _ in settings(part, [])]
    reading: Any = {"sheet": sheet, "header": header, "format": format, "encoding": encoding}
    reading = {name: value for name, value in reading.items() if value is not None}
    given = _open(table, [*named, *filter(None, [column])], reading)
    design, rows = Design.of(by, on, exact, where, given.columns), given.whole()
    if not len(rows.frame):
        raise LexdimError(f"{given.name} has no rows to choose from.")
    items = Items.of(given, rows.frame, column, design.columns, lexicon or load())
    candidates = Candidates.of(items, rows, design)
    if candidates.omissions:
        warnings.warn(candidates.omissions, LexdimWarning, stacklevel=2)
    choice = _Choice.of(candidates, int(n), seed)
    for control, difference, *_ in differences(candidates, choice.chosen).iter_rows():
        if difference > _POOR_BALANCE:
            warnings.warn(
                f"The conditions still differ by {difference:.2f} standard deviations in "
                f"{control}. Ask for fewer sets, or give more candidates.",
                LexdimWarning,
                stacklevel=2,
            )
    stimuli = choice.rows_of(table if is_pandas(table) else rows.frame)
    return (stimuli, choice.report(items, seed)) if report else stimuli


def _reusable(given: Any) -> Columns:
    return given if isinstance(given, str) or hasattr(given, "items") else list(given or ())


def _open(table: Any, named: list[str], options: FileOptions) -> Table:
    sources = [table] if isinstance(table, Source) else files_in(table, options)
    if len(sources) > 1:
        raise LexdimError(f"Matching takes one table, and these are {len(sources):,} files.")
    return read_candidates(sources[0], named, options) if sources else as_table(table)


@dataclass(frozen=True)
class _Choice:
    candidates: Candidates
    chosen: Integers  # a row of candidates for each set, the closest set first
    is_proved: bool

    @classmethod
    def of(cls, candidates: Candidates, n: int, seed: int) -> "_Choice":
        if not all(candidates.sizes.values()):
            raise shortfall(candidates, n, 0, True)
        if n > (pool := candidates.pool()).ceiling:
            raise shortfall(candidates, n, *capacity(pool))
        found = Solver(pool).best(n, random := np.random.default_rng(seed))
        if len(found.sets) < n:
            raise shortfall(candidates, n, len(found.sets), found.is_proved)
        return cls(candidates, pool.rows(pool.cheapest(found.sets), random), found.is_proved)

    def rows_of(self, frame: Any) -> Any:
        candidates, (sets, size) = self.candidates, self.chosen.shape
        rows, factors = candidates.row[self.chosen.ravel()], candidates.design.by
        ours = {"set": pl.Series(np.arange(1, sets + 1).repeat(size))}
        if len(factors) > 1 or factors[0].spans:
            ours["condition"] = pl.Series(candidates.conditions * sets)
        ours |= {column.name: column.gather(rows) for column in candidates.added}
        chosen = frame[rows] if isinstance(frame, pl.DataFrame) else frame.iloc[rows]
        return attach(chosen, pl.DataFrame(ours))

    def report(self, items: Items, seed: int) -> Report:
        return describe(
            self.candidates,
            self.chosen,
            is_proved=self.is_proved,
            seed=seed,
            items=items.columns,
            stimuli=self.rows_of(items.frame),
            provenance=provenance(items.lexicon.basis),
        )
