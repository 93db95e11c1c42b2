"""How often the intervals of `--by` miss, in random splits of texts whose true means are known."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl

import lexdim
from evaluation.comparison import documents_of
from evaluation.figures import SHIPPED, Figure, accuracy
from lexdim.analysis.clustered import Clusters
from lexdim.analysis.summary import Runs
from training.folders import SEED

SPLITS = 400  # of each corpus
SIZES = ((5, 5), (10, 30), (30, 30), (100, 100))  # the texts in the two groups
# The texts that are scored. The method was chosen on other files of the corpus, with other seeds.
CORPORA = {
    "encyclopedic-wikipedia-2": 150,
    "news-wikinews": 250,
    "news-onestop-guardian": 150,
    "talk-topical-chat": 400,
    "forums-reddit-goemotions": 3000,
}
_OF_TEXTS = ("concreteness", "opinion", "subjective_density", "nonliteral_density", "subjectivity")
MEASURES = {
    "scores": _OF_TEXTS,
    "counts": ("words", "sentences", "adjectives", "names", "numbers"),
    "sentences": _OF_TEXTS,
    "pairs": ("concreteness", "nonliteral", "subjectivity", "delta"),
    "tokens": ("concreteness", "nonliteral", "opinion", "sense_concreteness"),
}


@dataclass(frozen=True)
class Population:
    """The sums of each text's earlier and later rows. Splits draw texts from it, and put back."""

    sums: dict[str, np.ndarray]  # for each measure: what `Clusters` takes, by text, by half

    @classmethod
    def of(cls, table: pl.DataFrame, measures: tuple[str, ...], texts: int) -> "Population":
        table = table if "doc" in table.columns else table.with_row_index("doc")
        is_late = table.select((2 * pl.int_range(pl.len()) >= pl.len()).over("doc")).to_series()
        runs = Runs.of([is_late], table["doc"], [table[name] for name in measures])
        sums = {name: np.zeros((3, texts, 2)) for name in measures}
        text, half = runs.sums["text"].to_numpy(), runs.keys.to_series().cast(int).to_numpy()
        for at, name in enumerate(measures):
            sums[name][:, text, half] = runs.sums_of(at)
        return cls(sums)

    def holds(self, drawn: np.ndarray, first: int) -> Iterator[tuple[str, str, bool]]:
        """Each interval that is given, and whether it holds the truth."""
        text = np.arange(len(drawn)).repeat(2)
        apart = Clusters.of(2, (text >= first).astype(int), text)
        halves = Clusters.of(2, np.tile([0, 1], len(drawn)), text)
        for measure, sums in self.sums.items():
            sizes, totals, _ = sums.sum(axis=1)
            sample = sums[:, drawn].reshape(3, -1)
            found, mean = apart.estimates(*sample), totals.sum() / sizes.sum()
            cases = [("means", found, "mean", group, mean) for group in (0, 1)]
            cases += [(f"{part}s", found, part, 1, 0) for part in ("difference", "effect")]
            if sizes[1]:
                truth, found = np.diff(totals / sizes)[0], halves.estimates(*sample)
                cases.append(("differences within texts", found, "difference", 1, truth))
            for kind, estimates, part, group, truth in cases:
                low, high = (estimates[f"{part}_{end}"][group] for end in ("low", "high"))
                if not np.isnan(low):
                    yield kind, measure, bool(low <= truth <= high)


def populations(name: str, texts: int) -> dict[str, Population]:
    analysis = lexdim.analyze(documents_of(name, texts), lines=True)
    return {
        unit: Population.of(
            getattr(analysis, "scores" if unit == "counts" else unit), measures, texts
        )
        for unit, measures in MEASURES.items()
    }


def outcomes(population: Population, texts: int) -> pl.DataFrame:
    rng, found = np.random.default_rng(SEED + 2), []
    for split in range(SPLITS):
        first, second = SIZES[split % len(SIZES)]
        drawn = rng.integers(texts, size=first + second)
        found += [(split, *case) for case in population.holds(drawn, first)]
    return pl.DataFrame(found, ["split", "kind", "measure", "holds"], orient="row")


def random_splits() -> Iterator[Figure]:
    for name, texts in CORPORA.items():
        single: list[pl.DataFrame] = []
        for unit, population in populations(name, texts).items():
            found = outcomes(population, texts)
            for (kind,), rows in found.group_by("kind", maintain_order=True):
                yield _figure(f"--by, {unit} of {name}: intervals of {kind} that hold", rows)
            single += found.partition_by("kind", "measure")
        worst = min(single, key=lambda rows: rows["holds"].mean())
        yield _figure(f"--by, {name}: the worst column's intervals that hold", worst)


def _figure(task: str, rows: pl.DataFrame) -> Figure:
    return accuracy(task, SHIPPED, rows["holds"], rows["split"])


TASKS = (random_splits,)
