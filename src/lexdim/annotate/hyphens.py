"""Rejoin hyphenated words, which treebanks and spaCy split."""

from dataclasses import replace
from itertools import islice

import numpy as np

from lexdim.annotate.dependencies import Relation
from lexdim.annotate.tagged_words import TaggedWords
from lexdim.annotate.tokens import NO_HEAD, WordClass
from lexdim.base.arrays import MISSING, Integers
from lexdim.english.words import Words


def join_hyphenated(rows: TaggedWords) -> TaggedWords:
    """Make one word of each hyphen that `joins` and the words on its two sides."""
    word_class, joins = rows.word_class, rows.joins
    if joins is None:
        return rows
    is_word = word_class != WordClass.PUNCTUATION
    hyphens = np.flatnonzero(joins[1:-1] & is_word[:-2] & is_word[2:]) + 1
    if not len(hyphens):
        return rows
    begins = np.ones(len(joins), bool)
    begins[hyphens] = begins[hyphens + 1] = False
    word_of_row = np.cumsum(begins) - 1
    first = hyphens[begins[hyphens - 1]] - 1
    last = hyphens[np.append(begins, True)[hyphens + 2]] + 1

    parts, leader = np.union1d(first, np.flatnonzero(~begins)), np.flatnonzero(begins)
    pieces = iter(rows.form[parts].strings())
    forms = Words.of("".join(islice(pieces, size)) for size in (last - first + 1).tolist())
    words, joined = rows.at(leader), word_of_row[first]
    words = replace(words, form=words.form.replace(joined, forms))
    words.word_class[joined] = _joined_class(
        word_class[first], word_class[last], np.append(word_class, np.intp(0))[last + 1]
    )
    if words.lemma is not None:
        words.lemma.ids[joined] = MISSING
    if rows.parent is None or rows.relation is None:
        return words

    # The word takes the place in the parse of its last part whose head lies outside it.
    parent = np.append(word_of_row, np.intp(NO_HEAD))[rows.parent]
    outward = parts[is_word[parts] & (parent[parts] != word_of_row[parts])]
    np.maximum.at(leader, word_of_row[outward], outward)
    relation, is_adjective = rows.relation[leader], words.word_class[joined] == WordClass.ADJECTIVE
    relation[joined[is_adjective & (relation[joined] == Relation.COMPOUND)]] = Relation.ATTRIBUTE
    words.word_class[joined[relation[joined] == Relation.ATTRIBUTE]] = WordClass.ADJECTIVE
    return replace(words, parent=parent[leader], relation=relation)


def _joined_class(first: Integers, last: Integers, following: Integers) -> Integers:
    """Old-fashioned and well-known are adjectives, and so is long-term before a noun."""
    describes = np.isin(first, (WordClass.ADJECTIVE, WordClass.ADVERB, WordClass.NOUN))
    precedes_noun = np.isin(following, (WordClass.NOUN, WordClass.ADJECTIVE))
    is_adjective = describes & (last == WordClass.VERB)
    is_adjective |= (first == WordClass.ADJECTIVE) & (last == WordClass.NOUN) & precedes_noun
    return np.where(is_adjective, WordClass.ADJECTIVE, last)
