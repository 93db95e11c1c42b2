"""CoNLL-U, the format of Universal Dependencies."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import polars as pl

from lexdim.annotate.given import relations, tokens_from
from lexdim.annotate.tagsets import best_tagset
from lexdim.corpus.blocks import Block
from lexdim.corpus.reader import Batch, BlockReader, CarriedField
from lexdim.corpus.settings import Settings
from lexdim.rates import EVERYTHING
from lexdim.tokens import NO_HEAD

_COLUMNS = (
    "id",
    "form",
    "lemma",
    "upos",
    "xpos",
    "feats",
    "head",
    "relation",
    "deps",
    "misc",
    "extra",
)


@dataclass(frozen=True)
class Conllu(BlockReader):
    tag_column: str = "upos"
    tagset: str = "ud"

    @classmethod
    def fitted(cls, settings: Settings, sample: list[str]) -> "Conllu | None":
        """The reader for this file, which uses the fifth column if the fourth is blank."""
        rows = [row for line in sample if len(row := line.split("\t")) == 10 and row[0].isdigit()]
        if not rows or any(row[3] != "_" for row in rows):
            return cls(settings)
        tagset, known = best_tagset(row[4] for row in rows)
        return cls(settings, "xpos", settings.tagset or tagset) if known > 0.5 else None

    @property
    def name(self) -> str:
        return "conllu"

    @property
    def boundary(self) -> bytes:
        return rb"\n\r?\n"

    def read(self, blocks: Iterator[Block]) -> Iterator[Batch]:
        carried = CarriedField()
        for block in blocks:
            lines = block.lines()
            if field := self.settings.group_field:
                lines = lines.with_columns(
                    group=carried.fill(block, _metadata(lines["line"], field))
                )
            rows = _checked_words(block, lines).with_columns(tag=self.tag_column)
            is_parsed = pl.col("head").is_not_null().all().over("sentence")
            for (has_parse,), part in rows.group_by(is_parsed):
                yield (
                    tokens_from(_linked(part) if has_parse else part.drop("relation"), self.tagset),
                    EVERYTHING,
                )


def _metadata(lines: pl.Series, field: str) -> pl.Series:
    value = lines.str.extract(rf"(?i)^# *(?:meta::|newdoc )?{re.escape(field)} *= *(.*?)\s*$")
    return value.zip_with(value.is_not_null() | ~lines.str.starts_with("# newdoc"), pl.Series([""]))


def _checked_words(block: Block, lines: pl.DataFrame) -> pl.DataFrame:
    """The word lines of the sentences that are sound."""
    line, number = pl.col("line"), pl.col("id").cast(pl.Int64, strict=False)
    is_blank = line.str.strip_chars_start() == ""
    rows = (
        lines.with_columns(sentence=is_blank.cum_sum())
        .filter(~is_blank, ~line.str.starts_with("#"))
        .with_columns(line.str.splitn("\t", len(_COLUMNS)).struct.rename_fields(_COLUMNS))
        .unnest("line")
    )
    is_misshapen = pl.col("misc").is_null() | pl.col("extra").is_not_null()
    # Range ids (1-2) and empty nodes (9.1) are not words.
    rows = rows.filter(
        is_misshapen | number.is_not_null() | ~pl.col("id").str.contains(r"^\d+[-.]\d+$")
    )
    head = pl.col("head").cast(pl.Int64, strict=False)
    faults = {
        "a CoNLL-U word line needs ten columns, parted by tabs": is_misshapen,
        "the word ids do not run from 1 in order": number.ne_missing(
            pl.int_range(1, pl.len() + 1).over("sentence")
        ),
        "the head is not a word of this sentence": (pl.col("head") != "_")
        & ~head.is_between(0, pl.len().over("sentence")).fill_null(False),
    }
    for cause, is_bad in faults.items():
        if len(bad := rows.filter(is_bad).unique("sentence", keep="first", maintain_order=True)):
            block.reject(bad["number"], cause)
            rows = rows.filter(~pl.col("sentence").is_in(bad["sentence"].implode()))
    is_glued = pl.col("misc").str.contains("SpaceAfter=No", literal=True)
    is_hyphen = (pl.col("xpos") == "HYPH") | (is_glued & is_glued.shift(fill_value=False))
    return rows.select(
        pl.col("^(form|upos|xpos|relation|sentence|group)$"),
        id=number,
        head=head,
        lemma=pl.when(pl.col("lemma") != "_").then("lemma"),
        opens_sentence=number == 1,
        joins=(pl.col("form") == "-")
        & is_hyphen
        & (number > 1)
        & (number.shift(-1, fill_value=1) > 1),
    )


def _linked(rows: pl.DataFrame) -> pl.DataFrame:
    parent = pl.int_range(pl.len()) + pl.col("head") - pl.col("id")
    return rows.with_columns(
        parent=pl.when(pl.col("head") > 0).then(parent).otherwise(NO_HEAD),
        relation=relations(rows["relation"]),
    )
