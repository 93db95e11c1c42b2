"""Finding the expressions that a sample of a corpus has too seldom for a reader to learn them."""

from functools import cache

import numpy as np
import polars as pl

from lexdim.annotate.annotator import Annotated, annotate_documents
from lexdim.annotate.tokens import WordClass
from lexdim.base.arrays import MISSING
from lexdim.base.hashing import MIXER, KeyIndex
from lexdim.english.morphology import convert
from lexdim.english.words import Words, listed_count
from lexdim.lexicon.norms import default_norms, published_ratings

LONGEST = 4  # words
# An idiom is rated far below its most concrete word. A term for a thing is far above its least.
GAP = 1.5


def base_forms(forms: Words) -> Words:
    """Without any inflection, whatever the word class."""
    return convert(convert(convert(forms, "verb"), "noun"), "adjective")


def _run_keys(forms: Words) -> np.ndarray:
    """Row n has the key of the n + 1 tokens from each on."""
    ids = np.minimum(base_forms(forms).ids, listed_count()).astype(np.uint64) + np.uint64(1)
    keys = [ids]
    for further in range(1, LONGEST):
        keys.append(keys[-1] * MIXER + np.roll(ids, -further))
    return np.array(keys)


@cache
def _index() -> KeyIndex:
    rated, parts = published_ratings("Muraki").drop_nulls(), []
    for document, batch in annotate_documents(rated["word"].to_list()):
        tokens = batch.tokens
        ratings = default_norms().rate(tokens.lemma)
        columns = {
            "doc": document,
            "keys": _run_keys(tokens.form).T,
            "is_unlisted": tokens.form.is_unlisted(),
            "rating": np.where(tokens.word_class >= WordClass.NOUN, ratings, np.nan),
            "whole": rated["Muraki"][document],
        }
        parts.append(pl.DataFrame(columns, nan_to_null=True))
    table = pl.concat(parts).group_by("doc", maintain_order=True)
    table = table.agg(
        pl.len(),
        pl.col("keys").first(),
        pl.col("is_unlisted").any(),
        gap=(pl.col("rating") - pl.col("whole")).abs().max(),
    ).filter(~pl.col("is_unlisted"), pl.col("len").is_between(2, LONGEST), pl.col("gap") >= GAP)
    return KeyIndex(np.unique(table["keys"].arr.get(table["len"] - 1)))


def expressions_in(batch: Annotated) -> list[list[int]]:
    """For each sentence, the numbers of Muraki's expressions in it that are unlike their words."""
    found = np.array([_index().find(keys) for keys in _run_keys(batch.tokens.form)[1:]]).T
    token, length = (found != MISSING).nonzero()
    cuts = token.searchsorted(batch.sentence_bounds[1:-1])
    return [own.tolist() for own in np.split(found[token, length], cuts)]
