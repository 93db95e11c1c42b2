"""TOKENS to COUNTS. Every tally is defined here, once, for every format."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import Final

import numpy as np
import polars as pl

from lexdim.annotate.given import has_counted_lemma
from lexdim.annotate.tokens import Role, Tokens, WordClass
from lexdim.base.arrays import Integers, distinct
from lexdim.base.errors import LexdimError
from lexdim.english.morphology import convert, guess, steps_of
from lexdim.english.words import Words, listed_count, listed_forms
from lexdim.lexicon.adding import NumberedCounts, narrow_table
from lexdim.lexicon.counts import EVENTS, KEYS, TALLIES
from lexdim.lexicon.key_sums import WORD_BITS, WORD_MASK, KeySums, counted, side_by_side
from lexdim.lexicon.rates import Supplies
from lexdim.lexicon.repeats import RATIOS, RepeatTally

MOST_GROUPS: Final = 8000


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
    for event, is_so in (
        ("modified", modifier.are_in("degree-modifiers")),
        ("periphrastic", modifier.are("more") | modifier.are("most")),
    ):
        yield event, counted(modified[is_so])[0]


@cache
def _counted_ids() -> Integers:
    """For each listed form, the id of the spelling that it is counted under."""
    return np.arange(listed_count()) + steps_of("spelling")[:-1]


class Tally:
    """Counts batches as integer keys, and names the words only at the end."""

    def __init__(self, supplies: Supplies, name_group: Callable[[str], str | None]) -> None:
        self._supplies, self._name_group = supplies, name_group
        self._groups: dict[str | None, int] = {}
        self._unlisted: dict[str | None, int] = {None: listed_count()}
        self._sums = {event: KeySums() for event in EVENTS}
        self._pairs = KeySums()
        self._repeats = RepeatTally(supplies)

    def add(self, tokens: Tokens, document: Integers | None, file_group: str | None) -> None:
        """`document` numbers each token's document, if the format has any.

        `file_group` is for the tokens that have no group of their own.
        """
        group = self._group_codes(tokens.group, file_group)

        def record(event: str, positions: Integers, words: Integers) -> None:
            sums, size = (self._pairs, 2) if event == "pair" else (self._sums[event], 1)
            own = group if isinstance(group, int) else group[positions]
            weights = None if tokens.weight is None else tokens.weight[positions]
            sums.add(words | own << size * WORD_BITS if len(self._groups) > 1 else words, weights)
            if document is not None:
                self._repeats.record(event, positions, words)

        is_word = tokens.word_class != WordClass.PUNCTUATION
        words = np.flatnonzero(is_word)
        form = tokens.form[words]
        # Rare names and numbers would double the vocabulary, and feed no measure.
        unlisted = form.unlisted_positions()
        is_nameless = tokens.word_class[words[unlisted]] < WordClass.NOUN
        ids = self._ids(form, unlisted[~is_nameless])
        ids[unlisted[is_nameless]] = self._unlisted[None]
        record("occurrence", words, ids)

        inflecting = np.flatnonzero(has_counted_lemma(tokens.word_class))
        lemma = np.empty(len(tokens), np.int64)
        lemma[inflecting] = self._ids(tokens.lemma[inflecting])
        for event, positions in _lemma_events(tokens):
            record(event, positions, lemma[positions])
        adjectives, nouns = tokens.pairs()
        record("pair", adjectives, lemma[adjectives] << WORD_BITS | lemma[nouns])

        adverbs = np.flatnonzero(tokens.word_class == WordClass.ADVERB)
        source = convert(tokens.form[adverbs], "adverb")
        is_derived = source.ids != tokens.form.ids[adverbs]
        record("adverb", adverbs[is_derived], self._ids(source[is_derived]))
        if document is not None:
            self._repeats.end_batch(is_word, document, group)

    def _ids(self, words: Words, unlisted: Integers | None = None) -> Integers:
        """Ids that hold from batch to batch. Unlisted words are respelled once, at the end.

        `unlisted` has the positions of those that need an id, by default all.
        """
        ids = _counted_ids().take(words.ids, mode="clip")
        known, first = self._unlisted, listed_count()
        unlisted = words.unlisted_positions() if unlisted is None else unlisted
        ids[unlisted] = [
            known.setdefault(word, first + len(known)) for word in words[unlisted].strings()
        ]
        if first + len(known) > WORD_MASK:
            raise LexdimError(
                "One file has over 33 million different words. Split it into several."
            )
        return ids

    def _group_codes(self, values: pl.Series | None, file_group: str | None) -> Integers | int:
        if values is None:
            return self._group_code(file_group)
        different, positions = distinct(values)
        names = (self._name_group(value) if value else file_group for value in different.to_list())
        return np.array(list(map(self._group_code, names)), np.int64)[positions]

    def _group_code(self, name: str | None) -> int:
        code = self._groups.setdefault(name, len(self._groups))
        if code >= MOST_GROUPS:
            raise LexdimError(
                f"There are over {MOST_GROUPS:,} groups. Group by a field with fewer values."
            )
        return code

    def _tallies(self) -> tuple[Integers, dict[str, Integers]]:
        keys, events = side_by_side(self._sums)
        tallies: dict[str, Integers] = {name: np.zeros(len(keys), np.int64) for name in TALLIES}
        for event, names in EVENTS.items():
            for name in names:
                if (name if "_" in name else "words") in self._supplies:
                    tallies[name] += events[event]
        has_any = np.any(list(tallies.values()), axis=0)
        if has_any.all():
            return keys, tallies
        return keys[has_any], {name: values[has_any] for name, values in tallies.items()}

    def counts(self) -> NumberedCounts:
        """Two spellings of a word may have a row each, until these are summed."""
        pairs = self._pairs if "pairs" in self._supplies else KeySums()
        summed = {"words": self._tallies(), "pairs": side_by_side({"count": pairs})}
        summed |= {name: side_by_side(sums) for name, sums in self._repeats.sums().items()}

        names = [listed_forms().words, _respelled(list(self._unlisted)), pl.Series(list(RATIOS))]
        vocabulary = pl.concat(names, rechunk=False)
        keys = {name: _unpacked(packed, KEYS[name]) for name, (packed, _) in summed.items()}
        keys["documents"]["ratio"] += len(vocabulary) - len(RATIOS)
        words = [ids for table in keys.values() for key, ids in table.items() if key != "group"]
        is_used = np.zeros(len(vocabulary), bool)
        for ids in words:
            is_used[ids] = True
        number = is_used.cumsum() - 1
        for ids in words:
            ids[:] = number.take(ids)
        return NumberedCounts(
            vocabulary.gather(np.flatnonzero(is_used)),
            pl.Series(list(self._groups), dtype=pl.String),
            {name: narrow_table(keys[name] | values) for name, (_, values) in summed.items()},
        )


def _unpacked(keys: Integers, names: tuple[str, ...]) -> dict[str, Integers]:
    """`names` end with the group, which a key holds above its words."""
    *words, group = names
    shifts = reversed(range(0, len(words) * WORD_BITS, WORD_BITS))
    columns = {name: keys >> shift & WORD_MASK for name, shift in zip(words, shifts, strict=True)}
    return columns | {group: keys >> len(words) * WORD_BITS}


def _respelled(unlisted: list[str | None]) -> pl.Series:
    """Seeks all their parts at once, so that only the few which may change go one by one."""
    words = pl.Series(unlisted, dtype=pl.String)
    parts = words.fill_null("").str.replace_all(" ", "-", literal=True).str.split("-")
    values, positions = distinct(parts.explode(empty_as_null=False))
    written = Words.of(values)
    is_changed = (convert(written, "spelling").ids != written.ids)[positions]
    owners = np.unique(np.repeat(np.arange(len(words)), parts.list.len().to_numpy())[is_changed])
    respelled = [guess(word, "spelling") for word in words.gather(owners)]
    return words.scatter(owners, respelled) if respelled else words
