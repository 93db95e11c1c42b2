"""Lemmas, spelling and derived forms.

The table of forms answers for the words that it lists. A hyphenated word or a phrase goes by its
parts, and any other word by the regular rules.
"""

import re
from functools import cache, lru_cache
from typing import Literal

import numpy as np

from lexdim.base.arrays import MISSING, Flags, Integers
from lexdim.english.lists import word_list
from lexdim.english.words import (
    WordIndex,
    Words,
    form_property,
    listed_count,
    listed_forms,
    members_of,
)

# What each turns a form into: the singular; the infinitive; the plain degree; the adjective
# behind an -ly adverb; the American spelling. A form that has none stays as it is.
Mapping = Literal["noun", "verb", "adjective", "adverb", "spelling"]

# The endings that a rule needs, the pattern that it replaces, and the replacement.
_REGULAR_RULES: dict[Mapping, tuple[tuple[tuple[str, ...], str, str], ...]] = {
    "noun": (
        (("ies",), r"(?<=..[^aeiou])ies$", "y"),
        (("sses", "ches", "shes", "zzes", "xes"), r"es$", ""),
        (("s",), r"(?<=[a-z]{2}[^sui'.-])s$", ""),
    ),
    "verb": (),
    "adjective": ((("ier", "iest"), r"(?<=...[^aeiou])ie(?:r|st)$", "y"),),
    "adverb": (
        (("ably", "ibly"), r"y$", "e"),
        (("ically",), r"ally$", ""),
        (("ily",), r"(?<=...)ily$", "y"),
        (("ly",), r"(?<=...)ly$", ""),
    ),
    "spelling": ((("isation", "isations"), r"is(?=ations?$)", "iz"),),
}
_ENDINGS = {
    mapping: tuple(e for endings, _, _ in rules for e in endings)
    for mapping, rules in _REGULAR_RULES.items()
}
_JOINT = re.compile("([- ])")
_ORDINAL_IN_FIGURES = re.compile(r"[\d,]+(?:st|nd|rd|th)")
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")


@cache
def steps_of(mapping: Mapping) -> Integers:
    """The step from each form's id to its result's, which is mostly 0."""
    steps = form_property(mapping)
    return steps * ~members_of("distinct-spellings") if mapping == "spelling" else steps


def convert(words: Words, mapping: Mapping) -> Words:
    steps = steps_of(mapping).take(words.ids, mode="clip")
    converted = Words(words.ids + steps, words.unlisted)
    if not len(unlisted := words.unlisted_positions()):
        return converted
    endings = _ENDINGS[mapping]
    changed = {
        at: result
        for at, form in zip(unlisted.tolist(), words[unlisted].strings(), strict=True)
        if (form.endswith(endings) or "-" in form or " " in form)
        and (result := guess(form, mapping)) != form
    }
    return _replaced(converted, changed)


def _replaced(words: Words, forms: dict[int, str]) -> Words:
    return words.replace(np.array(list(forms)), Words.of(forms.values())) if forms else words


@lru_cache(maxsize=1 << 16)
def guess(form: str, mapping: Mapping) -> str:
    """Convert a form that the table does not list."""
    if "-" in form or " " in form:
        # Any part can be respelled; only the last inflects, and "mid-west" has no degree.
        parts = _JOINT.split(form)
        if mapping == "spelling":
            return "".join([_convert_part(part, mapping) for part in parts])
        return (
            form
            if mapping == "adjective"
            else "".join(parts[:-1]) + _convert_part(parts[-1], mapping)
        )
    for endings, pattern, replacement in _REGULAR_RULES[mapping]:
        if form.endswith(endings) and (result := re.sub(pattern, replacement, form)) != form:
            return result
    return form


@lru_cache(maxsize=1 << 16)
def _convert_part(part: str, mapping: Mapping) -> str:
    row = listed_forms().row(part)
    if row == MISSING:
        return part if len(part) < 2 else guess(part, mapping)
    step = int(steps_of(mapping)[row])
    return listed_forms().words[row + step] if step else part


def lemmas(words: Words, mapping: Mapping) -> Words:
    """The words as lexdim counts them: uninflected, and under one spelling."""
    return convert(convert(words, mapping), "spelling")


def look_up(index: WordIndex, words: Words, *to_lemma: Mapping | Words) -> Integers:
    """Each word's row: by the form as written, else by a lemma, else by another spelling.

    The lemmas are either given, or the mappings to try are.
    """
    rows = index.rows(words)
    if not len(missing := (rows == MISSING).nonzero()[0]):
        return rows
    # The words that are still sought, and each different way to write them, the best first.
    tried = [(missing, words[missing])]
    for way in to_lemma:
        lemmas = way[missing] if isinstance(way, Words) else convert(words[missing], way)
        differs = (lemmas.ids != words.ids[missing]).nonzero()[0]
        tried.append((missing[differs], lemmas[differs]))
        rows[missing[differs]] = index.rows(lemmas[differs])
        if not len(missing := missing[rows[missing] == MISSING]):
            return rows
    owners = np.concatenate([at[rows[at] == MISSING] for at, _ in tried])
    sources = Words.joined([some[rows[at] == MISSING] for at, some in tried])
    for respell in (american, british, _without_hyphens):
        variants = respell(sources)
        if len(new := ((variants.ids != sources.ids) & (rows[owners] == MISSING)).nonzero()[0]):
            found = index.rows(variants[new])
            at, best = np.unique(owners[new[found != MISSING]], return_index=True)
            rows[at] = found[found != MISSING][best]
    return rows


@cache
def _steps_to_british() -> Integers:
    steps = form_property("spelling")
    british, back = np.flatnonzero(steps), np.zeros_like(steps)
    back[british + steps[british]] = -steps[british]
    return back


def american(words: Words) -> Words:
    """Also for a word that is counted apart from its American spelling: "cheque"."""
    counted = convert(words, "spelling")
    steps = form_property("spelling").take(counted.ids, mode="clip")
    return Words(counted.ids + steps, counted.unlisted)


def british(words: Words) -> Words:
    return Words(words.ids + _steps_to_british().take(words.ids, mode="clip"), words.unlisted)


@cache
def _is_hyphenated() -> Flags:
    return np.append(listed_forms().words.str.contains("-", literal=True).to_numpy(), True)


def _without_hyphens(words: Words) -> Words:
    if not len(at := _is_hyphenated().take(words.ids, mode="clip").nonzero()[0]):
        return words
    forms = words[at].strings()
    phrases = [form.replace("-", " ") for form in forms if "-" in form]
    # No listed form has a space.
    unlisted = Words(listed_count() + np.arange(len(phrases)), phrases)
    return words.replace(at[["-" in form for form in forms]], unlisted)


def are_quantifiers(words: Words) -> Flags:
    """Whether each word is a quantifier or an ordinal."""
    found = form_property("quantifier").take(words.ids, mode="clip").astype(bool)
    if len(unlisted := words.unlisted_positions()):
        found[unlisted] = [is_quantifier(form) for form in words[unlisted].strings()]
    return found


def is_quantifier(form: str) -> bool:
    tens, _, units = form.rpartition("-")
    if not tens or tens in _TENS:
        return units in word_list("quantifiers") or bool(_ORDINAL_IN_FIGURES.fullmatch(units))
    return False
