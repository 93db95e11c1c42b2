"""The XML edition of the British National Corpus."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl

from lexdim.annotate.given import tokens_from
from lexdim.base.arrays import distinct
from lexdim.base.errors import check_choice
from lexdim.corpus.blocks import Block
from lexdim.corpus.formats.format import BlockFormat, Observed
from lexdim.corpus.formats.vertical import unescape
from lexdim.lexicon.rates import EVERYTHING

_METADATA = {
    "id": r"<bncDoc[^>]*id=[\"']([^\"']*)",
    "mode": r"<([ws]text)\b",
    "type": r"<[ws]text[^>]*type=[\"']([^\"']*)",
    "genre": r"<classCode[^>]*DLEE[^>]*>([^<]*)",
    "year": r"<creation[^>]*date=[\"'](\d{4})",
}


@dataclass(frozen=True)
class Bnc(BlockFormat):
    @property
    def name(self) -> str:
        return "bnc"

    @property
    def boundary(self) -> bytes:
        return rb"</s>"

    def read(self, blocks: Iterator[Block]) -> Iterator[Observed]:
        field, group = self.settings.group_field, None
        if field:
            check_choice("BNC field", field, _METADATA)
        for block in blocks:
            text = block.text()
            if block.ends_file and not text.rstrip().endswith("</bncDoc>"):
                block.reject_rest("the file is cut short before </bncDoc>")
                text = text[: text.rfind("</s>") + 1]
            rows = _words(block, text)
            if field:
                if block.offset == 0:
                    group = match[1] if (match := re.search(_METADATA[field], text)) else None
                rows = rows.with_columns(group=pl.lit(group, pl.String))
            yield tokens_from(rows, "claws5"), EVERYTHING


def _words(block: Block, text: str) -> pl.DataFrame:
    """Words have no markup inside them, so each is all of the text between two `<`.

    Most of those stretches recur, and are read once, which an XML parser cannot do.
    """
    stretches = pl.Series([text]).str.split("<").explode()
    opening = np.flatnonzero(~stretches.str.starts_with("/").to_numpy())
    values, positions = distinct(stretches.gather(opening))
    markup = pl.col("markup")
    elements = values.to_frame("markup").select(
        is_word=markup.str.contains(r"^[wc][\s>]"),
        is_break=markup.str.contains(r"^(s|gap|unclear)[\s>/]"),
        form=unescape(markup.str.splitn(">", 2).struct[1].str.strip_chars()),
        tag=markup.str.extract(r"""c5=["']([^"']+)"""),
        lemma=markup.str.extract(r"""hw=["']([^"]+?)["'][\s>]"""),
    )
    is_word = elements["is_word"].to_numpy()[positions]
    sentence = np.cumsum(elements["is_break"].to_numpy()[positions])[is_word]
    words = opening[is_word]
    rows = elements.select("form", "tag", "lemma")[positions[is_word]]
    following = stretches.gather(np.minimum(words + 1, len(stretches) - 1))
    is_closed = following.str.starts_with("/w>") | following.str.starts_with("/c>")
    is_sound = is_closed & rows["tag"].is_not_null() & rows["form"].is_not_null()
    if not is_sound.all():
        line = stretches.str.count_matches("\n").cum_sum().gather(words - 1)
        block.reject(line.filter(~is_sound), "a <w> or <c> element lacks its c5 tag or its end")
    return rows.with_columns(opens_sentence=np.diff(sentence, prepend=-1) > 0).filter(is_sound)
