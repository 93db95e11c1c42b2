"""Fine-tune RoBERTa on the open treebanks: `python -m training.annotator.teacher`."""

import random
import time
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy
from transformers import AutoModel, AutoTokenizer

from lexdim.annotate.tokens import NO_HEAD, Role
from training.annotator.labels import RELATION_LABELS, TAGS, Labelled, label
from training.folders import SEED, sources, work_file
from training.treebanks import open_treebanks

ENCODER = "FacebookAI/roberta-base"
LAYERS = 8  # syntax is settled in the middle layers, and the top four cost a third of the time
EPOCHS = 3
BATCH_PIECES = 700
LONGEST = 150  # pieces; longer sentences are left out
REACH = 16  # distances beyond this share one bias


class Pointer(nn.Module):
    """Scores every word of a sentence as the head of every other.

    A word points at itself for none.
    """

    def __init__(self, width: int) -> None:
        super().__init__()
        self.query, self.key = nn.Linear(width, 128), nn.Linear(width, 128)
        self.distance = nn.Linear(width, 2 * REACH + 1)

    def forward(self, states: Tensor, present: Tensor) -> Tensor:
        position = torch.arange(states.shape[1])
        distance = (position[None] - position[:, None]).clamp(-REACH, REACH) + REACH
        scores = self.query(states) @ self.key(states).transpose(1, 2) / 8
        scores = scores + self.distance(states).gather(2, distance.expand(len(states), -1, -1))
        return scores.float().masked_fill(~present[:, None], -1e4)


def roberta(layers: int) -> nn.Module:
    """Without dropout, and with frozen embeddings, since a processor is slow at both."""
    encoder = AutoModel.from_pretrained(
        ENCODER,
        num_hidden_layers=layers,
        add_pooling_layer=False,
        attn_implementation="eager",
        attention_probs_dropout_prob=0.0,
        hidden_dropout_prob=0.0,
    )
    encoder.embeddings.requires_grad_(False)
    return encoder


def teacher_file() -> Path:
    recipe = __file__, Path(__file__).with_name("labels.py")
    return work_file("teacher.pt", *recipe, *sources("treebanks/open/*"))


class Teacher(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.encoder = roberta(LAYERS)
        width = self.encoder.config.hidden_size
        sizes = {"tag": len(TAGS), "relation": len(RELATION_LABELS), "role": len(Role.NAMES)}
        self.classifiers = nn.ModuleDict({name: nn.Linear(width, n) for name, n in sizes.items()})
        self.pointers = nn.ModuleDict({name: Pointer(width) for name in ("parent", "head")})
        self.splitter = AutoTokenizer.from_pretrained(ENCODER, add_prefix_space=True)

    def _split(self, sentences: list[list[str]], **options):
        plain = [[word.translate(_PLAIN_QUOTES)[:30] for word in words] for words in sentences]
        return self.splitter(plain, is_split_into_words=True, **options)

    def batches(self, sentences: list[list[str]], size: int, rng: random.Random) -> list[list[int]]:
        """Indexes of sentences of similar length, so that little time goes on padding."""
        lengths = [len(pieces) for pieces in self._split(sentences).input_ids]
        groups: list[list[int]] = [[]]
        for index in sorted(range(len(lengths)), key=lambda i: lengths[i] + rng.random()):
            if lengths[index] > LONGEST:
                break
            if (len(groups[-1]) + 1) * lengths[index] > size:
                groups.append([])
            groups[-1].append(index)
        rng.shuffle(groups)
        return groups

    def forward(self, sentences: list[list[str]]) -> dict[str, Tensor]:
        pieces = self._split(sentences, padding=True, return_tensors="pt")
        first_piece = np.zeros((len(sentences), max(map(len, sentences))), int)
        for row in range(len(sentences)):
            for piece, word in reversed(list(enumerate(pieces.word_ids(row)))):
                if word is not None:
                    first_piece[row, word] = piece
        index = torch.from_numpy(first_piece)
        states = self.encoder(**pieces).last_hidden_state[torch.arange(len(index))[:, None], index]
        scores = {name: layer(states).float() for name, layer in self.classifiers.items()}
        return scores | {name: layer(states, index > 0) for name, layer in self.pointers.items()}


_PLAIN_QUOTES = str.maketrans("’‘“”", "''\"\"")


def _targets(sentences: list[Labelled], name: str) -> Tensor:
    rows = [getattr(sentence, name).astype(int) for sentence in sentences]
    if name in ("parent", "head"):
        rows = [np.where(row == NO_HEAD, np.arange(len(row)), row) for row in rows]
    return nn.utils.rnn.pad_sequence([torch.from_numpy(row) for row in rows], True, -100)


@torch.no_grad()
def _report(teacher: Teacher, sentences: list[Labelled]) -> None:
    teacher.eval()
    right: dict[str, list[Tensor]] = {}
    for batch in teacher.batches([s.words for s in sentences], 1000, random.Random(SEED)):
        chosen = [sentences[i] for i in batch]
        with torch.autocast("cpu", torch.bfloat16):
            scores = teacher([sentence.words for sentence in chosen])
        for name, score in scores.items():
            target = _targets(chosen, name)
            right.setdefault(name, []).append((score.argmax(-1) == target)[target >= 0])
    print({name: round(torch.cat(flags).float().mean().item(), 4) for name, flags in right.items()})


def main() -> None:
    torch.manual_seed(SEED)
    rng = random.Random(SEED)
    train, held_out = ([s for s in map(label, part) if s.words] for part in open_treebanks())
    teacher = Teacher().train()
    heads = [*teacher.classifiers.parameters(), *teacher.pointers.parameters()]
    encoder = [p for p in teacher.encoder.parameters() if p.requires_grad]
    optimizer = torch.optim.AdamW([{"params": encoder}, {"params": heads}], fused=True)
    words = [sentence.words for sentence in train]
    steps = [batch for _ in range(EPOCHS) for batch in teacher.batches(words, BATCH_PIECES, rng)]
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer,
        [1e-4, 1e-3],
        len(steps),
        pct_start=0.06,
        anneal_strategy="linear",
        cycle_momentum=False,
    )
    began = time.time()
    for step, batch in enumerate(steps):
        chosen = [train[i] for i in batch]
        with torch.autocast("cpu", torch.bfloat16):
            scores = teacher([sentence.words for sentence in chosen])
        loss = sum(
            cross_entropy(score.flatten(0, 1), _targets(chosen, name).flatten())
            * (0.5 if name in ("parent", "relation") else 1)
            for name, score in scores.items()
        )
        loss.backward()
        nn.utils.clip_grad_norm_(encoder + heads, 1.0, foreach=True)
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
        if step % 50 == 0:
            print(
                f"{step}/{len(steps)} loss {loss.item():.3f} {time.time() - began:.0f}s", flush=True
            )
    torch.save(teacher.state_dict(), teacher_file())
    _report(teacher, held_out)


if __name__ == "__main__":
    main()
