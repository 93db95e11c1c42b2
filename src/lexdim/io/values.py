"""What callers pass to `words`, `pairs`, `score` and `find`, as strings and nulls."""

import math
from collections.abc import Iterable, Mapping
from numbers import Number
from typing import Any, Final

import numpy as np
import polars as pl

from lexdim.base.arrays import Integers, distinct
from lexdim.base.errors import LexdimError

Strings = str | Iterable[Any]

LONGEST_ENTRY: Final = 1000  # bytes in a word or a phrase


def _items(inputs: Strings | None, what: str) -> list[Any]:
    if isinstance(inputs, str) or _is_empty(inputs):
        return [inputs]
    if hasattr(inputs, "columns"):
        raise LexdimError(f"Pass one column of {what}, such as frame['text'], not the whole table.")
    if isinstance(inputs, bytes | Mapping) or not isinstance(inputs, Iterable):
        raise LexdimError(f"Pass a string or a sequence of {what}, not {type(inputs).__name__}.")
    if isinstance(inputs, list):
        return inputs
    return inputs.to_list() if hasattr(inputs, "to_list") else list(inputs)


def _is_empty(item: object) -> bool:
    is_nan = isinstance(item, float | np.floating) and math.isnan(item)
    return item is None or is_nan or type(item).__name__ in ("NAType", "NaTType")


def _string(item: object, position: int) -> str | None:
    if _is_empty(item):
        return None
    if isinstance(item, str | Number | np.bool_):  # a spreadsheet makes a number of "10"
        return str(item)
    raise LexdimError(f"Input {position} is of type {type(item).__name__}, and should be a string.")


def as_texts(inputs: Strings) -> list[str]:
    """An empty cell is a text with no words."""
    items = _items(inputs, "texts")
    return [item if type(item) is str else _string(item, at) or "" for at, item in enumerate(items)]


def string_series(strings: list[Any]) -> pl.Series:
    """Half a surrogate pair, as in an emoji cut in two, becomes a question mark."""
    try:
        return pl.Series(strings, dtype=pl.String)
    except UnicodeError:
        return pl.Series(
            [s and s.encode(errors="replace").decode() for s in strings], dtype=pl.String
        )


def as_entries(inputs: Strings, what: str) -> pl.Series:
    """Words or phrases. The words of a tuple are parted by a tab."""
    if isinstance(inputs, pl.Series) and inputs.dtype == pl.String:
        entries = inputs
    else:
        items = _items(inputs, what)
        try:
            entries = string_series(items)
        except TypeError:
            entries = string_series([_entry(item, at, what) for at, item in enumerate(items)])
    if len(entries) and len(too_long := (entries.str.len_bytes() > LONGEST_ENTRY).arg_true()):
        raise LexdimError(
            f"Input {too_long[0]} is over {LONGEST_ENTRY:,} bytes, the limit for {what}. For "
            "texts, use score."
        )
    return entries


def _entry(item: object, position: int, what: str) -> str | None:
    if what == "pairs" and isinstance(item, tuple | list | np.ndarray):
        return "\t".join(
            [word if type(word) is str else _string(word, position) or "" for word in item]
        )
    return _string(item, position)


def as_pairs(inputs: Strings) -> tuple[pl.DataFrame, Integers]:
    """Each different `adjective` and `noun` as written, and each input's row among them."""
    if (
        isinstance(inputs, tuple)
        and len(inputs) == 2
        and all(isinstance(w, str) and " " not in w for w in inputs)
    ):
        inputs = [inputs]
    if hasattr(inputs, "columns") and {"adjective", "noun"} <= set(inputs.columns):
        table: Any = inputs
        adjectives, nouns = (
            as_entries(table[name], "pairs").fill_null("") for name in ("adjective", "noun")
        )
        inputs = adjectives + "\t" + nouns
    phrases, positions = distinct(as_entries(inputs, "pairs").fill_null(""))
    pairs, is_sound = split_phrases(phrases)
    if not is_sound.all():
        raise LexdimError(
            NOT_A_PAIR.format(repr(phrases.filter(~is_sound)[0].replace("\t", " "))) + "."
        )
    return pairs, positions


NOT_A_PAIR: Final = (
    '{} is not one adjective and one noun, as in "black mood". For sentences, use find'
)


def split_phrases(phrases: pl.Series) -> tuple[pl.DataFrame, pl.Series]:
    """The pairs, with nulls for what is blank, and whether each phrase is a pair or blank."""
    phrase = pl.col("phrase")
    parted = (
        pl.when(phrase.str.contains("\t", literal=True))
        .then(phrase)
        .otherwise(phrase.str.strip_chars().str.replace_all(r"[\s,;]+", "\t"))
        .str.splitn("\t", 3)
        .struct.rename_fields(["adjective", "noun", "more"])
    )
    parts = phrases.to_frame("phrase").select(parted.struct.unnest())
    is_sound = (parts["noun"].is_not_null() | (parts["adjective"] == "")) & (
        parts["more"].fill_null("") == ""
    )
    words = pl.col("adjective", "noun").str.strip_chars()
    return parts.select(pl.when(words != "").then(words)), is_sound
