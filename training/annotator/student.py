"""Train the shipped network: `python -m training.annotator.student [EPOCHS]`."""

import sys
import time
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from lexdim.annotate.features import AFFIX_BITS, GAP, WINDOW, Shape
from lexdim.annotate.network import SHAPE_WIDTH, WIDTH, Verdict
from lexdim.annotate.tokens import WordClass
from lexdim.english.words import listed_count
from training.annotator.examples import (
    IGNORED,
    PARENT_REACH,
    Examples,
    gold_examples,
    silver_examples,
)
from training.annotator.labels import RELATION_LABELS, TAGS
from training.annotator.silver import silver_files
from training.annotator.word_types import word_types
from training.folders import SEED, SHIPPED, sources, work_file
from training.treebanks import open_treebanks

EPOCHS = 24
GOLD_REPEATS = 3
BATCH_SENTENCES = 256
FREE_EMBEDDINGS = 12_000  # the commonest forms, which occur often enough to learn their own quirks
INPUT_LIMIT = 3.0  # inputs and activations are clipped, so that they fit in eight bits
ACTIVATION_LIMIT = 8.0
DOUBT = 4.0  # the second stage learns from every token this close to being called an adjective
AUXILIARY = {"tag": len(TAGS), "relation": len(RELATION_LABELS), "parent": 2 * PARENT_REACH + 1}


def _activate(values: Tensor) -> Tensor:
    return functional.hardtanh(values, 0, ACTIVATION_LIMIT)


class Student(nn.Module):
    def __init__(self, type_features: np.ndarray) -> None:
        super().__init__()
        width = WIDTH - SHAPE_WIDTH
        self.type_features = torch.from_numpy(type_features).bfloat16()
        self.type_encoder = nn.Sequential(
            nn.Linear(type_features.shape[1], 256), nn.ReLU(), nn.Linear(256, width)
        )
        self.free = nn.Embedding(FREE_EMBEDDINGS + 1, width, padding_idx=FREE_EMBEDDINGS)
        self.affix = nn.Embedding(1 << AFFIX_BITS, width)
        self.shape = nn.Embedding(Shape.COUNT, SHAPE_WIDTH)
        self.convolutions = nn.ModuleList(nn.Linear(3 * WIDTH, WIDTH) for _ in range(GAP))
        self.word_class = nn.Linear(WIDTH, len(WordClass.NAMES))
        self.auxiliary = nn.Sequential(
            nn.Linear(WIDTH, 96), nn.ReLU(), nn.Linear(96, sum(AUXILIARY.values()))
        )
        sizes = [len(WINDOW) * WIDTH, 256, 192, Verdict.COUNT + 2]
        self.second = nn.ModuleList(map(nn.Linear, sizes[:-1], sizes[1:]))
        with torch.no_grad():
            self.free.weight.zero_()
            self.affix.weight.mul_(0.05)
            for layer in self.convolutions[1:]:
                layer.weight[:, WIDTH : 2 * WIDTH] += 0.8 * torch.eye(WIDTH)

    def embed(self, rank: Tensor, affixes: Tensor) -> Tensor:
        """`rank` is a form's place among the embedded ones, or -1 for none."""
        ranks, position = rank.unique(return_inverse=True)
        own = self.type_encoder(self.type_features[ranks].to(self.free.weight.dtype))
        own = (own + self.free(ranks.clamp(0, FREE_EMBEDDINGS))) * (ranks >= 0)[:, None]
        summed = own.index_select(0, position) + functional.embedding_bag(
            affixes, self.affix.weight, mode="sum"
        )
        return functional.hardtanh(summed, -INPUT_LIMIT, INPUT_LIMIT)

    def forward(self, batch: dict[str, Tensor]) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        shapes = functional.hardtanh(self.shape(batch["shape"]), -INPUT_LIMIT, INPUT_LIMIT)
        inputs = torch.cat([self.embed(batch["rank"], batch["affixes"]), shapes], 1).bfloat16()
        # Sizes are rounded up, because each new one makes the matrix library compile a kernel.
        rows = -(-(int(batch["row"][-1]) + GAP + 1) // 256) * 256
        states = inputs.new_zeros(rows + 2 * GAP, WIDTH).index_copy(0, batch["row"] + GAP, inputs)
        for layer in self.convolutions:
            states = _activate(layer(torch.cat([states[:-2], states[1:-1], states[2:]], 1)))
        first = torch.cat([self.word_class(states), self.auxiliary(states)], 1)
        classes, auxiliary = (
            first.index_select(0, batch["row"]).float().tensor_split([len(WordClass.NAMES)], 1)
        )

        is_doubtful = classes[:, WordClass.ADJECTIVE] > classes.max(1).values - DOUBT
        if self.training:
            is_doubtful |= batch["word_class"] == WordClass.ADJECTIVE
        doubtful = (is_doubtful & (batch["verdict"] != IGNORED)).nonzero()[:2048, 0]
        padded = functional.pad(doubtful, (0, -len(doubtful) % 64))
        window = padded[:, None] + torch.from_numpy(WINDOW)
        near = window.clamp(0, len(classes) - 1)
        inside = (near == window) & (batch["sentence"][near] == batch["sentence"][padded, None])
        seen = states.index_select(0, batch["row"][near].flatten()) * inside.view(-1, 1)
        hidden = seen.view(len(padded), -1)
        for layer in self.second[:-1]:
            hidden = _activate(layer(hidden))
        return classes, auxiliary, doubtful, self.second[-1](hidden)[: len(doubtful)].float()


def _loss(student: Student, batch: dict[str, Tensor]) -> Tensor:
    classes, auxiliary, doubtful, verdicts = student(batch)
    loss = functional.cross_entropy(classes, batch["word_class"])
    for name, scores in zip(AUXILIARY, auxiliary.split(list(AUXILIARY.values()), 1), strict=True):
        loss = loss + 0.15 * functional.cross_entropy(scores, batch[name])
    loss = loss + 0.7 * functional.cross_entropy(verdicts[:, :-2], batch["verdict"][doubtful])
    modified = batch["modified"][doubtful].float()
    return loss + 0.3 * functional.binary_cross_entropy_with_logits(verdicts[:, -2:], modified)


def _tensors(examples: Examples, sentences, rank_of_form, rng=None) -> dict[str, Tensor]:
    batch = examples.batch(sentences, rng)
    batch["rank"] = rank = rank_of_form[batch["form"]]
    if rng:  # rare words stand in for unknown ones
        rank[rng.random(len(rank)) < 0.25 * rank / (rank + 15_000)] = -1
    return {name: torch.from_numpy(column.astype(np.int64)) for name, column in batch.items()}


@torch.no_grad()
def _report(student: Student, examples: Examples, rank_of_form: np.ndarray) -> str:
    student.eval()
    right = found = wanted = right_classes = 0
    for sentences in np.array_split(np.arange(len(examples.lengths)), 20):
        batch = _tensors(examples, sentences, rank_of_form)
        classes, _, doubtful, verdicts = student(batch)
        verdict = verdicts[:, :-2].argmax(1)
        is_pair = verdict >= Verdict.FIRST_PAIR
        right += int((is_pair & (verdict == batch["verdict"][doubtful])).sum())
        found += int(is_pair.sum())
        wanted += int((batch["verdict"] >= Verdict.FIRST_PAIR).sum())
        right_classes += int((classes.argmax(1) == batch["word_class"]).sum())
    student.train()
    return (
        f"classes {right_classes / examples.lengths.sum():.4f} pairs "
        f"{2 * right / (found + wanted):.4f}"
    )


def student_file() -> Path:
    labels = *silver_files().values(), *sources("treebanks/open/*")
    return work_file("student.pt", __file__, SHIPPED / "english", *labels)


def main(epochs: int = EPOCHS) -> None:
    torch.manual_seed(SEED)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    rng = np.random.default_rng(SEED)
    gold, held_out = map(gold_examples, open_treebanks())
    examples = Examples.joined([gold] * GOLD_REPEATS + silver_examples())
    ids, type_features = word_types()
    rank_of_form = np.full(listed_count() + 1, -1)
    rank_of_form[ids] = np.arange(len(ids))

    student = Student(type_features)
    optimizer = torch.optim.AdamW(
        student.parameters(), betas=(0.9, 0.98), weight_decay=0.08, fused=True
    )
    batches = len(examples.lengths) // BATCH_SENTENCES
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer,
        3e-3,
        epochs * batches,
        pct_start=0.03,
        anneal_strategy="linear",
        cycle_momentum=False,
    )
    print(f"{examples.lengths.sum():,} tokens", flush=True)
    began = time.time()
    for epoch in range(epochs):
        with torch.autocast("cpu", torch.bfloat16, cache_enabled=False):
            for sentences in np.array_split(rng.permutation(len(examples.lengths)), batches):
                _loss(student, _tensors(examples, sentences, rank_of_form, rng)).backward()
                optimizer.step()
                optimizer.zero_grad(set_to_none=False)
                schedule.step()
            print(
                epoch,
                _report(student, held_out, rank_of_form),
                f"{time.time() - began:.0f}s",
                flush=True,
            )
    torch.save(student.state_dict(), student_file())


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
