"""How counts cluster by document: sums of products, taken once a document has ended."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Final

import numpy as np

from lexdim.base.arrays import Flags, Floats, Integers, run_starts
from lexdim.english.words import Words, listed_count
from lexdim.lexicon.counts import (
    FEATURE_EVENTS,
    MOMENTS,
    PAIR_REPEATS,
    PRODUCTS,
    RATING_PRODUCTS,
    WORD_REPEATS,
)
from lexdim.lexicon.key_sums import WORD_BITS, WORD_MASK, KeySums, counted
from lexdim.lexicon.norms import default_norms
from lexdim.lexicon.rates import Supplies

# In tokens. Few books are longer, so a longer text is taken for many, and is cut into blocks.
LONGEST_DOCUMENT: Final = 400_000
BLOCK_TOKENS: Final = 50_000

# The ratios over all the words of a document: hits, trials, and what a source must supply.
RATIOS: Final = {
    "noun_concreteness": ("noun_rating", "noun_rated", "words"),
    "pair_concreteness": ("pair_rating", "pair_rated", "pairs"),
    "adjectives": ("adjective", "occurrence", "words"),
    "comparability": ("graded", "adjective", "words"),
    "modifiability": ("modified", "adjective", "words"),
    "predicativity": ("predicative", "adjective", "words"),
    "pairs": ("pair", "pair", "pairs"),
}

_HELD_TOKENS = 1_000_000
# A cell is one word in one document, and holds the word's number above the document's.
_DOCUMENT_BITS, _EVENT_BITS, _STEP_BITS = 22, 3, 8
_DOCUMENT_MASK = (1 << _DOCUMENT_BITS) - 1
_UNRATED, _NOT_SOUGHT = -127, -128

ByCell = Iterator[tuple[str, Integers, Integers]]  # a column, some cells, and its value in each


def rating_steps(ratings: Floats) -> Floats:
    """Published ratings in tenths from the middle of their scale, so that squares stay small."""
    return np.round(10 * (ratings - 3))


class RepeatTally:
    """Holds each event's places until their documents end."""

    def __init__(self, supplies: Supplies) -> None:
        self._supplies = supplies
        self._size = self._settled = 0
        self._runs: list[Integers] = []  # the start, document and group of like tokens
        self._is_word: list[Flags] = []
        self._events: defaultdict[str, list[tuple[Integers, Integers]]] = defaultdict(list)
        self._sums = {
            table: {name: KeySums() for name in columns}
            for table, columns in (
                ("word_repeats", WORD_REPEATS + RATING_PRODUCTS),
                ("pair_repeats", PAIR_REPEATS),
                ("documents", MOMENTS),
            )
        }

    def record(self, event: str, positions: Integers, words: Integers) -> None:
        """`positions` ascend in the batch. For a "pair", `words` holds both words."""
        if event in (*FEATURE_EVENTS, "pair"):
            self._events[event].append((positions + self._size, words))

    def end_batch(self, is_word: Flags, document: Integers, group: Integers | int) -> None:
        """A new number begins a document. A negative one is only a part of a longer text."""
        changes = document[1:] != document[:-1]
        if not isinstance(group, int):
            changes |= group[1:] != group[:-1]
        starts = np.flatnonzero(np.append(len(document) > 0, changes))
        groups = np.broadcast_to(group, len(document))[starts]
        self._runs.append(np.stack([starts + self._size, document[starts], groups]))
        self._is_word.append(is_word)
        self._size += len(document)
        if self._size - self._settled > _HELD_TOKENS:
            self._settle(is_last=False)

    def sums(self) -> dict[str, dict[str, KeySums]]:
        """By table and column of COUNTS. The key of `documents` holds a place in RATIOS."""
        if self._size > self._settled:
            self._settle(is_last=True)
        return self._sums

    def _settle(self, *, is_last: bool) -> None:
        starts, numbers, groups = np.hstack(self._runs)
        opening = np.flatnonzero(np.diff(np.abs(numbers), prepend=-1))
        firsts, ends = starts[opening], np.append(starts[opening[1:]], self._size)
        is_long = (ends - firsts > LONGEST_DOCUMENT) | (numbers[opening] < 0)
        long = zip(firsts[is_long], ends[is_long], strict=True)
        cuts = np.unique(np.hstack([firsts, *(np.arange(a, b, BLOCK_TOKENS) for a, b in long)]))
        end = self._size if is_last else int(cuts[-1])

        edges = np.union1d(starts, cuts)
        run = starts.searchsorted(edges, "right") - 1
        self._runs = [np.stack([edges, numbers[run], groups[run]])[:, edges >= end]]
        if is_long[-1] and not is_last:
            self._runs[0][1] = -np.abs(self._runs[0][1])
        if end > self._settled:
            edges, run, self._settled = edges[edges < end], run[edges < end], end
            # A document that spans several groups counts as one in each.
            found = groups[run] << _DOCUMENT_BITS | cuts.searchsorted(edges, "right")
            self._count(np.append(edges, end), *np.unique(found, return_inverse=True))

    def _count(self, edges: Integers, documents: Integers, document_of_run: Integers) -> None:
        group, size = documents >> _DOCUMENT_BITS, len(documents)
        is_word, places = np.concatenate(self._is_word), edges - edges[0]
        self._is_word = [is_word[places[-1] :]]
        words_in_run = np.add.reduceat(is_word[: places[-1]], places[:-1], dtype=np.int32)
        totals, found = {"occurrence": np.bincount(document_of_run, words_in_run, size)}, {}
        for event, parts in self._events.items():
            places, words = map(np.concatenate, zip(*parts, strict=True))
            bounds = places.searchsorted(edges)
            parts[:] = [(places[bounds[-1] :], words[bounds[-1] :])]
            totals[event] = np.bincount(document_of_run, np.diff(bounds), size)
            found[event] = words[: bounds[-1]], np.repeat(document_of_run, np.diff(bounds))

        steps = {event: _steps_of(found[event][0] & WORD_MASK) for event in ("noun", "pair")}
        for event, own in steps.items():
            is_rated, document = own != _UNRATED, found[event][1]
            firsts = run_starts(document)
            for name, values in ((f"{event}_rated", is_rated), (f"{event}_rating", own * is_rated)):
                sums = np.add.reduceat(values, firsts, dtype=np.int32)
                totals[name] = np.bincount(document[firsts], sums, size)
        self._add_moments(totals, group)

        if "words" in self._supplies:
            self._add_by_word(_products([_cells(*found[event]) for event in FEATURE_EVENTS]), group)
        if "pairs" in self._supplies:
            pairs, document = found["pair"]
            adjectives = _cells(pairs >> WORD_BITS, document)
            self._add_by_word(_rating_products(adjectives, steps["pair"]), group)
            self._add_pair_repeats(pairs, document, group)

    def _add_by_word(self, columns: ByCell, group: Integers) -> None:
        for name, cells, values in columns:
            keys = group.take(cells & _DOCUMENT_MASK) << WORD_BITS | cells >> _DOCUMENT_BITS
            self._sums["word_repeats"][name].add(keys, values)

    def _add_pair_repeats(self, pairs: Integers, document: Integers, group: Integers) -> None:
        pairs, pair = np.unique(pairs, return_inverse=True)  # two words leave no room in a cell
        cells, count = counted(_cells(pair, document))
        cells, count = cells[count > 1], count[count > 1]
        keys = group[cells & _DOCUMENT_MASK] << 2 * WORD_BITS | pairs[cells >> _DOCUMENT_BITS]
        for name, values in zip(PAIR_REPEATS, (count - 1, count * (count - 1)), strict=True):
            self._sums["pair_repeats"][name].add(keys, values)

    def _add_moments(self, totals: Mapping[str, Integers], group: Integers) -> None:
        firsts = run_starts(group)
        for place, (above, below, need) in enumerate(RATIOS.values()):
            if need in self._supplies:
                hits, trials = totals[above].astype(np.int64), totals[below].astype(np.int64)
                moments = np.stack([trials > 0, hits, trials, hits**2, hits * trials, trials**2])
                for name, sums in zip(MOMENTS, np.add.reduceat(moments, firsts, 1), strict=True):
                    self._sums["documents"][name].add(group[firsts] << WORD_BITS | place, sums)


@cache
def _known_steps() -> Integers:
    """For each listed form, filled in as it is met, and last for every unlisted word."""
    return np.append(np.full(listed_count(), _NOT_SOUGHT, np.int8), np.int8(_UNRATED))


def _steps_of(nouns: Integers) -> Integers:
    known = _known_steps()
    new, _ = counted(nouns[known.take(nouns, mode="clip") == _NOT_SOUGHT])
    if len(new):
        known[new] = np.nan_to_num(rating_steps(default_norms().rate(Words(new))), nan=_UNRATED)
    return known.take(nouns, mode="clip")


def _cells(words: Integers, document: Integers) -> Integers:
    return words << _DOCUMENT_BITS | document


def _products(cells_of_events: list[Integers]) -> ByCell:
    """WORD_REPEATS, from the cell of each token of each of FEATURE_EVENTS."""
    keys, count = counted(
        np.concatenate([cells << _EVENT_BITS | code for code, cells in enumerate(cells_of_events)])
    )
    cells, event = keys >> _EVENT_BITS, keys.astype(np.uint8) & (1 << _EVENT_BITS) - 1
    # Each two events of one cell. An event goes with itself only where it recurs.
    first, second = [np.flatnonzero(count > 1)], [np.flatnonzero(count > 1)]
    sharing, distance = np.flatnonzero(cells[1:] == cells[:-1]), 1
    while len(sharing):
        first.append(sharing)
        second.append(sharing + distance)
        sharing, distance = sharing[sharing + distance + 1 < len(cells)], distance + 1
        sharing = sharing[cells[sharing + distance] == cells[sharing]]
    one, other = np.concatenate(first), np.concatenate(second)
    both = event[one] << _EVENT_BITS | event[other]
    for (a, b), own in PRODUCTS.items():
        at = np.flatnonzero(
            both == FEATURE_EVENTS.index(a) << _EVENT_BITS | FEATURE_EVENTS.index(b)
        )
        where, times = cells[one[at]], count[one[at]] - bool(own)
        yield f"{a}_x_{b}", where, times * count[other[at]]
        if a == b and f"{a}_repeats" in WORD_REPEATS:
            yield f"{a}_repeats", where, times


def _rating_products(cells: Integers, steps: Integers) -> ByCell:
    """RATING_PRODUCTS, from the cell of each pair's adjective and the steps of its noun."""
    keys = np.sort((cells << _STEP_BITS | steps.view(np.uint8))[steps != _UNRATED])
    cells, steps = keys >> _STEP_BITS, keys.astype(np.int8).astype(np.int64)
    firsts = run_starts(cells)
    n = np.diff(firsts, append=len(cells))
    recurs = np.flatnonzero(n > 1)
    total, squares = (np.add.reduceat(values, firsts)[recurs] for values in (steps, steps**2))
    cells, n = cells[firsts[recurs]], n[recurs]
    products = n * (n - 1), total * (n - 1), total**2 - squares
    for name, values in zip(RATING_PRODUCTS, products, strict=True):
        yield name, cells, values
