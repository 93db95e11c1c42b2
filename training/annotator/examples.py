"""The student's examples as flat arrays: gold treebanks and the teacher's labels."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from lexdim.annotate import features
from lexdim.annotate.features import GAP, NOUN_OFFSETS, Shape
from lexdim.annotate.network import Verdict
from lexdim.annotate.tokenizer import tokenize
from lexdim.annotate.tokens import NO_HEAD, Role, WordClass
from lexdim.english.morphology import are_quantifiers
from lexdim.english.words import Words
from training.annotator.labels import CLASS_OF_TAG, label
from training.annotator.silver import silver_files
from training.folders import finished
from training.treebanks import Sentence

LABELS = ("tag", "relation", "parent", "role", "head")
PARENT_REACH = 8
IGNORED = -100


@dataclass
class Examples:
    lengths: np.ndarray  # of the sentences
    columns: dict[str, np.ndarray]  # one row per token

    @classmethod
    def joined(cls, parts: list["Examples"]) -> "Examples":
        columns = {
            name: np.concatenate([p.columns[name] for p in parts]) for name in parts[0].columns
        }
        return cls(np.concatenate([part.lengths for part in parts]), columns)

    def batch(
        self, sentences: np.ndarray, rng: np.random.Generator | None
    ) -> dict[str, np.ndarray]:
        """The sentences end to end. With `rng`, some lose their case, last mark or ending."""
        if not hasattr(self, "starts"):
            self.starts = np.cumsum(self.lengths) - self.lengths
        starts, lengths = self.starts[sentences], self.lengths[sentences]
        opens = np.ones(len(sentences), bool)
        if rng:
            ends_in_mark = self.columns["shape"][starts + lengths - 1] == Shape.MARK
            lengths = lengths - (ends_in_mark & (lengths > 1) & (rng.random(len(lengths)) < 0.1))
            opens[1:] = rng.random(len(lengths) - 1) > 0.02
        offsets = np.arange(lengths.sum()) - np.repeat(np.cumsum(lengths) - lengths, lengths)
        batch = {
            name: column[np.repeat(starts, lengths) + offsets]
            for name, column in self.columns.items()
        }
        batch["sentence"] = np.repeat(np.cumsum(opens), lengths)
        batch["row"] = np.arange(len(offsets)) + GAP * batch["sentence"]
        if rng:
            case = batch["shape"] % Shape.HYPHENATED
            loses_case = np.repeat(rng.random(len(lengths)) < 0.15, lengths) & (case <= Shape.UPPER)
            batch["shape"] = batch["shape"] - case * loses_case
            # Reviewers capitalize or shout single words.
            stressed = (case == Shape.LOWER) & ~loses_case & (rng.random(len(case)) < 0.004)
            batch["shape"] = batch["shape"] + stressed * rng.integers(1, 3, len(case))
        return batch


def _examples(table: pl.DataFrame) -> Examples:
    """From rows of `text` and LABELS, in which a word that has no head points at itself."""
    texts = table["text"].str.replace_all(r"\s", " ")
    spans = tokenize("\n".join(texts), lines=True)
    ends = (texts.str.len_chars() + 1).cum_sum().to_numpy()
    sentence = np.searchsorted(ends, spans.start, side="right")
    lengths = table["tag"].list.len().to_numpy().astype(int)
    # A sentence cut from its paragraph is very rarely split differently.
    agrees = np.bincount(sentence, minlength=len(table)) == lengths
    if not agrees.all():
        return _examples(table.filter(agrees))

    tag, relation, parent, role, head = (table[name].explode().to_numpy() for name in LABELS)
    position = np.arange(len(spans))
    within = position - np.repeat(np.cumsum(lengths) - lengths, lengths)
    offset = head - within
    form = features.form_index().find(spans.key)
    word_class = CLASS_OF_TAG[tag]
    is_quantifier = are_quantifiers(Words(np.maximum(form, 0)))
    is_adjective = word_class == WordClass.ADJECTIVE

    verdict = word_class.copy()
    verdict[is_adjective & (role == Role.PREDICATIVE)] = Verdict.PREDICATIVE
    is_attributive = is_adjective & (role == Role.ATTRIBUTIVE)
    verdict[is_attributive] = Verdict.ATTRIBUTIVE
    has_noun = is_attributive & (word_class[position + offset] == WordClass.NOUN)
    for index, noun_offset in enumerate(NOUN_OFFSETS):
        verdict[has_noun & (offset == noun_offset)] = Verdict.FIRST_PAIR + index
    modifies = (role == Role.MODIFIER) * offset
    return Examples(
        lengths,
        {
            "form": form.astype(np.int32),
            "shape": features.shapes(spans, form),
            "affixes": features.affixes(spans.octets, spans.first, spans.length).astype(np.int16),
            "tag": tag.astype(np.int8),
            "word_class": word_class.astype(np.int8),
            "relation": relation.astype(np.int8),
            "parent": (np.clip(parent - within, -PARENT_REACH, PARENT_REACH) + PARENT_REACH).astype(
                np.int8
            ),
            "verdict": np.where(is_quantifier, IGNORED, verdict).astype(np.int8),
            "modified": np.c_[np.roll(modifies == 1, 1), np.roll(modifies == -1, -1)],
        },
    )


def gold_examples(sentences: list[Sentence]) -> Examples:
    rows = []
    for labelled in map(label, sentences):
        own = np.arange(len(labelled.words))
        labels = {name: getattr(labelled, name) for name in LABELS}
        for name in ("parent", "head"):
            labels[name] = np.where(labels[name] == NO_HEAD, own, labels[name])
        if len(own):
            rows.append({"text": labelled.text} | {name: labels[name].tolist() for name in LABELS})
    return _examples(pl.DataFrame(rows))


def silver_examples() -> list[Examples]:
    paths = (finished(path, "training.annotator.silver") for path in silver_files().values())
    return [_examples(pl.read_parquet(path)) for path in paths]
