"""XML with an element for each word: the British National Corpus, its 2014 edition, and TEI."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl

from lexdim.annotate.given import words_from
from lexdim.annotate.tagsets import best_tagset
from lexdim.base.arrays import distinct
from lexdim.base.errors import check_choice
from lexdim.corpus.blocks import Block
from lexdim.corpus.formats.format import BlockFormat, DocumentNumbers, Observed, observed
from lexdim.corpus.formats.vertical import unescape
from lexdim.corpus.settings import Settings

_METADATA = {
    "id": r"<(?:bncDoc|text)\b[^>]*id=[\"']([^\"']*)",
    "mode": r"<([ws]text)\b",
    "type": r"<[ws]text[^>]*type=[\"']([^\"']*)",
    "genre": r"<classCode[^>]*DLEE[^>]*>([^<]*)",
    "year": r"(?:<creation[^>]*date=[\"']|<rec_year>)(\d{4})",
}


@dataclass(frozen=True)
class Bnc(BlockFormat):
    root: str  # the element that closes the file
    attribute: str  # that holds the tag
    tagset: str

    @classmethod
    def fitted(cls, settings: Settings, sample: str) -> "Bnc | None":
        root = re.search(r"<([^\W\d][\w.:-]*)", re.sub(r"(?s)<!--.*?-->", "", sample))
        if not root:
            return None
        if "<bncDoc" in sample or " c5=" in sample:  # its header alone may fill the sample
            return cls(settings, root[1], "c5", "claws5")
        for attribute in ("pos", "type"):
            tags = re.findall(rf"""<w\s(?:[^<>]*\s)?{attribute}=["']([^"']+)""", sample)
            tagset, known = best_tagset(tags)
            if known > 0.75:
                return cls(settings, root[1], attribute, settings.tagset or tagset)
        return None

    @property
    def name(self) -> str:
        return "bnc"

    @property
    def boundary(self) -> bytes:
        return rb"</[su]>"

    @property
    def document_mark(self) -> bytes:
        return rb"(?=<(?:bncDoc|text)[\s>])"

    @property
    def span(self) -> int:
        return 4

    def read(self, blocks: Iterator[Block]) -> Iterator[Observed]:
        field, group = self.settings.group_field, None
        if field:
            check_choice("BNC field", field, _METADATA)
        documents = DocumentNumbers()
        for block in blocks:
            text = block.text()
            if block.ends_file and not text.rstrip().endswith(f"</{self.root}>"):
                block.reject_rest(f"the file is cut short before </{self.root}>")
                text = text[: max(text.rfind("</s>"), text.rfind("</u>")) + 1]
            rows = _words(block, text, self.attribute, documents)
            if field:
                if block.offset == 0:
                    group = match[1] if (match := re.search(_METADATA[field], text)) else None
                rows = rows.with_columns(group=pl.lit(group, pl.String))
            yield observed(words_from(rows, self.tagset))


def _words(block: Block, text: str, attribute: str, documents: DocumentNumbers) -> pl.DataFrame:
    """Words have no markup inside them, so each is all of the text between two `<`.

    Most of those stretches recur, and are read once, which an XML parser cannot do.
    """
    stretches = pl.Series([text]).str.split("<").explode()
    opening = np.flatnonzero(~stretches.str.starts_with("/").to_numpy())
    values, positions = distinct(stretches.gather(opening))
    markup = pl.col("markup")
    elements = values.to_frame("markup").select(
        is_word=markup.str.contains(r"^[wc][\s>]") & ~markup.str.contains(r"^[^>]*/>"),
        is_mark=markup.str.contains(r"^(bncDoc|text)[\s>]"),
        is_break=markup.str.contains(r"^(s|u|p|text|gap|unclear)[\s>/]"),
        form=unescape(markup.str.splitn(">", 2).struct[1].str.strip_chars()),
        tag=pl.coalesce(
            markup.str.extract(rf"""\s{attribute}=["']([^"']+)"""),
            pl.when(markup.str.starts_with("c")).then(pl.lit("PUN")),
        ),
        lemma=markup.str.extract(r"""\s(?:hw|lemma)=(?:"[^"]+"|'[^']+')""", 0).str.extract(
            "=.(.+)."
        ),
    )
    is_word = elements["is_word"].to_numpy()[positions]
    sentence = np.cumsum(elements["is_break"].to_numpy()[positions])[is_word]
    document = documents.of(block.opens, np.cumsum(elements["is_mark"].to_numpy()[positions]))
    words = opening[is_word]
    rows = elements.select("form", "tag", "lemma")[positions[is_word]]
    following = stretches.gather(np.minimum(words + 1, len(stretches) - 1))
    is_closed = following.str.starts_with("/w>") | following.str.starts_with("/c>")
    is_sound = is_closed & rows["tag"].is_not_null() & rows["form"].is_not_null()
    if not is_sound.all():
        line = stretches.str.count_matches("\n").cum_sum().gather(words - 1)
        cause = f"a <w> or <c> element lacks its {attribute} tag or its end"
        block.reject(line.filter(~is_sound), cause)
    rows = rows.with_columns(sentence=sentence, document=document[is_word])
    return rows.filter(is_sound, pl.col("form") != "").with_columns(
        opens_sentence=pl.col("sentence").diff().fill_null(1) > 0
    )
