"""CoNLL-U, the format of Universal Dependencies."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from lexdim.annotate.given import analyse, classes_of, has_counted_lemma, placed_lemmas, relations
from lexdim.annotate.tagged_words import TaggedWords
from lexdim.annotate.tagsets import best_tagset
from lexdim.annotate.tokens import NO_HEAD
from lexdim.base.arrays import MISSING, Integers
from lexdim.corpus.blocks import Block
from lexdim.corpus.formats.cells import Lines
from lexdim.corpus.formats.format import BlockFormat, CarriedField, Observed
from lexdim.corpus.settings import Settings
from lexdim.lexicon.rates import EVERYTHING

_ID, _FORM, _LEMMA, _UPOS, _XPOS, _FEATS, _HEAD, _RELATION, _DEPS, _MISC = range(10)
_RANGE_OR_EMPTY_NODE = re.compile(r"\d+[-.]\d+")


@dataclass(frozen=True)
class Conllu(BlockFormat):
    tag_column: int = _UPOS
    tagset: str = "ud"

    @classmethod
    def fitted(cls, settings: Settings, sample: list[str]) -> "Conllu | None":
        """The reader for this file, which uses the fifth column if the fourth is blank."""
        rows = [row for line in sample if len(row := line.split("\t")) == 10 and row[0].isdigit()]
        if not rows or any(row[_UPOS] != "_" for row in rows):
            return cls(settings)
        tagset, known = best_tagset(row[_XPOS] for row in rows)
        return cls(settings, _XPOS, settings.tagset or tagset) if known > 0.5 else None

    @property
    def name(self) -> str:
        return "conllu"

    @property
    def boundary(self) -> bytes:
        return rb"\n\r?\n"

    def read(self, blocks: Iterator[Block]) -> Iterator[Observed]:
        carried = CarriedField()
        for block in blocks:
            lines, groups = Lines(block), None
            if field := self.settings.group_field:
                groups = carried.fill(block, _metadata(block.lines()["line"], field))
            for rows, place, head in _sentences(lines):
                words = self._words(lines, rows, place, head)
                yield (
                    analyse(words if groups is None else replace(words, group=groups.gather(rows))),
                    EVERYTHING,
                )

    def _words(
        self, lines: Lines, rows: Integers, place: Integers, head: Integers | None
    ) -> TaggedWords:
        written = lines.column(_FORM, rows)
        form = written.words()
        word_class = classes_of(form, *lines.column(self.tag_column, rows).labels(), self.tagset)
        counted = np.flatnonzero(has_counted_lemma(word_class))
        lemma = lines.column(_LEMMA, rows[counted])
        given = np.flatnonzero(~lemma.are("_") & (lemma.length > 0))
        lemmas = placed_lemmas(len(rows), counted[given], lemma[given].words())

        joins = written.are("-") & (place > 1) & (np.roll(place, -1) > 1)
        hyphens = np.flatnonzero(joins)
        cells = ((_XPOS, hyphens), (_MISC, hyphens - 1), (_MISC, hyphens))
        joins[hyphens] = [
            tag == "HYPH" or ("SpaceAfter=No" in before and "SpaceAfter=No" in after)
            for tag, before, after in zip(
                *(lines.column(n, rows[at]).strings() for n, at in cells), strict=True
            )
        ]
        words = TaggedWords(form, word_class, lemmas, opens_sentence=place == 1, joins=joins)
        if head is None:
            return words
        labels, label = lines.column(_RELATION, rows).labels()
        parent = np.where(head > 0, np.arange(len(rows)) + head - place, NO_HEAD)
        return replace(words, relation=relations(labels)[label], parent=parent)


def _metadata(lines: pl.Series, field: str) -> pl.Series:
    value = lines.str.extract(rf"(?i)^# *(?:meta::|newdoc )?{re.escape(field)} *= *(.*?)\s*$")
    return value.zip_with(value.is_not_null() | ~lines.str.starts_with("# newdoc"), pl.Series([""]))


def _sentences(lines: Lines) -> Iterator[tuple[Integers, Integers, Integers | None]]:
    """The lines, ids and heads of the sound sentences' words: the parsed, and then any others."""
    is_blank, is_comment = lines.are_blank_or_comments()
    rows = np.flatnonzero(~is_blank & ~is_comment)
    ids = lines.column(_ID, rows)
    place, is_whole = ids.numbers(), lines.cell_counts[rows] == _MISC + 1
    is_word, odd = np.ones(len(rows), bool), np.flatnonzero((place == MISSING) & is_whole)
    is_word[odd] = [not _RANGE_OR_EMPTY_NODE.fullmatch(text) for text in ids[odd].strings()]
    rows, place, is_whole = rows[is_word], place[is_word], is_whole[is_word]

    sentence, heads = np.cumsum(is_blank)[rows], lines.column(_HEAD, rows)
    lengths, head, lacks_head = np.bincount(sentence), heads.numbers(), heads.are("_")
    expected = np.arange(len(rows)) - (np.cumsum(lengths) - lengths)[sentence] + 1
    faults = {
        "a CoNLL-U word line needs ten columns, parted by tabs": ~is_whole,
        "the word ids do not run from 1 in order": place != expected,
        "the head is not a word of this sentence": ~lacks_head
        & ((head == MISSING) | (head > lengths[sentence])),
    }
    is_sound, is_parsed = np.ones((2, len(lengths)), bool)
    for cause, is_bad in faults.items():
        bad = np.flatnonzero(is_bad & is_sound[sentence])
        lines.block.reject(rows[bad[np.diff(sentence[bad], prepend=-1) > 0]].tolist(), cause)
        is_sound[sentence[bad]] = False
    is_parsed[sentence[lacks_head]] = False
    for has_parse in (True, False):
        if len(kept := np.flatnonzero((is_sound & (is_parsed == has_parse))[sentence])):
            yield rows[kept], place[kept], head[kept] if has_parse else None
