"""Running text with a tag on each word: word/TAG or word_TAG."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import filterfalse

import numpy as np
import polars as pl

from lexdim.annotate.given import words_from
from lexdim.annotate.tagsets import best_tagset
from lexdim.corpus.blocks import Block
from lexdim.corpus.formats.format import BlockFormat, DocumentNumbers, Observed, observed
from lexdim.corpus.settings import Settings

_PENN_LAYOUT = r"^(?:\[|\]|={4,}|\*x\*.*)$"  # chunk brackets, rules and the copyright banner
# Brown gives one tag to "it's" and "isn't", and another to "man's".
_BROWN_CLITICS = (
    (r"(\w)('(?:s|re|m|ve|ll|d))/([\w$]+)\+(\w+)\S*", "${1}/${3} ${2}/${4}"),
    (r"(\w)(n't)/(\w+)\*\S*", "${1}/${3} ${2}/*"),
    (r"(\w)('s?)/(n\w+)\$(\S*)", "${1}/${3}${4} ${2}/$$"),
)


@dataclass(frozen=True)
class Tagged(BlockFormat):
    separator: str
    tagset: str
    wraps: bool  # as in the Penn Treebank, whose sentences run over several lines

    @classmethod
    def fitted(cls, settings: Settings, sample: list[str]) -> "Tagged | None":
        items = [item for line in sample if not line.startswith("*x*") for item in line.split()]
        words = list(filterfalse(re.compile(_PENN_LAYOUT).match, items))
        for separator in "/_":
            if 2 * "".join(words).count(separator) < len(words):  # the quick answer for prose
                continue
            tagset, known = best_tagset(
                word.rpartition(separator)[2] if separator in word[1:] else "untagged"
                for word in words
            )
            if known > 0.75:
                return cls(settings, separator, settings.tagset or tagset, len(words) < len(items))
        return None

    @property
    def name(self) -> str:
        return "tagged"

    @property
    def boundary(self) -> bytes:
        return rb"\s[.?!][/_]\.\s|" + (rb"====\r?\n" if self.wraps else rb"\n")

    def read(self, blocks: Iterator[Block]) -> Iterator[Observed]:
        line, item = pl.col("line"), pl.col("item")
        sentence = line.str.starts_with("====").cum_sum() if self.wraps else pl.col("number")
        if self.tagset == "brown" and self.separator == "/":
            for pattern, replacement in _BROWN_CLITICS:
                line = line.str.replace_all(pattern, replacement)
        parts = item.str.extract_groups(
            rf"^(?<form>.+){self.separator}(?<tag>[^{self.separator}]+)$"
        )
        documents = DocumentNumbers()
        for block in blocks:
            rows = (
                block.lines()
                .filter(~pl.col("line").str.starts_with("*x*"))
                .select("number", sentence=sentence, item=line.str.extract_all(r"\S+"))
                .explode("item")
                .filter(~item.str.contains(_PENN_LAYOUT))
            )
            rows = rows.join(
                rows.select(item.unique()).with_columns(parts.struct.unnest()),
                "item",
                maintain_order="left",
            )
            untagged = rows.filter(pl.col("tag").is_null())["number"].unique(maintain_order=True)
            block.reject(untagged, f"a word lacks its {self.separator}TAG")
            opens = pl.col("sentence").diff().fill_null(1) > 0
            is_hyphen = (pl.col("form") == "-") & pl.col("tag").is_in(["HYPH", "-"])
            rows = rows.filter(~pl.col("number").is_in(untagged.implode())).select(
                "form",
                "tag",
                opens_sentence=opens,
                joins=is_hyphen & ~opens & ~opens.shift(-1, fill_value=True),
            )
            document = documents.of(block.opens, np.zeros(len(rows), int))
            yield observed(words_from(rows.with_columns(document=document), self.tagset))
