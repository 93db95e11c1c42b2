"""Roles from a dependency parse, in Universal Dependencies or in Stanford and spaCy labels."""

from typing import Final

import numpy as np

from lexdim.annotate.tokens import NO_HEAD, Role, WordClass
from lexdim.base.arrays import Integers


class Relation:
    OTHER: Final = 0
    ATTRIBUTE: Final = 1
    COMPLEMENT: Final = 2
    COPULA: Final = 3
    CONJUNCT: Final = 4
    ADVERBIAL: Final = 5
    COMPOUND: Final = 6


# By the label's part before any colon.
RELATIONS: Final = {
    "amod": Relation.ATTRIBUTE,
    "acomp": Relation.COMPLEMENT,
    "xcomp": Relation.COMPLEMENT,
    "oprd": Relation.COMPLEMENT,
    "cop": Relation.COPULA,
    "conj": Relation.CONJUNCT,
    "advmod": Relation.ADVERBIAL,
    "compound": Relation.COMPOUND,
    "nn": Relation.COMPOUND,
}

_LONGEST_CHAIN = 64  # of conjuncts; it also ends a cycle in a broken parse


def roles_from_parse(
    word_class: Integers, relation: Integers, parent: Integers
) -> tuple[Integers, Integers]:
    """Each token's role and head. `parent` is a position in the batch, or NO_HEAD for a root."""
    has_parent = parent != NO_HEAD
    has_copula = np.zeros(len(parent), bool)
    has_copula[parent[has_parent & (relation == Relation.COPULA)]] = True

    # A conjunct without a copula of its own has the role of the first conjunct.
    adjectives = np.flatnonzero(word_class == WordClass.ADJECTIVE)
    leader = adjectives.copy()
    follows = has_parent & (relation == Relation.CONJUNCT) & ~has_copula
    for _ in range(_LONGEST_CHAIN):
        chained = np.flatnonzero(follows[leader])
        if not len(chained):
            break
        leader[chained] = parent[leader[chained]]

    role = np.zeros(len(parent), np.uint8)
    head = np.full(len(parent), NO_HEAD)
    is_predicative = has_copula[leader] | (relation[leader] == Relation.COMPLEMENT)
    role[adjectives[is_predicative]] = Role.PREDICATIVE
    is_attributive = relation[leader] == Relation.ATTRIBUTE
    role[adjectives[is_attributive]] = Role.ATTRIBUTIVE
    head[adjectives[is_attributive]] = parent[leader[is_attributive]]

    adverbials = np.flatnonzero(has_parent & (relation == Relation.ADVERBIAL) & (role == Role.NONE))
    modifiers = adverbials[word_class[parent[adverbials]] == WordClass.ADJECTIVE]
    role[modifiers] = Role.MODIFIER
    head[modifiers] = parent[modifiers]
    return role, head
