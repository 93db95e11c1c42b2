"""The order that a reader expects of groups: 2 before 10, and March before April."""

import re
import warnings
from contextlib import suppress
from datetime import datetime
from typing import Any

import polars as pl

from lexdim.base.errors import LexdimWarning

_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")
_DIGITS = re.compile(r"(\d+(?:\.\d+)?)")
_DECIMAL_COMMA = re.compile(r"\d,(?!\d{3}(?!\d))\d|(?<!\d)0,\d")
_TIME = re.compile(r",?[ T]\d\d?:\d\d.*")
# Dates that begin with their year need no format. Of two that fit, the first is taken.
_DATES = (
    *(f"{day}{year}" for year in ("%Y", "%y") for day in ("%m/%d/", "%d/%m/", "%d.%m.")),
    *("%m-%d-%Y", "%d-%m-%Y", "%m/%Y", "%d-%b-%Y", "%d-%b-%y", "%b-%y"),
    *(form.format(m) for m in ("%B", "%b") for form in ("{}", "{} %Y", "%d {} %Y", "{} %d, %Y")),
)


def natural_ranks(values: pl.Series) -> pl.Series:
    """Each value's place. Numbers, dates and ordered categories have their own order."""
    if values.dtype not in (pl.String, pl.Categorical):
        return values.rank("dense")
    texts = values.cast(pl.String)
    labels = texts.drop_nulls().unique().to_list()
    decimal, mark = (",", ".") if any(map(_DECIMAL_COMMA.search, labels)) else (".", ",")
    thousands = re.compile(rf"(?<=\d)(?<!\d{{4}})[{mark}'’\s](?=\d{{3}}(?!\d))")
    labels.sort(key=lambda label: (_parts(thousands.sub("", label).replace(decimal, ".")), label))
    labels = _by_date(labels)
    return texts.replace_strict(labels, range(len(labels)), default=None, return_dtype=pl.Int64)


def _parts(label: str) -> list[Any]:
    """Text and numbers in turn."""
    if _NUMBER.fullmatch(number := label.replace("−", "-")):
        return ["", float(number), ""]
    parts = _DIGITS.split(label.casefold())
    return [float(part) if at % 2 else part for at, part in enumerate(parts)]


def _by_date(labels: list[str]) -> list[str]:
    """In order of time, if all that have a digit are dates of one form, or all are months."""
    dated = [label for label in labels if _DIGITS.search(label)] or labels
    orders = []
    for form in _DATES:
        with suppress(ValueError):
            days = {label: datetime.strptime(_TIME.sub("", label), form) for label in dated}
            orders.append(sorted(dated, key=days.__getitem__))
    if not orders:
        return labels
    if orders[0] != orders[-1]:
        warnings.warn(
            f"Dates such as {dated[-1]} are put in order as month, day and year. If the day comes "
            "first, write them as 2024-01-31.",
            LexdimWarning,
            stacklevel=2,
        )
    return list(dict.fromkeys([*orders[0], *labels]))
