"""The words and pairs that a concordance is of, in any inflection and spelling."""

from dataclasses import dataclass
from itertools import product

import polars as pl

from lexdim.base.arrays import Flags
from lexdim.base.errors import LexdimError
from lexdim.english.folding import fold
from lexdim.english.morphology import Mapping, convert, lemmas
from lexdim.english.words import Words
from lexdim.io.values import Strings, as_entries


def _solid(words: Words) -> pl.Series:
    """Co-operation is cooperation."""
    return words.series().str.replace_all("-", "", literal=True)


def _lemmas_of(word: str, mapping: Mapping) -> list[str]:
    """The word may be a lemma itself, as "glasses" and "elder" are."""
    forms = Words.of([word, word.replace("-", "")])
    return [*_solid(convert(forms, "spelling")), *_solid(lemmas(forms, mapping))]


@dataclass(frozen=True)
class Sought:
    adjectives: list[str]
    nouns: list[str]
    pairs: list[str]

    @classmethod
    def of(cls, words: Strings) -> "Sought":
        sought = cls([], [], [])
        for entry in as_entries(words, "words").fill_null("").to_list() or [""]:
            parts = [part.strip('"“”.,;') for part in fold(entry).split()]
            if len(parts) not in (1, 2) or not all(parts) or set(entry) & set(",;*|"):
                raise LexdimError(
                    f'--word takes a word, or a pair such as "fellow citizen", not {entry!r}. '
                    "Repeat it for more."
                )
            if len(parts) == 1:
                sought.adjectives.extend(_lemmas_of(parts[0], "adjective"))
                sought.nouns.extend(_lemmas_of(parts[0], "noun"))
                parts = parts[0].split("-")
            if len(parts) == 2:
                sides = _lemmas_of(parts[0], "adjective"), _lemmas_of(parts[1], "noun")
                sought.pairs.extend(map(" ".join, product(*sides)))
        return sought

    def has_word(self, adjectives: Words, nouns: Words) -> Flags:
        """For the lemmas of some pairs, whether either is sought."""
        return (
            _solid(adjectives).is_in(self.adjectives) | _solid(nouns).is_in(self.nouns)
        ).to_numpy()

    def has_pair(self, adjectives: Words, nouns: Words) -> Flags:
        return (_solid(adjectives) + " " + _solid(nouns)).is_in(self.pairs).to_numpy()
