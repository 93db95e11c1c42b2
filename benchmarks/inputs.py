"""Inputs made from corpus text that neither the annotator nor the word forms learnt from."""

import gzip
import lzma
import random
import re
from collections.abc import Callable, Iterable, Iterator
from html import escape
from itertools import cycle, islice
from pathlib import Path

import polars as pl

import lexdim
from training.corpus import UNSEEN_FILES
from training.folders import SEED, source, sources, work_file

FORMAT_BYTES = 210_000_000
_TAGS = {  # Universal, Penn, CLAWS5
    "adjective": ("ADJ", "JJ", "AJ0"),
    "noun": ("NOUN", "NN", "NN1"),
    "proper noun": ("PROPN", "NNP", "NP0"),
    "verb": ("VERB", "VB", "VVB"),
    "adverb": ("ADV", "RB", "AV0"),
    "other": ("ADP", "IN", "PRP"),
}


_RELATIONS = {"adjective": "amod"}


def _made(name: str, write: Callable[[Path], object]) -> Path:
    path = work_file("benchmarks", __file__) / name
    if not path.exists():
        path.parent.mkdir(exist_ok=True)
        write(partial := path.with_name(f"partial-{name}"))
        partial.rename(path)
    return path


def _paragraphs() -> list[str]:
    files = (source(f"corpus/{name}.txt.xz") for name in UNSEEN_FILES)
    lines = [
        line
        for file in files
        for line in lzma.decompress(file.read_bytes()).decode().split("\n")
        if line
    ]
    runs = [lines[start : start + 20] for start in range(0, len(lines), 20)]
    random.Random(SEED).shuffle(runs)  # so that any part is like the whole
    return [line for run in runs for line in run]


def _up_to(size: int, parts: Iterable[str], measure: Callable[[str], int] = len) -> Iterator[str]:
    for part in parts:
        yield part
        if (size := size - measure(part)) <= 0:
            return


def text(words: int) -> Path:
    """A paragraph a line. Beyond 20 million words it repeats."""
    return _made(
        f"text-{words}.txt",
        lambda path: path.write_text(
            "\n".join(_up_to(words, cycle(_paragraphs()), lambda p: len(p.split())))
        ),
    )


def _sentences(words: int) -> list[str]:
    return re.split(r"(?<=[a-z][.!?]) (?=[A-Z])|\n", text(words).read_text())


def sentences(count: int) -> Path:
    return _made(
        f"sentences-{count}.txt",
        lambda path: path.write_text("\n".join(_sentences(2_000_000)[:count])),
    )


def table(rows: int) -> Path:
    def write(path: Path) -> None:
        texts = list(islice(cycle(_sentences(20_000_000)), rows))
        pl.DataFrame(
            {"id": range(rows), "stars": [row % 5 + 1 for row in range(rows)], "text": texts}
        ).write_csv(path)

    return _made(f"table-{rows}.csv", write)


def words(count: int) -> Path:
    return _made(
        f"words-{count}.txt",
        lambda path: path.write_text(
            "\n".join(re.findall(r"\w[\w-]*", text(2_000_000).read_text())[:count])
        ),
    )


def phrases(count: int) -> Path:
    def write(path: Path) -> None:
        whole = text(20_000_000).read_text()
        places = (
            lexdim.find(whole, lines=True).select("start", "end", "noun_start", "noun_end").rows()
        )
        found = (f"{whole[a:b]} {whole[c:d]}" for a, b, c, d in places)
        path.write_text(
            "\n".join(islice(cycle(p for p in found if len(re.split(r"[\s,;]+", p)) == 2), count))
        )

    return _made(f"phrases-{count}.txt", write)


def _tagged() -> Iterator[list[tuple[str, str, str]]]:
    """Sentences of form, lemma and word class, without end."""
    tokens = lexdim.score(_sentences(2_000_000), per_token=True).drop_nulls("word_class")
    tokens = tokens.filter(~pl.col("token").str.contains(r"\s"))
    return cycle(
        [part.select("token", "lemma", "word_class").rows() for part in tokens.partition_by("doc")]
    )


def _conllu(words: list[tuple[str, str, str]]) -> str:
    lines = [f"# text = {' '.join(form for form, *_ in words)}\n"]
    for number, (form, lemma, word_class) in enumerate(words, 1):
        head, relation = (
            (number + 1) % (len(words) + 1),
            _RELATIONS.get(word_class, "dep"),
        )
        tags, feats = _TAGS[word_class], "Number=Sing" if "noun" in word_class else "_"
        lines.append(
            f"{number}\t{form}\t{lemma}\t{tags[0]}\t{tags[1]}\t{feats}\t{head}\t{relation}\t_\t_\n"
        )
    return "".join(lines) + "\n"


def conllu(size: int = FORMAT_BYTES) -> Path:
    return _made(
        f"{size}.conllu",
        lambda path: path.write_text("".join(_up_to(size, map(_conllu, _tagged())))),
    )


def treebanks() -> Path:
    """The real treebanks, again and again."""
    files = sources("treebanks/*.xz")
    texts = (lzma.decompress(file.read_bytes()).decode() for file in cycle(files))
    return _made(
        "treebanks.conllu", lambda path: path.write_text("".join(_up_to(FORMAT_BYTES, texts)))
    )


def bnc() -> Path:
    """A folder of files of the BNC's usual size."""

    def sentence(words: list[tuple[str, str, str]]) -> str:
        elements = (
            f'<w c5="{_TAGS[c][2]}" hw="{escape(lemma)}" pos="{_TAGS[c][0]}">{escape(form)} </w>'
            for form, lemma, c in words
        )
        return f'<s n="1">{"".join(elements)}<c c5="PUN">.</c></s>\n'

    def write(folder: Path) -> None:
        folder.mkdir(exist_ok=True)
        endless = map(sentence, _tagged())
        for number in range(FORMAT_BYTES // 1_500_000):
            body = "".join(_up_to(1_500_000, endless))
            (folder / f"A{number:03}.xml").write_text(
                f'<bncDoc xml:id="A"><teiHeader/><wtext type="X"><p>{body}</p></wtext></bncDoc>'
            )

    return _made("bnc", write)


def _years(rng: random.Random) -> list[tuple[int, int]]:
    """As in the real lines, most n-grams have a few years and some have a great many."""
    count = min(int(rng.lognormvariate(2.6, 1)) + 1, 200)
    return [
        (year, int(rng.paretovariate(1.2))) for year in sorted(rng.sample(range(1800, 2009), count))
    ]


def ngrams(kind: str) -> Path:
    """One gzipped set: nodes, arcs, biarcs, or Google Books' v2 or v3 bigrams."""
    rng = random.Random(SEED)
    size = {"nodes": 1, "biarcs": 3}.get(kind, 2)

    def lines(words: list[tuple[str, str, str]]) -> Iterator[str]:
        years = _years(rng)
        if not kind.startswith("v"):
            tokens = (
                f"{form.lower()}/{_TAGS[c][1]}/{_RELATIONS.get(c, 'dep')}/{size * (n < size)}"
                for n, (form, _, c) in enumerate(words, 1)
            )
            counts = "\t".join(f"{year},{count}" for year, count in years)
            yield (
                f"{words[-1][0].lower()}\t{' '.join(tokens)}\t{sum(count for _, count in years)}\t"
                f"{counts}\n"
            )
            return
        first, second = (
            (form, f"{form}_{_TAGS[c][0].replace('PROPN', 'NOUN')}") for form, _, c in words
        )
        for ngram in (f"{a} {b}" for a in first for b in second):
            if kind == "v2":
                yield from (f"{ngram}\t{year}\t{count}\t{count}\n" for year, count in years)
            else:
                yield ngram + "".join(f"\t{year},{count},{count}" for year, count in years) + "\n"

    def write(path: Path) -> None:
        windows = (
            words[start : start + size]
            for words in _tagged()
            for start in range(len(words) - size + 1)
        )
        path.write_bytes(
            gzip.compress(
                "".join(_up_to(FORMAT_BYTES, ("".join(lines(w)) for w in windows))).encode(), 6
            )
        )

    return _made(f"{kind}.gz", write)


def labelled(rows: int) -> Path:
    def write(path: Path) -> None:
        pairs = lexdim.pairs(min_count=20).drop_nulls("nonliteral").sample(rows, seed=SEED)
        pairs.select(
            "adjective", "noun", label=(pl.col("nonliteral") >= 0.5).cast(pl.Int8)
        ).write_csv(path)

    return _made(f"labelled-{rows}.csv", write)
