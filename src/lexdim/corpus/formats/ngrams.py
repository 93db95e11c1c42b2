"""What Google's two families of n-grams share: counts by year, and sets that overlap."""

from abc import abstractmethod
from dataclasses import dataclass

import numpy as np
import polars as pl

from lexdim.base.arrays import distinct
from lexdim.base.errors import LexdimError
from lexdim.corpus.blocks import Block
from lexdim.corpus.formats.format import BlockFormat
from lexdim.io.source import Source
from lexdim.lexicon.rates import Supplies


@dataclass(frozen=True)
class SetMember:
    """A file's place in its set."""

    edition: str  # files of two editions hold the same text
    name: str
    expected: tuple[str, ...]  # the names of a complete set


@dataclass(frozen=True)
class NgramFormat(BlockFormat):
    """One set of n-grams. The sets of a family all hold the same text, in fragments of one size."""

    size: int

    @property
    @abstractmethod
    def family(self) -> str: ...

    @property
    @abstractmethod
    def cutoff(self) -> int:
        """The set leaves out fragments that are rarer than this."""

    @abstractmethod
    def supplies(self, sizes: set[int]) -> Supplies:
        """What this set is to count, given all the sets at hand, so that nothing counts twice."""

    @abstractmethod
    def shard(self, source: Source) -> SetMember | None:
        """None for a file that has not kept its published name."""

    @property
    def boundary(self) -> bytes:
        return rb"\n"

    @property
    def is_divisible(self) -> bool:
        return True

    @property
    def by_year(self) -> bool:
        if self.settings.group_field not in (None, "year"):
            raise LexdimError(f"N-grams have no field {self.settings.group_field!r}, only year.")
        return self.settings.group_field == "year"

    def sum_years(self, rows: pl.DataFrame) -> pl.DataFrame:
        """From `ngram`, `year` and `weight` to one row for each n-gram and group."""
        keys = ["ngram"]
        if self.by_year:
            # Any one year of a group stands for it, and is named again when it is tallied.
            years = rows["year"].unique().sort().cast(pl.String).to_list()
            first = {self.settings.group_name(year): year for year in reversed(years)}
            stand_ins = [first[self.settings.group_name(year)] for year in years]
            group = (
                pl.col("year")
                .cast(pl.String)
                .replace_strict(years, stand_ins, return_dtype=pl.String)
            )
            rows, keys = rows.with_columns(group=group), ["ngram", "group"]
        return rows.group_by(keys).agg(pl.col("weight").sum())


def listed_years(block: Block, lines: pl.DataFrame) -> pl.DataFrame:
    """One row for each `year,count` or `year,count,volumes` in the column `years`."""
    if lines.is_empty():
        return lines.with_columns(year=pl.lit(0), weight=pl.lit(0, pl.Int64))
    years = lines["years"].fill_null("?")
    entries = pl.read_csv(
        ("year,weight\t" + years.str.join("\t").item() + "\t").encode(),
        eol_char="\t",
        quote_char=None,
        schema={"year": pl.Int32, "weight": pl.Int64},
        truncate_ragged_lines=True,
        ignore_errors=True,
    )
    sizes = years.str.count_matches("\t", literal=True).to_numpy() + 1
    rows = lines.select("number", "ngram")[np.repeat(np.arange(len(lines)), sizes)].hstack(entries)
    is_sound = (pl.col("weight") >= 0) & pl.col("year").is_not_null()
    bad = rows.filter(~is_sound.fill_null(False))["number"].unique(maintain_order=True)
    block.reject(bad, "the counts by year are malformed")
    return rows.filter(~pl.col("number").is_in(bad.implode())) if len(bad) else rows


def fragments(ngrams: pl.DataFrame, **fields: pl.Expr) -> pl.DataFrame:
    """A row for each `item` of each n-gram, with its `position` from 1 and the item's fields."""
    items = ngrams["ngram"].str.split(" ")
    sizes = items.list.len().to_numpy().astype(int)
    position = np.arange(sizes.sum()) - np.repeat(np.cumsum(sizes) - sizes, sizes) + 1
    values, rows = distinct(items.explode(empty_as_null=False))
    return pl.DataFrame(
        [
            *ngrams.drop("ngram")[np.repeat(np.arange(len(ngrams)), sizes)],
            *values.to_frame("item").select(**fields)[rows],
            pl.Series("position", position),
            pl.Series("length", np.repeat(sizes, sizes)),
        ]
    )


def modifier_sides(size: int, sizes: set[int]) -> set[str]:
    """A modifier's hits show in fragments of two words and its trials in those of one."""
    side = {1: "trials", 2: "hits"}.get(size)
    return {f"modifiability_{side}", f"periphrasis_{side}"} if side and {1, 2} <= sizes else set()
