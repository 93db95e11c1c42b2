"""The fast reader: three small networks in 8-bit integers, which see nothing outside a sentence.

The first goes over every token. The second goes over the content words alone, so that it reaches
far at little cost, and is told the gist of their sentence. The third judges the sentence.
"""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Final

import numpy as np
import polars as pl

from lexdim.annotate.annotator import Annotated
from lexdim.annotate.features import form_index
from lexdim.annotate.keys import keys_of_words
from lexdim.annotate.quantized import ZERO, Bytes, Quantized
from lexdim.annotate.tokens import Role, Tokens, WordClass
from lexdim.base.arrays import MISSING, Floats, Integers, run_maxima, run_sums
from lexdim.english.morphology import convert
from lexdim.english.words import Words, form_property, listed_count
from lexdim.models.readers.judgement import WORD_OUTPUTS, Judgement, as_rating
from lexdim.models.word_table import WordTable

TAG_WIDTH: Final = 8  # the last bytes of a token's row, so that one 64-bit write sets them
TAGS: Final = 2 * len(WordClass.NAMES) * len(Role.NAMES)
# Blank rows between sentences: as many as each stage's convolutions reach.
TOKEN_GAP: Final = 2
CONTENT_GAP: Final = 1
SUMMARY_WIDTH: Final = 32  # of each stage's scores, the first of which are outputs
INPUT_STEPS: Final = 31  # on each side of 0
STEPS_PER_NAT: Final = 16
PROJECTION_STEPS: Final = 4096

_NO_ROW = -2
_ROWS_AT_ONCE = 4096  # of the second stage, whose inputs then stay in the cache
_CONTRACTIONS = {
    "n't": "not", "'m": "am", "'s": "is", "'re": "are", "'ve": "have", "'ll": "will", "'d": "would",
    "ca": "can", "wo": "will",
}  # fmt: skip
_SHARE_OF_BYTE = (1 / (1 + np.exp((ZERO - np.arange(256)) / STEPS_PER_NAT))).round(3)


@cache
def plain_form_ids() -> Integers:
    """For each listed form, the one that it is read as. The last stands for every unlisted word."""
    ids = np.arange(listed_count() + 1) + form_property("spelling")
    ids[Words.of(_CONTRACTIONS).ids] = Words.of(_CONTRACTIONS.values()).ids
    return ids


def tags_of(batch: Annotated) -> Integers:
    """Each token's word class and role, and whether its sentence has it inside quotation marks."""
    tokens, bounds = batch.tokens, batch.sentence_bounds
    marks = np.cumsum(batch.spans.symbols[batch.spans.first] == ord('"'), dtype=np.uint8)
    before = np.repeat(np.append(np.uint8(0), marks[bounds[1:-1] - 1]), np.diff(bounds))
    kind = tokens.word_class * np.uint8(len(Role.NAMES)) + tokens.role
    return 2 * kind + ((marks - before) & 1)


def vector_rows(table: WordTable, tokens: Tokens, positions: Integers) -> Integers:
    """The rows in the word table that these tokens go by. Only content words have one."""
    rows = np.full(len(positions), MISSING)
    content = (tokens.word_class[positions] >= WordClass.NOUN).nonzero()[0]
    rows[content] = table.nearest_rows(convert(tokens.lemma[positions[content]], "spelling"))
    return rows


class FastReader:
    def __init__(self, folder: Path, table: WordTable) -> None:
        self._table = table
        words, tags, projection = (
            np.load(folder / f"{name}.npy") for name in ("words", "tags", "projection")
        )
        self._projection = projection.astype(np.float32)
        # The last two rows are for a word with no vector, and a blank one for the gaps.
        self._inputs = np.full((len(words) + 2, words.shape[1] + TAG_WIDTH), ZERO, np.uint8)
        self._inputs[:-2, :-TAG_WIDTH] += words.view(np.uint8)
        self._inputs[-2, :-TAG_WIDTH] = self._projected(np.zeros(len(projection) - 1))
        self._tags = (tags.view(np.uint8) + np.uint8(ZERO)).view(np.uint64).ravel()
        forms = pl.read_parquet(folder / "forms.parquet", glob=False).to_series()
        rows = np.full(listed_count() + 1, _NO_ROW)
        rows[form_index().find(keys_of_words(forms))] = np.arange(len(forms))
        self._row_of_form = rows[plain_form_ids()]
        self._tokens, self._content, self._sentences = (
            Quantized(folder / f"{name}.onnx") for name in ("tokens", "content", "sentences")
        )

    def judge(self, batch: Annotated, advance: Callable[[int], None]) -> Judgement:
        tokens, bounds = batch.tokens, batch.sentence_bounds
        sentence = batch.opens_sentence.cumsum() - 1
        row = np.arange(len(tokens)) + TOKEN_GAP * (sentence + 1)
        inputs = self._embed(batch, row)
        states, scores = self._tokens(inputs)
        scores = scores.take(row, axis=0)
        gist = _mean(scores, bounds)

        content = (tokens.word_class >= WordClass.NOUN).nonzero()[0]
        own_row = np.arange(len(content)) + CONTENT_GAP * (sentence[content] + 1)
        # A gap reads the first row, which is blank, and a gist that is added last.
        sources = np.zeros((2, len(content) + CONTENT_GAP * len(bounds)), np.intp)
        sources[1], sources[:, own_row] = MISSING, (row[content], sentence[content])
        states[0] = 0
        gists = np.vstack([gist, np.full(SUMMARY_WIDTH, ZERO, np.uint8)])
        verdicts = np.empty((sources.shape[1], SUMMARY_WIDTH), np.uint8)
        for start in range(CONTENT_GAP, len(verdicts) - CONTENT_GAP, _ROWS_AT_ONCE):
            at, of_gist = sources[:, start - CONTENT_GAP : start + _ROWS_AT_ONCE + CONTENT_GAP]
            rows = np.hstack([inputs.take(at, 0), states.take(at, 0), gists.take(of_gist, 0)])
            inner = self._content(rows)[0][CONTENT_GAP:-CONTENT_GAP]
            verdicts[start : start + len(inner)] = inner
        verdicts = verdicts.take(own_row, axis=0)

        content_bounds = content.searchsorted(bounds)
        highest = run_maxima(verdicts, content_bounds).clip(min=ZERO)
        pooled = [gist, _mean(verdicts, content_bounds), highest]
        (opinions,) = self._sentences(np.hstack(pooled))

        outputs = np.zeros((len(WORD_OUTPUTS), len(tokens)), np.uint8)
        outputs[WORD_OUTPUTS.index("opinion")] = scores[:, 0]
        outputs[:, content] = verdicts[:, : len(WORD_OUTPUTS)].T
        nonliteral, opinion, sense, doubt = _SHARE_OF_BYTE.take(outputs)
        return Judgement(
            nonliteral, opinion, as_rating(sense), doubt, _SHARE_OF_BYTE[opinions[:, 0]]
        )

    def _embed(self, batch: Annotated, row: Integers) -> Bytes:
        own_rows = self._row_of_form.take(batch.tokens.form.ids, mode="clip")
        laid_out = np.full(row[-1] + TOKEN_GAP + 1, MISSING)
        laid_out[row] = own_rows
        inputs: Bytes = self._inputs.take(laid_out, axis=0)
        inputs.view(np.uint64)[:, -1][row] = self._tags.take(tags_of(batch))
        rare = (own_rows == _NO_ROW).nonzero()[0]
        if len(rare := rare[batch.tokens.word_class[rare] >= WordClass.NOUN]):
            vectors = self._table.vectors_at(vector_rows(self._table, batch.tokens, rare))
            inputs[row[rare], :-TAG_WIDTH] = self._projected(vectors)
        return inputs

    def _projected(self, vectors: Floats) -> Floats:
        # These are whole numbers, so their sums are exact in any order.
        steps = np.rint((vectors @ self._projection[:-1] + self._projection[-1]) / PROJECTION_STEPS)
        return steps.clip(-INPUT_STEPS, INPUT_STEPS) + ZERO


def _mean(rows: Bytes, bounds: Integers) -> Bytes:
    """Of each run, as if it had one more row of zeros, which lets a short one count for less."""
    sizes = np.diff(bounds)[:, None].astype(np.float32) + 1
    return ((run_sums(rows, bounds) + ZERO) / sizes + 0.5).astype(np.uint8)
