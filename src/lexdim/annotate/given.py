"""TOKENS from words that something else has tagged or parsed."""

import numpy as np
import polars as pl

from lexdim.annotate.dependencies import RELATIONS, Relation, roles_from_parse
from lexdim.annotate.hyphens import join_hyphenated
from lexdim.annotate.shallow import roles_from_tags
from lexdim.annotate.tagsets import word_classes
from lexdim.arrays import Integers, distinct
from lexdim.english.folding import fold
from lexdim.english.words import Words
from lexdim.tokens import Tokens


def relations(labels: pl.Series) -> Integers:
    values, positions = distinct(labels)
    kinds = [RELATIONS.get(label.partition(":")[0].lower(), Relation.OTHER) for label in values]
    return np.array(kinds, np.uint8)[positions]


def tokens_from(rows: pl.DataFrame, tagset: str) -> Tokens:
    """From the columns `form` and `tag`, and `parent` and `relation` or `opens_sentence`.

    A corpus that has them adds `lemma`, `weight`, `group`, and `joins` for a word's own hyphen.
    """
    # Universal Dependencies calls the possessive a particle.
    is_possessive = (pl.col("tag") == "PART") & pl.col("form").is_in(["'s", "’s", "'S", "’S"])
    rows = rows.with_columns(word_class=pl.lit(word_classes(rows["tag"], tagset)) * ~is_possessive)
    if "lemma" not in rows.columns:
        rows = rows.with_columns(lemma=pl.lit(None, pl.String))
    if "joins" in rows.columns:
        rows = join_hyphenated(rows)
    written, positions = distinct(rows["form"])
    form = Words.of(map(fold, written.to_list()))[positions]
    # Taggers call stray quotes and gap marks nouns.
    is_word = written.str.contains(r"[\p{L}\p{N}]").to_numpy()[positions]
    word_class = rows["word_class"].to_numpy() * is_word
    if "parent" in rows.columns:
        role, head = roles_from_parse(
            word_class, rows["relation"].to_numpy(), rows["parent"].to_numpy()
        )
    else:
        role, head = roles_from_tags(form, word_class, rows["opens_sentence"].to_numpy())
    return Tokens.analyse(
        form,
        word_class,
        role,
        head,
        corpus_lemma=rows["lemma"],
        weight=rows["weight"].to_numpy() if "weight" in rows.columns else None,
        group=rows.get_column("group", default=None),
    )
