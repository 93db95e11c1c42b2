"""TOKENS: the one table that every corpus format and every annotator produces."""

from dataclasses import dataclass
from typing import Final, Self

import numpy as np
import polars as pl

from lexdim.base.arrays import MISSING, Flags, Integers
from lexdim.english.morphology import Mapping, are_quantifiers, convert
from lexdim.english.words import Words


# Plain integers and not enums, which NumPy would widen to 64 bits in every comparison.
class WordClass:
    """The content classes come last, so that one comparison finds them."""

    PUNCTUATION: Final = 0  # also symbols and the possessive 's: whatever is not a word
    OTHER: Final = 1
    PROPER_NOUN: Final = 2
    NOUN: Final = 3
    VERB: Final = 4
    ADJECTIVE: Final = 5
    ADVERB: Final = 6
    NAMES: Final = ("punctuation", "other", "proper noun", "noun", "verb", "adjective", "adverb")


class Role:
    NONE: Final = 0
    ATTRIBUTIVE: Final = 1  # an adjective; its head is the noun
    PREDICATIVE: Final = 2
    MODIFIER: Final = 3  # a word that modifies an adjective, which is its head
    NAMES: Final = (None, "attributive", "predicative", "modifier")


NO_HEAD: Final = -1

INFLECTIONS: Final[dict[int, Mapping]] = {
    WordClass.NOUN: "noun",
    WordClass.VERB: "verb",
    WordClass.ADJECTIVE: "adjective",
}


@dataclass(frozen=True)
class Tokens:
    """A batch of whole sentences, with one array element per token.

    Every tally follows a `head`, and no head leaves its sentence, so sentences need no marks.
    """

    form: Words
    lemma: Words  # as written: the counts and the norms respell it
    word_class: Integers
    graded: Flags  # an inflected comparative or superlative adjective
    role: Integers
    head: Integers  # a position in this batch, or NO_HEAD
    weight: Integers | None = None  # occurrences that each token stands for; None means one
    group: pl.Series | None = (
        None  # each token's year or metadata value, if counts are grouped by it
    )

    @classmethod
    def analyse(
        cls,
        form: Words,
        word_class: Integers,
        role: Integers,
        head: Integers,
        *,
        corpus_lemma: Words | None = None,
        weight: Integers | None = None,
        group: pl.Series | None = None,
    ) -> Self:
        """Add lemmas and degree, and take quantifiers and ordinals out of the adjectives.

        A corpus's lemmas are used where not MISSING, but a graded adjective always gets its plain
        form.
        """
        word_class, role, head = word_class.copy(), role.copy(), head.copy()
        adjectives = np.flatnonzero(word_class == WordClass.ADJECTIVE)
        quantifiers = adjectives[are_quantifiers(form[adjectives])]
        word_class[quantifiers] = WordClass.OTHER
        role[quantifiers], head[quantifiers] = Role.NONE, NO_HEAD

        is_adjective = word_class == WordClass.ADJECTIVE
        is_given = (
            np.zeros(len(form), bool) if corpus_lemma is None else corpus_lemma.ids != MISSING
        )
        lemma = form
        for inflecting_class, mapping in INFLECTIONS.items():
            members = np.flatnonzero((word_class == inflecting_class) & (is_adjective | ~is_given))
            if len(members):
                lemma = lemma.replace(members, convert(form[members], mapping))
        graded = is_adjective & (lemma.ids != form.ids)
        if corpus_lemma is not None:
            given = np.flatnonzero(
                is_given & ((is_adjective & ~graded) | (word_class == WordClass.NOUN))
            )
            lemma = lemma.replace(given, corpus_lemma[given])
            # The corpus may know a comparative that the table of forms does not.
            given = given[is_adjective[given] & (lemma.ids[given] != form.ids[given])]
            graded[given] = [
                written.endswith(("er", "est")) and len(plain) < len(written)
                for written, plain in zip(
                    form[given].strings(), lemma[given].strings(), strict=True
                )
            ]
        return cls(form, lemma, word_class, graded, role, head, weight, group)

    def __len__(self) -> int:
        return len(self.form)

    def pairs(self) -> tuple[Integers, Integers]:
        """Positions of each attributive adjective and of the common noun that it modifies."""
        adjectives = np.flatnonzero(self.role == Role.ATTRIBUTIVE)
        nouns = self.head[adjectives]
        is_pair = (nouns != NO_HEAD) & (self.word_class[nouns] == WordClass.NOUN)
        return adjectives[is_pair], nouns[is_pair]
