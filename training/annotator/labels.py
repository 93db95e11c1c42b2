"""What the teacher and the student learn, and how a treebank's words map to lexdim's tokens."""

from dataclasses import dataclass

import numpy as np

from lexdim.annotate.dependencies import RELATIONS, Relation, roles_from_parse
from lexdim.annotate.tokenizer import tokenize
from lexdim.annotate.tokens import NO_HEAD, Role, WordClass
from training.treebanks import Sentence, Word

# Finer than lexdim's word classes, because the finer distinctions teach syntax.
TAGS = (
    *("PUNCT", "SYM", "POS", "ADP", "AUX", "CCONJ", "DET", "INTJ", "NUM", "PART", "PRON"),
    *("SCONJ", "X", "PROPN", "NOUN", "VERB", "ADJ", "ADV"),
)
CLASS_OF_TAG = np.array(
    [WordClass.PUNCTUATION] * 3 + [WordClass.OTHER] * 10 + [*range(WordClass.PROPER_NOUN, 7)]
)
RELATION_LABELS = (
    *("dep", "acl", "advcl", "advmod", "amod", "appos", "aux", "case", "cc", "ccomp", "compound"),
    *("conj", "cop", "det", "discourse", "flat", "mark", "nmod", "nsubj", "nummod", "obj", "obl"),
    *("parataxis", "punct", "root", "xcomp"),
)


@dataclass
class Labelled:
    """A sentence in lexdim's tokens. `parent` is the parse's head, and `head` lexdim's."""

    text: str
    words: list[str]
    tag: np.ndarray
    relation: np.ndarray
    parent: np.ndarray
    role: np.ndarray
    head: np.ndarray


def label(sentence: Sentence) -> Labelled:
    spans, gold = tokenize(sentence.text), sentence.words
    token_of_word = np.full(len(gold) + 1, NO_HEAD)
    tags, leaders = [], []
    for token, (start, end) in enumerate(zip(spans.start, spans.end, strict=True)):
        parts = [i for i, word in enumerate(gold) if word.start < end and word.end > start]
        if spans.is_word[token]:
            token_of_word[parts] = token
        outward = [i for i in parts if gold[i].parent not in parts] or parts
        leader = max((gold[i] for i in outward), key=lambda word: word.upos != "PUNCT")
        tag, relation = _analysis(leader, [gold[i] for i in parts], gold)
        if not spans.is_word[token] and leader.form.strip(".").isalpha():
            tag, relation = "PUNCT", "punct"  # the full stop of "Mr."
        tags.append((TAGS.index(tag), relation))
        leaders.append(leader)

    tag = np.array([tag for tag, _ in tags], int)
    parent = token_of_word[[leader.parent for leader in leaders]]
    kinds = np.array([RELATIONS.get(relation, Relation.OTHER) for _, relation in tags], int)
    role, head = roles_from_parse(CLASS_OF_TAG[tag], kinds, parent)
    # Only a neighbour counts, as in "very good" and "good enough", but not "so it is good".
    distant = (role == Role.MODIFIER) & (abs(head - np.arange(len(head))) != 1)
    role[distant], head[distant] = Role.NONE, NO_HEAD
    relation = [RELATION_LABELS.index(name) if name in RELATION_LABELS else 0 for _, name in tags]
    words = [sentence.text[start:end] for start, end in zip(spans.start, spans.end, strict=True)]
    return Labelled(sentence.text, words, tag, np.array(relation, int), parent, role, head)


def _analysis(leader: Word, parts: list[Word], gold: list[Word]) -> tuple[str, str]:
    relation = leader.relation.partition(":")[0]
    if leader.xpos == "POS":
        return "POS", relation
    if (
        leader.upos == "ADJ"
        and leader.xpos.startswith("NNP")
        and gold[leader.parent].upos != "NOUN"
    ):
        return "PROPN", relation  # the "New" of New York is part of a name
    if len(parts) > 2 and any(part.form == "-" for part in parts) and leader.upos != "PROPN":
        # Treebanks split these, and so never call long-term or well-known an adjective.
        if relation == "amod" or (relation == "compound" and parts[0].upos in ("ADJ", "ADP")):
            return "ADJ", "amod"
        if leader.xpos == "VBN" and parts[0].upos in ("ADV", "ADJ", "NOUN"):
            return "ADJ", "xcomp" if relation in ("root", "ccomp") else relation
    return leader.upos, relation
