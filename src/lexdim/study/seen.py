"""Which of a user's rows a model was trained on.

The shipped models' training rows are not ours to pass on, so only their digests are kept.
"""

import hashlib
from collections.abc import Iterable
from typing import Final

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexdim.analysis.pairs import pair_lemmas
from lexdim.english.folding import fold
from lexdim.models.fitted import Models

DIGESTS: Final = "training-digests"
Digests = NDArray[np.uint32]


def _digests(keys: Iterable[str]) -> Digests:
    """Of four bytes, so about one new row in 100,000 is taken for one of 40,000 old ones."""
    parts = (hashlib.blake2s(key.encode(errors="replace"), digest_size=4).digest() for key in keys)
    return np.frombuffer(b"".join(parts), "<u4")


def pair_digests(pairs: pl.DataFrame) -> Digests:
    """By their lemmas, which are what a model sees: *deeper sorrows* is *deep sorrow*."""
    return _digests(map(" ".join, pair_lemmas(pairs).rows()))


def sentence_digests(sentences: Iterable[str | None]) -> Digests:
    """By their letters and digits, since editions of a corpus differ in spaces and quotes."""
    return _digests("".join(filter(str.isalnum, fold(text or ""))) for text in sentences)


def trained_own(examples: list[list[str]], rows: pl.DataFrame) -> pl.Series:
    pairs = pl.DataFrame(examples, {"adjective": str, "noun": str, "label": str}, orient="row")
    return pl.Series(np.isin(pair_digests(rows), pair_digests(pairs)))


def trained_shipped(models: Models, model: str, rows: pl.DataFrame) -> pl.Series:
    """`model` is "nonliteral" for the phrase alone, "modification" or "readers"."""
    digests = sentence_digests(rows["context"]) if model == "readers" else pair_digests(rows)
    return pl.Series(np.isin(digests, models.weights(DIGESTS)[model]))
