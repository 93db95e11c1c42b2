"""Words as a tagged or parsed corpus gives them."""

from dataclasses import dataclass
from typing import Any

import polars as pl

from lexdim.base.arrays import Flags, Integers
from lexdim.english.words import Words


@dataclass(frozen=True)
class TaggedWords:
    """One element per token. A field that the corpus lacks is None."""

    form: Words
    word_class: Integers
    lemma: Words | None = None  # with the id MISSING where the corpus gives none
    group: pl.Series | None = None
    opens_sentence: Flags | None = None
    joins: Flags | None = None  # a hyphen inside a word
    relation: Integers | None = None
    parent: Integers | None = None  # a position among these words, or NO_HEAD
    lacks_parse: Flags | None = None  # in a sentence that has only tags, among parsed ones
    weight: Integers | None = None
    document: Integers | None = None

    def at(self, positions: Integers) -> "TaggedWords":
        """Some of the words. Their parents still count positions among all of them."""
        fields: dict[str, Any] = {
            name: None if values is None else values[positions]
            for name, values in vars(self).items()
        }
        return TaggedWords(**fields)
