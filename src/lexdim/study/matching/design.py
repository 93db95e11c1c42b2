"""What the user asks for: conditions, controls and filters, as typed or as Python values."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import pairwise
from math import inf
from typing import Any

from lexdim.base.errors import LexdimError

Columns = str | Iterable[str] | Mapping[str, Any]

_NUMBER = r"[-+]?(?:\d+(?:\.\d+)?|\.\d+)(?:e[-+]?\d+)?"
_RANGE = re.compile(rf"(?:(.+):)?\s*({_NUMBER})?\s*\.\.\s*({_NUMBER})?")


@dataclass(frozen=True)
class Span:
    """A range of a score, with both its ends."""

    name: str
    low: float
    high: float

    @classmethod
    def of(cls, name: object, low: object, high: object) -> "Span":
        ends = [None if end is None else _number(end, "An end of a range") for end in (low, high)]
        written = "..".join("" if end is None else f"{end:g}" for end in ends)
        span = cls(
            written if name is None else str(name).strip(),
            -inf if ends[0] is None else ends[0],
            inf if ends[1] is None else ends[1],
        )
        if span.low > span.high:
            raise LexdimError(f"The range {written} is empty. Put its lower end first.")
        return span

    def __str__(self) -> str:
        if self.low == -inf:
            return f"up to {self.high:g}"
        return f"from {self.low:g}" + (f" to {self.high:g}" if self.high < inf else "")


@dataclass(frozen=True)
class Factor:
    """A column, with the values or the ranges that count. With neither, each value does."""

    column: str
    values: tuple[str, ...] = ()
    spans: tuple[Span, ...] = ()

    @classmethod
    def of(cls, column: str, levels: Any) -> "Factor":
        if isinstance(levels, Mapping):
            parts: list[str | Span] = [_span(name, ends) for name, ends in levels.items()]
        elif isinstance(levels, str):
            parts = [_level(part) for part in levels.split(",")]
        elif isinstance(levels, tuple) and not any(isinstance(e, str | tuple) for e in levels):
            parts = [_span(None, levels)]
        elif isinstance(levels, Iterable):
            parts = [_level(part) for part in levels]
        else:
            parts = [] if levels is None else [_level(levels)]
        values = tuple(part for part in parts if isinstance(part, str))
        spans = tuple(part for part in parts if isinstance(part, Span))
        names = [*values, *(span.name for span in spans)]
        if (values and spans) or len(set(names)) < len(names) or "" in names:
            raise LexdimError(
                f"Give {column} different values, as in {column}=a,b, or different ranges, as in "
                f"{column}=low:1..2,high:4..5."
            )
        for lower, upper in pairwise(sorted(spans, key=lambda span: (span.low, span.high))):
            if lower.high > upper.low:
                raise LexdimError(f"The ranges {lower.name} and {upper.name} of {column} overlap.")
        return cls(column, values, spans)

    def __str__(self) -> str:
        return f"{self.column} " + " or ".join(map(str, self.values or self.spans))


@dataclass(frozen=True)
class Design:
    by: list[Factor]
    on: dict[str, float]  # each numeric control's tolerance, which may be infinite
    exact: list[str]
    where: list[Factor]

    @classmethod
    def of(
        cls, by: Columns, on: Columns, exact: Columns, where: Columns, columns: list[str]
    ) -> "Design":
        """`columns` are the table's, whose names may have an equals sign of their own."""
        factors, filters = (
            [Factor.of(*part) for part in settings(given, columns)] for given in (by, where)
        )
        tolerances = [(name, _tolerance(name, value)) for name, value in settings(on, columns)]
        same = settings(exact, columns)
        design = cls(factors, dict(tolerances), [name for name, _ in same], filters)
        if not factors:
            raise LexdimError("Name the column of conditions with --by.")
        if not tolerances and not same:
            raise LexdimError("Name what to match on, with --on or --exact.")
        if any(value is not None for _, value in same):
            raise LexdimError("--exact takes a column alone. To keep one value of it, use --where.")
        if not all(factor.values or factor.spans for factor in filters):
            raise LexdimError(
                "--where takes values or a range, as in word_class=noun or count=5..."
            )
        roles = [*(f.column for f in factors), *(name for name, _ in tolerances), *design.exact]
        if twice := [name for name in roles if roles.count(name) > 1]:
            raise LexdimError(f"{twice[0]} is named twice among the conditions and controls.")
        return design

    @property
    def columns(self) -> list[str]:
        by, where = ([factor.column for factor in part] for part in (self.by, self.where))
        return list(dict.fromkeys([*by, *self.on, *self.exact, *where]))


def settings(given: Columns, columns: list[str]) -> list[tuple[str, Any]]:
    """Each column, with what follows its equals sign or None."""
    if isinstance(given, Mapping):
        return [(str(name), value) for name, value in given.items()]
    found: list[tuple[str, Any]] = []
    for text in [given] if isinstance(given, str) else map(str, given):
        name, sign, value = text.rpartition("=")
        found.append((name.strip(), value) if sign and text not in columns else (text, None))
    return found


def _level(given: object) -> str | Span:
    if isinstance(given, tuple | list):
        return _span(None, given)
    found = _RANGE.fullmatch(text := str(given).strip())
    return Span.of(*found.groups()) if found else text


def _span(name: object, ends: Any) -> Span:
    if not isinstance(ends, tuple | list) or len(ends) != 2:
        raise LexdimError(f"{ends!r} is no range. Give its two ends, as in (1, 2) or (4, None).")
    return Span.of(name, *ends)


def _tolerance(column: str, given: object) -> float:
    tolerance = inf if given is None else _number(given, f"The tolerance for {column}")
    if not tolerance >= 0:
        raise LexdimError(f"The tolerance for {column} should be 0 or more, not {given}.")
    return tolerance


def _number(given: Any, what: str) -> float:
    try:
        return float(given)
    except (TypeError, ValueError):
        raise LexdimError(f"{what} should be a number such as 0.5, not {given!r}.") from None
