"""RoBERTa with low-rank adapters and the readers' heads. Training and inference share it."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any, Final

import numpy as np
import torch
from torch import Tensor, nn

from lexdim.base.arrays import Integers
from lexdim.models.readers.judgement import WORD_OUTPUTS

RANK: Final = 16
HEAD_WIDTH: Final = 192
LAYERS_READ: Final = (4, 6, 8, 10, 12)
_MIX_SPEED = 10  # lets the mix learn at the adapters' rate


@dataclass(frozen=True)
class Pieces:
    """A sentence as the encoder's pieces, and each token's last piece, after the opening mark."""

    ids: list[int]
    last: Integers


def split_into_pieces(splitter: Any, sentences: Sequence[Sequence[str]]) -> list[Pieces]:
    """Each sentence is its tokens, with the spaces before them."""
    # The first word gets a space too, so that it has the same pieces wherever it stands.
    spaced = [[" " + tokens[0].lstrip(), *tokens[1:]] for tokens in sentences]
    texts = ["".join(tokens) for tokens in spaced]
    found = []
    for tokens, encoded in zip(spaced, splitter.encode_batch(texts), strict=True):
        ends = np.array([end for _, end in encoded.offsets[1:-1]])
        # A token has the piece of its last character, and those that end inside it. So "do" and
        # "n't" have a piece each, though the pieces are "don" and "'t".
        last = ends.searchsorted(list(accumulate(map(len, tokens))))
        found.append(Pieces(encoded.ids, last))
    return found


class Adapted(nn.Module):
    """A frozen linear layer, plus a change of low rank."""

    def __init__(self, frozen: nn.Linear) -> None:
        super().__init__()
        self.frozen = frozen
        self.down = nn.Parameter(torch.randn(RANK, frozen.in_features) / frozen.in_features**0.5)
        self.up = nn.Parameter(torch.zeros(frozen.out_features, RANK))

    def forward(self, states: Tensor) -> Tensor:
        rows = states.flatten(0, -2)
        change = rows @ self.down.T.to(rows.dtype)
        result = torch.addmm(self.frozen(rows), change, self.up.T.to(rows.dtype))
        return result.view(*states.shape[:-1], -1)

    def merged(self) -> nn.Linear:
        self.frozen.weight.data += self.up.data @ self.down.data
        return self.frozen


class LargeNetwork(nn.Module):
    def __init__(self, encoder: Any) -> None:
        super().__init__()
        self.encoder = encoder.requires_grad_(False)
        for name, layer in list(encoder.named_modules()):
            if isinstance(layer, nn.Linear):
                encoder.set_submodule(name, Adapted(layer))
        width = encoder.config.hidden_size
        self.mix = nn.Parameter(torch.zeros(len(LAYERS_READ), width))  # for each dimension
        # A metaphor is a clash between a word here and the word anywhere, so the head sees both.
        self.anywhere = nn.LayerNorm(width)
        self.word_head = nn.Sequential(
            nn.Dropout(0.1),
            nn.Linear(2 * width, HEAD_WIDTH),
            nn.GELU(),
            nn.Linear(HEAD_WIDTH, len(WORD_OUTPUTS)),
        )
        self.sentence_head = nn.Sequential(nn.Dropout(0.1), nn.Linear(width, 1))

    def merge_adapters(self) -> None:
        for name, layer in list(self.encoder.named_modules()):
            if isinstance(layer, Adapted):
                self.encoder.set_submodule(name, layer.merged())

    def forward(self, sentences: Sequence[Pieces]) -> tuple[Tensor, Tensor]:
        """A row for each token, and the log odds that each sentence gives an opinion."""
        lengths = np.array([len(sentence.ids) for sentence in sentences])
        is_piece = np.arange(lengths.max()) < lengths[:, None]
        ids = np.full(is_piece.shape, self.encoder.config.pad_token_id)
        ids[is_piece] = np.concatenate([sentence.ids for sentence in sentences])
        pieces = torch.as_tensor(ids, device=self.encoder.device)
        mask = torch.as_tensor(is_piece, device=pieces.device)
        encoded = self.encoder(pieces, None if is_piece.all() else mask, output_hidden_states=True)
        layers = torch.stack([encoded.hidden_states[layer] for layer in LAYERS_READ], 2)
        states = (layers * (_MIX_SPEED * self.mix).softmax(0)).sum(2)
        embedded = self.encoder.get_input_embeddings()(pieces).float()

        shares = torch.as_tensor(_shares(sentences, int(lengths.max())), device=pieces.device)
        counts = np.array([len(sentence.last) for sentence in sentences])
        is_token = torch.as_tensor(np.arange(counts.max()) < counts[:, None], device=pieces.device)
        here, anywhere = (shares @ states)[is_token], (shares @ embedded)[is_token]
        whole = (states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)
        return (
            self.word_head(torch.cat([here, self.anywhere(anywhere)], 1)),
            self.sentence_head(whole)[:, 0],
        )


def _shares(sentences: Sequence[Pieces], length: int) -> Any:
    """For each sentence, the matrix that averages each token's pieces."""
    shares = np.zeros((len(sentences), max(len(s.last) for s in sentences), length), np.float32)
    places = np.arange(length) - 1  # the first piece marks the sentence's start
    for own, sentence in zip(shares, sentences, strict=True):
        last = sentence.last
        first = np.minimum(np.r_[0, last[:-1] + 1], last)
        is_own = (places >= first[:, None]) & (places <= last[:, None])
        own[: len(last)] = is_own / is_own.sum(1, keepdims=True)
    return shares
