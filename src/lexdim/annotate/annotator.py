"""Raw text of any length to batches of TOKENS."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Final

import numpy as np

from lexdim.annotate.features import form_index, shapes
from lexdim.annotate.line_ends import end_lines
from lexdim.annotate.network import network
from lexdim.annotate.respelling import respell
from lexdim.annotate.tokenizer import Spans, tokenize
from lexdim.annotate.tokens import NO_HEAD, Role, Tokens, WordClass
from lexdim.base.arrays import MISSING, Flags, Integers
from lexdim.english.folding import fold
from lexdim.english.words import Words, listed_count

BATCH_CHARACTERS: Final = 400_000  # a sentence longer than this is cut where no pair is
# Text after a batch, which the tokenizer sees so that it splits the batch as it would the whole.
LOOKAHEAD: Final = 4_000
DOCUMENT_BREAK: Final = "\n\n"
LONGEST_WORD: Final = 64  # anything longer is a code or a sequence, and no content word
_CUTS_TRIED = 20


@dataclass(frozen=True)
class Annotated:
    """TOKENS with their places in the text."""

    tokens: Tokens
    start: Integers
    end: Integers
    spans: Spans

    @property
    def opens_sentence(self) -> Flags:
        return self.spans.opens_sentence

    @cached_property
    def sentence_bounds(self) -> Integers:
        """Where each sentence opens, and then where the last one ends."""
        return np.append(self.opens_sentence.nonzero()[0], len(self.tokens))


def annotate(
    pieces: Iterable[str], *, lines: bool = False, batch_characters: int = BATCH_CHARACTERS
) -> Iterator[Annotated]:
    """Annotate the text that the pieces make when joined. They may be cut anywhere."""
    text, done, position, size = "", 0, 0, batch_characters
    for piece in pieces:
        text, position, done = text[done:] + piece, position + done, 0
        while len(text) - done > size + LOOKAHEAD:
            window = text[done : done + size + LOOKAHEAD]
            spans = _split(window, lines)
            inside = int(np.searchsorted(spans.start, size, side="right"))
            openings = np.flatnonzero(spans.opens_sentence[1:inside]) + 1
            opening = _clean_cut(window, spans, openings[::-1], lines)
            if opening is None and size < BATCH_CHARACTERS:
                size = min(2 * size, BATCH_CHARACTERS)
                continue
            count = opening or int(openings.max(initial=0)) or _safe_cut(spans, inside)
            if count:
                yield _annotate(window, spans.head(count), position + done)
            done += int(spans.start[count]) if count < inside else size
            size = batch_characters
    if len(spans := _split(text[done:], lines)):
        yield _annotate(text[done:], spans, position + done)


def _split(text: str, lines: bool) -> Spans:
    spans = tokenize(text, lines=lines)
    return spans if lines else end_lines(spans)


def _clean_cut(text: str, spans: Spans, openings: Integers, lines: bool) -> int | None:
    """The first of these tokens from which the text is split alike without what went before."""
    for token in openings[:_CUTS_TRIED].tolist():
        start = int(spans.start[token])
        alone = _split(text[start : start + LOOKAHEAD], lines)
        count = int(spans.start.searchsorted(start + LOOKAHEAD // 2)) - token
        if _is_alike(alone, spans, token, count):
            return int(token)
    return None


def _is_alike(part: Spans, whole: Spans, token: int, count: int) -> bool:
    """Whether the part's first tokens are the whole's from this one on."""
    own = slice(token, token + count)
    return (
        np.array_equal(part.key[:count], whole.key[own])
        and np.array_equal(part.opens_sentence[:count], whole.opens_sentence[own])
        and np.array_equal(part.symbols[part.first[:count]], whole.symbols[whole.first[own]])
    )


def _safe_cut(spans: Spans, inside: int) -> int:
    """How many tokens of an endless sentence to take, so that no word is parted from its head."""
    if inside < 2:
        return inside
    form_ids = form_index().find(spans.key)
    word_class, _, head = network().parse(spans, form_ids, shapes(spans, form_ids))
    linked = np.flatnonzero(head != NO_HEAD)
    crossings = np.zeros(len(spans) + 1, int)
    np.add.at(crossings, np.minimum(linked, head[linked]), 1)
    np.add.at(crossings, np.maximum(linked, head[linked]), -1)
    is_free = np.cumsum(crossings)[: inside - 1] == 0
    # After a noun, the next words need the least of what went before.
    quality = is_free * (1 + (word_class[: inside - 1] == WordClass.NOUN))
    return inside - 1 - int(quality[::-1][:200].argmax())


def _annotate(text: str, spans: Spans, position: int) -> Annotated:
    form_ids = form_index().find(spans.key)
    shape = shapes(spans, form_ids)
    spans, form_ids = respell(spans, form_ids, shape)
    word_class, role, head = network().parse(spans, form_ids, shape)
    overlong = ((spans.length > LONGEST_WORD) & spans.is_word).nonzero()[0]
    word_class[overlong], role[overlong], head[overlong] = WordClass.OTHER, Role.NONE, NO_HEAD

    tokens = Tokens.analyse(_forms(text, spans, form_ids), word_class, role, head)
    return Annotated(tokens, spans.start + position, spans.end + position, spans)


def _forms(text: str, spans: Spans, form_ids: Integers) -> Words:
    unlisted = np.flatnonzero(form_ids == MISSING)
    if not len(unlisted):
        return Words(form_ids)
    form_ids[unlisted] = listed_count() + np.arange(len(unlisted))
    symbols = spans.symbols.tobytes()
    places = zip(spans.first[unlisted].tolist(), spans.length[unlisted].tolist(), strict=True)
    written = [symbols[first : first + length] for first, length in places]
    forms = Words(form_ids, [word.lower().decode("latin-1") for word in written])
    # One symbol stands for all other letters, so words that have it are read from the text.
    foreign = unlisted[[not word.isascii() for word in written]]
    if not len(foreign):
        return forms
    places = zip(spans.start[foreign].tolist(), spans.end[foreign].tolist(), strict=True)
    written_out = [text[start:end].encode(errors="ignore").decode() for start, end in places]
    return forms.replace(foreign, Words.of(map(fold, written_out)))


def in_parts(pieces: Iterable[str], size: int, *, lines: bool = False) -> Iterator[str]:
    """The text that the pieces make, cut between sentences into parts of at least `size`.

    Where the cuts fall depends on the text alone, and not on the pieces.
    """
    held, length, start = [], 0, size
    for piece in pieces:
        held.append(piece)
        if (length := length + len(piece)) < start + size:
            continue
        text, done = "".join(held), 0
        while len(text) - done >= start + size:
            window = text[done + start : done + start + 3 * LOOKAHEAD]
            spans = _split(window, lines)
            is_sure = spans.opens_sentence & (spans.start // LOOKAHEAD == 1)
            is_sure[:1] = False
            opening = _clean_cut(window, spans, is_sure.nonzero()[0], lines)
            place = None
            if opening and _is_alike(
                _split(window[: spans.start[opening]], lines), spans, 0, opening
            ):
                place = int(spans.start[opening])
            elif start > size + BATCH_CHARACTERS:  # an endless sentence, cut as `annotate` would
                token = _safe_cut(spans, int(spans.start.searchsorted(2 * LOOKAHEAD)))
                place = int(spans.start[token]) if token < len(spans) else 2 * LOOKAHEAD
            if place is not None:
                yield text[done : done + start + place]
                done, start = done + start + place, size
            else:
                start += LOOKAHEAD
        held, length = [text[done:]], len(text) - done
    yield "".join(held)


def annotate_documents(
    texts: Sequence[str], *, lines: bool = False
) -> Iterator[tuple[Integers, Annotated]]:
    """Batches with each token's document, and with offsets from that document's start."""
    lengths = np.fromiter(map(len, texts), np.int64, len(texts)) + len(DOCUMENT_BREAK)
    ends = np.cumsum(lengths)
    # Joining a few at a time keeps the copies small.
    cuts = [0, *(np.flatnonzero(np.diff(ends // BATCH_CHARACTERS)) + 1).tolist(), len(texts)]
    pieces = (DOCUMENT_BREAK.join([*texts[first:after], ""]) for first, after in pairwise(cuts))
    for batch in annotate(pieces, lines=lines):
        first, last = np.searchsorted(ends, batch.start[[0, -1]], side="right")
        sizes = np.diff(np.searchsorted(batch.start, ends[first : last + 1]), prepend=0)
        document = np.repeat(np.arange(first, last + 1), sizes)
        origin = ends[document] - lengths[document]
        yield document, replace(batch, start=batch.start - origin, end=batch.end - origin)
