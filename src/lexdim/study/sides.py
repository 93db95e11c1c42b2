"""The sides of a comparison: their counts summed over groups, under one spelling."""

from dataclasses import dataclass, replace

import polars as pl

from lexdim.lexicon.counts import EVENTS, MOMENTS
from lexdim.lexicon.evidence import Evidence
from lexdim.lexicon.manifest import Manifest
from lexdim.lexicon.norms import Norms

PAIR = ["adjective", "noun"]
# A hyphenated noun is a pair if it is written open this often. Well-being is none.
_LEAST_OPEN = 0.05


@dataclass(frozen=True)
class Side:
    words: pl.DataFrame  # each word's tallies and repeats
    pairs: pl.DataFrame  # each pair's count and repeats, and how often it was `hyphenated`
    moments: dict[str, dict[str, int]]  # for each of RATIOS
    manifest: Manifest
    norms: Norms

    @classmethod
    def of(cls, evidence: Evidence) -> "Side":
        counts = evidence.stored.counts()
        words = _summed([counts.words, counts.word_repeats], ["word"])
        pairs = _summed([counts.pairs, counts.pair_repeats], PAIR)
        ratios = counts.documents.drop("group").group_by("ratio").sum()
        moments = ratios.rows_by_key("ratio", named=True, unique=True)
        return cls(
            words, pairs.with_columns(hyphenated=0), moments, evidence.manifest, evidence.norms
        )

    def moments_of(self, ratio: str) -> dict[str, int]:
        return self.moments.get(ratio, dict.fromkeys(MOMENTS, 0))

    def documents(self, supply: str) -> int | None:
        """How many hold its "words" or its "pairs". None if any were counted without documents."""
        if supply == "pairs":
            moments, total = (
                self.moments_of("pairs"),
                (self.pairs["count"] - self.pairs["hyphenated"]).sum(),
            )
        else:
            moments, total = self.moments_of("adjectives"), self.words["occurrences"].sum()
        has_ngrams = any(s.ngrams and s.supplied - {"pairs"} for s in self.manifest.sources)
        is_whole = moments["trials"] == total and (supply == "pairs" or not has_ngrams)
        return moments["documents"] if is_whole else None


def _summed(tables: list[pl.DataFrame], keys: list[str]) -> pl.DataFrame:
    """A column that a table lacks counts as 0 there."""
    whole = pl.concat(tables, how="diagonal_relaxed").drop("group", strict=False)
    return whole.group_by(keys).sum()


def under_one_spelling(sides: list[Side]) -> list[Side]:
    """Fellow-citizens counts as fellow citizens, and co-operation as cooperation."""
    uses = _summed([side.words.select("word", "adjective", "noun") for side in sides], ["word"])
    parts = pl.col("word").str.extract_groups(r"^(?<adjective>[^-]+)-(?<noun>[^-]+)$")
    compounds = (
        uses.filter(pl.col("noun") > 0, pl.col("word").str.contains("-", literal=True))
        .select("word", parts.struct.unnest(), as_noun="noun")
        .join(pl.concat(side.pairs.select(*PAIR, "count") for side in sides), PAIR)
        .filter(pl.col("count").sum().over("word") >= _LEAST_OPEN * pl.col("as_noun"))
        .select("word", *PAIR)
        .unique()
    )
    total = pl.col("adjective") + pl.col("noun")
    variants = (
        uses.filter(total > 0)
        .with_columns(solid=pl.col("word").str.replace_all("-", "", literal=True))
        .filter(pl.col("solid").is_duplicated())
        .sort(total, "word")
        .select("word", usual=pl.col("word").last().over("solid"))
        .filter(pl.col("word") != pl.col("usual"))
    )
    return [_respelled(_opened(side, compounds), variants) for side in sides]


def _opened(side: Side, compounds: pl.DataFrame) -> Side:
    if side.manifest.settings.get("pairs_from") or "pairs" not in side.manifest.supplied:
        return side  # its words and its pairs are not of one text
    nouns = side.words.select(
        "word", count="noun", repeats="noun_repeats", count_x_count="noun_x_noun"
    )
    found = compounds.join(nouns, "word").drop("word").filter(pl.col("count") > 0)
    as_adjectives = found.select(
        word="adjective",
        adjective_repeats="repeats",
        adjective_x_adjective="count_x_count",
        **dict.fromkeys((*EVENTS["adjective"], *EVENTS["plain"]), "count"),
    )
    return replace(
        side,
        words=_added(side.words, as_adjectives, ["word"]),
        pairs=_added(side.pairs, found.with_columns(hyphenated="count"), PAIR),
    )


def _respelled(side: Side, variants: pl.DataFrame) -> Side:
    def renamed(table: pl.DataFrame, keys: list[str]) -> pl.DataFrame:
        names = pl.col(keys)
        is_variant = pl.any_horizontal(names.is_in(variants["word"].implode())).fill_null(False)
        moved = table.filter(is_variant).with_columns(
            names.replace(variants["word"], variants["usual"])
        )
        return _added(table.filter(~is_variant), moved, keys)

    return replace(side, words=renamed(side.words, ["word"]), pairs=renamed(side.pairs, PAIR))


def _added(table: pl.DataFrame, few: pl.DataFrame, keys: list[str]) -> pl.DataFrame:
    is_near = table[keys[0]].is_in(few[keys[0]].implode()).fill_null(False)
    return pl.concat(
        [table.filter(~is_near), _summed([table.filter(is_near), few], keys)],
        how="vertical_relaxed",
    )


def written_otherwise(side: Side, pairs: pl.DataFrame) -> pl.Series:
    """For each pair, the count of what may be the same words under a spelling that stays apart.

    Good will may be goodwill, and a well known fact, which pairs known, a well-known fact.
    """
    wanted = pairs.select(PAIR).with_row_index()
    has_hyphen = pl.col("adjective").str.contains("-", literal=True)
    parts, solid = (
        pl.col("adjective").str.split("-"),
        pl.col("word").str.replace_all("-", "", literal=True),
    )
    own = side.pairs.select(*PAIR, "count", "hyphenated")
    words = side.words.select(solid, count=pl.col("adjective") + pl.col("noun"))
    compounds = wanted.filter(has_hyphen)
    found = [
        wanted.with_columns(word=pl.concat_str(PAIR)).with_columns(solid).join(words, "word"),
        wanted.join(own, PAIR).with_columns(count=-pl.col("hyphenated")),
        wanted.join(own.filter(has_hyphen).with_columns(parts).explode("adjective"), PAIR),
        compounds.with_columns(parts).explode("adjective").join(own, PAIR),
        compounds.with_columns(parts.list.first(), noun=parts.list.last()).join(own, PAIR),
    ]
    totals = _summed([rows.select("index", "count") for rows in found], ["index"])
    return wanted.join(totals, "index", "left", maintain_order="left")["count"].fill_null(0)
