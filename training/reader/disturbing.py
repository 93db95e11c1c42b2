"""What keeps the large reader from learning its few labelled sentences by heart."""

import torch
from torch import Tensor, nn

MASKED = 0.05  # the share of pieces that the encoder is not shown
NOISE = 0.15  # in standard deviations of the embeddings


class PooledDropout(nn.Module):
    """Dropout with masks cut from one long row, since drawing them takes a tenth of a step."""

    def __init__(self, share: float) -> None:
        super().__init__()
        self.masks = nn.functional.dropout(torch.ones(4_000_000), share).bfloat16()

    def forward(self, states: Tensor) -> Tensor:
        if not self.training:
            return states
        start = int(torch.randint(len(self.masks) - states.numel(), ()))
        return states * self.masks[start : start + states.numel()].view_as(states)


def disturb(encoder, splitter) -> None:
    """Give the encoder masks, noise and dropout for as long as it learns."""
    last_mark, mask = map(splitter.token_to_id, ("</s>", "<mask>"))

    def masked(_, inputs: tuple) -> tuple:
        pieces, *others = inputs
        is_masked = (torch.rand(pieces.shape) < MASKED) & (pieces > last_mark)
        return pieces.masked_fill(is_masked & encoder.training, mask), *others

    def noisy(_, __, states: Tensor) -> Tensor:
        return states + encoder.training * NOISE * states.std() * torch.randn_like(states)

    encoder.register_forward_pre_hook(masked)
    encoder.embeddings.register_forward_hook(noisy)
    for name, layer in list(encoder.named_modules()):
        if isinstance(layer, nn.Dropout) and layer.p:
            encoder.set_submodule(name, PooledDropout(layer.p))
