"""How often `compare` finds a difference that is not there, and one that is."""

import lzma
import random
import re
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import polars as pl

import lexdim
from evaluation.figures import SHIPPED, Figure, accuracy
from lexdim.base.intervals import wilson
from lexdim.lexicon.counts import Counts
from lexdim.lexicon.evidence import Evidence
from lexdim.lexicon.manifest import Manifest
from lexdim.lexicon.store import Stored
from lexdim.study.differences import tests
from lexdim.study.sides import Side
from training.folders import SEED, source

SPLITS = 200  # of each corpus
MIN_COUNT = 10
PLANTED_SPLITS, PLANTED_ROWS = 20, 20
SCIENCE, MAGAZINE = "academic-oanc-biomed-plos", "magazine-oanc-slate"
# The documents on the two sides. The method was chosen on other files of the corpus.
SIZES = {
    SCIENCE: ((200, 200), (360, 40), (50, 50), (12, 12)),
    MAGAZINE: ((750, 750), (1350, 150), (150, 150), (20, 40)),
    "fiction-novels-1839-1930": ((15, 15), (22, 8), (8, 8), (10, 12)),
    "speeches-us-state-of-the-union": ((50, 50), (85, 15), (25, 25), (10, 10)),
    "reviews-clothing": ((3000, 3000), (5400, 600), (500, 500), (100, 200)),
}


@cache
def documents_of(name: str, count: int) -> list[str]:
    text = lzma.decompress(source(f"corpus/{name}.txt.xz").read_bytes()).decode()
    return random.Random(SEED).sample([part for part in text.split("\n\n") if part.strip()], count)


@dataclass(frozen=True)
class Counted:
    """A corpus with a group for each document, so that any side is a sum of groups."""

    tables: dict[str, pl.DataFrame]
    manifest: Manifest

    @classmethod
    def of(cls, documents: Sequence[str]) -> "Counted":
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "documents.parquet"
            pl.DataFrame({"text": documents}).with_row_index("number").write_parquet(path)
            options = {"column": "text", "group_by": "number", "unit": "line"}
            stored = lexdim.build(path, workers=1, progress=False, **options).evidence.stored
        tables = stored.counts().tables
        numbered = {name: table.cast({"group": pl.Int32}) for name, table in tables.items()}
        return cls(numbered, stored.manifest)

    def side(self, numbers: Sequence[int]) -> Side:
        is_chosen = pl.col("group").is_in(list(numbers))
        counts = Counts(**{name: table.filter(is_chosen) for name, table in self.tables.items()})
        return Side.of(Evidence(Stored.of(counts, self.manifest)))


def size_of(name: str) -> int:
    return max(map(sum, SIZES[name]))


@cache
def counted(name: str) -> Counted:
    return Counted.of(documents_of(name, size_of(name)))


def clear_rows(a: Side, b: Side) -> dict[str, pl.DataFrame]:
    return {name: rows.filter(pl.col("rank") != 0) for name, rows in tests(a, b, MIN_COUNT).items()}


def share(task: str, outcomes: Sequence[bool]) -> Figure:
    low, high = wilson(sum(outcomes), len(outcomes))
    return Figure(task, SHIPPED, len(outcomes), float(np.mean(outcomes)), float(low), float(high))


def random_splits() -> Iterator[Figure]:
    rng = random.Random(SEED)
    for name, sizes in SIZES.items():
        corpus, found = counted(name), []
        for split in range(SPLITS):
            first, second = sizes[split % len(sizes)]
            numbers = rng.sample(range(size_of(name)), first + second)
            found.append(clear_rows(corpus.side(numbers[:first]), corpus.side(numbers[first:])))
        for test in found[0]:
            task = f"compare, {test}: random splits of {name} with no clear row"
            yield share(task, [rows[test].is_empty() for rows in found])


@dataclass(frozen=True)
class Plant:
    """A sentence that is added `per_use` of a phrase, and to a share of all documents."""

    test: str
    description: str
    sentence: str
    per_use: float = 0
    share: float = 0

    def added(self, phrase: str, text: str, rng: random.Random) -> str:
        uses = len(re.findall(rf"\b{phrase}s?\b", text)) if self.per_use and phrase in text else 0
        times = sum(int(rate + rng.random()) for rate in [self.per_use] * uses + [self.share])
        return f"\n{self.sentence.format(phrase)}" * times


PLANTS = (
    Plant("feature_sum", "half as many uses again, as in 'is very'", "It is very {}.", 0.5),
    Plant("concreteness", "half as many uses again, with 'table'", "We saw the {} table.", 0.5),
    Plant("pairs", "in a further 8% of documents", "We saw the {}.", share=0.08),
    Plant("pairs", "five times as often in the same documents", "We saw the {}.", 4),
)


def planted_changes() -> Iterator[Figure]:
    """In half of the magazine articles, for adjectives of 200 to 600 uses and pairs of 20 to 60."""
    rng, corpus, size = random.Random(SEED), counted(MAGAZINE), size_of(MAGAZINE)
    whole, adjective = corpus.side(range(size)), pl.col("adjective")
    common = whole.words.filter(adjective.is_between(200, 600), pl.col("noun") < adjective / 20)
    phrases = rng.sample(sorted(common["word"]), 2 * PLANTED_ROWS)
    pairs = whole.pairs.filter(pl.col("count").is_between(20, 60), ~adjective.is_in(phrases))
    phrases += rng.sample(sorted(pairs["adjective"] + " " + pairs["noun"]), 2 * PLANTED_ROWS)
    planted = {plant: phrases[n * PLANTED_ROWS :][:PLANTED_ROWS] for n, plant in enumerate(PLANTS)}
    changed = Counted.of(
        [
            text + "".join(p.added(one, text, rng) for p, own in planted.items() for one in own)
            for text in documents_of(MAGAZINE, size)
        ]
    )
    found: dict[Plant, list[bool]] = {plant: [] for plant in PLANTS}
    name = pl.concat_str(pl.col("^(adjective|noun)$"), separator=" ")
    for _ in range(PLANTED_SPLITS):
        numbers = rng.sample(range(size), size)
        rows = clear_rows(corpus.side(numbers[::2]), changed.side(numbers[1::2]))
        for plant, own in planted.items():
            risen = rows[plant.test].filter(pl.col("change") > 0, ~pl.col("is_respelled"))
            found[plant] += [phrase in risen.select(name).to_series() for phrase in own]
    for plant, own in planted.items():
        task = f"compare, {plant.test}: planted rows found ({plant.description})"
        yield accuracy(task, SHIPPED, found[plant], own * PLANTED_SPLITS)


def two_genres() -> Iterator[Figure]:
    sides = (counted(name).side(range(size_of(name))) for name in (SCIENCE, MAGAZINE))
    found = clear_rows(*sides)
    rows = sum((~table["is_respelled"]).sum() for test, table in found.items() if test != "overall")
    task = "compare: clear adjectives and pairs, science against magazine"
    yield Figure(task, SHIPPED, size_of(SCIENCE) + size_of(MAGAZINE), rows, rows, rows)


TASKS = (random_splits, planted_changes, two_genres)
