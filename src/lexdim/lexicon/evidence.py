"""A lexicon's counts and norms, ready to be looked up."""

from collections.abc import Callable
from functools import cache, cached_property
from typing import Any, Final, Generic, TypeVar

import numpy as np
import polars as pl

from lexdim.base.arrays import MISSING, Floats, Integers, frame, run_starts
from lexdim.base.errors import LexdimError, listing
from lexdim.base.resources import DATA
from lexdim.base.version import VERSION
from lexdim.english.words import WordIndex, Words
from lexdim.lexicon import measures
from lexdim.lexicon.counts import TALLIES
from lexdim.lexicon.norms import Norms, default_norms
from lexdim.lexicon.store import MEANS, PAIR_TOTALS, Stored, open_stored

DEFAULT_LEXICON: Final = DATA / "lexicon"

Index = TypeVar("Index")


class _OnDemand(Generic[Index]):
    """An index over a sorted table. The first few small look-ups read only their own rows."""

    _FEW_WORDS, _FEW_READS = 32, 8

    def __init__(
        self, table: pl.LazyFrame, key: str, make: Callable[[pl.LazyFrame], Index]
    ) -> None:
        self._table, self._key, self._make, self._reads = table, key, make, 0
        self._part: tuple[frozenset[str], Index | None] = frozenset(), None

    @cached_property
    def whole(self) -> Index:
        self._reads = self._FEW_READS
        return self._make(self._table)

    def covering(self, words: Words) -> Index:
        if len(words) > self._FEW_WORDS or self._reads >= self._FEW_READS:
            return self.whole
        covered, index = self._part
        if index is None or not covered.issuperset(words.strings()):
            covered = covered.union(words.strings())
            rows = self._table.filter(pl.col(self._key).is_in(list(covered))).collect()
            index = self._make(rows.lazy())
            self._part, self._reads = (covered, index), self._reads + 1
        return index


class Profile(dict[str, Floats]):
    """Some words' values in each column of the profiles, gathered when first asked for."""

    def __init__(self, column: Callable[[str], Floats | Integers], rows: Integers) -> None:
        self._column, self._rows = column, rows

    def __missing__(self, name: str) -> Floats:
        values = self[name] = self._column(name).take(self._rows).astype(float)
        return values


class Profiles:
    """Columns are read one at a time, when they are first wanted, and held in few bytes."""

    def __init__(self, table: pl.LazyFrame) -> None:
        words = table.select("word").collect().to_series()
        self._table, self._nameless = table, words.null_count()  # nulls sort first
        self.index, self._column = WordIndex(words.slice(self._nameless)), cache(self._read)

    def _read(self, name: str) -> Floats | Integers:
        """The last value is that of a word which never occurs."""
        values = self._table.select(name).collect().to_series().slice(self._nameless).to_numpy()
        if name in MEANS:
            return np.append(values, np.nan)
        narrow = np.zeros(len(values) + 1, np.min_scalar_type(values.max(initial=0)))
        narrow[:-1] = values
        return narrow

    def at(self, rows: Integers) -> Profile:
        return Profile(self._column, rows)


class PairTable:
    """Pairs as rows of `adjectives` and `nouns`, each once, in order, whatever their groups."""

    def __init__(self, table: pl.DataFrame) -> None:
        runs = table["adjective"].rle().struct.unnest()
        nouns = table["noun"].unique().sort()
        self.adjectives, self.nouns = WordIndex(runs["value"]), WordIndex(nouns)
        keys = np.repeat(np.arange(len(runs)) * len(nouns), runs["len"].to_numpy())
        keys += table["noun"].cast(pl.Enum(nouns)).to_physical().to_numpy()
        count = table["count"].to_numpy()
        if len(firsts := run_starts(keys)) < len(keys):
            keys, count = keys[firsts], np.add.reduceat(count, firsts)
        self._keys = keys
        self.count: Integers = count

    @cached_property
    def adjective(self) -> Integers:
        return self._keys // max(len(self.nouns.words), 1)

    @cached_property
    def noun(self) -> Integers:
        return self._keys % max(len(self.nouns.words), 1)

    def counts_of(self, adjectives: Words, nouns: Words) -> Floats:
        if not len(self._keys):
            return np.zeros(len(nouns))
        adjective, noun = self.adjectives.rows(adjectives).astype(np.int64), self.nouns.rows(nouns)
        keys = adjective * len(self.nouns.words) + noun
        rows = np.empty(len(keys), np.intp)
        order = keys.argsort()  # in order, they stay in the cache
        rows[order] = np.minimum(self._keys.searchsorted(keys[order]), len(self._keys) - 1)
        return self.count[rows] * ((self._keys[rows] == keys) & (noun != MISSING)).astype(float)


class Evidence:
    def __init__(
        self, stored: Stored, norms: Norms | None = None, group: str | None = None
    ) -> None:
        self.stored, self.manifest = stored, stored.manifest
        self.own_norms, self.group = norms, group
        pairs = stored.pairs.drop("group")
        self._pairs = _OnDemand(pairs, "adjective", lambda rows: PairTable(rows.collect()))

    def __reduce__(self) -> tuple[Any, ...]:
        """Workers get the tables, and make their own indexes."""
        if self is default_evidence():
            return default_evidence, ()
        return Evidence, (self.stored, self.own_norms, self.group)

    @property
    def is_default_corpus(self) -> bool:
        return self.manifest is default_evidence().manifest

    @property
    def norms(self) -> Norms:
        return self.own_norms or default_norms()

    @cached_property
    def group_sizes(self) -> dict[str, int]:
        """Each group's words."""
        words = self.stored.words.group_by("group").agg(pl.col("occurrences").sum())
        groups = self.stored.pairs.select(pl.col("group").unique(), occurrences=pl.lit(0, pl.Int64))
        sizes = pl.concat([words, groups]).drop_nulls().group_by("group").sum()
        return dict(sizes.sort("group").collect().iter_rows())

    def of_group(self, group: str) -> "Evidence":
        if group not in self.group_sizes:
            known = (
                f"Its groups are {listing(self.group_sizes, 40)}."
                if self.group_sizes
                else "Build it with --group-by."
            )
            raise LexdimError(f"The lexicon has no group {group!r}. {known}")
        return Evidence(self.stored.of_group(group), self.own_norms, group)

    @cached_property
    def profile_table(self) -> pl.LazyFrame:
        is_current = self.own_norms is None and self.manifest.profiles_by == VERSION
        if self.stored.profiles is not None and is_current:
            return self.stored.profiles
        return self._derive_profiles().lazy()

    @cached_property
    def _profiles(self) -> _OnDemand[Profiles]:
        return _OnDemand(self.profile_table, "word", Profiles)

    @cached_property
    def size(self) -> int:
        """The corpus's words."""
        return int(self.profile_table.select(pl.col("occurrences").sum()).collect().item())

    @property
    def pairs(self) -> PairTable:
        return self._pairs.whole

    def profile(self, lemmas: Words) -> Profile:
        profiles = self._profiles.covering(lemmas)
        return profiles.at(profiles.index.rows(lemmas))

    def pair_counts(self, adjectives: Words, nouns: Words) -> Floats:
        return self._pairs.covering(adjectives).counts_of(adjectives, nouns)

    def _derive_profiles(self) -> pl.DataFrame:
        pairs = self.pairs
        tallies = _over_groups(self.stored.words.collect())
        paired = pl.concat([pairs.adjectives.words, pairs.nouns.words], rechunk=True).alias("word")
        rows = _rows_in(tallies, paired)
        if MISSING in rows:  # the pairs are from another corpus, or another set of n-grams
            others = paired.filter(rows == MISSING).unique().to_frame()
            tallies = pl.concat([tallies, others], how="diagonal").sort("word")
            tallies = tallies.with_columns(pl.col(TALLIES).fill_null(0))
            rows = _rows_in(tallies, paired)
        adjectives, nouns = np.split(rows, [len(pairs.adjectives.words)])
        profile = Profile(lambda name: tallies[name].to_numpy(), adjectives)
        subj_sum = measures.subj_sum(profile, self.manifest)
        ratings = self.norms.rate(Words.of(pairs.nouns.words))

        sides = (
            (adjectives[pairs.adjective], ratings[pairs.noun]),
            (nouns[pairs.noun], subj_sum[pairs.adjective]),
        )
        columns: dict[str, Floats | Integers] = {}
        for total, mean, (owner, value) in zip(PAIR_TOTALS, MEANS, sides, strict=True):
            columns[total] = np.zeros(len(tallies), np.int64)
            np.add.at(columns[total], owner, pairs.count)
            columns[mean] = measures.mean_over_pairs(owner, value, pairs.count, len(tallies))
        return tallies.hstack(frame(columns))


def _over_groups(words: pl.DataFrame) -> pl.DataFrame:
    """Each word's TALLIES, from rows that are in the order of their words."""
    firsts = run_starts(words["word"].rle_id().to_numpy())
    if len(firsts) == len(words):
        return words.drop("group")
    sums = {name: np.add.reduceat(words[name].to_numpy(), firsts) for name in TALLIES}
    return pl.DataFrame({"word": words["word"].gather(firsts)} | sums)


def _rows_in(table: pl.DataFrame, words: pl.Series) -> Integers:
    numbered = table.select("word").with_row_index().cast({"index": pl.Int64})
    found = words.to_frame().join(numbered, "word", "left", maintain_order="left")
    return found["index"].fill_null(MISSING).to_numpy()


@cache
def default_evidence() -> Evidence:
    return Evidence(open_stored(DEFAULT_LEXICON, in_place=True))
