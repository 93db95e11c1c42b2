"""The labelled sentences that the readers learn from, as lexdim's own tokens."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import polars as pl

from lexdim.annotate.annotator import annotate_documents
from lexdim.english.words import Words
from lexdim.lexicon.norms import default_norms
from lexdim.models.concreteness import concreteness
from lexdim.models.readers.fast import plain_form_ids, tags_of, vector_rows
from lexdim.models.readers.judgement import LONGEST_TOKEN
from training import judgements
from training.corpus import paragraphs_of
from training.folders import MODELS, SHIPPED, sources

HERE = Path(__file__).parent
# A model's ideas of `nonliteral`: of words that were drawn, and of words written to show both uses.
MODEL_LABELS = ("figurative", "contrasted")
LABELS = ("nonliteral", "opinion", "sense", *MODEL_LABELS)  # what a word can be labelled with
SENTENCE_OPINION = (0.0, 0.15, 0.5, 0.85, 1.0)  # for the labels 0 to 4
WORD_MARKS = {"+": ("opinion", 1.0), "~": ("opinion", 0.5), "*": ("nonliteral", 1.0)}


@dataclass
class Example:
    source: str
    text: str
    is_dev: bool
    opinion: float | None = None
    spans: list[tuple[int, int, str, float]] = field(default_factory=list)  # later ones win

    def everywhere(self, label: str) -> "Example":
        """Say that every word which no span marks has a 0 for this label."""
        self.spans.insert(0, (0, len(self.text), label, 0.0))
        return self


def _is_dev(key: str, folds: int = 12) -> bool:
    return judgements.fold_of(pl.Series([key]), folds)[0] == 0


def _vua() -> Iterator[Example]:
    for part in ("train", "dev"):
        sentences, words = judgements.vua(part)
        examples = [Example("vua", text, part == "dev") for text in sentences]
        for doc, start, end in words.filter("label").select("doc", "start", "end").iter_rows():
            examples[doc].spans.append((start, end, "nonliteral", 1.0))
        yield from (example.everywhere("nonliteral") for example in examples)


def _newssd() -> Iterator[Example]:
    for part in ("train", "val"):
        for text, label in judgements.newssd(part).iter_rows():
            yield Example("newssd", text, part == "val" or _is_dev(text, 6), float(label))


def _located(name: str) -> Iterator[tuple[str, dict]]:
    """The label files hold places in the corpus, and none of its text."""
    for (file,), rows in pl.read_csv(HERE / name).group_by("file", maintain_order=True):
        paragraphs = paragraphs_of(file)
        for row in rows.iter_rows(named=True):
            yield paragraphs[row["line"]][row["start"] : row["end"]], row


def _opinions() -> Iterator[Example]:
    for text, row in _located("model-labelled-opinions.csv"):
        spans = [
            (int(start), int(end), *WORD_MARKS[mark])
            for mark, start, end in re.findall(r"([+~])(\d+)-(\d+)", row["words"] or "")
        ]
        opinion = SENTENCE_OPINION[row["label"]]
        yield Example("opinions", text, _is_dev(text), opinion, spans).everywhere("opinion")


def _senses() -> Iterator[Example]:
    for text, row in _located("model-labelled-senses.csv"):
        place = row["word_start"], row["word_end"]
        spans = [(*place, "sense", row["concreteness"]), (*place, "figurative", row["nonliteral"])]
        # By the word's first letters, so that the dev part has words of its own.
        yield Example("senses", text, _is_dev(text[slice(*place)].lower()[:3]), None, spans)


def _written() -> Iterator[Example]:
    lines = (HERE / "model-written-sentences.txt").read_text(encoding="utf-8").splitlines()
    for number, line in enumerate(line for line in lines if not line.startswith("#")):
        label, _, marked = line.partition(" ")
        text, spans = "", []
        for mark, part in re.findall(r"([+~*]?)([^+~*]+)", marked):
            if mark and (word := re.match(r"[\w-]+", part)):
                spans.append((len(text), len(text) + word.end(), *WORD_MARKS[mark]))
            text += part
        is_dev = _is_dev(str(number // 10))  # neighbours are minimal pairs
        if label == "-":
            yield Example("written figures", text, is_dev, None, spans).everywhere("nonliteral")
        else:
            opinion = SENTENCE_OPINION[int(label)]
            yield Example("written opinions", text, is_dev, opinion, spans).everywhere("opinion")


def _uses() -> Iterator[Example]:
    _, *groups = (HERE / "model-written-uses.txt").read_text(encoding="utf-8").split("\n\n")
    for group in groups:
        for line in group.splitlines():
            text, spans = "", []
            for mark, word, sense, rest in re.findall(
                r"([*=])([\w-]+)(?:\{(.+?)\})?|([^*=]+)", line
            ):
                place = len(text), len(text) + len(word)
                spans += [(*place, "contrasted", float(mark == "*"))] if mark else []
                spans += [(*place, "sense", float(sense))] if sense else []
                text += word + rest
            yield Example("written uses", text, _is_dev(group), None, spans)


def example_files() -> list[Path]:
    """All that the examples are made from."""
    labelled = [*sources("labelled/[Vv][Uu][Aa]*"), *sources("labelled/newssd-[tv][ra]*")]
    return [Path(__file__), *sorted(HERE.glob("model-*")), *labelled, SHIPPED / "annotator"]


def labelled_examples() -> list[Example]:
    return [*_vua(), *_newssd(), *_opinions(), *_senses(), *_written(), *_uses()]


def tokens_of(texts: list[str]) -> pl.DataFrame:
    """A row for each token, with all that either reader is told of it."""
    parts = []
    for document, batch in annotate_documents(texts):
        tokens = batch.tokens
        columns = {
            "doc": document,
            "start": batch.start,
            "spelled": batch.spans.spelled(LONGEST_TOKEN),
            "form": Words(plain_form_ids().take(tokens.form.ids, mode="clip"), [""]).series(),
            "lemma": tokens.lemma.series(),
            "word_class": tokens.word_class,
            "tag": tags_of(batch),
            "vector_row": vector_rows(MODELS.table, tokens, np.arange(len(tokens))),
            "rating": concreteness(MODELS.table, default_norms(), tokens.form, tokens.lemma).value,
        }
        parts.append(pl.DataFrame(columns))
    return pl.concat(parts)


def as_sentences(examples: list[Example]) -> pl.DataFrame:
    """A row for each example, with a list of its tokens' values in each column. NaN is no label."""
    tokens = tokens_of([example.text for example in examples])
    doc, start = tokens["doc"].to_numpy(), tokens["start"].to_numpy()
    labels = {name: np.full(len(tokens), np.nan, np.float32) for name in LABELS}
    bounds = doc.searchsorted(np.arange(len(examples) + 1))
    for example, first, after in zip(examples, bounds, bounds[1:], strict=False):
        for begin, end, name, value in example.spans:
            labels[name][slice(*first + start[first:after].searchsorted([begin, end]))] = value
    about = pl.DataFrame(
        [(example.source, example.is_dev, example.opinion) for example in examples],
        {"source": str, "is_dev": bool, "sentence_opinion": float},
        orient="row",
    ).with_columns(pl.col("sentence_opinion").fill_null(np.nan))
    rows = tokens.with_columns(**labels).group_by("doc", maintain_order=True).all()
    return rows.hstack(about[rows["doc"]])
