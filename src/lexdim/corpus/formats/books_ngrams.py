"""Google Books Ngrams, versions 2 (2012) and 3 (2020)."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from string import ascii_lowercase

import polars as pl

from lexdim.annotate.given import tokens_from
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

_LINES = {
    1: re.compile(r"([^\t]+)\t\d{4}\t\d+\t\d+\t\d+$"),
    2: re.compile(r"([^\t]+)\t\d{4}\t\d+\t\d+$"),
    3: re.compile(r"([^\t]+)\t\d{4},\d+,\d+(\t|$)"),
}
_V2_NAME = re.compile(r"googlebooks-(.+)-(\d)gram-\d{8}-(\w+)")
_V3_NAME = re.compile(r"(\d)-(\d{5})-of-(\d{5})")
# Each text is listed untagged, half tagged and with bare tags too. Only this way is counted.
_TAGGED_WORD = r"[^ _][^ ]*_(?:NOUN|VERB|ADJ|ADV|PRON|DET|ADP|NUM|CONJ|PRT|X|\.)"
_FULLY_TAGGED = rf"^{_TAGGED_WORD}(?: {_TAGGED_WORD})*$"
_USEFUL = {2: r"_ADJ \S+_NOUN$|_ADV \S+_ADJ$", 3: r"_ADJ \S+_ADJ \S+_NOUN$"}


@dataclass(frozen=True)
class BooksNgrams(NgramFormat):
    version: int

    @classmethod
    def fitted(cls, settings: Settings, source: Source, sample: list[str]) -> "BooksNgrams | None":
        for version, pattern in _LINES.items():
            found = [match[1] for line in sample if (match := pattern.match(line))]
            if len(found) * 2 > len(sample):
                is_dependency = "=>" in found[0] or "-0gram-" in source.plain_name.name
                return cls(settings, 0 if is_dependency else found[0].count(" ") + 1, version)
        return None

    @property
    def name(self) -> str:
        return f"{self.size}-grams v{self.version}"

    @property
    def family(self) -> str:
        return "Google Books Ngrams"

    @property
    def cutoff(self) -> int:
        return 40

    def supplies(self, sizes: set[int]) -> Supplies:
        """Not predicativity, for "is sweet" may go on "wine"; nothing from untagged version 1."""
        supplied = {
            1: {"words", *both_sides("adverbiability", "comparability", "non_nominality")},
            2: {"pairs"},
            3: set(both_sides("left_tendency")),
        }.get(self.size, set())
        supplied |= modifier_sides(self.size, sizes)
        return frozenset(supplied if self.version > 1 else ())

    def shard(self, source: Source) -> SetMember | None:
        if named := _V3_NAME.search(source.plain_name.name):
            return SetMember("v3", named[2], tuple(f"{n:05}" for n in range(int(named[3]))))
        if named := _V2_NAME.search(source.plain_name.name):
            seconds = ascii_lowercase if self.size > 1 else [""]
            return SetMember(
                f"v2 {named[1]}", named[3], tuple(a + b for a in ascii_lowercase for b in seconds)
            )
        return None

    def read(self, blocks: Iterator[Block]) -> Iterator[Observed]:
        parts = pl.col("item").str.extract_groups(r"^(?<form>.+)_(?<tag>[^_]+)$")
        # No tag marks names, so capitals must.
        is_name = (pl.col("tag") == "NOUN") & pl.col("form").str.contains(r"^\p{Lu}")
        for block in blocks:
            counted = self._version_2(block) if self.version == 2 else self._version_3(block)
            rows = fragments(counted, form=parts.struct[0], tag=parts.struct[1])
            rows = rows.with_columns(
                tag=pl.when(is_name).then(pl.lit("PROPN")).otherwise("tag"),
                opens_sentence=pl.col("position") == 1,
            )
            yield Observed(tokens_from(rows, "ud"))

    def _wanted(self) -> pl.Expr:
        ngram = pl.col("ngram")
        return ngram.str.contains(_FULLY_TAGGED) & ngram.str.contains(_USEFUL.get(self.size, ""))

    def _version_2(self, block: Block) -> pl.DataFrame:
        rows = block.cells(
            {"ngram": pl.String} | dict.fromkeys(("year", "weight", "volumes"), pl.Int64)
        )
        is_sound = pl.all_horizontal(pl.col("year", "weight", "volumes") >= 0).fill_null(False)
        if len(bad := rows.filter(~is_sound)):
            bad = bad.filter(pl.any_horizontal(pl.exclude("number").is_not_null()))  # not blank
            block.reject(bad["number"], "expected an n-gram, a year and two counts, parted by tabs")
            rows = rows.filter(is_sound)
        return self.sum_years(rows).filter(self._wanted())

    def _version_3(self, block: Block) -> pl.DataFrame:
        lines = (
            block.lines()
            .filter(pl.col("line") != "")
            .with_columns(
                pl.col("line").str.splitn("\t", 2).struct.rename_fields(["ngram", "years"])
            )
            .unnest("line")
        )
        return self.sum_years(
            listed_years(block, lines.filter(self._wanted() | pl.col("years").is_null()))
        )
