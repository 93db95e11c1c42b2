"""Input of any size as stretches, which are small enough to hold and are read apart."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import Final

import numpy as np

from lexdim.annotate.annotator import in_parts
from lexdim.io.entries import Batch

STRETCH_CHARACTERS: Final = 1_000_000
_PART_CHARACTERS = 390_000  # so that the annotator takes a part as one batch


@dataclass(frozen=True)
class Stretch:
    """Some whole texts of a batch, or one part of a long text."""

    texts: list[str]
    first: int = 0  # the first text's position in the batch
    offset: int = 0  # the characters before a part, in its text
    line_breaks: int = 0  # and the line breaks among them


def stretches_of(batch: Batch, *, lines: bool) -> Iterator[Stretch]:
    """At least one."""
    texts = batch.entries
    lengths = np.fromiter(map(len, texts), np.int64, len(texts))
    is_long = lengths >= 2 * STRETCH_CHARACTERS
    is_long[-1:] |= batch.rest is not None
    if not is_long.any() and lengths.sum() <= STRETCH_CHARACTERS:
        yield Stretch(texts)
        return
    is_full = np.diff((lengths + 1).cumsum() // STRETCH_CHARACTERS) > 0
    cuts = np.flatnonzero(is_full | is_long[1:] | is_long[:-1]) + 1
    for first, after in pairwise([0, *cuts.tolist(), len(texts)]):
        if not is_long[first]:
            yield Stretch(texts[first:after], first)
            continue
        pieces = chain([texts[first]], (batch.rest if after == len(texts) else None) or ())
        offset = line_breaks = 0
        for part in in_parts(pieces, min(STRETCH_CHARACTERS, _PART_CHARACTERS), lines=lines):
            yield Stretch([part], first, offset, line_breaks)
            offset, line_breaks = offset + len(part), line_breaks + part.count("\n")
