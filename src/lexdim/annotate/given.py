"""TOKENS from words that something else has tagged or parsed."""

from dataclasses import replace
from functools import cache

import numpy as np
import polars as pl

from lexdim.annotate.dependencies import RELATIONS, Relation, roles_from_parse
from lexdim.annotate.hyphens import join_hyphenated
from lexdim.annotate.shallow import roles_from_tags
from lexdim.annotate.tagged_words import TaggedWords
from lexdim.annotate.tagsets import word_classes
from lexdim.annotate.tokens import Tokens, WordClass
from lexdim.base.arrays import MISSING, Flags, Integers, distinct
from lexdim.english.words import Words, listed_forms


def relations(labels: pl.Series) -> Integers:
    values, positions = distinct(labels)
    kinds = [RELATIONS.get(label.partition(":")[0].lower(), Relation.OTHER) for label in values]
    return np.array(kinds, np.uint8)[positions]


def has_counted_lemma(word_class: Integers) -> Flags:
    return (word_class == WordClass.NOUN) | (word_class == WordClass.ADJECTIVE)


def placed_lemmas(size: int, positions: Integers, lemmas: Words) -> Words:
    return Words(np.full(size, MISSING)).replace(positions, lemmas)


@cache
def _listed_words() -> Flags:
    return np.append(listed_forms().words.str.contains("[a-z0-9]").to_numpy(), False)


def classes_of(form: Words, tags: pl.Series, tag: Integers, tagset: str) -> Integers:
    """Each token's word class, from its position among the different tags."""
    is_word, unlisted = _listed_words().take(form.ids, mode="clip"), form.unlisted_positions()
    # Taggers call stray quotes and gap marks nouns, and UD calls the possessive a particle.
    is_word[unlisted] = [
        text[:1].isalnum() or any(map(str.isalnum, text)) for text in form[unlisted].strings()
    ]
    is_word &= ~(form.are("'s") & (tags == "PART").to_numpy()[tag])
    return word_classes(tags, tagset)[tag] * is_word


def tokens_from(rows: pl.DataFrame, tagset: str) -> Tokens:
    """From the columns `form` and `tag`, and any of the other fields of TaggedWords."""
    form = Words.written(rows["form"])
    word_class = classes_of(form, *distinct(rows["tag"]), tagset)
    arrays = {
        name: rows[name].to_numpy()
        for name in ("opens_sentence", "joins", "relation", "parent", "weight")
        if name in rows.columns
    }
    words = TaggedWords(form, word_class, None, rows.get_column("group", default=None), **arrays)
    if "lemma" in rows.columns:
        given = np.flatnonzero(
            has_counted_lemma(word_class) & rows["lemma"].is_not_null().to_numpy()
        )
        words = replace(
            words, lemma=placed_lemmas(len(rows), given, Words.written(rows["lemma"].gather(given)))
        )
    return analyse(words)


def analyse(words: TaggedWords) -> Tokens:
    words = join_hyphenated(words)
    if words.parent is not None and words.relation is not None:
        role, head = roles_from_parse(words.word_class, words.relation, words.parent)
    else:
        opens = (
            np.zeros(len(words.form), bool)
            if words.opens_sentence is None
            else words.opens_sentence
        )
        role, head = roles_from_tags(words.form, words.word_class, opens)
    return Tokens.analyse(
        words.form,
        words.word_class,
        role,
        head,
        corpus_lemma=words.lemma,
        weight=words.weight,
        group=words.group,
    )
