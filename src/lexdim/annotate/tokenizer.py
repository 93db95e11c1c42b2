"""Raw text to words and sentences, by array operations over the whole text."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np
import polars as pl

from lexdim.annotate.keys import keys_of, keys_of_words, octets_of, short_keys
from lexdim.annotate.repairs import symbols_of
from lexdim.annotate.symbols import (
    AS_ASCII,
    ELLIPSIS,
    NEWLINE,
    PARAGRAPH,
    RETURN,
    SPACE,
    Symbols,
)
from lexdim.base.arrays import MISSING, Flags, Integers
from lexdim.base.hashing import KeyIndex, Keys
from lexdim.english.lists import word_list

_MARGIN = 4  # spaces around the symbols, so that a look at a neighbour needs no bounds check
_CLITICS = ("'s", "'m", "'d", "'re", "'ve", "'ll")


@dataclass(frozen=True)
class Spans:
    """A text's tokens. `first` and `length` index `symbols`; `start` and `end` index the text."""

    symbols: Symbols
    octets: Keys
    first: Integers
    length: Integers
    start: Integers
    end: Integers
    key: Keys
    is_word: Flags
    is_hyphenated: Flags
    opens_sentence: Flags

    def __len__(self) -> int:
        return len(self.key)

    def head(self, count: int) -> "Spans":
        """The first tokens."""
        per_token = {name: array[:count] for name, array in vars(self).items()}
        return replace(Spans(**per_token), symbols=self.symbols, octets=self.octets)

    def spelled(self, longest: int) -> list[str]:
        """Each token's first symbols in ASCII, after a space if it stands apart from the last."""
        text = self.symbols.tobytes().decode("latin-1")
        is_apart = self.symbols[self.first - 1] <= SPACE
        places = (is_apart, self.first, self.first + np.minimum(self.length, longest))
        return [
            " " * apart + text[first:after].translate(AS_ASCII)[:longest]
            for apart, first, after in zip(*(place.tolist() for place in places), strict=True)
        ]


def tokenize(text: str, *, lines: bool = False) -> Spans:
    """Split a text. A blank line ends a sentence, and with `lines` so does any line break."""
    symbols, offsets = symbols_of(text, lines=lines)
    margin = np.full(_MARGIN, SPACE, np.uint8)
    symbols = np.concatenate([margin, symbols, margin])
    octets = octets_of(symbols)

    in_word = is_letter(symbols) | is_digit(symbols)
    hyphens = _join_words(symbols, in_word)
    clitics = _split_clitics(symbols, octets, in_word)
    # A token is a run of word symbols, or of one punctuation mark.
    kind = symbols | (in_word.view(np.uint8) * np.uint8(0xFF))
    changes = kind[1:] != kind[:-1]
    changes[clitics - 1] = True
    visible = symbols > SPACE
    first = np.flatnonzero(changes & visible[1:]) + 1
    after = np.flatnonzero(changes & visible[:-1]) + 1
    length = after - first

    key = keys_of(octets, first, length)
    is_word = in_word[first]
    is_hyphenated = np.zeros(len(first), bool)
    is_hyphenated[np.searchsorted(first, hyphens, side="right") - 1] = True
    opens_sentence = np.zeros(len(first) + 1, bool)
    opens_sentence[0] = True
    opens_sentence[_after_line_breaks(symbols, first, lines)] = True
    opens_sentence[_after_full_stops(symbols, first, after, key, is_word)] = True

    start: Integers = first - _MARGIN if offsets is None else offsets[0][first - _MARGIN]
    end: Integers = after - _MARGIN if offsets is None else offsets[1][after - _MARGIN]
    return Spans(
        symbols, octets, first, length, start, end, key, is_word, is_hyphenated, opens_sentence[:-1]
    )


def is_capital(symbols: Symbols) -> Flags:
    return symbols - np.uint8(ord("A")) < 26


def is_letter(symbols: Symbols) -> Flags:
    return is_capital(symbols & np.uint8(0xDF)) | (symbols >= 0x80)


def is_digit(symbols: Symbols) -> Flags:
    return symbols - np.uint8(ord("0")) < 10


def _join_words(symbols: Symbols, in_word: Flags) -> Integers:
    """Take the marks of old-fashioned, o'clock, U.S. and 1,000.5 into their words.

    Returns the positions of the hyphens.
    """
    inner = np.flatnonzero(in_word[:-2] & in_word[2:] & (symbols[1:-1] - np.uint8(39) < 8)) + 1
    mark = symbols[inner]
    is_hyphen, is_stop = mark == ord("-"), mark == ord(".")
    in_number = is_digit(symbols[inner - 1]) & is_digit(symbols[inner + 1])
    in_initials = is_stop & ~in_word[inner - 2] & ~in_word[inner + 2]
    joins = is_hyphen | (mark == ord("'")) | in_initials
    in_word[inner[joins | in_number & (is_stop | (mark == ord(",")))]] = True
    return inner[is_hyphen]


@cache
def _clitic_keys() -> Keys:
    return keys_of_words(pl.Series(_CLITICS))


def _split_clitics(symbols: Symbols, octets: Keys, in_word: Flags) -> Integers:
    """Positions at which n't, 's, 'll and the like begin."""
    marks = np.flatnonzero(symbols == ord("'"))
    if not len(marks):
        return marks
    length = np.where(in_word[marks + 2], 3, 2)
    ends_word = ~in_word[marks + length]
    ending = short_keys(octets, marks, length)
    is_clitic = ends_word & (ending[:, None] == _clitic_keys()).any(axis=1)
    in_word[marks[is_clitic]] = True  # also where a transcript writes "we 'll"
    is_not = ends_word & (ending == int.from_bytes(b"'t", "little"))
    is_not &= (symbols[marks - 1] | SPACE) == ord("n")
    return np.concatenate([marks[is_clitic], marks[is_not] - 1])


def line_breaks(symbols: Symbols) -> Integers:
    breaks = np.flatnonzero(symbols < SPACE)
    return breaks[(symbols[breaks] != RETURN) | (symbols[breaks + 1] != NEWLINE)]


def _after_line_breaks(symbols: Symbols, first: Integers, lines: bool) -> Integers:
    breaks = line_breaks(symbols)
    following = np.searchsorted(first, breaks)
    if lines:
        return following
    ends_paragraph = symbols[breaks] == PARAGRAPH
    ends_paragraph[1:] |= following[1:] == following[:-1]
    return following[ends_paragraph]


@cache
def _abbreviations() -> KeyIndex:
    return KeyIndex(keys_of_words(pl.Series(sorted(word_list("abbreviations")))))


def _after_full_stops(
    symbols: Symbols, first: Integers, after: Integers, key: Keys, is_word: Flags
) -> Integers:
    marks = np.flatnonzero(~is_word[:-1])
    mark = symbols[first[marks]]
    is_stop = (mark == ord(".")) | (mark == ELLIPSIS)
    is_final = is_stop | (mark == ord("!")) | (mark == ord("?"))
    marks, is_stop = marks[is_final], is_stop[is_final]

    at = first[marks]
    is_ellipsis = is_stop & ((after[marks] - at > 1) | (symbols[at] == ELLIPSIS))
    follows_initial = is_letter(symbols[at - 1]) & (
        (symbols[at - 2] <= SPACE) | (symbols[at - 2] == ord("."))
    )
    follows_abbreviation = (symbols[at - 1] > SPACE) & (
        _abbreviations().find(key[marks - 1]) != MISSING
    )
    ends = ~is_stop | is_ellipsis | ~(follows_initial | follows_abbreviation)
    following, is_ellipsis = marks[ends] + 1, is_ellipsis[ends]

    last = len(first) - 1
    for _ in range(3):  # closing quotes and brackets stay with their sentence
        following += (
            (first[following] == after[following - 1]) & ~is_word[following] & (following < last)
        )
    is_apart = first[following] > after[following - 1]
    return following[is_capital(symbols[first[following]]) | is_apart & ~is_ellipsis]
