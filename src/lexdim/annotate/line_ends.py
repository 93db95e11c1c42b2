"""Which line breaks end a sentence that has no full stop.

Lists, headings and chat end there, and wrapped prose and verse run on. The signs are whether the
line's last phrase is complete, whether the next has a capital that no name explains, and whether
the line is as wide as wrapped ones are.
"""

from dataclasses import replace

import numpy as np

from lexdim.annotate.features import form_index
from lexdim.annotate.symbols import DASH, SPACE, Symbols
from lexdim.annotate.tokenizer import Spans, is_capital, is_digit, is_letter, line_breaks
from lexdim.base.arrays import MISSING, Flags, Integers
from lexdim.english.usage import Trait, have
from lexdim.english.words import form_property, members_of

# Widths in characters. The splitting of large files relies on the last.
_NARROW, _WRAPPED, _VERSE, _UNWRAPPED = 30, 45, 65, 120
_LONGEST_PHRASE = 8  # tokens
_VERSE_REACH = 12  # lines


class _Tokens:
    """What is known of the tokens at any positions. Past the text, it is of the nearest."""

    def __init__(self, spans: Spans) -> None:
        self._spans = spans

    def ids(self, at: Integers) -> Integers:
        return form_index().find(self._spans.key.take(at, mode="clip"))

    def initial(self, at: Integers, letter: int = 0) -> Symbols:
        return self._spans.symbols[self._spans.first.take(at, mode="clip") + letter]

    def are_marks(self, at: Integers, marks: str) -> Flags:
        return np.isin(self.initial(at), list(marks.encode()), kind="table")

    def have_capital(self, at: Integers) -> Flags:
        return is_capital(self.initial(at))

    def are_in(self, at: Integers, list_name: str) -> Flags:
        return members_of(list_name)[self.ids(at)]

    def go_on(self, at: Integers) -> Flags:
        """Whether the token is in the sentence of the one before it."""
        opens: Flags = self._spans.opens_sentence.take(at, mode="clip")
        return ~opens & (at < len(self._spans))

    def are_unfinished(self, at: Integers) -> Flags:
        return self.are_in(at, "unfinished") | self.are_marks(at, f",;(&/{chr(DASH)}")

    def are_bullets(self, at: Integers) -> Flags:
        is_mark = self.are_marks(at, "-:+>") & (self.initial(at, 1) == SPACE)
        is_number = is_digit(self.initial(at)) & (self._spans.length[at] < 3)
        return is_mark | is_number & self.are_marks(at + 1, ".)") & self.go_on(at + 1)


def end_lines(spans: Spans) -> Spans:
    """Also takes from a word the capital that it has only because it opens a line of verse."""
    breaks = line_breaks(spans.symbols)
    starts = np.append(0, spans.first.searchsorted(breaks))
    tokens = _Tokens(spans)
    if not len(spans) or not len(open_lines := tokens.go_on(starts[1:]).nonzero()[0]):
        return spans
    first, following = starts[open_lines], starts[open_lines + 1]
    last, width = following - 1, breaks[open_lines] - spans.first[first]
    is_short, has_capital = width < _WRAPPED, tokens.have_capital(following)
    next_ids = tokens.ids(following)
    is_name = have(next_ids, Trait.NAME) | (next_ids == MISSING)
    is_name |= tokens.are_marks(following, "I") & (spans.length[following] == 1)

    awaits_noun, is_said = _last_adjectives(tokens, first, last)
    runs_on = tokens.are_unfinished(last) | awaits_noun
    begins_low = is_letter(tokens.initial(first)) & ~tokens.have_capital(first)
    is_wrapped = begins_low & (width < _UNWRAPPED) & (~is_short | is_name)
    is_wrapped |= tokens.have_capital(last) & (last > first) & (~is_short | is_name)

    # Without a capital, only a second clause or a narrow line parts an adjective from a noun.
    is_clause = tokens.are_in(following + 1, "linking-verbs") & tokens.go_on(following + 1)
    is_new = spans.is_word[following] & ~tokens.are_in(following, "unfinished")
    ends = is_said & is_new & (is_clause | has_capital & ~is_name | (width < _NARROW))
    capital_follows = tokens.have_capital(following + 1) & tokens.go_on(following + 1)
    is_item = is_short | capital_follows
    is_item |= tokens.are_bullets(first) & (width < _UNWRAPPED)
    ends |= tokens.are_bullets(following) & is_item

    # A capital in the middle of a phrase shows verse, and the lines around it are verse too.
    is_narrow = (width < _VERSE) & ~begins_low
    shows_verse = runs_on & has_capital & ~is_name & is_narrow & ~ends
    is_verse = _are_near(shows_verse, open_lines, ends | ~is_narrow) & is_narrow
    ends |= has_capital & (is_short | ~is_name) & ~(runs_on | is_wrapped | is_verse)

    opens_sentence, symbols = spans.opens_sentence.copy(), spans.symbols.copy()
    opens_sentence[following[ends]] = True
    is_plain = ~is_name & ~is_capital(tokens.initial(following, 1)) & ~is_wrapped
    is_plain &= ~capital_follows
    symbols[spans.first[following[~ends & has_capital & is_plain & (width < _VERSE)]]] |= SPACE
    return replace(spans, symbols=symbols, opens_sentence=opens_sentence)


def _are_near(is_sign: Flags, lines: Integers, is_barrier: Flags) -> Flags:
    """Whether a sign is within reach of each line, with no barrier or closed line between."""
    is_first = np.r_[True, (np.diff(lines) > 1) | is_barrier[1:] | is_barrier[:-1]]
    run, is_near = is_first.cumsum(), is_sign.copy()
    for step in range(1, _VERSE_REACH + 1):
        is_same = run[step:] == run[:-step]
        is_near[step:] |= is_sign[:-step] & is_same
        is_near[:-step] |= is_sign[step:] & is_same
    return is_near


def _last_adjectives(tokens: _Tokens, first: Integers, last: Integers) -> tuple[Flags, Flags]:
    """Whether each line ends in adjectives that await a noun, or in some that are all it says."""
    awaits_noun, is_said = np.zeros((2, len(last)), bool)
    lines = have(tokens.ids(last), Trait.ADJECTIVE).nonzero()[0]
    first, start = first[lines], last[lines]
    for _ in range(_LONGEST_PHRASE):
        ids = tokens.ids(start - 1)
        is_part = have(ids, Trait.ADJECTIVE) | members_of("degree-modifiers")[ids]
        is_part |= members_of("adjective-joiners")[ids]
        is_part |= tokens.are_marks(start - 1, "a") & tokens.are_in(start, "amounts")
        if not (is_part := is_part & (start > first) & tokens.go_on(start)).any():
            break
        start = start - is_part
    ids, has_word_before = tokens.ids(start - 1), tokens.go_on(start)
    is_linked = members_of("linking-verbs")[ids] & has_word_before & (start > first)
    is_verb = (form_property("verb")[ids] != 0) & (form_property("noun")[ids] == 0)
    is_led = tokens.are_unfinished(start - 1) | (is_verb | members_of("numbers")[ids]) & (
        start > first
    )
    awaits_noun[lines] = is_led & has_word_before & ~is_linked
    is_said[lines] = is_linked | (start == first) & ~awaits_noun[lines]
    return awaits_noun, is_said
