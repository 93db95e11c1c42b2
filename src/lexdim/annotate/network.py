"""The two-stage network that gives word classes, roles and heads.

Three convolutions class every token. A larger stage then settles each possible adjective from
the states around it. Both work in integers, so no result depends on how text is batched.
"""

from functools import cache
from typing import Final

import numpy as np

from lexdim.annotate import features
from lexdim.annotate.features import GAP, NOUN_OFFSETS, WINDOW, Shape
from lexdim.annotate.quantized import ZERO, Bytes, Quantized
from lexdim.annotate.tokenizer import Spans
from lexdim.annotate.tokens import NO_HEAD, Role, WordClass
from lexdim.base.arrays import MISSING, Flags, Integers
from lexdim.base.hashing import KeyIndex
from lexdim.base.resources import DATA
from lexdim.base.workers import keep_freed_memory
from lexdim.english.usage import Trait, have
from lexdim.english.words import form_property, listed_forms

NAME: Final = "lexdim 3"  # a new one whenever the weights, the word forms or the repairs change
FOLDER: Final = DATA / "annotator"
WIDTH: Final = 64
SHAPE_WIDTH: Final = 8  # the last eight bytes of a row, so that one 64-bit write sets them
INPUT_STEPS: Final = 40  # finer steps add nothing to accuracy, and compress worse
STEPS_PER_NAT: Final = 6
# A token goes to the second stage if "adjective" is at least a twentieth as likely as the best.
DOUBT: Final = 3 * STEPS_PER_NAT
LONGEST_TITLE: Final = 4  # tokens; longer lines gain nothing from a full stop


class Verdict:
    """The second stage's choices. The first seven are the word classes, with no role."""

    PREDICATIVE: Final = 7
    ATTRIBUTIVE: Final = 8  # of a name or a pronoun
    FIRST_PAIR: Final = 9  # then one for each of NOUN_OFFSETS
    COUNT: Final = FIRST_PAIR + len(NOUN_OFFSETS)


_VERDICTS = np.arange(Verdict.COUNT)
_CLASS_OF_VERDICT = np.where(_VERDICTS < Verdict.PREDICATIVE, _VERDICTS, WordClass.ADJECTIVE)
_ROLE_OF_VERDICT = np.select(
    [_VERDICTS == Verdict.PREDICATIVE, _VERDICTS > Verdict.PREDICATIVE],
    [Role.PREDICATIVE, Role.ATTRIBUTIVE],
)
_OFFSET_OF_VERDICT = np.r_[np.zeros(Verdict.FIRST_PAIR, int), NOUN_OFFSETS]
_CLASSES = np.arange(len(WordClass.NAMES), dtype=np.uint16)[:, None]


class Network:
    def __init__(self) -> None:
        keep_freed_memory()
        keys, words, self._affixes, shapes = (
            np.load(FOLDER / f"{name}.npy") for name in ("keys", "words", "affixes", "shapes")
        )
        # The last row is blank. It fills the gaps, and stands for words with no row of their own.
        self._inputs = np.full((len(keys) + 1, WIDTH), ZERO, np.uint8)
        self._inputs[:-1, :-SHAPE_WIDTH] += words.view(np.uint8)
        self._shapes = (shapes.view(np.uint8) + np.uint8(ZERO)).view(np.uint64).ravel()
        rows = np.append(KeyIndex(keys).find(features.form_keys()), MISSING)
        # Both spellings of a word share a row, so that they are always read alike.
        respelled = rows[np.arange(len(rows)) + form_property("spelling")]
        self._row_of_form = np.where(respelled == MISSING, rows, respelled)
        self._full_stop = self._inputs[self._row_of_form[listed_forms().row(".")]].copy()
        self._full_stop.view(np.uint64)[-1] = self._shapes[Shape.MARK]
        self._tokens, self._adjectives = (
            Quantized(FOLDER / f"{name}.onnx") for name in ("tokens", "adjectives")
        )

    def parse(
        self, spans: Spans, form_ids: Integers, shapes: Integers
    ) -> tuple[Integers, Integers, Integers]:
        """Each token's word class, role and head. An unlisted form's id is MISSING."""
        sentence: Integers = np.cumsum(spans.opens_sentence, dtype=np.intp)
        openings = spans.opens_sentence.nonzero()[0]
        lengths = np.diff(openings, append=len(spans))
        # A short title is shown a full stop, since the network learnt from whole sentences.
        is_title = (lengths <= LONGEST_TITLE) & spans.is_word[openings + lengths - 1]
        shifts = np.cumsum(is_title + GAP) - is_title
        row = np.arange(len(spans)) + np.repeat(shifts, lengths)
        first_rows = openings + shifts
        inputs = self._embed(spans, form_ids, shapes, row)
        inputs[(first_rows + lengths)[is_title]] = self._full_stop
        states, scores = self._tokens(inputs)
        scores = scores.take(row, axis=0).T[: len(_CLASSES)].astype(np.uint16, order="C")
        best = (scores << 3 | _CLASSES).max(axis=0)  # far faster than argmax over so few
        word_class: Integers = (best & 7).astype(np.uint8) * spans.is_word
        role, head = np.zeros(len(spans), np.uint8), np.full(len(spans), NO_HEAD)

        is_sure = _sure_adjectives(spans, form_ids, shapes, word_class)
        is_doubtful = (scores[WordClass.ADJECTIVE] + DOUBT > best >> 3) & spans.is_word
        doubtful = np.flatnonzero(is_doubtful | is_sure)
        doubtful = doubtful[form_property("quantifier")[form_ids[doubtful]] == 0]
        if len(doubtful):
            window = row[doubtful, None] + WINDOW
            # Positions outside the adjective's sentence read row 0, which is made blank.
            own = sentence[doubtful] - 1
            opening, closing = first_rows[own], (first_rows + lengths + is_title)[own]
            window *= (window >= opening[:, None]) & (window < closing[:, None])
            states[0] = 0
            (verdicts,) = self._adjectives(states.take(window, axis=0).reshape(len(window), -1))
            verdicts[is_sure[doubtful], : WordClass.ADJECTIVE] = 0
            _settle(doubtful, verdicts, spans, sentence, word_class, role, head)
        return word_class, role, head

    def _embed(self, spans: Spans, form_ids: Integers, shapes: Integers, row: Integers) -> Bytes:
        own_rows = self._row_of_form[form_ids]
        laid_out = np.full(row[-1] + GAP + 2, MISSING)
        laid_out[row] = own_rows
        inputs: Bytes = self._inputs.take(laid_out, axis=0)
        inputs.view(np.uint64)[:, -1][row] = self._shapes.take(shapes)
        unknown = np.flatnonzero(own_rows == MISSING)
        if len(unknown):
            affixes = features.affixes(spans.octets, spans.first[unknown], spans.length[unknown])
            summed = self._affixes.take(affixes.T, axis=0).sum(axis=0, dtype=np.int16)
            inputs[row[unknown], :-SHAPE_WIDTH] = summed.clip(-INPUT_STEPS, INPUT_STEPS) + ZERO
        return inputs


def _sure_adjectives(
    spans: Spans, form_ids: Integers, shapes: Integers, word_class: Integers
) -> Flags:
    """Words before a noun that a dictionary has only as adjectives, such as "world-class"."""
    is_sure = have(form_ids, Trait.ONLY_ADJECTIVE)
    at = is_sure[:-1].nonzero()[0]
    following = word_class[at + 1]
    is_sure[-1] = False
    is_sure[at] = (
        ((following == WordClass.NOUN) | (following == WordClass.PROPER_NOUN))
        & ~spans.opens_sentence[at + 1]
        & ((shapes[at] % Shape.HYPHENATED <= Shape.LOWER) | spans.opens_sentence[at])
    )
    return is_sure


def _settle(
    doubtful: Integers,
    scores: Bytes,
    spans: Spans,
    sentence: Integers,
    word_class: Integers,
    role: Integers,
    head: Integers,
) -> None:
    """Write the second stage's verdicts into `word_class`, `role` and `head`."""

    def neighbours(tokens: Integers, offset: Integers | int) -> tuple[Integers, Integers]:
        others = tokens + offset
        near = others.clip(0, len(spans) - 1)
        is_free = (near == others) & (sentence[near] == sentence[tokens]) & spans.is_word[near]
        is_free &= word_class[near] != WordClass.ADJECTIVE
        return tokens[is_free], others[is_free]

    verdict = scores[:, : Verdict.COUNT].argmax(axis=1)
    word_class[doubtful], role[doubtful] = _CLASS_OF_VERDICT[verdict], _ROLE_OF_VERDICT[verdict]
    is_adjective = word_class[doubtful] == WordClass.ADJECTIVE
    for column, side in enumerate((-1, 1), Verdict.COUNT):
        adjectives, modifiers = neighbours(
            doubtful[is_adjective & (scores[:, column] > ZERO)], side
        )
        role[modifiers], head[modifiers] = Role.MODIFIER, adjectives
    adjectives, nouns = neighbours(doubtful, _OFFSET_OF_VERDICT[verdict] * is_adjective)
    is_pair = adjectives != nouns
    adjectives, nouns = adjectives[is_pair], nouns[is_pair]
    head[adjectives] = nouns
    word_class[nouns], role[nouns], head[nouns] = WordClass.NOUN, Role.NONE, NO_HEAD


@cache
def network() -> Network:
    return Network()
