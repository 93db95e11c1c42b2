"""Building a lexicon from a corpus format, against only parsing or unpacking it."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.inputs import corpora
from benchmarks.rows import MILLION, Bench, Row, rate, seconds
from benchmarks.timing import Job, python

FORMAT_BYTES = 210 * MILLION

# A peer's name, its imports, how it parses a path, and the bytes that take it a few seconds.
_CONLLU = "`conllu`", "import conllu", "conllu.parse_incr(open(path))", 15 * MILLION
_NLTK = (
    "NLTK",
    "import nltk; from nltk.corpus.reader.bnc import BNCCorpusReader; nltk.data.path.append(path)",
    "BNCCorpusReader(path, '.*xml').tagged_sents(c5=True)",
    3 * MILLION,
)


def _megabytes(path: Path) -> float:
    files = path.iterdir() if path.is_dir() else [path]
    return sum(file.stat().st_size for file in files) / MILLION


def _build(path: Path) -> Job:
    return python("import lexdim", f"lexdim.build({str(path)!r}, workers=1)")


def formats(bench: Bench) -> Iterator[Row]:
    kinds = {
        "CoNLL-U, real treebanks": (corpora.treebanks, *_CONLLU),
        "CoNLL-U, few columns filled": (corpora.conllu, *_CONLLU),
        "BNC XML": (corpora.bnc, *_NLTK),
    }
    for kind, (make, peer, imports, sentences, few) in kinds.items():
        whole, sample = make(bench.size(FORMAT_BYTES)), make(bench.size(few))
        theirs = python(f"path = {str(sample)!r}; {imports}", f"for _ in {sentences}: pass")
        yield Row(
            f"`lexdim.build()`, {kind}",
            rate(_megabytes(whole), _build(whole), 0, "{:.0f} MB/s"),
            rate(_megabytes(sample), theirs, 0, peer + ", {:.1f} MB/s"),
        )


def ngrams(bench: Bench) -> Iterator[Row]:
    for kind in ("nodes", "arcs", "biarcs", "v2", "v3"):
        path = corpora.ngrams(kind, bench.size(FORMAT_BYTES))
        yield Row(
            f"`lexdim.build()`, {_megabytes(path):.0f} MB of gzipped {kind} (time ratio)",
            seconds(_build(path), 0),
            seconds(Job(("gzip", "-dc", str(path))), pattern="`gzip -dc`, {:.2f} s"),
        )
