"""Treebank sentences with each word's place in the sentence's raw text."""

import lzma
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from training.folders import sources


@dataclass
class Word:
    form: str
    upos: str
    xpos: str
    parent: int  # a position in the sentence; -1 for the root
    relation: str
    start: int
    end: int


@dataclass
class Sentence:
    document: str
    text: str
    words: list[Word]


def read_treebank(path: Path) -> Iterator[Sentence]:
    document = ""
    for block in lzma.decompress(path.read_bytes()).decode().strip().split("\n\n"):
        lines = block.split("\n")
        comments = dict(
            line[2:].split(" = ", 1) for line in lines if line[0] == "#" and " = " in line
        )
        document = comments.get("newdoc id", document)
        rows = [line.split("\t") for line in lines if line[0] != "#"]
        yield Sentence(document, comments["text"], _locate(rows, comments["text"]))


def _locate(rows: list[list[str]], text: str) -> list[Word]:
    words = []
    position = range_start = range_end = last_in_range = 0
    for number, form, _, upos, xpos, _, parent, relation, *_ in rows:
        if "." in number:
            continue
        if "-" in number:
            range_start = text.index(form, position)
            range_end, last_in_range = range_start + len(form), int(number.split("-")[1])
            continue
        if int(number) <= last_in_range:
            start = max(text.find(form, max(position, range_start), range_end), range_start)
            position = range_end if int(number) == last_in_range else start + len(form)
        else:
            start = text.index(form, position)
            position = start + len(form)
        words.append(Word(form, upos, xpos, int(parent) - 1, relation, start, position))
    return words


def open_treebanks() -> tuple[list[Sentence], list[Sentence]]:
    """Sentences to train on, and EWT's dev and test documents, on which settings are chosen."""
    lists = sources("treebanks/open/*-doc-ids.txt")
    held_out = {name for path in lists for name in path.read_text().split()}
    sentences = [s for path in sources("treebanks/open/*.conllu.xz") for s in read_treebank(path)]
    return (
        [sentence for sentence in sentences if sentence.document not in held_out],
        [sentence for sentence in sentences if sentence.document in held_out],
    )
