"""Print each speed as a ratio to its peer. Linux only, for it pins processes to cores."""

import argparse
import os
import statistics
import sys
import tempfile
from pathlib import Path

from benchmarks import inputs
from benchmarks.timing import LEXDIM, report, run, seconds
from lexdim.models.readers.encoder import NAME as ENCODER

SPACY = "import spacy; nlp = spacy.load('en_core_web_sm', exclude=['ner']); nlp('A start.')"
MILLION = 1_000_000


def _lines(path: Path) -> str:
    return f"items = open({str(path)!r}).read().split('\\n')"


def _rate(words: float, cpu: float) -> str:
    return f"{words / cpu:,.0f} words/s"


def raw_text(out: Path) -> None:
    """lexdim's times include loading its data, and for build the whole process. spaCy's do not."""
    sample, some = 150_000, 5 * MILLION
    (parsing,) = seconds(
        f"{SPACY}; {_lines(inputs.text(sample))}", "for _ in nlp.pipe(items): pass"
    )
    (blob,) = seconds(
        "from textblob import TextBlob; TextBlob('good').sentiment; "
        f"{_lines(inputs.text(MILLION // 2))}",
        "for item in items: TextBlob(item).sentiment",
    )
    spacy, textblob = sample / parsing, MILLION // 2 / blob
    for words in (some, 20 * MILLION):
        cpu = run(
            LEXDIM, "build", inputs.text(words), "--unit", "line", "--workers", 1, "-o", out / "a"
        ).cpu
        report(
            f"`lexdim build`, {words // MILLION}M words, whole process",
            _rate(words, cpu),
            f"spaCy, {_rate(spacy, 1)}",
            words / cpu / spacy,
        )
    calls = {
        "build": f"lexdim.build({str(inputs.text(some))!r}, unit='line', workers=1)",
        "find": "lexdim.find(items)",
        "metaphors": "lexdim.metaphors(items)",
        "score": "lexdim.score(items)",
    }
    for name, call in calls.items():
        (cpu,) = seconds(f"import lexdim; {_lines(inputs.text(some))}", call)
        report(
            f"`lexdim.{name}()`, 5M words",
            _rate(some, cpu),
            f"spaCy, {_rate(spacy, 1)}",
            some / cpu / spacy,
        )
    report(
        "`lexdim.score()`, 5M words",
        _rate(some, cpu),
        f"TextBlob, {_rate(textblob, 1)}",
        some / cpu / textblob,
    )


def one_pass(_: Path) -> None:
    calls = "lexdim.score(items); lexdim.find(items); lexdim.score(items, per_token=True)"
    _, apart, together = seconds(
        f"import lexdim; {_lines(inputs.text(MILLION))}",
        calls,  # so that both find the data loaded
        calls,
        "analysis = lexdim.analyze(items); analysis.scores, analysis.pairs, analysis.tokens",
    )
    report(
        "`lexdim.analyze()` for scores, pairs and tokens, 1M words (time ratio)",
        f"{together:.2f} s",
        f"the three calls, {apart:.2f} s",
        together / apart,
    )


def large_reader(_: Path) -> None:
    lines = _lines(inputs.sentences(600))
    words = len(inputs.sentences(600).read_text().split())
    (theirs,) = seconds(
        f"import torch, transformers; {lines}; torch.set_grad_enabled(False); "
        f"split = transformers.AutoTokenizer.from_pretrained({ENCODER!r}); "
        f"model = transformers.AutoModel.from_pretrained({ENCODER!r})",
        "for at in range(0, len(items), 32): "
        "model(**split(items[at : at + 32], padding=True, return_tensors='pt'))",
    )
    (ours,) = seconds(
        f"import lexdim; {lines}; lexdim.score('A start.', reader='large')",
        "lexdim.score(items, reader='large')",
    )
    report(
        '`lexdim.score(reader="large")`, 600 sentences',
        _rate(words, ours),
        f"plain `roberta-base` in batches of 32, {_rate(words, theirs)}",
        theirs / ours,
    )


def one_at_a_time(_: Path) -> None:
    lines = _lines(inputs.sentences(2000))
    (theirs,) = seconds(f"{SPACY}; {lines}", "for item in items: nlp(item)")
    (ours,) = seconds(
        f"import lexdim; lexdim.score('A start.'); {lines}", "for item in items: lexdim.score(item)"
    )
    report(
        "`lexdim.score()` on one sentence at a time",
        f"{ours / 2:.2f} ms",
        f"spaCy, {theirs / 2:.2f} ms",
        theirs / ours,
    )


def start_up(_: Path) -> None:
    commands = [LEXDIM, "pairs", "black mood"], [sys.executable, "-c", "import polars, numpy"]
    walls = [[run(*command).wall for command in commands] for _ in range(15)]
    ours, theirs = (statistics.median(column) for column in zip(*walls, strict=True))
    report(
        '`lexdim pairs "black mood"`, whole process (time ratio)',
        f"{ours:.2f} s",
        f"importing Polars and NumPy, {theirs:.2f} s",
        ours / theirs,
    )


def look_ups(_: Path) -> None:
    for name, path in (("words", inputs.words(MILLION)), ("pairs", inputs.phrases(MILLION))):
        # The dictionary's keys are other string objects, as they would be in real use.
        setup = f"import lexdim; {_lines(path)}; table = dict.fromkeys(items, 1.0); {_lines(path)}"
        theirs, first, again = seconds(
            setup, "found = [table.get(item) for item in items]", *[f"lexdim.{name}(items)"] * 2
        )
        for when, ours in (("first call", first), ("data loaded", again)):
            report(
                f"`lexdim.{name}()`, 1M inputs, {when} (time ratio)",
                f"{ours:.2f} s",
                f"a dictionary, {theirs:.3f} s",
                ours / theirs,
            )


def tables(out: Path) -> None:
    path = inputs.table(MILLION)
    (in_python,) = seconds(
        f"import lexdim, polars; items = polars.read_csv({str(path)!r})['text'].to_list()",
        "lexdim.score(items)",
    )
    command = run(LEXDIM, "score", path, "-o", out / "a.csv", watch_memory=True)
    ours = f"{command.cpu:.1f} s, {command.peak_megabytes:.0f} MB"
    report(
        "`lexdim score`, a CSV of 1M sentences (time ratio)",
        ours,
        f"`lexdim.score()`, {in_python:.1f} s",
        command.cpu / in_python,
    )


def workers(out: Path) -> None:
    jobs = {
        "`lexdim build`, one file of 100M words": (
            "build",
            inputs.text(100 * MILLION),
            "--unit",
            "line",
            "-o",
            out / "a",
        ),
        "`lexdim build`, the default corpus": (
            "build",
            Path(os.environ["LEXDIM_DATA"], "corpus"),
            "--unit",
            "line",
            "-o",
            out / "a",
        ),
        "`lexdim score`, a CSV of 1M sentences": (
            "score",
            inputs.table(MILLION),
            "-o",
            out / "a.csv",
        ),
    }
    for name, job in jobs.items():
        one, two = (
            run(LEXDIM, *job, "--workers", count, cores=count, watch_memory=count > 1)
            for count in (1, 2)
        )
        report(
            f"{name}, two workers",
            f"{two.wall:.1f} s, {two.peak_megabytes:.0f} MB",
            f"one worker, {one.wall:.1f} s",
            one.wall / two.wall,
        )


def _build(path: Path) -> float:
    return seconds("import lexdim", f"lexdim.build({str(path)!r}, workers=1)")[0]


def formats(_: Path) -> None:
    conllu = "`conllu`", "import conllu", "for _ in conllu.parse_incr(open({0!r})): pass"
    nltk = (
        "NLTK",
        "import nltk; from nltk.corpus.reader.bnc import BNCCorpusReader as Reader",
        "nltk.data.path.append({0!r})\nfor _ in Reader({0!r}, '.*xml').tagged_sents(c5=True): pass",
    )
    jobs = {
        "CoNLL-U, real treebanks": (inputs.treebanks(), *conllu),
        "CoNLL-U, few columns filled": (inputs.conllu(), *conllu),
        "BNC XML": (inputs.bnc(), *nltk),
    }
    for name, (path, peer, setup, statement) in jobs.items():
        ours, (theirs,) = _build(path), seconds(setup, statement.format(str(path)))
        report(
            f"`lexdim.build()`, {name}", f"{ours:.2f} s", f"{peer}, {theirs:.1f} s", theirs / ours
        )


def ngrams(_: Path) -> None:
    for kind in ("nodes", "arcs", "biarcs", "v2", "v3"):
        ours, theirs = _build(inputs.ngrams(kind)), run("gzip", "-dc", inputs.ngrams(kind)).cpu
        rate = (
            f"{ours:.2f} s, {inputs.ngrams(kind).stat().st_size / MILLION / ours:.0f} MB/s gzipped"
        )
        report(
            f"`lexdim.build()`, gzipped {kind} (time ratio)",
            rate,
            f"`gzip -dc`, {theirs:.2f} s",
            ours / theirs,
        )


def scaling(out: Path) -> None:
    def lexicon(size: int, name: str) -> Path:
        if not (folder := out / f"{name}-{size}").exists():
            lines = inputs.text(2 * size).read_text().split("\n")
            (half := out / f"{name}.txt").write_text("\n".join(lines[name == "b" :: 2]))
            run(LEXDIM, "build", half, "--unit", "line", "-o", folder)
        return folder

    jobs = {
        "build, text": (
            10 * MILLION,
            lambda n: ("build", inputs.text(n), "--unit", "line", "-o", out / "a"),
        ),
        "build, CoNLL-U": (
            inputs.FORMAT_BYTES // 2,
            lambda n: ("build", inputs.conllu(n), "-o", out / "a"),
        ),
        "score": (2 * MILLION, lambda n: ("score", inputs.text(n))),
        "find": (2 * MILLION, lambda n: ("find", inputs.text(n))),
        "find, to a page": (MILLION // 4, lambda n: ("find", inputs.text(n), "-o", out / "a.html")),
        "words": (MILLION // 10, lambda n: ("words", inputs.words(n))),
        "pairs": (MILLION // 10, lambda n: ("pairs", inputs.phrases(n))),
        "order": (1000, lambda n: ("order", inputs.phrases(n))),
        "merge": (MILLION, lambda n: ("merge", lexicon(n, "a"), lexicon(n, "b"), "-o", out / "ab")),
        "compare": (MILLION, lambda n: ("compare", lexicon(n, "a"), lexicon(n, "b"))),
        "study": (MILLION, lambda n: ("study", "--lexicon", lexicon(n, "a"))),
        "train": (1500, lambda n: ("train", inputs.labelled(n))),
        "evaluate": (1500, lambda n: ("evaluate", inputs.labelled(n))),
    }
    for name, (size, job) in jobs.items():
        small, large = (run(LEXDIM, *job(n), watch_memory=True) for n in (size, 10 * size))
        ours, theirs = (f"{one.cpu:.1f} s, {one.peak_megabytes:.0f} MB" for one in (large, small))
        report(f"`{name}`, ten times {size:,} (time ratio)", ours, theirs, large.cpu / small.cpu)


def main() -> None:
    suites = {
        suite.__name__: suite
        for suite in (
            raw_text,
            one_pass,
            large_reader,
            one_at_a_time,
            start_up,
            look_ups,
            tables,
            workers,
            formats,
            ngrams,
            scaling,
        )
    }
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("data", help="the data folder that training/README.md describes")
    parser.add_argument("--only", nargs="+", choices=suites, default=list(suites))
    options = parser.parse_args()
    os.environ["LEXDIM_DATA"] = options.data
    print("| What | lexdim | Peer | Ratio |\n|---|---|---|--:|")
    for name in options.only:
        with tempfile.TemporaryDirectory() as out:
            suites[name](Path(out))


if __name__ == "__main__":
    main()
