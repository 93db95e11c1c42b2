"""The Google syntactic n-grams of Goldberg and Orwant (2013)."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Final

import numpy as np
import polars as pl

from lexdim.annotate.given import relations, tokens_from
from lexdim.annotate.tokens import NO_HEAD, Tokens
from lexdim.corpus.blocks import Block
from lexdim.corpus.formats.format import Observed
from lexdim.corpus.formats.ngrams import (
    NgramFormat,
    SetMember,
    fragments,
    listed_years,
    modifier_sides,
)
from lexdim.corpus.settings import Settings
from lexdim.io.source import Source
from lexdim.lexicon.rates import Supplies, both_sides

SETS: Final = ("nodes", "arcs", "biarcs", "triarcs", "quadarcs", "verbargs", "nounargs")

_FILE_NAME = re.compile(rf"(extended-|unlex-)?({'|'.join(SETS)})(?:\.(\d+)-of-(\d+))?")
_TOKEN = r"[^ \t]+/[^/ \t]+/[^/ \t]+/\d+"
_FRAGMENT = rf"{_TOKEN}(?: {_TOKEN})*"
_LINE = re.compile(rf"[^\t]+\t({_FRAGMENT})\t\d+(\t|$)")
# These do not count towards a fragment's size.
_FUNCTION_WORD = re.compile(r"/(det|poss|neg|aux|auxpass|ps|mark|complm|prt|prep|cc|mwe)/[1-9]")
_CONJUNCT = r"/JJ[RS]?/conj/[1-9]"
_USEFUL = {2: "/JJ", 3: f"/JJ.*/JJ|{_CONJUNCT}"}


@dataclass(frozen=True)
class SyntacticNgrams(NgramFormat):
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
        supplied |= modifier_sides(self.size, sizes)
        return frozenset(supplied)

    def shard(self, source: Source) -> SetMember | None:
        named = _FILE_NAME.search(source.plain_name.name)
        if not named:
            return None
        edition = "extended" if named[1] else "basic"
        if not named[3]:
            return SetMember(edition, source.plain_name.name, ())
        return SetMember(
            edition, named[3], tuple(f"{n:0{len(named[3])}}" for n in range(int(named[4])))
        )

    def read(self, blocks: Iterator[Block]) -> Iterator[Observed]:
        for block in blocks:
            ngrams = self._counted(block)
            if self.size < 3:
                yield Observed(_tokens(block, ngrams))
                continue
            # The arcs have every pair, except that of a conjunct: "cold and bitter night".
            yield Observed(_tokens(block, ngrams), both_sides("left_tendency"))
            if len(joined := ngrams.filter(pl.col("ngram").str.contains(_CONJUNCT))):
                yield Observed(_tokens(block, joined, conjuncts_only=True), frozenset({"pairs"}))

    def _counted(self, block: Block) -> pl.DataFrame:
        if self.by_year:
            fields = (
                pl.col("line")
                .str.splitn("\t", 4)
                .struct.rename_fields(["word", "ngram", "weight", "years"])
            )
            lines = (
                block.lines()
                .with_columns(fields.struct.unnest())
                .cast({"weight": pl.Int64}, strict=False)
            )
        else:
            lines = block.cells({"word": pl.String, "ngram": pl.String, "weight": pl.Int64})
        lines = lines.filter((pl.col("word") != "") | pl.col("ngram").is_not_null())
        has_fragment = lines["ngram"].str.contains(f"^{_FRAGMENT}$")
        is_sound = (has_fragment & (lines["weight"] >= 0)).fill_null(False)
        block.reject(
            lines["number"].filter(~is_sound),
            "expected a word, a fragment and a total, parted by tabs",
        )
        if self.size > 1:
            is_sound &= lines["ngram"].str.contains(_USEFUL[self.size])
        lines = lines.filter(is_sound)
        if self.by_year:
            return self.sum_years(listed_years(block, lines)).join(
                lines.select("ngram", "number").unique("ngram"), "ngram"
            )
        return lines.select("number", "ngram", "weight")


def _tokens(block: Block, ngrams: pl.DataFrame, *, conjuncts_only: bool = False) -> Tokens:
    # A word may hold slashes and the other three fields never do, so the split is from the right.
    fields = pl.col("item").str.split("/").list
    rows = fragments(
        ngrams,
        form=fields.slice(0, fields.len() - 3).list.join("/"),
        tag=fields.get(-3),
        label=fields.get(-2),
        head=fields.get(-1).cast(pl.Int64, strict=False),
    )
    is_inside = (rows["head"] <= rows["length"]).fill_null(False)
    if len(bad := rows["number"].filter(~is_inside).unique().sort()):
        if not conjuncts_only:  # those lines have been reported once already
            block.reject(bad, "a head lies outside its fragment")
        rows = rows.filter(~pl.col("number").is_in(bad.implode()))
    head = rows["head"].to_numpy()
    parent = np.where(head > 0, np.arange(len(rows)) + head - rows["position"].to_numpy(), NO_HEAD)
    tokens = tokens_from(
        rows.with_columns(parent=parent, relation=relations(rows["label"])), "penn"
    )
    if conjuncts_only:
        tokens.head[(rows["label"] != "conj").to_numpy()] = NO_HEAD
    return tokens
