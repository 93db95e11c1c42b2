"""The labels of adjectives and pairs that a language model gave. Each file's head defines them."""

from collections.abc import Iterator
from pathlib import Path

import polars as pl

_FOLDER = Path(__file__).parent
_CLASSES = {"I": "intersective", "S": "subsective", "P": "privative", "M": "subsective"}
# The unit tests rest on these.
_KEPT_OUT = (
    *("valid law", "inevitable result", "temporary paralysis", "criminal lawyer"),
    *("nuclear physicist", "economic growth", "portable device"),
    *("green leaf", "green leaves", "green leave"),
)


def _lines(name: str) -> Iterator[list[str]]:
    lines = (_FOLDER / name).read_text(encoding="utf-8").splitlines()
    return (line.split() for line in lines if not line.startswith("#"))


def _decoded(pairs: pl.DataFrame) -> pl.DataFrame:
    """The `label` becomes whether the pair is non-literal, beside its `modification`."""
    code = pl.col("label")
    return pairs.with_columns(label=code == "M", modification=code.replace_strict(_CLASSES))


def adjectives() -> pl.DataFrame:
    """Each `adjective` with its `kind`."""
    lines = _lines("model-labelled-adjectives.txt")
    rows = [(word, kind) for kind, *words in lines for word in words]
    return pl.DataFrame(rows, ["adjective", "kind"], orient="row")


def written_pairs() -> pl.DataFrame:
    """Pairs that were written to show both literal and non-literal uses."""
    rows = []
    for adjective, *items in _lines("model-labelled-pairs.txt"):
        for item in items:
            if item in _CLASSES:
                code = item
            else:
                rows.append((adjective, item, code))
    return _decoded(pl.DataFrame(rows, ["adjective", "noun", "label"], orient="row"))


def drawn_pairs() -> pl.DataFrame:
    """Pairs that were drawn from the default lexicon. Those whose `part` is "test" fit nothing."""
    return _decoded(pl.read_csv(_FOLDER / "model-labelled-attested.csv", comment_prefix="#"))


def for_training(pairs: pl.DataFrame) -> pl.DataFrame:
    """Without the pairs that test the models, which a list or a draw from the corpus may hold."""
    drawn = drawn_pairs().filter(part="test")
    kept_out = {*_KEPT_OUT, *(drawn["adjective"] + " " + drawn["noun"])}
    return pairs.filter(~(pl.col("adjective") + " " + pl.col("noun")).is_in(kept_out))
