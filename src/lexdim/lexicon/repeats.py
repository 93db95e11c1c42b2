"""How counts cluster by document: sums of products, taken once a document has ended."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from typing import Final

import numpy as np

from lexdim.base.arrays import Floats, Integers
from lexdim.english.words import Words, listed_count
from lexdim.lexicon.counts import FEATURE_EVENTS, PRODUCTS, RATING_PRODUCTS, WORD_REPEATS
from lexdim.lexicon.norms import default_norms

# In tokens. Few books are longer, so a longer text is taken for many, and is cut into blocks.
LONGEST_DOCUMENT: Final = 400_000
BLOCK_TOKENS: Final = 50_000

# A key holds a group, a word, and either an event or a second word.
WORD_BITS: Final = 25
WORD_MASK: Final = (1 << WORD_BITS) - 1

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
_DOCUMENT_BITS, _EVENT_BITS = 22, 3
_UNRATED, _NOT_SOUGHT = -127, -128

Sums = tuple[Integers, Integers]  # keys, and a row of values for each column


def rating_steps(ratings: Floats) -> Floats:
    """Published ratings in tenths from the middle of their scale, so that squares stay small."""
    return np.round(10 * (ratings - 3))


class RepeatTally:
    """Holds each event's places until their documents end."""

    def __init__(self) -> None:
        self._size = self._settled = 0
        self._runs: list[Integers] = []  # the start, document and group of like tokens
        self._events: defaultdict[str, list[tuple[Integers, Integers]]] = defaultdict(list)
        self._sums: defaultdict[str, list[Sums]] = defaultdict(list)

    def record(self, event: str, positions: Integers, words: Integers) -> None:
        """`positions` ascend in the batch. For a "pair", `words` holds both words."""
        if event in (*FEATURE_EVENTS, "pair", "occurrence"):
            self._events[event].append((positions + self._size, words))

    def end_batch(self, document: Integers, group: Integers | None) -> None:
        """A new number begins a document. A negative one is only a part of a longer text."""
        changes = document[1:] != document[:-1]
        if group is not None:
            changes |= group[1:] != group[:-1]
        starts = np.flatnonzero(np.append(len(document) > 0, changes))
        groups = np.zeros_like(starts) if group is None else group[starts]
        self._runs.append(np.stack([starts + self._size, document[starts], groups]))
        self._size += len(document)
        if self._size - self._settled > _HELD_TOKENS:
            self._settle(is_last=False)

    def sums(self) -> dict[str, Sums]:
        """By the name of their table in COUNTS. The key of `documents` holds a place in RATIOS."""
        if self._size > self._settled:
            self._settle(is_last=True)
        return {name: _added(parts) for name, parts in self._sums.items()}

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
        totals, found = {}, {}
        for event, parts in self._events.items():
            places = np.concatenate([positions for positions, _ in parts])
            words, bounds = np.concatenate([ids for _, ids in parts]), places.searchsorted(edges)
            parts[:] = [(places[bounds[-1] :], words[bounds[-1] :])]
            totals[event] = np.bincount(document_of_run, np.diff(bounds), size)
            if event != "occurrence":
                found[event] = np.repeat(document_of_run, np.diff(bounds)), words[: bounds[-1]]

        def cells(document: Integers, words: Integers) -> Integers:
            return (group << WORD_BITS + _DOCUMENT_BITS | np.arange(size))[document] | (
                words << _DOCUMENT_BITS
            )

        for event in ("noun", "pair"):
            document, words = found[event]
            steps = _steps_of(words & WORD_MASK)
            is_rated = steps != _UNRATED
            totals[f"{event}_rated"] = np.bincount(document, is_rated, size)
            totals[f"{event}_rating"] = np.bincount(document, steps * is_rated, size)
        rated = cells(document, words >> WORD_BITS)[is_rated]
        self._keep("word_repeats", _rating_products(rated, steps[is_rated].astype(np.int64)))
        self._keep("word_repeats", _products([cells(*found[event]) for event in FEATURE_EVENTS]))
        self._keep(
            "pair_repeats", _pair_repeats(group[document] << 2 * WORD_BITS | words, document)
        )
        self._keep("documents", _moments(totals, group))

    def _keep(self, table: str, sums: Sums) -> None:
        parts = self._sums[table]
        parts.append(sums)
        if sum(len(keys) for keys, _ in parts) > 3 * len(parts[0][0]) + 100_000:
            parts[:] = [_added(parts)]


@cache
def _known_steps() -> Integers:
    """For each listed form, filled in as it is met, and last for every unlisted word."""
    return np.append(np.full(listed_count(), _NOT_SOUGHT, np.int8), np.int8(_UNRATED))


def _steps_of(nouns: Integers) -> Integers:
    known = _known_steps()
    if len(new := np.unique(nouns[known.take(nouns, mode="clip") == _NOT_SOUGHT])):
        known[new] = np.nan_to_num(rating_steps(default_norms().rate(Words(new))), nan=_UNRATED)
    return known.take(nouns, mode="clip")


def _firsts(sorted_keys: Integers) -> Integers:
    return np.flatnonzero(np.diff(sorted_keys, prepend=-1))


def _by_key(sorted_keys: Integers, values: Integers) -> Sums:
    """The sums of the keys that have any."""
    firsts = _firsts(sorted_keys)
    sums = np.add.reduceat(values, firsts, axis=1)
    has_any = sums.any(axis=0)
    return sorted_keys[firsts[has_any]], sums[:, has_any]


def _added(parts: list[Sums]) -> Sums:
    keys = np.concatenate([keys for keys, _ in parts])
    order = keys.argsort()
    return _by_key(keys[order], np.hstack([values for _, values in parts]).take(order, axis=1))


def _products(cells_of_events: list[Integers]) -> Sums:
    """Each word's WORD_REPEATS. A cell is one word in one document."""
    keys = np.concatenate([c << _EVENT_BITS | code for code, c in enumerate(cells_of_events)])
    keys.sort()
    is_same = np.diff(keys >> _EVENT_BITS) == 0
    keys = keys[np.append(is_same, False)[: len(keys)] | np.append(False, is_same)[: len(keys)]]
    firsts = _firsts(keys >> _EVENT_BITS)
    cell = np.repeat(np.arange(len(firsts)), np.diff(firsts, append=len(keys)))
    shape = len(FEATURE_EVENTS), len(firsts)
    table = np.bincount((keys & (1 << _EVENT_BITS) - 1) * len(firsts) + cell, None, np.prod(shape))
    count = dict(zip(FEATURE_EVENTS, table.reshape(shape), strict=True))

    owner = keys[firsts] >> _EVENT_BITS + _DOCUMENT_BITS
    words = _firsts(owner)
    sums = np.zeros((len(WORD_REPEATS + RATING_PRODUCTS), len(words)), np.int64)
    for row, event in enumerate(("adjective", "noun")):
        sums[row] = np.add.reduceat(np.maximum(count[event] - 1, 0), words)
    for row, ((a, b), own) in enumerate(PRODUCTS.items(), 2):
        sums[row] = np.add.reduceat((count[a] - bool(own)) * count[b], words)
    return owner[words], sums


def _rating_products(cells: Integers, steps: Integers) -> Sums:
    cells, (n, total, squares) = _added([(cells, np.stack([np.ones_like(steps), steps, steps**2]))])
    products = np.stack([n * (n - 1), total * (n - 1), total**2 - squares])
    owners, sums = _by_key(cells >> _DOCUMENT_BITS, products)
    return owners, np.pad(sums, ((len(WORD_REPEATS), 0), (0, 0)))


def _pair_repeats(pairs: Integers, document: Integers) -> Sums:
    order = pairs.argsort(kind="stable")
    pairs, document = pairs[order], document[order]
    firsts = np.flatnonzero(np.diff(pairs, prepend=-1) | np.diff(document, prepend=-1))
    count = np.diff(firsts, append=len(pairs))
    return _by_key(pairs[firsts], np.stack([count - 1, count * (count - 1)]))


def _moments(totals: Mapping[str, Integers], group: Integers) -> Sums:
    parts = []
    for place, (above, below, _) in enumerate(RATIOS.values()):
        hits, trials = totals[above].astype(np.int64), totals[below].astype(np.int64)
        moments = np.stack([trials > 0, hits, trials, hits**2, hits * trials, trials**2])
        parts.append(_by_key(group << WORD_BITS | place, moments))
    return _added(parts)
