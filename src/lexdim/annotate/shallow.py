"""Roles from word classes alone, for corpora that have tags but no syntax.

Each token becomes one letter, and phrases are patterns of letters.
"""

import re
from functools import cache

import numpy as np

from lexdim.annotate.tokens import NO_HEAD, Role
from lexdim.base.arrays import Flags, Integers
from lexdim.english.lists import word_lines
from lexdim.english.words import Words, listed_count

# Punctuation, other, proper noun, noun, verb, adjective, adverb; `cues.txt` has further letters.
_LETTER_OF_CLASS = np.frombuffer(b".xPNVAR", np.uint8)
# The word classes in which each cue counts, so that "a look" is no copula.
_CLASSES_OF_CUE = {
    ",": ".",
    "c": ".x",
    "q": ".",
    "n": "xR",
    "B": "xV",
    "M": "V",
    "T": "NR",
    "E": "xRA",
}

_MORE_ADJECTIVES = rb"(?:q{0,2},?c?q?R{0,3}A)*+"
_NOUN_PHRASE = re.compile(rb"A%s(?:q{0,2}V?([NP]+))?" % _MORE_ADJECTIVES)
_PREDICATE = re.compile(
    rb"(?:B(?:n?O|n?D(?:[NP]{1,3})?(?<!D))?|M(?:O|D?a{0,3}[NP]{0,4}))[Rnq]{0,4}(A%s)"
    % _MORE_ADJECTIVES
)


@cache
def _cue_tables() -> tuple[Integers, Integers]:
    """The cue of each form, and the letter for each cue in each word class."""
    cue_of_form = np.zeros(listed_count() + 1, np.uint8)
    letters = np.tile(_LETTER_OF_CLASS, (128, 1))
    for cue, *forms in word_lines("cues"):
        words = Words.of(forms)
        cue_of_form[words.ids[~words.is_unlisted()]] = ord(cue)
        letters[
            ord(cue), np.isin(_LETTER_OF_CLASS, list(_CLASSES_OF_CUE.get(cue, "x").encode()))
        ] = ord(cue)
    return cue_of_form, letters


def roles_from_tags(
    form: Words, word_class: Integers, opens_sentence: Flags
) -> tuple[Integers, Integers]:
    """Each token's role and head."""
    cue_of_form, letters = _cue_tables()
    place = np.arange(len(form)) + np.cumsum(opens_sentence)
    line = np.full(len(form) + int(opens_sentence.sum()) + 1, ord("."), np.uint8)
    line[place] = letters[cue_of_form.take(form.ids, mode="clip"), word_class]
    role, head = np.zeros(len(line), np.uint8), np.full(len(line), NO_HEAD)
    adjectives = np.flatnonzero(line == ord("A"))

    for side, letter in ((-1, "R"), (1, "E")):
        modified = adjectives[line[adjectives + side] == ord(letter)]
        role[modified + side], head[modified + side] = Role.MODIFIER, modified

    phrases = [match.span() for match in _NOUN_PHRASE.finditer(line.tobytes()) if match.lastindex]
    attributive, after = _within(adjectives, phrases)
    role[attributive], head[attributive] = Role.ATTRIBUTIVE, after - 1
    line[attributive] = ord("a")
    predicates = [match.span(1) for match in _PREDICATE.finditer(line.tobytes())]
    role[_within(adjectives, predicates)[0]] = Role.PREDICATIVE

    token_at = np.full(len(line) + 1, NO_HEAD)
    token_at[place] = np.arange(len(form))
    return role[place], token_at[head[place]]


def _within(places: Integers, spans: list[tuple[int, int]]) -> tuple[Integers, Integers]:
    """The places that lie in one of the spans, and that span's end."""
    edges = np.array(spans, int).ravel()
    following = np.searchsorted(edges, places, side="right")
    is_inside = following % 2 == 1
    return places[is_inside], edges[following[is_inside]]
