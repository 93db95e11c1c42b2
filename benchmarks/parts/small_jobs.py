"""Starting the command, and looking up words and pairs."""

import compileall
import sys
from collections.abc import Iterator
from dataclasses import replace

import lexdim
from benchmarks.inputs import derived, texts
from benchmarks.rows import MILLION, Bench, Row, seconds, short, wall
from benchmarks.timing import Job, command, lines_of, python


def start_up(bench: Bench) -> Iterator[Row]:
    for folder in filter(None, (*lexdim.__path__, bench.earlier)):
        compileall.compile_dir(folder, quiet=1)  # as an installer does
    imports = Job((sys.executable, "-c", "import polars, numpy"))
    peer = wall(imports, "importing Polars and NumPy, {:.2f} s")
    score, pairs = command("score", "A lovely day."), command("pairs", "black mood")
    yield Row(
        '`lexdim score "A lovely day."`, whole process (time ratio)', wall(score), peer, "2 or less"
    )
    what = '`lexdim pairs "black mood"`, whole process (time ratio)'
    yield Row(what, wall(pairs), peer)
    if bench.earlier:
        before = wall(replace(pairs, python_path=bench.earlier), "the earlier release, {:.2f} s")
        yield Row(what, wall(pairs), before, "1 or less")


def look_ups(bench: Bench) -> Iterator[Row]:
    count = bench.size(MILLION)
    for name, path in (("words", texts.words(count)), ("pairs", derived.phrases(count))):
        # The dictionary's keys are other string objects, as they would be in real use.
        job = python(
            f"import lexdim; {lines_of(path)}; table = dict.fromkeys(items, 1.0); {lines_of(path)}",
            "found = [table.get(item) for item in items]",
            *[f"lexdim.{name}(items)"] * 2,
        )
        for statement, when in enumerate(("first call", "data loaded"), 1):
            yield Row(
                f"`lexdim.{name}()`, {short(count)} inputs, {when} (time ratio)",
                seconds(job, statement),
                seconds(job, 0, "a dictionary, {:.3f} s"),
            )
