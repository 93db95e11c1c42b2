"""What ten times the input costs. Each command is a whole process."""

from collections.abc import Iterator

from benchmarks.inputs import corpora, derived, texts
from benchmarks.parts.formats import FORMAT_BYTES
from benchmarks.rows import MILLION, Bench, Figure, Row, seconds, short
from benchmarks.timing import command

_ON_ONE_TEXT = ("score", "score --per-token", "find", "metaphors")
_CONTROLS = "--by=concrete", "--on=letters", "--on=general_zipf"


def ten_times(bench: Bench) -> Iterator[Row]:
    def halves(words: int) -> list[object]:
        return [derived.lexicon(words, half) for half in (0, 1)]

    folder, page = ("-o", bench.out / "a"), ("-o", bench.out / "a.html")
    words, rows = bench.size(300_000, least=5000), bench.size(1000, least=100)
    # The smaller size, what that counts, and the arguments for any size.
    commands = {
        "build": (words, "words", lambda n: [texts.text(n), "--unit=line", *folder]),
        "build --format=conllu": (
            bench.size(FORMAT_BYTES // 10),
            "bytes",
            lambda n: [corpora.conllu(n), *folder],
        ),
        **dict.fromkeys(_ON_ONE_TEXT, (words, "words", lambda n: [texts.text(n)])),
        "find ": (words // 4, "words, to a page", lambda n: [texts.text(n), *page]),
        "words": (bench.size(100_000), "words", lambda n: [texts.words(n)]),
        "pairs": (bench.size(100_000), "pairs", lambda n: [derived.phrases(n)]),
        "order": (bench.size(300), "lines", lambda n: [derived.phrases(n)]),
        "info": (words, "words", lambda n: halves(n)[:1]),
        "merge": (words, "words", lambda n: [*halves(n), *folder]),
        "compare": (words, "words", halves),
        "study --lexicon": (words, "words", lambda n: halves(n)[:1]),
        "train": (rows, "rows", lambda n: [derived.labelled(n)]),
        "evaluate": (rows, "rows", lambda n: [derived.labelled(n)]),
        "match": (rows, "rows", lambda n: [derived.candidates(n), *_CONTROLS, "-n", n // 50]),
    }
    for name, (size, unit, arguments) in commands.items():
        large, small = (
            seconds(command(*name.split(), *arguments(n)), pattern="{:.1f} s, {megabytes:.0f} MB")
            for n in (10 * size, size)
        )
        what = f"`{name.strip()}`, ten times {short(size)} {unit} (time ratio)"
        yield Row(what, large, small, "11 or less")


def memory(bench: Bench) -> Iterator[Row]:
    words = bench.size(10 * MILLION)
    for name in _ON_ONE_TEXT:
        large, small = (
            Figure(
                command(*name.split(), texts.text(size)),
                lambda run: run.megabytes,
                label + "{:,.0f} MB, {cpu:.0f} s",
            )
            for size, label in ((10 * words, ""), (words, f"{short(words)} words, "))
        )
        what = f"`{name}`, one text of {short(10 * words)} words (memory ratio)"
        yield Row(what, large, small, "1.3 or less, under 1 GB")
