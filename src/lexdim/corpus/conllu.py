"""CoNLL-U, the format of Universal Dependencies."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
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
            cells = block.cells(dict.fromkeys(_COLUMNS, pl.String))
            if field := self.settings.group_field:
                cells = cells.with_columns(group=carried.fill(block, _metadata(cells["id"], field)))
            rows = _words(block, cells, self.tag_column)
            if rows["parent"].has_nulls():  # some sentences have tags alone
                is_parsed = pl.col("parent").is_not_null().all().over("sentence")
                yield tokens_from(rows.filter(~is_parsed).drop("parent"), self.tagset), EVERYTHING
                rows = rows.filter(is_parsed)
            yield tokens_from(_linked(rows), self.tagset), EVERYTHING


def _metadata(lines: pl.Series, field: str) -> pl.Series:
    lines = lines.fill_null("")
    value = lines.str.extract(rf"(?i)^# *(?:meta::|newdoc )?{re.escape(field)} *= *(.*?)\s*$")
    return value.zip_with(value.is_not_null() | ~lines.str.starts_with("# newdoc"), pl.Series([""]))


def _words(block: Block, cells: pl.DataFrame, tag_column: str) -> pl.DataFrame:
    """The word lines of the sentences that are sound, with `parent` still a word's number."""
    first = pl.col("id").fill_null("")
    is_blank = (first.str.strip_chars_start() == "") & pl.col("form").is_null()
    rows = cells.with_columns(
        place=first.cast(pl.Int64, strict=False),
        parent=pl.col("head").cast(pl.Int64, strict=False),
        sentence=is_blank.cum_sum(),
        is_whole=pl.col("misc").is_not_null() & pl.col("extra").is_null(),
    ).drop("feats", "deps", "extra")
    # Comments, range ids (1-2) and empty nodes (9.1) are not words.
    others = rows.select("number", "id", "form", "is_whole").filter(rows["place"].is_null())
    is_no_word = (
        is_blank
        | first.str.starts_with("#")
        | (first.str.contains(r"^\d+[-.]\d+$") & pl.col("is_whole"))
    )
    is_word = np.ones(len(rows), bool)
    is_word[others.filter(is_no_word)["number"].to_numpy()] = False
    rows = _sound(block, rows.filter(is_word))

    place, is_glued = pl.col("place"), pl.col("misc").str.contains("SpaceAfter=No", literal=True)
    is_hyphen = (pl.col("xpos") == "HYPH") | (is_glued & is_glued.shift(fill_value=False))
    is_inside = (place > 1) & (place.shift(-1, fill_value=1) > 1)
    return rows.select(
        pl.col("^(place|parent|sentence|group)$"),
        pl.col("form", "relation").fill_null("_"),
        tag=pl.col(tag_column).fill_null("_"),
        lemma=pl.when(pl.col("lemma") != "_").then("lemma"),
        opens_sentence=place == 1,
        joins=((pl.col("form") == "-") & is_hyphen & is_inside).fill_null(False),
    )


def _sound(block: Block, rows: pl.DataFrame) -> pl.DataFrame:
    sentence, parent = rows["sentence"].to_numpy(), rows["parent"].fill_null(-1).to_numpy()
    lengths = np.bincount(sentence)
    expected = np.arange(len(rows)) - (np.cumsum(lengths) - lengths)[sentence] + 1
    has_head = rows["head"].ne_missing("_").to_numpy()
    faults = {
        "a CoNLL-U word line needs ten columns, parted by tabs": ~rows["is_whole"].to_numpy(),
        "the word ids do not run from 1 in order": rows["place"].fill_null(0).to_numpy()
        != expected,
        "the head is not a word of this sentence": has_head
        & ((parent < 0) | (parent > lengths[sentence])),
    }
    is_sound = np.ones(len(lengths), bool)
    for cause, is_bad in faults.items():
        bad = np.flatnonzero(is_bad & is_sound[sentence])
        block.reject(rows["number"].gather(bad[np.diff(sentence[bad], prepend=-1) > 0]), cause)
        is_sound[sentence[bad]] = False
    return rows if is_sound.all() else rows.filter(is_sound[sentence])


def _linked(rows: pl.DataFrame) -> pl.DataFrame:
    head, place = rows["parent"].to_numpy(), rows["place"].to_numpy()
    parent = np.where(head > 0, np.arange(len(rows)) + head - place, NO_HEAD)
    return rows.with_columns(parent=parent, relation=relations(rows["relation"]))
