"""Training a `PairNetwork`: several small networks side by side, whose scores are averaged."""

from collections.abc import Callable
from dataclasses import dataclass, fields

import numpy as np
import polars as pl
import torch
from torch import Tensor, nn

from lexdim.analysis.pairs import written_pairs
from lexdim.lexicon.evidence import default_evidence
from lexdim.models.fitted import SHIPPED_MODELS
from lexdim.models.pair_inputs import DIMENSIONS, PairInputs
from lexdim.models.pair_network import PairNetwork
from lexdim.models.word_table import VECTOR_STEPS
from training.folders import MODELS, SEED

BATCH, RATE = 256, 4e-3
LARGEST_WEIGHT = 250  # with features of at most 127, every sum stays exact in 32 bits


@dataclass(frozen=True)
class Settings:
    members: int
    hidden: int  # units in each
    steps: int
    decay: float
    noise: float  # added to the vectors, whose spread is 1


@dataclass(frozen=True)
class Examples:
    adjective: np.ndarray
    noun: np.ndarray
    pair: np.ndarray
    target: np.ndarray
    weight: np.ndarray

    @classmethod
    def of(cls, features: PairInputs, extra: np.ndarray | None, target, weight=1.0) -> "Examples":
        pairs = features.pairs
        pair = features.pair if extra is None else np.hstack([features.pair, extra])
        target, weight = np.asarray(target, float), weight * features.is_known
        return cls(
            features.adjectives[pairs.adjective], features.nouns[pairs.noun], pair, target, weight
        )

    @classmethod
    def joined(cls, parts: list["Examples"]) -> "Examples":
        return cls(
            *(np.concatenate([getattr(part, f.name) for part in parts]) for f in fields(cls))
        )

    def __getitem__(self, rows) -> "Examples":
        return Examples(*(getattr(self, field.name)[rows] for field in fields(self)))


def attested_pairs() -> pl.DataFrame:
    """The default lexicon's pairs, as `adjective`, `noun` and `count`."""
    pairs = default_evidence().pairs
    adjectives, nouns = (
        pairs.adjectives.words.gather(pairs.adjective),
        pairs.nouns.words.gather(pairs.noun),
    )
    return pl.DataFrame({"adjective": adjectives, "noun": nouns, "count": pairs.count})


def features_of(table: pl.DataFrame) -> PairInputs:
    return PairInputs.of(MODELS.table, default_evidence(), written_pairs(table)[0])


def train(
    examples: Examples, loss: Callable[[Tensor, Tensor], Tensor], settings: Settings
) -> PairNetwork:
    torch.manual_seed(SEED)
    torch.set_num_threads(1)
    members, width = settings.members, settings.members * settings.hidden
    blocks = [
        torch.from_numpy(block / VECTOR_STEPS).float()
        for block in (examples.adjective, examples.noun, examples.pair)
    ]
    target = torch.tensor(examples.target).float()
    first = nn.ModuleList(
        nn.Linear(block.shape[1], width, bias=block is blocks[2]) for block in blocks
    )
    output, offset = nn.Parameter(torch.randn(width) * 0.1), nn.Parameter(torch.zeros(members))
    groups = [{"params": [*first.parameters(), output]}, {"params": [offset], "weight_decay": 0}]
    optimizer = torch.optim.AdamW(groups, weight_decay=settings.decay, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, RATE, settings.steps, pct_start=0.1)
    noise = torch.randn(4096, DIMENSIONS) * settings.noise
    draws = torch.multinomial(torch.tensor(examples.weight).float(), settings.steps * BATCH, True)
    for rows in draws.view(settings.steps, -1):
        inputs = [block[rows] for block in blocks]
        for words in inputs[:2]:
            start = int(torch.randint(len(noise) - len(rows), ()))
            words[:, :DIMENSIONS] += noise[start : start + len(rows)]
        units = sum(layer(block) for layer, block in zip(first, inputs, strict=True)).relu()
        scores = (units * output).view(len(rows), members, -1).sum(2) + offset
        loss(scores, target[rows, None].expand_as(scores)).backward()
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()

    layers = [layer.weight.detach().numpy().T / VECTOR_STEPS for layer in first]
    last = output.detach().numpy() / members
    step, last_step = (
        max(np.abs(layer).max() for layer in layers) / LARGEST_WEIGHT,
        np.abs(last).max() / 1000,
    )
    whole = [np.rint(weights / step) for weights in (*layers, first[2].bias.detach().numpy())]
    return PairNetwork(
        *whole,
        np.rint(last / last_step).astype(float),
        float(step * last_step),
        offset.mean().item(),
    )


def save(name: str, network: PairNetwork) -> None:
    whole = {
        part: getattr(network, part).astype(np.int32)
        for part in ("adjective", "noun", "pair", "bias", "output")
    }
    np.savez_compressed(
        SHIPPED_MODELS / f"{name}.npz", **whole, scale=network.scale, offset=network.offset
    )
