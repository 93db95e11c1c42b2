"""A user's spaCy pipeline in place of lexdim's annotator."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice, pairwise
from typing import Any

import numpy as np
import polars as pl

from lexdim.annotate.features import form_index, shapes
from lexdim.annotate.given import relations, words_from
from lexdim.annotate.line_ends import end_lines
from lexdim.annotate.respelling import respell
from lexdim.annotate.symbols import AS_ASCII, SPACE
from lexdim.annotate.tagged_words import TaggedWords
from lexdim.annotate.tokenizer import line_breaks, tokenize
from lexdim.annotate.tokens import NO_HEAD
from lexdim.base.errors import LexdimError, import_extra

_DOCUMENTS_AT_ONCE = 256

Origin = tuple[str | None, int]  # a text's group, and the number of its document


@cache
def pipeline(name: str) -> Any:
    try:
        return import_extra("spacy", "spacy").load(name, exclude=["ner"])
    except OSError as error:
        raise LexdimError(
            f"spaCy has no pipeline {name!r}. Install it: python -m spacy download {name}"
        ) from error


def describe(name: str) -> str:
    meta = pipeline(name).meta
    return f"spaCy {meta['lang']}_{meta['name']} {meta['version']}"


def annotate_with(name: str, texts: Iterable[tuple[str, Origin]]) -> Iterator[TaggedWords]:
    """Repair, tag and parse texts. A pipeline without a parser gets roles from its tags."""
    parts = ((part, origin) for text, origin in texts for part in repaired(text))
    documents = pipeline(name).pipe(parts, as_tuples=True)
    while batch := list(islice(documents, _DOCUMENTS_AT_ONCE)):
        if batch := [(doc, origin) for doc, origin in batch if len(doc)]:
            yield words_of(name, batch)


def repaired(text: str) -> list[str]:
    """The text as lexdim's annotator sees it, parted where a line break ends a sentence."""
    spans = end_lines(tokenize(text))
    if not len(spans):
        return []
    follows_break = np.zeros(len(spans) + 1, bool)
    follows_break[spans.first.searchsorted(line_breaks(spans.symbols))] = True
    cuts = np.flatnonzero((follows_break[:-1] & spans.opens_sentence)[1:]) + 1
    form_ids = form_index().find(spans.key)
    spans, _ = respell(spans, form_ids, shapes(spans, form_ids))

    symbols, words = spans.symbols.tobytes().decode("latin-1"), []
    places = np.c_[spans.first, spans.first + spans.length, spans.start, spans.end].tolist()
    for first, after, start, end in places:
        word = symbols[first:after]
        # One symbol stands for all other letters, so words that have it are read from the text.
        word = word.translate(AS_ASCII) if word.isascii() else text[start:end]
        words.append(" " * (ord(symbols[first - 1]) <= SPACE) + word)
    bounds = pairwise([0, *cuts.tolist(), len(words)])
    return ["".join(words[first:after]).lstrip() for first, after in bounds]


def words_of(name: str, batch: list[tuple[Any, Origin]]) -> TaggedWords:
    has_classes = any(doc.has_annotation("POS") for doc, _ in batch)
    if not has_classes and not any(doc.has_annotation("TAG") for doc, _ in batch):
        raise LexdimError(f"The spaCy pipeline {name!r} has no tagger, so it finds no adjectives.")
    records: list[tuple[Any, ...]] = []
    for doc, origin in batch:
        first = len(records)
        records += [
            (
                token.text,
                token.lemma_ or None,
                token.pos_ if has_classes else token.tag_,
                token.dep_,
                NO_HEAD if token.head == token else first + token.head.i,
                bool(token.is_sent_start),
                token.text == "-"
                and token.i > 0
                and not token.whitespace_ + token.nbor(-1).whitespace_,
                *origin,
            )
            for token in doc
        ]
    schema = dict.fromkeys(("form", "lemma", "tag", "relation"), str) | {
        "parent": int, "opens_sentence": bool, "joins": bool, "group": str, "document": int,
    }  # fmt: skip
    rows = pl.DataFrame(records, schema, orient="row")
    rows = rows.with_columns(relation=relations(rows["relation"]))
    if not any(doc.has_annotation("DEP") for doc, _ in batch):
        rows = rows.drop("parent")
    return words_from(rows, "ud" if has_classes else "penn")
