"""Misspelt and stretched tokens, spelt as they were meant. They keep their places in the text."""

import re
from collections.abc import Iterable
from dataclasses import replace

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
    places = zip(first.tolist(), spans.length[suspects].tolist(), strict=True)
    written = [text[at : at + size] for at, size in places]
    meant = _meant(set(written))
    changes = [
        (token, text[at - 1 : at] + found[0], found[1])  # the symbol before says if it is apart
        for token, at, word in zip(suspects.tolist(), first.tolist(), written, strict=True)
        if (found := meant.get(word))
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


def _meant(written: Iterable[bytes]) -> dict[bytes, tuple[bytes, int]]:
    """For those that change: the word, and the length of a footnote's number stuck to it."""
    meant, least_scores = {}, {}
    for parts in filter(None, map(_SPELLING.fullmatch, written)):
        typed, stem = parts[0].decode(), parts[2]
        if stem:
            if has(stem.decode().lower(), Trait.WORD):
                meant[parts[0]] = stem, len(typed) - len(stem)
        elif typed.islower():
            least_scores[typed] = LEAST_SCORE
        elif typed.istitle() or (typed.isupper() and not _ACRONYM.fullmatch(typed)):
            least_scores[typed] = SURE_SCORE
    slips = intended(least_scores)
    return meant | {typed.encode(): (word.encode(), 0) for typed, word in slips.items()}
