"""The word that a misspelt or stretched one was meant to be, where that is plain.

Words are compared with each run of a letter as one, so that doubling costs no search. A candidate
scores its Zipf frequency less the cost of the slip, which is also a power of ten.
"""

import re
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from typing import Final

import numpy as np
import polars as pl

from lexdim.base.arrays import Integers
from lexdim.base.hashing import MIXER, Keys
from lexdim.base.resources import DATA
from lexdim.english.derivation import KINDS, derive
from lexdim.english.usage import Trait, usage
from lexdim.english.words import listed_forms

RARE_WORDS_FILE: Final = DATA / "english" / "rare-words.parquet"
SHORTEST, LONGEST = 4, 40
LEAST_SCORE: Final = 1.3
SURE_SCORE: Final = 3.0  # for a word that may well be a name, or that many writers use

_LEAST_ZIPF, _COMMON_ZIPF, _EVERYDAY_ZIPF = 2.0, 3.0, 5.0
_SHORT = 6  # letters
_WIDTH = 20  # letters; common words have fewer
_WEIGHTS = np.full(_WIDTH, MIXER).cumprod()
_OWNER = np.uint64((1 << 17) - 1)  # the bits of a key that hold a word's number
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

Candidates = tuple[tuple[str, float], ...]  # common words, each with its Zipf frequency


def intended(least_scores: Mapping[str, float]) -> dict[str, str]:
    """The word, in the same case, for each string that plainly is a slip and no rare word."""
    if not (typed := [form for form in least_scores if form.lower() not in _rare_words()]):
        return {}
    found = zip(typed, _candidates([form.lower() for form in typed]), strict=True)
    words = ((form, _intended(form, near, least_scores[form])) for form, near in found if near)
    return {form: word for form, word in words if word}


@lru_cache(maxsize=1 << 15)
def _intended(typed: str, candidates: Candidates, least: float) -> str | None:
    word = _likeliest(typed.lower(), candidates, least)
    if word is None or _may_be_meant(typed.lower(), word):
        return None
    return word if typed.islower() else word.title() if typed.istitle() else word.upper()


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
    parts = derive(typed, _common_words().__contains__)
    if parts is None or "-" not in (affix := KINDS[parts.kind]):
        return None
    is_at_an_end = typed.startswith(parts.head[:-1]) or typed.endswith(parts.head)
    return parts.head if is_at_an_end and len(parts.head + affix) >= len(typed) else None


def likeliest_word(typed: str, least: float) -> str | None:
    """Whether or not it is a rare word, so that those can be listed."""
    return _likeliest(typed, _candidates([typed])[0], least)


def _likeliest(typed: str, candidates: Candidates, least: float) -> str | None:
    outline = _outline(typed)
    is_stretched = len(typed) > len(outline) + 1 and bool(_STRETCH.search(typed))
    if len(outline) < 2 or set(outline).isdisjoint(_VOWELS):  # "hmmm" is no slip
        return None
    if is_stretched and (same := [c for c in candidates if _outline(c[0]) == outline]):
        # "Goood" keeps its double, and "sooo" has none to keep.
        least_letters = _STRETCH.sub(r"\1\1", typed)
        return max(same, key=lambda c: (c[1] - abs(len(c[0]) - len(least_letters)) / 2, c[0]))[0]
    for_length = _FOR_LENGTH.get(len(typed), 1.0 if len(typed) > 7 else -2.0)
    # The rest can neither win nor rival the winner, and most strings have no other candidates.
    lowest = least - for_length - _LEAD - 0.1
    scored = [
        (usual - _cost(typed, outline, word), word)
        for word, usual in candidates
        if usual >= lowest and word != typed
    ]
    if not scored:
        return None
    (score, word), *others = sorted(scored, reverse=True)
    # "Hotel" and "hotels" are no rivals.
    rival = next((s for s, other in others if other.rstrip("s") != word.rstrip("s")), -_UNLIKELY)
    if score + for_length < least or score - rival < _LEAD:
        return None
    return None if _outline(word) != outline and _is_two_words(typed) else word


def _is_two_words(typed: str) -> bool:
    """As "infact" is, which does not mean "infect"."""
    words = _everyday_words()
    return any(typed[:at] in words and typed[at:] in words for at in range(2, len(typed) - 2))


@cache
def _everyday_words() -> frozenset[str]:
    rows = np.flatnonzero(usage("zipf") >= 10 * _EVERYDAY_ZIPF)
    return frozenset(listed_forms().words.gather(rows).to_list())


@cache
def _common_words() -> frozenset[str]:
    return frozenset(listed_forms().words.gather(_dictionary_rows(_COMMON_ZIPF)).to_list())


def _dictionary_rows(least_zipf: float) -> Integers:
    return np.flatnonzero((usage("zipf") >= 10 * least_zipf) & (usage("traits") & Trait.WORD > 0))


def _outline(word: str) -> str:
    return _RUN.sub("", word)


def _candidates(typed: Sequence[str]) -> list[Candidates]:
    """For each, the common words whose outline is its own if both lose a letter at most.

    The first letter stays, since writers seldom get it wrong.
    """
    words, zipfs, index = _index()
    keys, seekers = _shortened(typed)
    first, after = index.searchsorted(keys), index.searchsorted(keys | _OWNER, side="right")
    sizes = after - first
    places = np.repeat(after - sizes.cumsum(), sizes) + np.arange(sizes.sum())
    found: list[dict[tuple[str, float], None]] = [{} for _ in typed]
    owners = (index[places] & _OWNER).tolist()
    for seeker, owner in zip(np.repeat(seekers, sizes).tolist(), owners, strict=True):
        found[seeker][words[owner], zipfs[owner]] = None
    return list(map(tuple, found))


@cache
def _index() -> tuple[list[str], list[float], Keys]:
    """Common words, their Zipf, and their shortened outlines' keys with each word's number."""
    rows = _dictionary_rows(_LEAST_ZIPF)
    forms = listed_forms().words.gather(rows)
    fits = forms.str.contains(f"^[a-z]{{2,{_WIDTH - 1}}}$") & ~forms.str.contains(_NEVER_MEANT)
    words, zipfs = forms.filter(fits).to_list(), usage("zipf")[rows[fits.to_numpy()]] / 10
    keys, owners = _shortened(words)
    return words, zipfs.tolist(), np.sort(keys | owners.astype(np.uint64))


def _shortened(words: Sequence[str]) -> tuple[Keys, Integers]:
    """A key for each outline whole, and less each letter but its first; and whose each is."""
    letters = np.frombuffer("\0".join([*words, ""]).encode("ascii"), np.uint8)
    letters = letters[(letters != np.roll(letters, 1)) | (letters == 0)]
    ends = np.flatnonzero(letters == 0)
    lengths = np.diff(ends, prepend=-1)
    owners, starts = np.repeat(np.arange(len(words)), lengths), ends - lengths + 1
    # A key is a sum of letters, each weighted by its place. Those after the lost one move up.
    weights = _WEIGHTS.take(np.arange(len(letters)) - starts[owners], mode="clip")
    staying, moved = letters * weights, np.roll(letters, -1) * (letters > 0) * weights
    staying_sums, moved_sums = staying.cumsum(), moved.cumsum()
    rest = moved_sums[ends] - (staying_sums - staying)[starts]
    keys = staying_sums - moved_sums + rest[owners]
    is_key = (letters > 0) & (lengths <= _WIDTH)[owners]
    return keys[is_key] & ~_OWNER, owners[is_key]


def _cost(typed: str, outline: str, word: str) -> float:
    if outline == (own_outline := _outline(word)):
        return _DOUBLING * max(abs(len(typed) - len(word)), 1)
    cost = _one_slip(typed, word)
    if (outline, own_outline) == (typed, word):
        return cost
    return min(cost, _one_slip(outline, own_outline) + 2 * _DOUBLING)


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
