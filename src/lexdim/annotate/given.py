"""TOKENS from words that something else has tagged or parsed."""

from functools import cache

import numpy as np
import polars as pl

from lexdim.annotate.dependencies import RELATIONS, Relation, roles_from_parse
from lexdim.annotate.hyphens import join_hyphenated
from lexdim.annotate.shallow import roles_from_tags
from lexdim.annotate.tagsets import word_classes
from lexdim.arrays import Flags, Integers, distinct
from lexdim.english.words import Words, listed_forms
from lexdim.tokens import Tokens


def relations(labels: pl.Series) -> Integers:
    values, positions = distinct(labels)
    kinds = [RELATIONS.get(label.partition(":")[0].lower(), Relation.OTHER) for label in values]
    return np.array(kinds, np.uint8)[positions]


@cache
def _listed_words() -> Flags:
    return np.append(listed_forms().words.str.contains("[a-z0-9]").to_numpy(), False)


def _are_words(forms: Words) -> Flags:
    are_words, unlisted = _listed_words().take(forms.ids, mode="clip"), forms.unlisted_positions()
    are_words[unlisted] = [
        form[:1].isalnum() or any(map(str.isalnum, form)) for form in forms[unlisted].strings()
    ]
    return are_words


def tokens_from(rows: pl.DataFrame, tagset: str) -> Tokens:
    """From the columns `form` and `tag`, and `parent` and `relation` or `opens_sentence`.

    A corpus that has them adds `lemma`, `weight`, `group`, and `joins` for a word's own hyphen.
    """
    rows = rows.with_columns(word_class=word_classes(rows["tag"], tagset))
    if "lemma" not in rows.columns:
        rows = rows.with_columns(lemma=pl.lit(None, pl.String))
    if "joins" in rows.columns:
        rows = join_hyphenated(rows)
    form = Words.written(rows["form"])
    # Taggers call stray quotes and gap marks nouns.
    word_class = rows["word_class"].to_numpy() * _are_words(form)
    clitics = np.flatnonzero(
        form.are("'s")
    )  # Universal Dependencies calls the possessive a particle
    word_class[clitics] *= (rows["tag"].gather(clitics) != "PART").to_numpy()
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
