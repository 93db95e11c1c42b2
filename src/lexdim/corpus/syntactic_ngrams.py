"""The Google syntactic n-grams of Goldberg and Orwant (2013)."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Final

import polars as pl

from lexdim.annotate.given import relations, tokens_from
from lexdim.corpus.blocks import Block
from lexdim.corpus.ngrams import NgramReader, Shard, fragments, listed_years
from lexdim.corpus.reader import Batch
from lexdim.corpus.settings import Settings
from lexdim.files import Source
from lexdim.rates import EVERYTHING, Supplies, both_sides
from lexdim.tokens import NO_HEAD, Tokens

SETS: Final = ("nodes", "arcs", "biarcs", "triarcs", "quadarcs", "verbargs", "nounargs")

_FILE_NAME = re.compile(rf"(extended-|unlex-)?({'|'.join(SETS)})(?:\.(\d+)-of-(\d+))?")
_TOKEN = r"[^ \t]+/[^/ \t]+/[^/ \t]+/\d+"
_FRAGMENT = rf"{_TOKEN}(?: {_TOKEN})*"
_LINE = re.compile(rf"[^\t]+\t({_FRAGMENT})\t\d+(\t|$)")
# These do not count towards a fragment's size.
_FUNCTION_WORD = re.compile(r"/(det|poss|neg|aux|auxpass|ps|mark|complm|prt|prep|cc|mwe)/[1-9]")
_MODIFIER_RATES = ("modifiability", "periphrasis")


@dataclass(frozen=True)
class SyntacticNgrams(NgramReader):
    @classmethod
    def fitted(
        cls, settings: Settings, source: Source, sample: list[str]
    ) -> "SyntacticNgrams | None":
        """The reader for this file, whose set is in its name or else in its fragments' size."""
        found = [match[1] for line in sample if (match := _LINE.match(line))]
        named = _FILE_NAME.search(source.plain_name.name)
        if named and (found or named[3]):
            return cls(settings, SETS.index(named[2]) + 1)
        if len(found) * 2 <= len(sample):
            return None
        sizes = Counter(text.count(" ") + 1 - len(_FUNCTION_WORD.findall(text)) for text in found)
        return cls(settings, min(max(sizes.most_common(1)[0][0], 1), 5))

    @property
    def name(self) -> str:
        return SETS[self.size - 1]

    @property
    def family(self) -> str:
        return "Google syntactic n-grams"

    @property
    def cutoff(self) -> int:
        return 10

    def supplies(self, sizes: set[int]) -> Supplies:
        supplied: set[str] = set()
        if self.size == 1:
            rates = ("adverbiability", "comparability", "predicativity", "non_nominality")
            supplied = {"words", *both_sides(*rates)}
        elif self.size == 2:
            supplied = {"pairs"}
        elif self.size == 3:
            supplied = {*both_sides("left_tendency"), *(["pairs"] if 2 in sizes else [])}
        if self.size <= 2 and {1, 2} <= sizes:
            supplied |= {
                f"{rate}_{'trials' if self.size == 1 else 'hits'}" for rate in _MODIFIER_RATES
            }
        return frozenset(supplied)

    def shard(self, source: Source) -> Shard | None:
        named = _FILE_NAME.search(source.plain_name.name)
        if not named:
            return None
        edition = "extended" if named[1] else "basic"
        if not named[3]:
            return Shard(edition, source.plain_name.name, ())
        return Shard(
            edition, named[3], tuple(f"{n:0{len(named[3])}}" for n in range(int(named[4])))
        )

    def read(self, blocks: Iterator[Block]) -> Iterator[Batch]:
        for block in blocks:
            ngrams = self._counted(block)
            if self.size < 3:
                yield _tokens(block, ngrams), EVERYTHING
                continue
            # The arcs have every pair, except that of a conjunct: "cold and bitter night".
            has_conjunct = pl.col("ngram").str.contains(r"/JJ[RS]?/conj/[1-9]")
            yield _tokens(block, ngrams), both_sides("left_tendency")
            yield (
                _tokens(block, ngrams.filter(has_conjunct), conjuncts_only=True),
                frozenset({"pairs"}),
            )

    def _counted(self, block: Block) -> pl.DataFrame:
        line, columns = pl.col("line"), ("word", "ngram", "total", "years")
        lines = (
            block.lines()
            .filter(line != "")
            .with_columns(line.str.splitn("\t", len(columns)).struct.rename_fields(columns))
            .unnest("line")
            .with_columns(weight=pl.col("total").cast(pl.Int64, strict=False))
        )
        has_fragment = lines["ngram"].str.contains(f"^{_FRAGMENT}$")
        is_sound = (has_fragment & (lines["weight"] >= 0)).fill_null(False)
        block.reject(
            lines["number"].filter(~is_sound),
            "expected a word, a fragment and a total, parted by tabs",
        )
        if self.size > 1:
            is_sound &= lines["ngram"].str.contains("/JJ", literal=True)
        lines = lines.filter(is_sound)
        if self.by_year:
            return self.sum_years(listed_years(block, lines)).join(
                lines.select("ngram", "number").unique("ngram"), "ngram"
            )
        return lines.select("number", "ngram", "weight")


def _tokens(block: Block, ngrams: pl.DataFrame, *, conjuncts_only: bool = False) -> Tokens:
    # A word may hold slashes and the other three fields never do, so the split is from the right.
    parts = (
        pl.col("item")
        .str.reverse()
        .str.splitn("/", 4)
        .struct.rename_fields(["head", "relation", "tag", "form"])
    )
    rows = fragments(ngrams).with_columns(item=parts).unnest("item")
    rows = rows.with_columns(pl.col("head", "relation", "tag", "form").str.reverse())
    head = pl.col("head").cast(pl.Int64, strict=False)
    bad = rows.filter(~(head <= pl.col("length")).fill_null(False))["number"].unique().sort()
    if not conjuncts_only:
        block.reject(bad, "a head lies outside its fragment")
    rows = rows.filter(~pl.col("number").is_in(bad.implode()))
    parent = pl.int_range(pl.len()) + head - pl.col("position")
    rows = rows.with_columns(
        parent=pl.when(head > 0).then(parent).otherwise(NO_HEAD), kind=relations(rows["relation"])
    )
    tokens = tokens_from(rows.with_columns(relation="kind"), "penn")
    if conjuncts_only:
        tokens.head[(rows["relation"] != "conj").to_numpy()] = NO_HEAD
    return tokens
