"""TOKENS to COUNTS. Every tally is defined here, once, for every format."""

from collections.abc import Callable, Iterator
from typing import Final

import numpy as np
import polars as pl

from lexdim.annotate.given import has_counted_lemma
from lexdim.annotate.tokens import Role, Tokens, WordClass
from lexdim.base.arrays import Integers, distinct
from lexdim.base.errors import LexdimError
from lexdim.english.morphology import convert, guess
from lexdim.english.words import Words, form_property, listed_count, listed_forms
from lexdim.lexicon.counts import PAIR_SCHEMA, TALLIES, WORD_SCHEMA, Counts
from lexdim.lexicon.rates import Supplies

MOST_GROUPS: Final = 8000

# Each event adds its token's weight to these tallies of one word.
_EVENTS: Final = {
    "occurrence": ("occurrences",),
    "plain": ("adverbiability_trials",),
    "graded": ("comparability_hits",),
    "adjective": (
        *("adjective", "comparability_trials", "modifiability_trials", "predicativity_trials"),
        *("non_nominality_hits", "non_nominality_trials", "periphrasis_trials"),
    ),
    "noun": ("noun", "non_nominality_trials"),
    "adverb": ("adverbiability_hits", "adverbiability_trials"),
    "first": ("left_tendency_hits", "left_tendency_trials"),
    "second": ("left_tendency_trials",),
    "modified": ("modifiability_hits",),
    "periphrastic": ("periphrasis_hits",),
    "predicative": ("predicativity_hits",),
}
_EVENT_CODES = {event: code for code, event in enumerate(_EVENTS)}

# A key holds a group, a word, and either an event or a second word.
_WORD_BITS = 25
_WORD_MASK = (1 << _WORD_BITS) - 1
_FEWEST_TO_SUM = 8_000_000


def neighbouring_adjectives(tokens: Tokens) -> tuple[Integers, Integers]:
    """Positions of the first and the second of each two adjectives side by side before one noun."""
    adjectives, nouns = tokens.pairs()
    first, second = adjectives[:-1], adjectives[1:]
    has_comma = (second - first == 2) & tokens.form[first + 1].are(",")
    are_neighbours = (
        (nouns[:-1] == nouns[1:]) & (second < nouns[1:]) & ((second - first == 1) | has_comma)
    )
    return first[are_neighbours], second[are_neighbours]


def _lemma_events(tokens: Tokens) -> Iterator[tuple[str, Integers]]:
    adjectives = np.flatnonzero(tokens.word_class == WordClass.ADJECTIVE)
    yield "adjective", adjectives
    yield "plain", adjectives[~tokens.graded[adjectives]]
    yield "graded", adjectives[tokens.graded[adjectives]]
    yield "predicative", adjectives[tokens.role[adjectives] == Role.PREDICATIVE]
    yield "noun", np.flatnonzero(tokens.word_class == WordClass.NOUN)
    yield from zip(("first", "second"), neighbouring_adjectives(tokens), strict=True)

    modifiers = np.flatnonzero(tokens.role == Role.MODIFIER)
    modifiers = modifiers[tokens.word_class[tokens.head[modifiers]] == WordClass.ADJECTIVE]
    modifier, modified = tokens.form[modifiers], tokens.head[modifiers]
    yield "modified", np.unique(modified[modifier.are_in("degree-modifiers")])
    yield "periphrastic", np.unique(modified[modifier.are("more") | modifier.are("most")])


class Tally:
    """Counts batches as integer keys, and names the words only at the end."""

    def __init__(
        self, supplies: Supplies, group: str | None, name_group: Callable[[str | None], str | None]
    ) -> None:
        self._supplies, self._name_group = supplies, name_group
        self._groups = {group: 0}
        self._unlisted: dict[str | None, int] = {None: listed_count()}
        self._keys: list[Integers] = []
        self._weights: list[Integers] = []
        self._summed = pl.DataFrame(schema={"key": pl.Int64, "count": pl.Int64})

    def add(self, tokens: Tokens) -> None:
        group = None if tokens.group is None else self._group_codes(tokens.group) << 2 * _WORD_BITS

        def record(positions: Integers, word: Integers, last: Integers | int) -> None:
            keys = word << _WORD_BITS | last
            self._keys.append(keys if group is None else keys | group[positions])
            if tokens.weight is not None:
                self._weights.append(tokens.weight[positions])

        words = np.flatnonzero(tokens.word_class != WordClass.PUNCTUATION)
        form = tokens.form[words]
        # Rare names and numbers would double the vocabulary, and feed no measure.
        is_nameless = form.is_unlisted() & (tokens.word_class[words] < WordClass.NOUN)
        ids = self._ids(Words(form.ids * ~is_nameless, form.unlisted))
        ids[is_nameless] = self._unlisted[None]
        record(words, ids, _EVENT_CODES["occurrence"])

        counted = np.flatnonzero(has_counted_lemma(tokens.word_class))
        lemma = np.empty(len(tokens), np.int64)
        lemma[counted] = self._ids(tokens.lemma[counted])
        for event, positions in _lemma_events(tokens):
            record(positions, lemma[positions], _EVENT_CODES[event])
        adjectives, nouns = tokens.pairs()
        record(adjectives, lemma[adjectives], lemma[nouns] + len(_EVENTS))

        adverbs = np.flatnonzero(tokens.word_class == WordClass.ADVERB)
        source = convert(tokens.form[adverbs], "adverb")
        is_derived = source.ids != tokens.form.ids[adverbs]
        record(adverbs[is_derived], self._ids(source[is_derived]), _EVENT_CODES["adverb"])
        if sum(map(len, self._keys)) > max(_FEWEST_TO_SUM, 2 * len(self._summed)):
            self._sum()

    def _ids(self, words: Words) -> Integers:
        """Ids that hold from batch to batch. Unlisted words are respelled once, at the end."""
        ids = (words.ids + form_property("spelling").take(words.ids, mode="clip")).astype(np.int64)
        known, first = self._unlisted, listed_count()
        unlisted = words.unlisted_positions()
        ids[unlisted] = [
            known.setdefault(word, first + len(known)) for word in words[unlisted].strings()
        ]
        if first + len(known) + len(_EVENTS) > _WORD_MASK:
            raise LexdimError(
                "One file has over 33 million different words. Split it into several."
            )
        return ids

    def _group_codes(self, values: pl.Series) -> Integers:
        distinct_values, positions = distinct(values.fill_null(""))
        names = map(self._name_group, distinct_values.to_list())
        codes = [self._groups.setdefault(name, len(self._groups)) for name in names]
        if len(self._groups) > MOST_GROUPS:
            raise LexdimError(
                f"There are over {MOST_GROUPS:,} groups. Group by a field with fewer values."
            )
        return np.array(codes, np.int64)[positions]

    def _sum(self) -> None:
        keys = np.concatenate([np.empty(0, np.int64), *self._keys])
        if self._weights:
            counts = np.concatenate(self._weights)
        else:
            keys, counts = np.unique(keys, return_counts=True)
        new = pl.DataFrame({"key": keys, "count": counts}, self._summed.schema)
        is_summed = self._summed.is_empty() and not self._weights
        self._summed = new if is_summed else pl.concat([self._summed, new]).group_by("key").sum()
        self._keys, self._weights = [], []

    def counts(self) -> Counts:
        """Two spellings of a word may have a row each, until these are added to other counts."""
        self._sum()
        key, count = self._summed["key"].to_numpy(), self._summed["count"].to_numpy()
        key, count = key[count > 0], count[count > 0]
        owner, last = key >> _WORD_BITS, key & _WORD_MASK
        strings = pl.concat(
            [
                listed_forms().words,
                pl.Series(
                    [word and guess(word, "spelling") for word in self._unlisted], dtype=pl.String
                ),
            ],
            rechunk=False,
        )
        groups = pl.Series(list(self._groups), dtype=pl.String)

        is_event = last < len(_EVENTS)
        owners, row = np.unique(owner[is_event], return_inverse=True)
        events = np.zeros((len(_EVENTS), len(owners)), np.int64)
        events[last[is_event], row] = count[is_event]
        tallies = {name: np.zeros(len(owners), np.int64) for name in TALLIES}
        for event, names in zip(events, _EVENTS.values(), strict=True):
            for name in names:
                if (name if "_" in name else "words") in self._supplies:
                    tallies[name] += event
        words = {
            "word": strings.gather(owners & _WORD_MASK),
            "group": groups.gather(owners >> _WORD_BITS),
        }

        is_pair = ~is_event & ("pairs" in self._supplies)
        pairs = {
            "adjective": strings.gather(owner[is_pair] & _WORD_MASK),
            "noun": strings.gather(last[is_pair] - len(_EVENTS)),
            "group": groups.gather(owner[is_pair] >> _WORD_BITS),
            "count": count[is_pair],
        }
        return Counts(
            pl.DataFrame(words | tallies, WORD_SCHEMA).filter(
                pl.any_horizontal(pl.col(TALLIES) > 0)
            ),
            pl.DataFrame(pairs, PAIR_SCHEMA),
        )
