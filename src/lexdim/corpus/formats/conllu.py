"""CoNLL-U, the format of Universal Dependencies."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from lexdim.annotate.given import classes_of, has_counted_lemma, placed_lemmas, relations
from lexdim.annotate.hyphens import join_hyphenated
from lexdim.annotate.tagged_words import TaggedWords
from lexdim.annotate.tagsets import best_tagset
from lexdim.annotate.tokens import NO_HEAD
from lexdim.base.arrays import MISSING, Flags, Integers
from lexdim.corpus.blocks import Block
from lexdim.corpus.formats.cells import Lines
from lexdim.corpus.formats.format import (
    BlockFormat,
    CarriedField,
    DocumentNumbers,
    Observed,
    observed,
)
from lexdim.corpus.settings import Settings

_ID, _FORM, _LEMMA, _UPOS, _XPOS, _FEATS, _HEAD, _RELATION, _DEPS, _MISC = range(10)
_RANGE_OR_EMPTY_NODE = re.compile(r"\d+[-.]\d+")
_NEW_DOCUMENT = re.compile(rb"# ?newdoc")
# What a pipeline without a parser writes beside its made-up heads.
_NO_RELATION = ["", "_", "-", "dep", "root", "none"]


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

    @property
    def document_mark(self) -> bytes:
        return rb"\n(?=# ?newdoc)"

    @property
    def span(self) -> int:
        return 4

    def read(self, blocks: Iterator[Block]) -> Iterator[Observed]:
        carried, documents = CarriedField(), DocumentNumbers()
        for block in blocks:
            lines, groups = Lines(block), None
            if field := self.settings.group_field:
                groups = carried.fill(block, _metadata(block.lines()["line"], field))
            is_blank, is_comment = lines.are_blank_or_comments()
            document = documents.of(block.opens, _documents_begun(lines, is_comment))
            rows, place, head = _sentences(lines, is_blank, is_comment)
            if len(rows):
                words = replace(
                    self._words(lines, rows, place, head),
                    group=None if groups is None else groups.gather(rows),
                    document=document[rows],
                )
                yield observed(join_hyphenated(words))

    def _words(self, lines: Lines, rows: Integers, place: Integers, head: Integers) -> TaggedWords:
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
        labels, label = lines.column(_RELATION, rows).labels()
        is_telling = ~labels.str.to_lowercase().is_in(_NO_RELATION).to_numpy()[label]
        firsts = np.flatnonzero(place == 1)
        is_parsed = np.logical_or.reduceat(is_telling, firsts)
        is_parsed &= np.minimum.reduceat(head, firsts) != MISSING
        if not is_parsed.any():
            return words
        has_parse = np.repeat(is_parsed, np.diff(firsts, append=len(rows)))
        parent = np.where(has_parse & (head > 0), np.arange(len(rows)) + head - place, NO_HEAD)
        relation = relations(labels)[label]
        return replace(words, relation=relation, parent=parent, lacks_parse=~has_parse)


def _documents_begun(lines: Lines, is_comment: Flags) -> Integers:
    comments = np.flatnonzero(is_comment)
    start, begins = lines.column(_ID, comments).start, np.zeros(len(is_comment), np.int64)
    # Its d rules out nearly every other comment.
    near = [lines.symbols.take(start + offset, mode="clip") == ord("d") for offset in (4, 5)]
    for at in np.flatnonzero(near[0] | near[1]).tolist():
        begins[comments[at]] = bool(_NEW_DOCUMENT.match(lines.data, start[at]))
    return begins.cumsum()


def _metadata(lines: pl.Series, field: str) -> pl.Series:
    value = lines.str.extract(rf"(?i)^# *(?:meta::|newdoc )?{re.escape(field)} *= *(.*?)\s*$")
    return value.zip_with(value.is_not_null() | ~lines.str.starts_with("# newdoc"), pl.Series([""]))


def _sentences(
    lines: Lines, is_blank: Flags, is_comment: Flags
) -> tuple[Integers, Integers, Integers]:
    """The lines, ids and heads of the sound sentences' words."""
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
    is_sound = np.ones(len(lengths), bool)
    for cause, is_bad in faults.items():
        bad = np.flatnonzero(is_bad & is_sound[sentence])
        lines.block.reject(rows[bad[np.diff(sentence[bad], prepend=-1) > 0]].tolist(), cause)
        is_sound[sentence[bad]] = False
    kept = np.flatnonzero(is_sound[sentence])
    return rows[kept], place[kept], head[kept]
