"""Teach the context model: `python -m training.models.metaphor_teacher`.

VUA's training part has few metaphorical adjectives, but many metaphors. RoBERTa learns from all of
them, and then judges pairs in corpus sentences, from which the small model learns.
"""

import random

import numpy as np
import polars as pl
import torch
from torch import Tensor, nn
from transformers import AutoTokenizer

from lexdim.annotate.annotator import annotate_documents
from training import judgements
from training.annotator.silver import sampled_paragraphs
from training.annotator.teacher import ENCODER, roberta
from training.folders import SEED, work_folder

LAYERS = 10
EPOCHS = 3
BATCH_PIECES = 600
PAIRS = 110_000
MOST_PER_ADJECTIVE = 150
BEFORE, AFTER = 3, 2  # tokens around a corpus pair that the teacher reads; more would cost pairs


class Teacher(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.encoder = roberta(LAYERS)
        self.head = nn.Linear(self.encoder.config.hidden_size, 1)
        self.splitter = AutoTokenizer.from_pretrained(ENCODER, add_prefix_space=True)

    def batches(self, texts: list[str], size: int) -> list[np.ndarray]:
        lengths = np.array([len(pieces) for pieces in self.splitter(texts).input_ids])
        batches = [[]]
        for index in np.argsort(lengths, kind="stable"):
            if batches[-1] and (len(batches[-1]) + 1) * lengths[index] > size:
                batches.append([])
            batches[-1].append(index)
        return batches

    def forward(self, texts: list[str], starts: list[list[int]]) -> Tensor:
        """The log odds for the words that begin at these characters of each text."""
        pieces = self.splitter(texts, padding=True, return_tensors="pt")
        places = [
            (row, pieces.char_to_token(row, start) or 0)
            for row, own in enumerate(starts)
            for start in own
        ]
        rows, columns = torch.tensor(places).T
        return self.head(self.encoder(**pieces).last_hidden_state[rows, columns])[:, 0].float()


def _trained() -> Teacher:
    teacher, path = Teacher(), work_folder() / "metaphor-teacher.pt"
    if path.exists():
        teacher.load_state_dict(torch.load(path))
        return teacher
    sentences, words = judgements.vua("train")
    # Short turns of conversation teach nothing about adjectives.
    rows = words.group_by("doc", maintain_order=True).agg("start", "label", "is_target")
    rows = rows.filter(pl.col("label").list.any() | pl.col("is_target").list.any()).to_dicts()
    batches = teacher.batches([sentences[row["doc"]] for row in rows], BATCH_PIECES)
    rng = random.Random(SEED)
    steps = [batch for _ in range(EPOCHS) for batch in rng.sample(batches, len(batches))]
    learning = [parameter for parameter in teacher.parameters() if parameter.requires_grad]
    optimizer = torch.optim.AdamW(learning, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, 6e-5, len(steps), pct_start=0.1, anneal_strategy="linear", cycle_momentum=False
    )
    for step, batch in enumerate(steps):
        chosen = [rows[index] for index in batch]
        labels, is_target = (
            torch.tensor([flag for row in chosen for flag in row[name]]).float()
            for name in ("label", "is_target")
        )
        with torch.autocast("cpu", torch.bfloat16):
            scores = teacher(
                [sentences[row["doc"]] for row in chosen], [row["start"] for row in chosen]
            )
        loss = nn.functional.binary_cross_entropy_with_logits(scores, labels, 1 + 2 * is_target)
        loss.backward()
        nn.utils.clip_grad_norm_(learning, 1.0, foreach=True)
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
        if step % 50 == 0:
            print(f"{step}/{len(steps)} loss {loss.item():.3f}", flush=True)
    torch.save(teacher.state_dict(), path)
    return teacher


def _corpus_pairs() -> pl.DataFrame:
    """Different pairs of many adjectives, each with its paragraph and the words around it."""
    paragraphs = sampled_paragraphs().sort("part", maintain_order=True)["text"].to_list()
    parts = []
    for document, batch in annotate_documents(paragraphs):
        adjectives, nouns = batch.tokens.pairs()
        openings = np.append(np.flatnonzero(batch.opens_sentence), len(document))
        sentence = openings.searchsorted(adjectives, side="right")
        first = np.maximum(np.minimum(adjectives, nouns) - BEFORE, openings[sentence - 1])
        last = np.minimum(np.maximum(adjectives, nouns) + AFTER, openings[sentence] - 1)
        places = {
            "doc": document[adjectives],
            "start": batch.start[adjectives],
            "from": batch.start[first],
            "to": batch.end[last],
        }
        lemmas = {
            "adjective": batch.tokens.lemma[adjectives].series(),
            "noun": batch.tokens.lemma[nouns].series(),
        }
        parts.append(pl.DataFrame(places | lemmas))
    pairs = pl.concat(parts).unique(["adjective", "noun"], keep="first", maintain_order=True)
    pairs = pairs.filter(
        pl.int_range(pl.len()).over("adjective") < MOST_PER_ADJECTIVE,
        pl.len().over("adjective") > 2,
    ).head(PAIRS)
    return pairs.with_columns(text=pl.Series(paragraphs).gather(pairs["doc"]))


def judged_pairs() -> pl.DataFrame:
    """Corpus pairs, as `text` and `start`, with the teacher's `log_odds`."""
    path = work_folder() / "judged-pairs.parquet"
    if not path.exists():
        torch.manual_seed(SEED)
        torch.set_num_threads(1)
        teacher, pairs = _trained().eval().bfloat16(), _corpus_pairs()
        windows = pairs.select(pl.col("text").str.slice("from", pl.col("to") - pl.col("from")))[
            "text"
        ].to_list()
        starts, log_odds = (pairs["start"] - pairs["from"]).to_list(), np.zeros(len(pairs))
        for batch in teacher.batches(windows, 1500):
            with torch.inference_mode():
                log_odds[batch] = teacher(
                    [windows[i] for i in batch], [[starts[i]] for i in batch]
                ).numpy()
        pairs.select("text", "start", "adjective", "noun", log_odds=log_odds).write_parquet(path)
    return pl.read_parquet(path)


if __name__ == "__main__":
    print(judged_pairs())
