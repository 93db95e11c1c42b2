"""Lemmas, spelling and derived forms.

The table of forms answers for the words that it lists. A hyphenated word goes by its parts, and
any other word by the regular rules.
"""

import re
from typing import Literal

import numpy as np
import polars as pl

from lexdim.arrays import Flags
from lexdim.english.lists import word_list
from lexdim.english.words import Words, form_property

# What each turns a form into: the singular; the infinitive; the plain degree; the adjective
# behind an -ly adverb; the American spelling. A form that has none stays as it is.
Mapping = Literal["noun", "verb", "adjective", "adverb", "spelling"]

_REGULAR_RULES: dict[Mapping, tuple[tuple[str, str], ...]] = {
    "noun": (
        (r"(?<=..[^aeiou])ies$", "y"),
        (r"(?:(?<=ss|ch|sh|zz)|(?<=x))es$", ""),
        (r"(?<=[a-z]{2}[^sui'.-])s$", ""),
    ),
    "verb": (),
    "adjective": ((r"(?<=...[^aeiou])ie(?:r|st)$", "y"),),
    "adverb": (
        (r"(?<=..[ai]b)ly$", "le"),
        (r"(?<=..ic)ally$", ""),
        (r"(?<=...)ily$", "y"),
        (r"(?<=...)ly$", ""),
    ),
    "spelling": ((r"(?<=...)is(?=ations?$)", "iz"),),
}
_RULES = {
    mapping: [(re.compile(pattern), ending) for pattern, ending in rules]
    for mapping, rules in _REGULAR_RULES.items()
}
_ORDINAL_IN_FIGURES = re.compile(r"[\d,]+(?:st|nd|rd|th)")
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")


def convert(words: Words, mapping: Mapping) -> Words:
    # The table holds the step from a form's id to its result's, which is mostly 0.
    steps = form_property(mapping).take(words.ids, mode="clip")
    converted = Words(words.ids + steps, words.unlisted)
    unlisted = np.flatnonzero(words.is_unlisted())
    if not len(unlisted):
        return converted
    forms = words[unlisted].strings().to_list()
    guesses = guess(forms, mapping)
    changed = [i for i, form in enumerate(forms) if guesses[i] != form]
    if not changed:
        return converted
    return converted.replace(unlisted[changed], Words.of(pl.Series([guesses[i] for i in changed])))


def guess(forms: list[str], mapping: Mapping) -> list[str]:
    """Convert forms that the table does not list."""
    compounds = [form.split("-") for form in forms if "-" in form]
    # Any part can be respelled; only the last inflects, and "mid-west" has no degree.
    first = 0 if mapping == "spelling" else -1
    if compounds and mapping != "adjective":
        parts = Words.of(pl.Series([part for parts in compounds for part in parts[first:]]))
        converted = iter(convert(parts, mapping).strings().to_list())
        for compound in compounds:
            compound[first:] = [next(converted) for _ in compound[first:]]
    joined = map("-".join, compounds)
    return [next(joined) if "-" in form else _by_rule(form, mapping) for form in forms]


def _by_rule(form: str, mapping: Mapping) -> str:
    for pattern, ending in _RULES[mapping]:
        if match := pattern.search(form, max(0, len(form) - 8)):
            return form[: match.start()] + ending + form[match.end() :]
    return form


def lemmas(words: Words, mapping: Mapping) -> Words:
    """The words as lexdim counts them: uninflected, and under one spelling."""
    return convert(convert(words, mapping), "spelling")


def are_quantifiers(words: Words) -> Flags:
    """Whether each word is a quantifier or an ordinal."""
    found = form_property("quantifier").take(words.ids, mode="clip").astype(bool)
    unlisted = np.flatnonzero(words.is_unlisted())
    if len(unlisted):
        found[unlisted] = [is_quantifier(form) for form in words[unlisted].strings().to_list()]
    return found


def is_quantifier(form: str) -> bool:
    tens, _, units = form.rpartition("-")
    if not tens or tens in _TENS:
        return units in word_list("quantifiers") or bool(_ORDINAL_IN_FIGURES.fullmatch(units))
    return False
