"""The fast reader's networks as they are trained, in the layout that they run in."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from lexdim.annotate.tokens import WordClass
from lexdim.models.readers.fast import CONTENT_GAP, SUMMARY_WIDTH, TAG_WIDTH, TAGS, TOKEN_GAP
from lexdim.models.readers.judgement import WORD_OUTPUTS
from training.reader.distil import HINTS

# The ranges that eight bits must cover.
INPUT_LIMIT, ACTIVATION_LIMIT, SCORE_LIMIT = 3.0, 8.0, 7.9


@dataclass(frozen=True)
class Shape:
    inputs: int = 96
    tokens: int = 96
    content: int = 128
    sentences: int = 64


@dataclass(frozen=True)
class Vocabulary:
    """What is known of each form that has a row of its own."""

    lemma: np.ndarray  # a number that a word's forms share
    vector_row: np.ndarray
    norms: np.ndarray


def _window(rows: Tensor) -> Tensor:
    padded = nn.functional.pad(rows, (0, 0, 1, 1))
    return torch.cat([padded[:-2], rows, padded[2:]], 1)


def _scores(layer: nn.Linear, rows: Tensor) -> Tensor:
    """Clamped as eight bits would be, while a score outside the range can still learn."""
    scores = layer(rows).float()
    return scores + (scores.clamp(-SCORE_LIMIT, SCORE_LIMIT) - scores).detach()


class Student(nn.Module):
    def __init__(self, vocabulary: Vocabulary, vectors: np.ndarray, shape: Shape) -> None:
        super().__init__()
        self.vectors = torch.from_numpy(vectors)
        self.lemma, self.vector_row, self.norms = (
            torch.from_numpy(np.concatenate([known, blank]))
            for known, blank in (
                (vocabulary.lemma, [vocabulary.lemma.max() + 1]),
                (vocabulary.vector_row, [-1]),
                (vocabulary.norms, 0 * vocabulary.norms[:1]),
            )
        )
        width = shape.inputs - TAG_WIDTH
        # The last row of each is for words that have none, and stays blank.
        self.of_form, self.of_lemma = (
            nn.Embedding(rows, width, padding_idx=-1, sparse=True, _weight=torch.zeros(rows, width))
            for rows in (len(self.lemma), int(self.lemma.max()) + 1)
        )
        self.of_form.weight.data[:300].normal_(0, 0.4)  # marks and function words have no vectors
        self.projection = nn.Linear(vectors.shape[1], width)
        self.of_norms = nn.Linear(self.norms.shape[1], width, bias=False)
        self.tag = nn.Embedding(TAGS, TAG_WIDTH)
        self.token_layers = nn.ModuleList(
            nn.Linear(3 * reads, shape.tokens) for reads in (shape.inputs, shape.tokens)
        )
        self.token_scores = nn.Linear(shape.tokens, SUMMARY_WIDTH)
        self.from_inputs = nn.Linear(shape.inputs, shape.content)
        self.from_states = nn.Linear(shape.tokens, shape.content, bias=False)
        self.from_gist = nn.Linear(SUMMARY_WIDTH, shape.content, bias=False)
        self.content_layer = nn.Linear(3 * shape.content, shape.content)
        self.content_scores = nn.Linear(shape.content, SUMMARY_WIDTH)
        self.hints = nn.Linear(shape.content, HINTS)
        self.sentence_layer = nn.Linear(3 * SUMMARY_WIDTH, shape.sentences)
        self.sentence_score = nn.Linear(shape.sentences, 1)

    def embed(self, own_row: Tensor, vector_row: Tensor) -> Tensor:
        """A word without a row of its own, whose `own_row` is -1, goes by its vector alone."""
        vectors = self.vectors[torch.where(own_row < 0, vector_row, self.vector_row[own_row])]
        own_row = own_row % len(self.lemma)
        own = self.of_form(own_row) + self.of_lemma(self.lemma[own_row])
        rows = own + self.projection(vectors) + self.of_norms(self.norms[own_row])
        return rows.clamp(-INPUT_LIMIT, INPUT_LIMIT)

    def forward(
        self, own_row: Tensor, vector_row: Tensor, tag: Tensor, word_class: Tensor, sentence: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        """Each token's scores, each content word's hints, and each sentence's score."""
        count = int(sentence[-1]) + 1

        def laid_out(rows: Tensor, at: Tensor, gap: int) -> Tensor:
            blank = torch.zeros(len(at) + gap * (count + 1), rows.shape[1], dtype=rows.dtype)
            return blank.index_copy(0, at, rows)

        def active(rows: Tensor) -> Tensor:
            return nn.functional.hardtanh(rows, 0, ACTIVATION_LIMIT)

        def mean(rows: Tensor, owner: Tensor) -> Tensor:
            sums = torch.zeros(count, rows.shape[1]).index_add(0, owner, rows)
            return sums / (torch.bincount(owner, minlength=count)[:, None] + 1)

        tags = self.tag(tag).clamp(-INPUT_LIMIT, INPUT_LIMIT)
        inputs = torch.cat([self.embed(own_row, vector_row), tags], 1).bfloat16()
        row = torch.arange(len(sentence)) + TOKEN_GAP * (sentence + 1)
        states = laid_out(inputs, row, TOKEN_GAP)
        for layer in self.token_layers:
            states = active(layer(_window(states)))
        states = states.index_select(0, row)
        scores = _scores(self.token_scores, states)
        gist = mean(scores, sentence)

        content = (word_class >= WordClass.NOUN).nonzero()[:, 0]
        owner = sentence[content]
        row = torch.arange(len(content)) + CONTENT_GAP * (owner + 1)
        mixed = self.from_inputs(inputs.index_select(0, content)) - self.from_inputs.bias.bfloat16()
        mixed = mixed + self.from_states(states.index_select(0, content))
        mixed = mixed + self.from_gist(gist).index_select(0, owner)
        hidden = active(laid_out(mixed, row, CONTENT_GAP) + self.from_inputs.bias.bfloat16())
        hidden = active(self.content_layer(_window(hidden))).index_select(0, row)
        verdicts = _scores(self.content_scores, hidden)

        # The first score will be calibrated after training, so the sentence must not rest on it.
        shown = verdicts * (torch.arange(SUMMARY_WIDTH) > 0)
        highest = torch.zeros(count, SUMMARY_WIDTH).scatter_reduce(
            0, owner[:, None].expand_as(shown), shown, "amax"
        )
        pooled = torch.cat([gist, mean(shown, owner), highest], 1)
        opinions = self.sentence_score(active(self.sentence_layer(pooled)))[:, 0].float()
        words = nn.functional.pad(scores[:, :1], (1, len(WORD_OUTPUTS) - 2))
        words = words.index_copy(0, content, verdicts[:, : len(WORD_OUTPUTS)])
        return words, self.hints(hidden).float(), opinions
