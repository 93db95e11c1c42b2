"""Misspelt and stretched tokens, spelt as they were meant. They keep their places in the text."""

import re
from dataclasses import replace
from functools import lru_cache

import numpy as np

from lexdim.annotate.features import Shape, form_index
from lexdim.annotate.keys import keys_of, octets_of
from lexdim.annotate.tokenizer import Spans, is_letter
from lexdim.base.arrays import MISSING, Integers
from lexdim.english.misspellings import LEAST_SCORE, LONGEST, SHORTEST, SURE_SCORE, intended
from lexdim.english.usage import Trait, has, have

_SPELLING = re.compile(rb"([A-Za-z]+(?:'[a-z]+)?)|([A-Za-z][a-z]{4,})[1-9][0-9]?")
_ACRONYM = re.compile(r"(?:(.)(?!\1\1)){1,5}")  # short, and not stretched


def respell(spans: Spans, form_ids: Integers, shapes: Integers) -> tuple[Spans, Integers]:
    """The new spellings are added after the text's symbols."""
    suspects = np.flatnonzero((form_ids == MISSING) | have(form_ids, Trait.MISSPELT))
    length, initial = spans.length[suspects], spans.symbols[spans.first[suspects]]
    is_plain = is_letter(initial) & ~spans.is_hyphenated[suspects]
    suspects = suspects[is_plain & (length >= SHORTEST) & (length <= LONGEST)]
    if not len(suspects):
        return spans, form_ids
    # A capital inside a sentence marks a name.
    is_name = (shapes[suspects] == Shape.TITLE) & ~spans.opens_sentence[suspects]
    suspects = suspects[~is_name]

    text, first = spans.symbols.tobytes(), spans.first[suspects]
    places = zip(suspects.tolist(), first.tolist(), spans.length[suspects].tolist(), strict=True)
    changes = [
        (token, text[at - 1 : at] + meant[0], meant[1])  # the symbol before says if it is apart
        for token, at, size in places
        if (meant := _meant(text[at : at + size]))
    ]
    if not changes:
        return spans, form_ids
    positions, spellings, marks = zip(*changes, strict=True)
    changed, sizes = np.array(positions), np.array([len(word) for word in spellings])
    symbols = np.frombuffer(b"".join([text, *spellings, b" "]), np.uint8)
    new = replace(
        spans,
        symbols=symbols,
        octets=octets_of(symbols),
        **{name: getattr(spans, name).copy() for name in ("first", "length", "end", "key")},
    )
    new.first[changed], new.length[changed] = len(text) + sizes.cumsum() - sizes + 1, sizes - 1
    new.end[changed] -= marks
    new.key[changed] = keys_of(new.octets, new.first[changed], new.length[changed])
    form_ids[changed] = form_index().find(new.key[changed])
    return new, form_ids


@lru_cache(maxsize=1 << 16)
def _meant(written: bytes) -> tuple[bytes, int] | None:
    """The word, and the length of a footnote's number that was stuck to it."""
    if not (parts := _SPELLING.fullmatch(written)):
        return None
    if stem := parts[2]:
        return (stem, len(written) - len(stem)) if has(stem.decode().lower(), Trait.WORD) else None
    typed = written.decode()
    if typed.islower():
        word = intended(typed, LEAST_SCORE)
    elif typed.istitle() or (typed.isupper() and not _ACRONYM.fullmatch(typed)):
        word = intended(typed.lower(), SURE_SCORE)
        word = word and (word.title() if typed.istitle() else word.upper())
    else:
        return None
    return (word.encode(), 0) if word else None
