"""Raw text that no model learnt from. Profile on other text, so that this stays a fair test."""

import random
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import cycle, islice
from pathlib import Path
from typing import TypeVar

import polars as pl

from training.corpus import UNSEEN_FILES, paragraphs_of
from training.folders import whole_or_not, work_file

Part = TypeVar("Part")

SEED = 1989


def kept(name: str, recipe: str, write: Callable[[Path], object]) -> Path:
    """`recipe` is the source file that says how to make it. A change to that makes it anew."""
    path = work_file("benchmarks", __file__, recipe) / name
    if not path.exists():
        path.parent.mkdir(exist_ok=True)
        with whole_or_not(path) as part:
            write(part)
    return path


def up_to(size: int, parts: Iterable[Part], measure: Callable[[Part], int] = len) -> Iterator[Part]:
    for part in parts:
        yield part
        if (size := size - measure(part)) <= 0:
            return


def write_lines(path: Path, lines: Iterable[str]) -> None:
    with path.open("w", encoding="utf-8") as stream:
        stream.writelines(f"{line}\n" for line in lines)


@cache
def _all_paragraphs() -> list[tuple[str, int]]:
    """Each with its number of words."""
    lines = [line for name in UNSEEN_FILES for line in paragraphs_of(name) if line]
    runs = [lines[start : start + 20] for start in range(0, len(lines), 20)]
    random.Random(SEED).shuffle(runs)  # so that any part is like the whole
    return [(line, len(line.split())) for run in runs for line in run]


def paragraphs(words: int) -> Iterator[str]:
    """Beyond 20 million words they repeat."""
    return (line for line, _ in up_to(words, cycle(_all_paragraphs()), lambda pair: pair[1]))


def endless_sentences() -> Iterator[str]:
    for line, _ in cycle(_all_paragraphs()):
        yield from re.split(r" (?<=[a-z][.!?] )(?=[A-Z])", line)


def text(words: int) -> Path:
    """A paragraph a line."""
    return kept(f"text-{words}.txt", __file__, lambda path: write_lines(path, paragraphs(words)))


def sentences(count: int) -> Path:
    def write(path: Path) -> None:
        write_lines(path, islice(endless_sentences(), count))

    return kept(f"sentences-{count}.txt", __file__, write)


def scattered_sentences(count: int) -> Path:
    """From many articles and books, in no order, so that the first few are a fair sample."""

    def write(path: Path) -> None:
        pool = list(islice(endless_sentences(), 100 * count))
        write_lines(path, random.Random(SEED).sample(pool, count))

    return kept(f"scattered-{count}.txt", __file__, write)


def table(rows: int) -> Path:
    """A sentence a row."""

    def write(path: Path) -> None:
        texts, stars = list(islice(endless_sentences(), rows)), [n % 5 + 1 for n in range(rows)]
        pl.DataFrame({"id": range(rows), "stars": stars, "text": texts}).write_csv(path)

    return kept(f"table-{rows}.csv", __file__, write)


def words(count: int) -> Path:
    def write(path: Path) -> None:
        found = (word for line in paragraphs(2 * count) for word in re.findall(r"\w[\w-]*", line))
        write_lines(path, islice(found, count))

    return kept(f"words-{count}.txt", __file__, write)
