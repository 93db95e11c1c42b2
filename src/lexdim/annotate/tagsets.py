"""Tags to word classes, by the tables in `data/tagsets.txt`."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cache, lru_cache

import numpy as np
import polars as pl

from lexdim.annotate.tokens import WordClass
from lexdim.base.arrays import Integers, distinct
from lexdim.base.resources import DATA


@cache
def tagsets() -> dict[str, list[tuple[re.Pattern[str], int]]]:
    tables: dict[str, list[tuple[re.Pattern[str], int]]] = {}
    for line in (DATA / "tagsets.txt").read_text(encoding="utf-8").splitlines():
        if not line.startswith("#"):
            tagset, word_class, pattern = line.split("\t")
            tables.setdefault(tagset, []).append(
                (re.compile(pattern), WordClass.NAMES.index(word_class))
            )
    return tables


@lru_cache(maxsize=1 << 14)
def _class_of(tag: str, tagset: str) -> int | None:
    plain = tag.strip().upper()
    return next((found for pattern, found in tagsets()[tagset] if pattern.fullmatch(plain)), None)


def word_classes(tags: pl.Series, tagset: str) -> Integers:
    """A tag that the tag set lacks makes a word of no particular class."""
    values, positions = distinct(tags)
    classes = [_class_of(tag, tagset) for tag in values]
    return np.array([WordClass.OTHER if c is None else c for c in classes], np.uint8)[positions]


def best_tagset(tags: Iterable[str]) -> tuple[str, float]:
    """The tag set that knows most of these tags, and the share that it knows."""
    counts = Counter(tag for tag in tags if any(map(str.isalnum, tag)))
    known = {
        tagset: sum(count for tag, count in counts.items() if _class_of(tag, tagset) is not None)
        for tagset in tagsets()
    }
    best = max(known, key=known.__getitem__)
    return best, known[best] / max(counts.total(), 1)
