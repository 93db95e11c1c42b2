"""Rejoin hyphenated words, which treebanks and spaCy split."""

import numpy as np
import polars as pl

from lexdim.annotate.dependencies import Relation
from lexdim.arrays import Integers
from lexdim.tokens import NO_HEAD, WordClass


def join_hyphenated(rows: pl.DataFrame) -> pl.DataFrame:
    """Make one row of each hyphen that `joins` and the words on its two sides.

    The rows have `form`, `lemma`, `word_class` and `joins`, and if parsed `relation` and `parent`.
    """
    word_class, joins = rows["word_class"].to_numpy(), rows["joins"].to_numpy()
    is_word = word_class != WordClass.PUNCTUATION
    hyphens = np.flatnonzero(joins[1:-1] & is_word[:-2] & is_word[2:]) + 1
    if not len(hyphens):
        return rows
    begins = np.ones(len(rows), bool)
    begins[hyphens] = begins[hyphens + 1] = False
    word_of_row = np.cumsum(begins) - 1
    first = hyphens[begins[hyphens - 1]] - 1
    last = hyphens[np.append(begins, True)[hyphens + 2]] + 1

    joined_class = _joined_class(
        word_class[first], word_class[last], np.append(word_class, 0)[last + 1]
    )
    parts = np.union1d(first, np.flatnonzero(~begins))
    forms = rows["form"].gather(parts).to_frame().with_columns(word=word_of_row[parts])
    joined = word_of_row[first]
    words = rows.filter(begins)
    words = words.with_columns(
        words["form"].scatter(
            joined,
            forms.group_by("word", maintain_order=True).agg(pl.col("form").str.join(""))["form"],
        ),
        words["lemma"].scatter(joined, None),
        words["word_class"].scatter(joined, joined_class),
    )
    if "parent" not in rows.columns:
        return words

    # The word takes the place in the parse of its last part whose head lies outside it.
    parent = np.append(word_of_row, NO_HEAD)[rows["parent"].to_numpy()]
    leader = np.flatnonzero(begins)
    outward = parts[is_word[parts] & (parent[parts] != word_of_row[parts])]
    np.maximum.at(leader, word_of_row[outward], outward)
    relation = rows["relation"].to_numpy()[leader]
    is_adjective = joined_class == WordClass.ADJECTIVE
    relation[joined[is_adjective & (relation[joined] == Relation.COMPOUND)]] = Relation.ATTRIBUTE
    attributes = joined[relation[joined] == Relation.ATTRIBUTE]
    return words.with_columns(
        words["word_class"].scatter(attributes, WordClass.ADJECTIVE),
        parent=parent[leader],
        relation=relation,
    )


def _joined_class(first: Integers, last: Integers, following: Integers) -> Integers:
    """Old-fashioned and well-known are adjectives, and so is long-term before a noun."""
    describes = np.isin(first, (WordClass.ADJECTIVE, WordClass.ADVERB, WordClass.NOUN))
    precedes_noun = np.isin(following, (WordClass.NOUN, WordClass.ADJECTIVE))
    is_adjective = describes & (last == WordClass.VERB)
    is_adjective |= (first == WordClass.ADJECTIVE) & (last == WordClass.NOUN) & precedes_noun
    return np.where(is_adjective, WordClass.ADJECTIVE, last)
