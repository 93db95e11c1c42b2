"""The word that a misspelt or stretched one was meant to be, where that is plain.

Words are compared with each run of a letter as one, so that doubling costs no search. A candidate
scores its Zipf frequency less the cost of the slip, which is also a power of ten.
"""

import re
from functools import cache, lru_cache
from string import ascii_lowercase
from typing import Final

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexdim.base.arrays import Integers
from lexdim.base.resources import DATA
from lexdim.english.derivation import KINDS, derive
from lexdim.english.usage import Trait, has, usage, zipf
from lexdim.english.words import listed_forms

RARE_WORDS_FILE: Final = DATA / "english" / "rare-words.parquet"
SHORTEST, LONGEST = 4, 40
LEAST_SCORE: Final = 1.3
SURE_SCORE: Final = 3.0  # for a word that may well be a name, or that many writers use

_LEAST_ZIPF, _COMMON_ZIPF, _EVERYDAY_ZIPF = 2.0, 3.0, 5.0
_SHORT = 6  # letters
_WIDTH = 20  # letters; common words have fewer
_LEAD = 0.6  # over the next best word
_FOR_LENGTH = {5: -1.2, 6: -0.4, 7: 0.0, 8: 0.5}  # short strings lie near some word by chance
_DOUBLING, _LIKELY, _LESS_LIKELY, _UNLIKELY = 0.5, 1.0, 1.7, 2.8

_RUN = re.compile(r"(.)(?=\1)")
_STRETCH = re.compile(r"(.)\1\1+")
_VOWELS = "aeiouy"
_LONG_A = re.compile("[^aeiou]aa[^a]")
_FOREIGN_ENDING = re.compile("([^aeiou][aio]s?|i[au]m|ius|ae)$")
_SOUND_ALIKE = ("sc", "sz", "ck", "mn", "gj", "ts", "e'")
# No slur is put into a writer's mouth.
_NEVER_MEANT = "^(nigg|fag|retard|kike|spics?$|chink|cunt|whore|slut)"
KEYBOARD: Final = ("qwertyuiop", "asdfghjkl", "zxcvbnm")


@lru_cache(maxsize=1 << 16)
def intended(typed: str, least: float) -> str | None:
    """For a folded word that is not listed as a real one. A rare real word gives None."""
    word = None if typed in _rare_words() else likeliest_word(typed, least)
    return None if word is None or _may_be_meant(typed, word) else word


def _may_be_meant(typed: str, word: str) -> bool:
    """Whether it has the look of a loan, a name or a coinage, which no list has all of."""
    if sorted(typed) == sorted(word) or _STRETCH.search(typed):
        return False
    if _outline(typed) == _outline(word):
        return len(typed) <= _SHORT and bool(_LONG_A.search(typed))
    if _FOREIGN_ENDING.search(typed) and typed[-2:] != word[-2:]:
        return True
    # Most vowels in a short word's first syllable make some word.
    slip = _shared_start(typed, word)
    is_other_vowel = len(typed) == len(word) and {typed[slip], word[slip]} <= set(_VOWELS)
    if is_other_vowel and len(typed) <= _SHORT and slip < 3:
        return True
    # "Fannish" is made from "fan", while "gorgous" and "gorgeous" are both from "gorge".
    base = _base_under_one_affix(typed)
    return base is not None and not word.startswith(base[:-1])


def _base_under_one_affix(typed: str) -> str | None:
    parts = derive(typed, lambda part: zipf(part) >= _COMMON_ZIPF and has(part, Trait.WORD))
    if parts is None or "-" not in (affix := KINDS[parts.kind]):
        return None
    is_at_an_end = typed.startswith(parts.head[:-1]) or typed.endswith(parts.head)
    return parts.head if is_at_an_end and len(parts.head + affix) >= len(typed) else None


def likeliest_word(typed: str, least: float) -> str | None:
    outline = _outline(typed)
    is_stretched = len(typed) > len(outline) + 1 and bool(_STRETCH.search(typed))
    if not 1 < len(outline) < _WIDTH or not set(outline) & set(_VOWELS):  # "hmmm" is no slip
        return None
    candidates = _candidates(outline)
    if is_stretched and (same := [c for c in candidates if _outline(c[0]) == outline]):
        # "Goood" keeps its double, and "sooo" has none to keep.
        least_letters = _STRETCH.sub(r"\1\1", typed)
        return max(same, key=lambda c: (c[1] - abs(len(c[0]) - len(least_letters)) / 2, c[0]))[0]
    scored = sorted(
        ((usual - _cost(typed, word), word) for word, usual in candidates if word != typed),
        reverse=True,
    )
    if not scored:
        return None
    (score, word), *others = scored
    # "Hotel" and "hotels" are no rivals.
    rival = next((s for s, other in others if other.rstrip("s") != word.rstrip("s")), -_UNLIKELY)
    is_plain = score + _FOR_LENGTH.get(len(typed), 1.0 if len(typed) > 7 else -2.0) >= least
    if not is_plain or score - rival < _LEAD:
        return None
    return None if _outline(word) != outline and _is_two_words(typed) else word


def _is_two_words(typed: str) -> bool:
    """As "infact" is, which does not mean "infect"."""
    words = _everyday_words()
    return any(typed[:at] in words and typed[at:] in words for at in range(2, len(typed) - 2))


@cache
def _everyday_words() -> frozenset[str]:
    rows = (usage("zipf") >= 10 * _EVERYDAY_ZIPF).nonzero()[0]
    return frozenset(listed_forms().words.gather(rows).to_list())


def _outline(word: str) -> str:
    return _RUN.sub("", word)


def _candidates(outline: str) -> set[tuple[str, float]]:
    """Common words, and their Zipf, whose outline is this if each loses a letter at most.

    The first letter stays, since writers seldom get it wrong.
    """
    words, outlines, owners = _index(outline[0])
    shortened = [outline[:at] + outline[at + 1 :] for at in range(1, len(outline) + 1)]
    sought = np.array(shortened, outlines.dtype)
    places = (outlines.searchsorted(sought, side).tolist() for side in ("left", "right"))
    runs = (owners[first:after] for first, after in zip(*places, strict=True) if first < after)
    return {words[owner] for run in runs for owner in run.tolist()}


@cache
def _index(initial: str) -> tuple[list[tuple[str, float]], NDArray[np.bytes_], Integers]:
    """The words, their outlines less each letter in sorted order, and whose those are."""
    forms = listed_forms().words
    first, after = forms.search_sorted(pl.Series([initial, initial + "~"]))
    zipfs, traits = usage("zipf")[first:after] / 10, usage("traits")[first:after]
    word = pl.col("word")
    table = pl.DataFrame({"word": forms[first:after], "zipf": zipfs}).filter(
        (zipfs >= _LEAST_ZIPF) & (traits & Trait.WORD > 0),
        word.str.contains(f"^[a-z]{{2,{_WIDTH - 1}}}$") & ~word.str.contains(_NEVER_MEANT),
    )
    doubles = {2 * letter: letter for letter in ascii_lowercase}
    outlines = np.array(table["word"].str.replace_many(doubles).to_list(), f"S{_WIDTH}")
    letters = outlines.view(np.uint8).reshape(-1, _WIDTH)
    owners, lost = (letters > 0).nonzero()  # a word loses the letter after each of its own
    columns = np.arange(_WIDTH)
    kept = np.minimum(columns + (columns > lost[:, None]), _WIDTH - 1)
    shortened = letters[owners[:, None], kept].view(outlines.dtype).ravel()
    order = shortened.argsort()
    return table.rows(), shortened[order], owners[order]


def _cost(typed: str, word: str) -> float:
    outlines = _outline(typed), _outline(word)
    if outlines[0] == outlines[1]:
        return _DOUBLING * max(abs(len(typed) - len(word)), 1)
    return min(_one_slip(typed, word), _one_slip(*outlines) + 2 * _DOUBLING)


def _one_slip(typed: str, word: str) -> float:
    same = _shared_start(typed, word)
    ending = _shared_start(typed[same:][::-1], word[same:][::-1])
    wrong, right = typed[same : len(typed) - ending], word[same : len(word) - ending]
    if len(wrong) == 2 and wrong == right[::-1]:
        return _LIKELY
    if len(wrong) > 1 or len(right) > 1:
        return float("inf")
    if not ending:  # another last letter mostly makes another word: "chunker", "seamy"
        if not wrong and word.endswith("ing"):
            return 0
        if wrong and wrong in "sydr":
            return float("inf")
        return _LESS_LIKELY if wrong + right == "e" else _UNLIKELY
    if not wrong:
        return _LIKELY
    if not right:
        beside = typed[same - 1] + typed[same + 1]
        is_likely = wrong in _VOWELS or any(_are_neighbours(wrong, other) for other in beside)
        return _LESS_LIKELY if is_likely else _UNLIKELY
    if (wrong in _VOWELS and right in _VOWELS) or {wrong + right, right + wrong} & {*_SOUND_ALIKE}:
        return _LIKELY
    return _LESS_LIKELY if _are_neighbours(wrong, right) else _UNLIKELY


def _shared_start(one: str, other: str) -> int:
    size, most = 0, min(len(one), len(other))
    while size < most and one[size] == other[size]:
        size += 1
    return size


def _are_neighbours(first: str, second: str) -> bool:
    return any(first + second in row or second + first in row for row in KEYBOARD)


@cache
def _rare_words() -> frozenset[str]:
    """Real words, English and foreign, that would else pass for slips."""
    return frozenset(pl.read_parquet(RARE_WORDS_FILE, glob=False).to_series().to_list())
