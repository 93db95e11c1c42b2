"""What keeps the large reader from learning its few labelled sentences by heart."""

from collections.abc import Iterator

import torch
from torch import Tensor, nn

MASKED = 0.05  # the share of pieces that the encoder is not shown
NOISE = 0.15  # in standard deviations of the embeddings
PUSH = 0.134  # for each piece, whose embedding is about 9 long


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


def adversarial_turns(encoder) -> Iterator[None]:
    """Two turns at one batch. In the second, its embeddings are pushed to raise the loss."""
    seen = []

    def watched(_, __, states: Tensor) -> Tensor:
        seen.append(states.detach().requires_grad_())
        return seen[0]

    def pushed(_, __, states: Tensor) -> Tensor:
        slope = seen[0].grad.float()
        way = nn.functional.normalize(slope.flatten(1)).view_as(slope)
        return states + (PUSH * states.shape[1] ** 0.5 * way).to(states.dtype)

    for hook in (watched, pushed):
        with encoder.embeddings.register_forward_hook(hook):
            yield
