"""Annotated corpora and n-grams, generated from the raw text. Sizes are bytes, unpacked."""

import gzip
import lzma
import random
from collections.abc import Iterable, Iterator
from functools import cache
from html import escape
from itertools import cycle, groupby, islice
from pathlib import Path

import polars as pl

import lexdim
from benchmarks.inputs.texts import SEED, endless_sentences, kept, up_to
from training.folders import sources

Sentence = list[tuple[str, str, str]]  # each word's form, lemma and word class

_SENTENCES = 50_000  # after these, a corpus repeats
_BNC_FILE_BYTES = 1_500_000  # as is usual there
_TAGS = {  # Universal, Penn, CLAWS5
    "adjective": ("ADJ", "JJ", "AJ0"),
    "noun": ("NOUN", "NN", "NN1"),
    "proper noun": ("PROPN", "NNP", "NP0"),
    "verb": ("VERB", "VB", "VVB"),
    "adverb": ("ADV", "RB", "AV0"),
    "other": ("ADP", "IN", "PRP"),
}
_RELATIONS = dict.fromkeys(_TAGS, "dep") | {"adjective": "amod"}


@cache
def _tagged() -> list[Sentence]:
    tokens = lexdim.score(list(islice(endless_sentences(), _SENTENCES)), per_token=True)
    tokens = tokens.drop_nulls("word_class").filter(~pl.col("token").str.contains(r"\s"))
    rows = tokens.select("doc", "token", "lemma", "word_class").iter_rows()
    return [[row[1:] for row in own] for _, own in groupby(rows, lambda row: row[0])]


def _filled(size: int, parts: Iterable[str]) -> bytes:
    return "".join(up_to(size, parts)).encode()


def _as_conllu(words: Sentence) -> str:
    lines = [f"# text = {' '.join(form for form, *_ in words)}\n"]
    for number, (form, lemma, word_class) in enumerate(words, 1):
        head, relation = (number + 1) % (len(words) + 1), _RELATIONS[word_class]
        tags, feats = _TAGS[word_class], "Number=Sing" if "noun" in word_class else "_"
        lines.append(
            f"{number}\t{form}\t{lemma}\t{tags[0]}\t{tags[1]}\t{feats}\t{head}\t{relation}\t_\t_\n"
        )
    return "".join(lines) + "\n"


def conllu(size: int) -> Path:
    def write(path: Path) -> None:
        path.write_bytes(_filled(size, cycle(map(_as_conllu, _tagged()))))

    return kept(f"generated-{size}.conllu", __file__, write)


@cache
def _real_documents() -> list[str]:
    """In runs of sentences, shuffled so that any part is like the whole."""
    texts = (lzma.decompress(file.read_bytes()).decode() for file in sources("treebanks/*.xz"))
    blocks = [block + "\n\n" for text in texts for block in text.strip("\n").split("\n\n")]
    runs = ["".join(blocks[start : start + 50]) for start in range(0, len(blocks), 50)]
    return random.Random(SEED).sample(runs, len(runs))


def treebanks(size: int) -> Path:
    """The real ones, again and again."""

    def write(path: Path) -> None:
        path.write_bytes(_filled(size, cycle(_real_documents())))

    return kept(f"treebanks-{size}.conllu", __file__, write)


def _as_bnc(words: Sentence) -> str:
    elements = (
        f'<w c5="{_TAGS[c][2]}" hw="{escape(lemma)}" pos="{_TAGS[c][0]}">{escape(form)} </w>'
        for form, lemma, c in words
    )
    return f'<s n="1">{"".join(elements)}<c c5="PUN">.</c></s>\n'


def bnc(size: int) -> Path:
    """A folder."""

    def write(folder: Path) -> None:
        folder.mkdir(exist_ok=True)
        endless = cycle(map(_as_bnc, _tagged()))
        for number in range(max(size // _BNC_FILE_BYTES, 1)):
            body = _filled(min(size, _BNC_FILE_BYTES), endless)
            (folder / f"A{number:03}.xml").write_bytes(
                b'<bncDoc xml:id="A%03d"><teiHeader/><wtext type="X"><p>%b</p></wtext></bncDoc>'
                % (number, body)
            )

    return kept(f"bnc-{size}", __file__, write)


@cache
def _histories() -> list[list[tuple[int, int]]]:
    """Years and counts. As in the real lines, most have a few years and some a great many."""
    rng = random.Random(SEED)
    lengths = (min(int(rng.lognormvariate(2.6, 1)) + 1, 200) for _ in range(10_000))
    return [
        [(year, int(rng.paretovariate(1.2))) for year in sorted(rng.sample(range(1800, 2009), n))]
        for n in lengths
    ]


def _windows(width: int) -> Iterator[Sentence]:
    for words in cycle(_tagged()):
        yield from (words[start : start + width] for start in range(len(words) - width + 1))


def _syntactic_lines(width: int) -> Iterator[str]:
    endings = (
        f"\t{sum(count for _, count in history)}"
        + "".join(f"\t{year},{count}" for year, count in history)
        for history in _histories()
    )
    for words, ending in zip(_windows(width), cycle(endings)):
        tokens = (
            f"{form.lower()}/{_TAGS[c][1]}/{_RELATIONS[c]}/{width * (n < width)}"
            for n, (form, _, c) in enumerate(words, 1)
        )
        yield f"{words[-1][0].lower()}\t{' '.join(tokens)}{ending}\n"


def _bigram_lines(version: str) -> Iterator[str]:
    """Version 2 has a line for each year, and version 3 has them all on one."""
    endings = (
        [f"\t{year}\t{count}\t{count}\n" for year, count in history]
        if version == "v2"
        else ["".join(f"\t{year},{count},{count}" for year, count in history) + "\n"]
        for history in _histories()
    )
    for words, own in zip(_windows(2), cycle(endings)):
        first, second = (
            (form, f"{form}_{_TAGS[c][0].replace('PROPN', 'NOUN')}") for form, _, c in words
        )
        yield from (f"{a} {b}".join(["", *own]) for a in first for b in second)


def ngrams(kind: str, size: int) -> Path:
    """One gzipped set: nodes, arcs, biarcs, or Google Books' v2 or v3 bigrams."""

    def write(path: Path) -> None:
        width = {"nodes": 1, "arcs": 2, "biarcs": 3}.get(kind)
        lines = _syntactic_lines(width) if width else _bigram_lines(kind)
        path.write_bytes(gzip.compress(_filled(size, lines), 6))

    return kept(f"{kind}-{size}.gz", __file__, write)
