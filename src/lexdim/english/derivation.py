"""How a word that no table has may be made from words that one has."""

from collections.abc import Callable, Iterator
from typing import Final, NamedTuple

PREFIXES: Final = tuple(
    "counter pseudo inter micro multi super trans ultra under hyper anti over post semi "
    "dis mis non out pre sub de im in re un co".split()
)
SUFFIXES: Final = tuple(
    "ability ization ation esque able hood less like ment ness ship ance ence ful ish ism ist "
    "ity ive ize ous ing al ed ee er ic ly or y".split()
)
KINDS: Final = (
    "compound",
    "hyphenated",
    *(f"{p}-" for p in PREFIXES),
    *(f"-{s}" for s in SUFFIXES),
)

_LONGEST = 40
_SHORTEST_PART = 3


class Derivation(NamedTuple):
    kind: int  # a position in KINDS
    head: str  # the base, or a compound's last part
    first: str  # a compound's first part, or the base again


def derive(word: str, is_known: Callable[[str], bool]) -> Derivation | None:
    """The word as an affix or two on a known word, or as a compound of known words."""
    if len(word) > _LONGEST:
        return None
    first, hyphen, last = word.replace(" ", "-").rpartition("-")
    if hyphen and first not in PREFIXES:
        first = first.partition("-")[0]
        return Derivation(1, last, first if is_known(first) else last) if is_known(last) else None
    bases = list(_bases(word.replace("-", "")))
    for kind, base in bases:
        if is_known(base):
            return Derivation(kind, base, base)
    cuts = range(_SHORTEST_PART, len(word) - _SHORTEST_PART + 1) if len(word) > 6 else ()
    for cut in sorted(cuts, key=lambda cut: abs(2 * cut - len(word))):
        if is_known(word[:cut]) and is_known(word[cut:]):
            return Derivation(0, word[cut:], word[:cut])
    deeper = (Derivation(kind, root, root) for kind, base in bases for _, root in _bases(base))
    return next(
        (found for found in deeper if len(found.head) > _SHORTEST_PART and is_known(found.head)),
        None,
    )


def _bases(word: str) -> Iterator[tuple[int, str]]:
    for kind, suffix in enumerate(SUFFIXES, 2 + len(PREFIXES)):
        if word.endswith(suffix) and len(stem := word.removesuffix(suffix)) >= _SHORTEST_PART:
            if stem.endswith("i"):
                yield kind, stem[:-1] + "y"
            if suffix[0] in "aeiouy":
                yield kind, stem + "e"
            yield kind, stem
            if stem[-1] == stem[-2]:
                yield kind, stem[:-1]
            if suffix in ("ly", "ation", "ity"):
                yield (
                    kind,
                    {"ly": stem + "le", "ation": stem + "ate", "ity": stem[:-2] + "le"}[suffix],
                )
    for kind, prefix in enumerate(PREFIXES, 2):
        if word.startswith(prefix) and len(word) > len(prefix) + _SHORTEST_PART:
            yield kind, word.removeprefix(prefix)
