"""Train the fast reader on what the large one labelled: `python -m training.reader.fast`."""

from dataclasses import dataclass

import numpy as np
import polars as pl
import torch
from scipy.special import expit
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

import lexdim
from lexdim.annotate.tokens import WordClass
from lexdim.english.words import Words, listed_forms
from lexdim.models.readers.judgement import as_rating, sense_concreteness
from lexdim.models.word_table import VECTOR_STEPS
from training.folders import MODELS, SEED, finished
from training.reader.dev import report
from training.reader.distil import part_files
from training.reader.examples import LABELS, as_sentences, labelled_examples
from training.reader.export import export
from training.reader.expressions import base_forms
from training.reader.student import Shape, Student, Vocabulary


@dataclass(frozen=True)
class Settings:
    shape: Shape = Shape()  # noqa: RUF009  (it is frozen)
    epochs: int = 12
    batch: int = 200  # sentences
    rate: float = 3e-3
    word_rate: float = 1e-2
    repeats: int = 2  # of the examples that people or the labelling model labelled
    scarce_repeats: int = 5  # of SCARCE sources, whose like the corpus seldom has
    forms: int = 60_000
    unknown: float = 0.04  # the share of words that lose their own row, so that vectors suffice
    hints: float = 0.03
    sentence: float = 1.5
    opinion: float = 0.5
    sense: float = 0.7


SCARCE = ("newssd", "written uses")
INPUTS = ("own_row", "vector_row", "tag", "word_class")


@dataclass(frozen=True)
class Lessons:
    """A value for each token in `columns`, and the sentences as runs of tokens."""

    columns: dict[str, np.ndarray]
    bounds: np.ndarray
    sentence_opinion: np.ndarray
    taught: np.ndarray  # the sentences of one epoch
    dev: pl.DataFrame  # its `doc` is a sentence's number
    forms: pl.Series

    def batch(self, sentences: np.ndarray) -> dict[str, Tensor]:
        first, lengths = self.bounds[sentences], np.diff(self.bounds)[sentences]
        owner = np.repeat(np.arange(len(sentences)), lengths)
        tokens = np.arange(len(owner)) + (first - lengths.cumsum() + lengths)[owner]
        found = {name: values[tokens] for name, values in self.columns.items()}
        found |= {name: found[name].astype(np.int64) for name in INPUTS}
        found |= {"sentence": owner, "sentence_opinion": self.sentence_opinion[sentences]}
        return {name: torch.from_numpy(values) for name, values in found.items()}


def _own_forms(used: pl.Series, most: int) -> pl.Series:
    """The commonest forms, and the other forms of common words."""
    listed = listed_forms().words.to_frame("form")
    listed = listed.with_columns(lemma=base_forms(Words.of(listed["form"])).ids)
    counted = listed.join(used.value_counts(), "form", "left").fill_null(0)
    counted = counted.with_columns(worth=pl.col("count") + pl.col("count").sum().over("lemma") / 8)
    return counted.filter(pl.col("worth") >= 1).sort("worth", "form", descending=True)["form"][
        :most
    ]


def lessons(files: list, settings: Settings) -> Lessons:
    examples = as_sentences(labelled_examples())
    parts = [pl.read_parquet(file).with_columns(part=number) for number, file in enumerate(files)]
    tokens = pl.concat(parts)
    opens = tokens.select(pl.struct("part", "doc").rle_id().diff().fill_null(1) > 0).to_series()
    bounds = np.append(opens.arg_true(), len(tokens)).astype(np.int64)
    nonliteral, opinion, sense, doubt = expit(tokens["scores"].to_numpy().T)
    rating = tokens["rating"].to_numpy().astype(np.float32)
    targets = {
        "nonliteral": nonliteral,
        "opinion": opinion,
        "sense": sense_concreteness(rating, as_rating(sense), doubt),
        "sentence_opinion": expit(tokens["sentence_score"].to_numpy()[bounds[:-1]]),
    }
    # The labelled examples come first. There, half of each target is the label itself.
    of_words = examples.select(LABELS).explode(LABELS)
    labels = of_words.with_columns(pl.col("nonliteral").fill_nan(pl.col("contrasted"))).to_dict()
    labels["sentence_opinion"] = examples["sentence_opinion"]
    for name, target in targets.items():
        known = labels[name].is_not_nan().arg_true().to_numpy()
        target[known] = (target[known] + labels[name].to_numpy()[known]) / 2

    forms = _own_forms(tokens["form"], settings.forms)
    own_row = tokens["form"].replace_strict(forms, np.arange(len(forms)), default=-1)
    columns = {name: tokens[name].to_numpy() for name in (*INPUTS[1:], "hints")}
    columns |= {"own_row": own_row.to_numpy(), "rating": rating}
    repeats = np.where(examples["source"].is_in(SCARCE), settings.scarce_repeats, settings.repeats)
    labelled = np.arange(len(examples)).repeat(repeats * ~examples["is_dev"].to_numpy())
    taught = np.concatenate([labelled, np.arange(len(examples), len(bounds) - 1)])
    dev = examples.with_columns(doc=pl.int_range(pl.len())).filter("is_dev")
    of_sentences = targets.pop("sentence_opinion")
    return Lessons(columns | targets, bounds, of_sentences, taught, dev, forms)


def _student(forms: pl.Series, shape: Shape) -> Student:
    words, table = Words.of(forms), MODELS.table
    rated = lexdim.words(forms).select(pl.col("concreteness") - 3, 4 * pl.col("subjectivity") - 2)
    vocabulary = Vocabulary(
        np.unique(base_forms(words).ids, return_inverse=True)[1],
        table.nearest_rows(words).astype(np.int64),
        rated.fill_null(0).to_numpy().astype(np.float32),
    )
    rows = np.append(np.arange(len(table.index.words)), -1)
    return Student(vocabulary, table.vectors_at(rows) / VECTOR_STEPS, shape)


def _run(student: Student, batch: dict[str, Tensor]) -> tuple[Tensor, Tensor, Tensor]:
    with torch.autocast("cpu", torch.bfloat16):
        return student(*(batch[name] for name in (*INPUTS, "sentence")))


def _loss(student: Student, batch: dict[str, Tensor], settings: Settings) -> Tensor:
    def cross_entropy(scores: Tensor, name: str, where=slice(None)) -> Tensor:
        return binary_cross_entropy_with_logits(scores[where], batch[name][where], reduction="sum")

    is_content = batch["word_class"] >= WordClass.NOUN
    is_forgotten = is_content & (torch.rand(len(is_content)) < settings.unknown)
    batch["own_row"][is_forgotten & (batch["own_row"] > 1000)] = -1
    words, hints, sentences = _run(student, batch)
    nonliteral, opinion, sense, doubt = words.T
    rated = is_content & ~batch["rating"].isnan()
    senses = sense_concreteness(
        batch["rating"][rated], as_rating(sense[rated].sigmoid()), doubt[rated].sigmoid()
    )
    return (
        cross_entropy(nonliteral, "nonliteral", is_content)
        + settings.opinion * cross_entropy(opinion, "opinion", batch["word_class"] > 0)
        + settings.sentence * cross_entropy(sentences, "sentence_opinion")
        + settings.sense * ((senses - batch["sense"][rated]) ** 2).sum()
        + settings.hints * ((hints - batch["hints"][is_content] / 16) ** 2).sum()
    ) / len(words)


@torch.no_grad()
def judged_dev(student: Student, given: Lessons) -> pl.DataFrame:
    words, _, sentences = _run(student, given.batch(given.dev["doc"].to_numpy()))
    parts = words.split(given.dev["word_class"].list.len().to_list())
    return given.dev.with_columns(
        word_scores=pl.Series([part.tolist() for part in parts]), sentence_score=sentences.numpy()
    )


def train(given: Lessons, settings: Settings) -> Student:
    torch.manual_seed(SEED)
    rng, student = np.random.default_rng(SEED), _student(given.forms, settings.shape)
    tables = [student.of_form.weight, student.of_lemma.weight]
    others = [p for p in student.parameters() if not any(p is table for table in tables)]
    optimizers = {
        torch.optim.AdamW(others, weight_decay=0.02, fused=True): settings.rate,
        torch.optim.SparseAdam(tables, betas=(0.5, 0.99), eps=1e-5): settings.word_rate,
    }
    batches = len(given.taught) // settings.batch
    for epoch in range(settings.epochs):
        for step, chosen in enumerate(np.array_split(rng.permutation(given.taught), batches)):
            _loss(student, given.batch(chosen), settings).backward()
            done = (epoch * batches + step + 1) / (settings.epochs * batches)
            for optimizer, rate in optimizers.items():
                optimizer.param_groups[0]["lr"] = rate * min(done / 0.03, 1.005 - done)
                optimizer.step()
                optimizer.zero_grad()
        print(f"epoch {epoch + 1}: {report(judged_dev(student, given))}", flush=True)
    return student


def main() -> None:
    settings = Settings()
    given = lessons([finished(file, "training.reader.distil") for file in part_files()], settings)
    student = train(given, settings)
    export(student, given.forms, judged_dev(student, given))


if __name__ == "__main__":
    main()
