"""TOKENS to COUNTS. Every tally is defined here, once, for every format."""

from collections.abc import Callable, Iterator
from typing import Final

import numpy as np
import polars as pl

from lexdim.annotate.given import has_counted_lemma
from lexdim.annotate.tokens import Role, Tokens, WordClass
from lexdim.base.arrays import Integers, distinct
from lexdim.base.errors import LexdimError
from lexdim.english.morphology import convert, guess, steps_of
from lexdim.english.words import Words, listed_count, listed_forms
from lexdim.lexicon.counts import EVENTS, SCHEMAS, TALLIES, WORD_REPEATS, Counts
from lexdim.lexicon.rates import Supplies
from lexdim.lexicon.repeats import RATIOS, WORD_BITS, WORD_MASK, RepeatTally

MOST_GROUPS: Final = 8000

_EVENT_CODES = {event: code for code, event in enumerate(EVENTS)}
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
        self._repeats = RepeatTally()

    def add(self, tokens: Tokens, document: Integers | None = None) -> None:
        """`document` numbers each token's document, if the format has any."""
        group = None if tokens.group is None else self._group_codes(tokens.group)

        def record(event: str, positions: Integers, word: Integers) -> None:
            keys = (
                word + len(EVENTS) if event == "pair" else word << WORD_BITS | _EVENT_CODES[event]
            )
            self._keys.append(keys if group is None else keys | group[positions] << 2 * WORD_BITS)
            if tokens.weight is not None:
                self._weights.append(tokens.weight[positions])
            if document is not None:
                self._repeats.record(event, positions, word)

        words = np.flatnonzero(tokens.word_class != WordClass.PUNCTUATION)
        form = tokens.form[words]
        # Rare names and numbers would double the vocabulary, and feed no measure.
        is_nameless = form.is_unlisted() & (tokens.word_class[words] < WordClass.NOUN)
        ids = self._ids(Words(form.ids * ~is_nameless, form.unlisted))
        ids[is_nameless] = self._unlisted[None]
        record("occurrence", words, ids)

        counted = np.flatnonzero(has_counted_lemma(tokens.word_class))
        lemma = np.empty(len(tokens), np.int64)
        lemma[counted] = self._ids(tokens.lemma[counted])
        for event, positions in _lemma_events(tokens):
            record(event, positions, lemma[positions])
        adjectives, nouns = tokens.pairs()
        record("pair", adjectives, lemma[adjectives] << WORD_BITS | lemma[nouns])

        adverbs = np.flatnonzero(tokens.word_class == WordClass.ADVERB)
        source = convert(tokens.form[adverbs], "adverb")
        is_derived = source.ids != tokens.form.ids[adverbs]
        record("adverb", adverbs[is_derived], self._ids(source[is_derived]))
        if document is not None:
            self._repeats.end_batch(document, group)
        if sum(map(len, self._keys)) > max(_FEWEST_TO_SUM, 2 * len(self._summed)):
            self._sum()

    def _ids(self, words: Words) -> Integers:
        """Ids that hold from batch to batch. Unlisted words are respelled once, at the end."""
        ids = (words.ids + steps_of("spelling").take(words.ids, mode="clip")).astype(np.int64)
        known, first = self._unlisted, listed_count()
        unlisted = words.unlisted_positions()
        ids[unlisted] = [
            known.setdefault(word, first + len(known)) for word in words[unlisted].strings()
        ]
        if first + len(known) + len(EVENTS) > WORD_MASK:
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
        owner, last = key >> WORD_BITS, key & WORD_MASK
        strings = pl.concat([listed_forms().words, _respelled(list(self._unlisted))], rechunk=False)
        groups = pl.Series(list(self._groups), dtype=pl.String)

        def named(owner: Integers, *last: Integers) -> list[pl.Series]:
            words = [strings.gather(ids & WORD_MASK) for ids in (owner, *last)]
            return [*words, groups.gather(owner >> WORD_BITS)]

        is_event = last < len(EVENTS)
        owners, row = np.unique(owner[is_event], return_inverse=True)
        events = np.zeros((len(EVENTS), len(owners)), np.int64)
        events[last[is_event], row] = count[is_event]
        tallies = {name: np.zeros(len(owners), np.int64) for name in TALLIES}
        for event, names in zip(events, EVENTS.values(), strict=True):
            for name in names:
                if (name if "_" in name else "words") in self._supplies:
                    tallies[name] += event
        is_pair = ~is_event & ("pairs" in self._supplies)
        columns: dict[str, list[pl.Series | Integers]] = {
            "words": [*named(owners), *tallies.values()],
            "pairs": [*named(owner[is_pair], last[is_pair] - len(EVENTS)), count[is_pair]],
        }
        for name, (keys, sums) in self._repeats.sums().items():
            if name == "word_repeats":
                sums[: len(WORD_REPEATS)] *= "words" in self._supplies
                sums[len(WORD_REPEATS) :] *= "pairs" in self._supplies
                columns[name] = [*named(keys), *sums]
            elif name == "pair_repeats":
                columns[name] = [
                    *named(keys >> WORD_BITS, keys),
                    *sums * ("pairs" in self._supplies),
                ]
            else:
                ratio = keys & WORD_MASK
                sums *= np.array([need in self._supplies for *_, need in RATIOS.values()])[ratio]
                ratios = pl.Series(list(RATIOS)).gather(ratio)
                columns[name] = [ratios, groups.gather(keys >> WORD_BITS), *sums]
        return Counts.of(**{name: _table(name, values) for name, values in columns.items()})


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


def _table(name: str, columns: list[pl.Series | Integers]) -> pl.DataFrame:
    """Without the rows that count nothing."""
    has_any = np.any([values for values in columns if isinstance(values, np.ndarray)], axis=0)
    table = pl.DataFrame(dict(zip(SCHEMAS[name], columns, strict=True)), SCHEMAS[name])
    return table if has_any.all() else table.filter(has_any)
