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
from lexdim.annotate.tokens import NO_HEAD, Tokens, WordClass
from lexdim.base.arrays import MISSING, Flags, Integers, distinct
from lexdim.english.words import Words, listed_forms

# Sketch Engine's and Brown's tags for a noun or number that keeps its 's.
_POSSESSIVE_TAG = r"(?i)^(?:(?:NNS?|N?NPS?|CD)Z|N[NPR]S?\$.*)$"
_POSSESSIVE_ENDING = r"(?i)['’]s?$"
_FIELDS = ("opens_sentence", "joins", "relation", "parent", "weight", "document")


def relations(labels: pl.Series) -> Integers:
    values, positions = distinct(labels)
    kinds = [RELATIONS.get(label.partition(":")[0].lower(), Relation.OTHER) for label in values]
    return np.array(kinds, np.uint8)[positions]


def has_counted_lemma(word_class: Integers) -> Flags:
    return (word_class == WordClass.NOUN) | (word_class == WordClass.ADJECTIVE)


def placed_lemmas(size: int, positions: Integers, lemmas: Words) -> Words:
    """A tagger that could not decide, as in "base|basis" or "<unknown>", has given none."""
    placed = Words(np.full(size, MISSING)).replace(positions, lemmas)
    unlisted = placed.unlisted_positions()
    is_undecided = ["|" in lemma or lemma == "<unknown>" for lemma in placed[unlisted].strings()]
    placed.ids[unlisted[np.array(is_undecided, bool)]] = MISSING
    return placed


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


def _with_possessives_apart(rows: pl.DataFrame, is_tagged_so: Flags) -> pl.DataFrame:
    """As other corpora have them, so that "old man's hands" pairs old with man."""
    is_split = is_tagged_so & rows["form"].str.contains("." + _POSSESSIVE_ENDING).to_numpy()
    source = np.repeat(np.arange(len(rows)), 1 + is_split)
    is_ending, is_noun = (
        pl.Series(np.diff(source, **{end: -1}) == 0) for end in ("prepend", "append")
    )
    written = pl.col("^(form|lemma)$")
    return (
        rows[source]
        .with_columns(
            pl.when(is_noun).then(written.str.replace(_POSSESSIVE_ENDING, "")).otherwise(written),
            pl.col("^opens_sentence$") & ~is_ending,
        )
        .with_columns(form=pl.when(is_ending).then(pl.lit("'")).otherwise("form"))
    )


def tokens_from(rows: pl.DataFrame, tagset: str) -> Tokens:
    return analyse(words_from(rows, tagset))


def words_from(rows: pl.DataFrame, tagset: str) -> TaggedWords:
    """From the columns `form` and `tag`, and any of the other fields of TaggedWords."""
    tags, tag = distinct(rows["tag"])
    is_possessive = tags.str.contains(_POSSESSIVE_TAG).to_numpy()
    if is_possessive.any() and "parent" not in rows.columns:
        rows = _with_possessives_apart(rows, is_possessive[tag])
        tags, tag = distinct(rows["tag"])
    form = Words.written(rows["form"])
    word_class = classes_of(form, tags, tag, tagset)
    arrays = {name: rows[name].to_numpy() for name in _FIELDS if name in rows.columns}
    words = TaggedWords(form, word_class, None, rows.get_column("group", default=None), **arrays)
    if "lemma" in rows.columns:
        given = np.flatnonzero(
            has_counted_lemma(word_class) & rows["lemma"].is_not_null().to_numpy()
        )
        words = replace(
            words, lemma=placed_lemmas(len(rows), given, Words.written(rows["lemma"].gather(given)))
        )
    return join_hyphenated(words)


def _roles(words: TaggedWords) -> tuple[Integers, Integers]:
    opens = words.opens_sentence
    opens = np.zeros(len(words.form), bool) if opens is None else opens
    if words.parent is None or words.relation is None:
        return roles_from_tags(words.form, words.word_class, opens)
    role, head = roles_from_parse(words.word_class, words.relation, words.parent)
    if words.lacks_parse is not None and len(rest := np.flatnonzero(words.lacks_parse)):
        role[rest], heads = roles_from_tags(words.form[rest], words.word_class[rest], opens[rest])
        head[rest] = np.append(rest, NO_HEAD)[heads]
    return role, head


def analyse(words: TaggedWords) -> Tokens:
    role, head = _roles(words)
    return Tokens.analyse(
        words.form,
        words.word_class,
        role,
        head,
        corpus_lemma=words.lemma,
        weight=words.weight,
        group=words.group,
    )
