"""What fills a cell in place of a text: "N/A", "-99", "[deleted]", "#VALUE!", "asdf"."""

import re
from functools import cache

import numpy as np

from lexdim.base.arrays import Flags
from lexdim.english.folding import fold
from lexdim.english.lists import word_lines, word_list
from lexdim.english.misspellings import KEYBOARD
from lexdim.english.usage import Trait, has, have, usage
from lexdim.english.words import Words, listed_count, listed_forms

_COMMON = 30  # tenths of Zipf
_LONGEST = 200  # characters
# What a spreadsheet shows for a formula that failed: "#DIV/0!", or LibreOffice's "Err:502".
_ERRORS = (
    "value ref name num div null spill calc field blocked connect busy unknown error python"
).split()
_ERROR = re.compile(rf"#(?:{'|'.join(_ERRORS)})(?:/0)?[!?]|err:\d+", re.IGNORECASE)


@cache
def _phrases() -> frozenset[str]:
    return frozenset("".join(words).replace("'", "") for words in word_lines("non-answers"))


@cache
def _is_common() -> Flags:
    forms = listed_forms().words
    is_word = np.append(forms.str.contains("^[a-z].").to_numpy(), False)
    is_common: Flags = is_word & (usage("zipf") >= _COMMON)
    return is_common


@cache
def _is_telling() -> Flags:
    is_telling = _is_common() & have(np.arange(listed_count() + 1), Trait.WORD)
    doubtful = Words.of([*word_list("non-answers"), *_ERRORS, "err"])
    is_telling[doubtful.ids.clip(max=listed_count())] = False
    return is_telling


def are_common(words: Words) -> Flags:
    """Words and names of two letters or more, as against numbers and codes."""
    return _is_common().take(words.ids, mode="clip")


def are_telling(words: Words) -> Flags:
    """Common words that no non-answer has. A text with one needs no closer look."""
    return _is_telling().take(words.ids, mode="clip")


def is_non_answer(text: str) -> bool:
    if len(text := text.strip()) > _LONGEST:
        return False
    if _ERROR.fullmatch(text):
        return True
    words = re.findall("[a-z]+", fold(text))
    return "".join(words) in _phrases() or all(map(_is_filler, words))


def _is_filler(word: str) -> bool:
    """One letter, once or many times, or a run along the keyboard."""
    if len(set(word)) == 1:
        return True
    return any(set(word) <= set(row) for row in KEYBOARD) and not has(word, Trait.WORD | Trait.NAME)
