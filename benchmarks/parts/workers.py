"""Two workers against one, in wall time."""

from collections.abc import Iterator

from benchmarks.inputs import texts
from benchmarks.rows import MILLION, Bench, Row, short, wall
from benchmarks.timing import command
from training.folders import sources


def _row(what: str, *arguments: object, target: str = "") -> Row:
    one, two = (command(*arguments, "--workers", count, cores=count) for count in (1, 2))
    return Row(
        f"{what}, two workers",
        wall(two, "{:.1f} s, {megabytes:.0f} MB"),
        wall(one, "one worker, {:.1f} s"),
        target,
        is_inverse=True,
    )


def workers_on_corpus(bench: Bench) -> Iterator[Row]:
    files = sources("corpus/reviews-hotels*" if bench.is_small else "corpus/*")
    arguments = "build", *files, "--unit=line", "-o", bench.out / "a"
    yield _row("`lexdim build`, the default corpus", *arguments, target="1.8 or more")


def workers_on_one_file(bench: Bench) -> Iterator[Row]:
    words, rows = bench.size(40 * MILLION), bench.size(MILLION // 2)
    arguments = "build", texts.text(words), "--unit=line", "-o", bench.out / "a"
    yield _row(f"`lexdim build`, one file of {short(words)} words", *arguments)
    arguments = "score", texts.table(rows), "-o", bench.out / "a.csv"
    yield _row(f"`lexdim score`, a CSV of {short(rows)} sentences", *arguments)
