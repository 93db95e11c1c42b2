"""Train the large reader: `python -m training.reader.large`.

One set of adapters learns every task at once. Settings were chosen on the dev slices that
`examples.py` sets aside, which also calibrate the probabilities.
"""

import random

import numpy as np
import polars as pl
import torch
from sklearn.linear_model import LogisticRegression
from torch import Tensor, nn
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.nn.functional import binary_cross_entropy_with_logits

from lexdim.annotate.tokens import WordClass
from lexdim.models.fitted import SHIPPED_MODELS
from lexdim.models.readers.encoder import find_encoder, load_encoder
from lexdim.models.readers.judgement import as_rating, sense_concreteness
from lexdim.models.readers.large_network import LargeNetwork, split_into_pieces
from training.folders import SEED, whole_or_not, work_file
from training.reader.dev import calibrate, labelled_words, report
from training.reader.disturbing import adversarial_turns, disturb
from training.reader.examples import (
    HERE,
    MODEL_LABELS,
    as_sentences,
    example_files,
    labelled_examples,
)

# Each source's passes, and how far through the run they last. The human labels have the last word.
PASSES = {
    "vua": (4, 1.0),
    "newssd": (3, 1.0),
    "opinions": (2, 0.97),
    "senses": (2, 0.85),
    "written opinions": (2, 0.9),
    "written figures": (2, 0.9),
    "written uses": (2, 0.92),
}
WEIGHTS = {
    "nonliteral": 1.0,
    "figurative": 0.7,
    "contrasted": 0.7,
    "opinion": 0.4,
    "sentence": 1.5,
    "sense": 2.5,
    "rating": 0.04,
}
RATE, UP_RATE = 5e-4, 1e-3  # the adapters' second halves start at 0, and need more
BATCH_PIECES, POOL = 560, 1500
AVERAGED = 0.997  # the weights that ship are a running mean over the steps
LOWER_CASED, SPACED_OUT = 0.12, 0.05  # shares of sentences, as people and tokenizers write them
WEIGHT_DECAY = 0.2
_READIER_SPEED = 10  # lets the offsets learn at the adapters' rate


def _varied(row: dict, rng: random.Random) -> dict:
    spelled, chance = row["spelled"], rng.random()
    if chance < LOWER_CASED:
        spelled = [token.lower() for token in spelled]
    if LOWER_CASED - SPACED_OUT / 2 < chance < LOWER_CASED + SPACED_OUT / 2:
        spelled = [
            token if token[0] in " '" or token == "n't" else f" {token}" for token in spelled
        ]
    return row | {"spelled": spelled}


def _batches(rows: list[dict], splitter) -> list[list[dict]]:
    pieces = split_into_pieces(splitter, [row["spelled"] for row in rows])
    batches = []
    for row, own in sorted(zip(rows, pieces, strict=True), key=lambda both: len(both[1].ids)):
        if not batches or (len(batches[-1]) + 1) * len(own.ids) > BATCH_PIECES:
            batches.append([])
        batches[-1].append(row | {"pieces": own})
    return batches


def _steps(sentences: pl.DataFrame, splitter) -> list[list[dict]]:
    rng, timed = random.Random(SEED), []
    for row in sentences.filter(~pl.col("is_dev")).iter_rows(named=True):
        # VUA has thousands of turns such as "Mm.", which teach nothing.
        if row["source"] != "vua" or max(row["word_class"]) >= WordClass.NOUN:
            passes, end = PASSES[row["source"]]
            timed += [((n + rng.random()) / passes * end, _varied(row, rng)) for n in range(passes)]
    rows, steps = [row for _, row in sorted(timed, key=lambda both: both[0])], []
    for start in range(0, len(rows), POOL):
        pool, batches = rows[start : start + POOL], []
        for is_vua in (True, False):  # apart, since only VUA's batches get a second turn
            batches += _batches([r for r in pool if (r["source"] == "vua") == is_vua], splitter)
        steps += rng.sample(batches, len(batches))
    return steps


def _loss(network: LargeNetwork, batch: list[dict], readier: Tensor) -> Tensor:
    """`readier` is how much more readily than VUA each of MODEL_LABELS calls a word non-literal."""

    def column(name: str) -> Tensor:
        return torch.tensor([value for row in batch for value in row[name]])

    def cross_entropy(scores: Tensor, labels: Tensor, weight=1.0) -> Tensor:
        weights = weight * ~labels.isnan()
        return binary_cross_entropy_with_logits(
            scores, labels.nan_to_num(), weights, reduction="sum"
        )

    def squared(values: Tensor, labels: Tensor, where: Tensor) -> Tensor:
        return ((values - labels.nan_to_num()) ** 2 * (where & ~labels.isnan())).sum()

    words, sentences = network([row["pieces"] for row in batch])
    nonliteral, opinion, sense, doubt = words.T
    is_content, rating = column("word_class") >= WordClass.NOUN, column("rating")
    own = as_rating(sense.sigmoid())
    in_context = sense_concreteness(rating.nan_to_num(), own, doubt.sigmoid())
    is_literal = sum(column(name).nan_to_num() for name in ("nonliteral", *MODEL_LABELS)) == 0
    losses = {
        "nonliteral": cross_entropy(nonliteral, column("nonliteral"), 0.5 + 0.5 * is_content),
        **{
            name: cross_entropy(nonliteral + _READIER_SPEED * more, column(name))
            for name, more in zip(MODEL_LABELS, readier, strict=True)
        },
        "opinion": cross_entropy(opinion, column("opinion")),
        "sentence": cross_entropy(
            sentences,
            torch.tensor([row["sentence_opinion"] for row in batch]),
            torch.tensor([1.0 + (row["source"] == "newssd") for row in batch]),
        ),
        "sense": squared(in_context, column("sense"), ~rating.isnan()),
        "rating": squared(own, rating, is_content & is_literal & column("sense").isnan()),
    }
    return sum(WEIGHTS[name] * loss for name, loss in losses.items()) / BATCH_PIECES


@torch.inference_mode()
def judged(network: LargeNetwork, splitter, sentences: pl.DataFrame) -> pl.DataFrame:
    """The sentences, with the network's `word_scores` and `sentence_score`."""
    network.eval()
    found = []
    for batch in _batches(sentences.select("doc", "spelled").to_dicts(), splitter):
        words, wholes = network([row["pieces"] for row in batch])
        parts = words.split([len(row["spelled"]) for row in batch])
        found += zip(
            (r["doc"] for r in batch), map(Tensor.tolist, parts), wholes.tolist(), strict=True
        )
    network.train()
    scores = pl.DataFrame(found, ["doc", "word_scores", "sentence_score"], orient="row")
    return sentences.join(scores, "doc", maintain_order="left")


def train(sentences: pl.DataFrame, checkpoint) -> tuple[LargeNetwork, pl.DataFrame]:
    """The network, and its scores on the dev slices. It resumes from the checkpoint."""
    torch.manual_seed(SEED)
    encoder, splitter = load_encoder(find_encoder(None))
    network = LargeNetwork(encoder.bfloat16()).train()
    disturb(encoder, splitter)
    weights = {name: p for name, p in network.named_parameters() if p.requires_grad}
    weights["readier"] = nn.Parameter(torch.zeros(len(MODEL_LABELS)))
    groups = [[p for name, p in weights.items() if name.endswith(".up") == up] for up in (0, 1)]
    optimizer = torch.optim.AdamW(
        [{"params": group} for group in groups], weight_decay=WEIGHT_DECAY, fused=True
    )
    mean = {name: p.detach().clone() for name, p in weights.items()}
    steps, done, dev = _steps(sentences, splitter), 0, sentences.filter("is_dev")
    if checkpoint.exists():
        done, saved, mean, state, random_state = torch.load(checkpoint)
        network.load_state_dict(saved, strict=False)
        weights["readier"].data = saved["readier"].data
        optimizer.load_state_dict(state)
        torch.set_rng_state(random_state)
    for step, batch in enumerate(steps[done:], done + 1):
        for group, rate in zip(optimizer.param_groups, (RATE, UP_RATE), strict=True):
            group["lr"] = rate * min(step / (0.05 * len(steps)), 1.1 - step / len(steps))
        for _ in adversarial_turns(encoder) if batch[0]["source"] == "vua" else range(1):
            with sdpa_kernel(SDPBackend.MATH):  # the fused kernel's backward pass is slow on a CPU
                _loss(network, batch, weights["readier"]).backward()
        nn.utils.clip_grad_norm_(weights.values(), 1.0, foreach=True)
        optimizer.step()
        optimizer.zero_grad()
        for name, weight in weights.items():
            mean[name].lerp_(weight.detach(), max(1 - AVERAGED, 1 / step))
        if step % 200 == 0 or step == len(steps):
            state = step, weights, mean, optimizer.state_dict(), torch.get_rng_state()
            with whole_or_not(checkpoint) as part:
                torch.save(state, part)
            print(f"step {step} of {len(steps)}", flush=True)
    network.load_state_dict(mean, strict=False)
    return network, judged(network, splitter, dev)


def _habits(counted: pl.DataFrame) -> np.ndarray:
    """A lemma's log odds in VUA, and how well known it is. Both are 0 if VUA lacks it."""
    uses, marks = (counted[name].fill_null(0).to_numpy() for name in ("uses", "marks"))
    return np.c_[np.log1p(marks / 0.3) - np.log1p((uses - marks) / 2), np.log1p(uses)]


def save(network: LargeNetwork, taught: pl.DataFrame, dev: pl.DataFrame) -> None:
    """`nonliteral` is calibrated here, together with how VUA's annotators treat each lemma."""
    marked = (
        taught.filter(source="vua").select("lemma", "nonliteral").explode("lemma", "nonliteral")
    )
    counted = (
        marked.group_by("lemma").agg(uses=pl.len(), marks=pl.col("nonliteral").sum()).sort("lemma")
    )
    words, scores = labelled_words(dev, "nonliteral", "vua")
    habits = _habits(words.join(counted, "lemma", "left", maintain_order="left"))
    line = LogisticRegression().fit(np.c_[scores[:, 0], habits], words["nonliteral"])
    slope, *of_habits = line.coef_[0]
    calibrate(network.word_head[-1], slope, line.intercept_[0])
    weights = {
        name: p.detach().numpy().astype(np.float16)
        for name, p in network.named_parameters()
        if p.requires_grad
    }
    np.savez_compressed(
        SHIPPED_MODELS / "large-reader.npz",
        **weights,
        lemmas=counted["lemma"].to_numpy().astype(str),
        habits=(_habits(counted) @ of_habits).astype(np.float16),
    )


def main() -> None:
    checkpoint = work_file("large-reader.pt", __file__, HERE / "disturbing.py", *example_files())
    sentences = as_sentences(labelled_examples())
    network, dev = train(sentences, checkpoint)
    print(report(dev))
    save(network, sentences.filter(~pl.col("is_dev")), dev)


if __name__ == "__main__":
    main()
