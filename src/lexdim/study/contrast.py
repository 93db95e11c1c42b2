"""The tests of `compare`, put into words and tables that name the two sides."""

import re
from dataclasses import dataclass
from typing import Final, NamedTuple

import polars as pl

from lexdim.base.errors import listing
from lexdim.base.results import Section
from lexdim.lexicon.rates import FEATURES
from lexdim.lexicon.repeats import RATIOS
from lexdim.reports import comparison_figures
from lexdim.study import estimates
from lexdim.study.differences import FEWEST_DOCUMENTS
from lexdim.study.sides import Side

_SHOWN = 15
_MEASURES = {  # in a table, and in a sentence
    "noun_concreteness": ("concreteness of nouns", "the concreteness of nouns"),
    "pair_concreteness": ("concreteness of modified nouns", "the concreteness of modified nouns"),
    "adjectives": ("adjectives, % of words", "the share of words that are adjectives"),
    "comparability": ("graded, % of adjectives", "the share of comparatives and superlatives"),
    "modifiability": ("with a degree word, %", "the share of adjectives with a degree word"),
    "predicativity": ("predicative, % of adjectives", "the share of predicative adjectives"),
}
_HEADINGS = {
    "measure": "What is measured, over all of a side's text.",
    "adjective": "The adjective's lemma.",
    "noun": "The noun's lemma.",
    "low": "The lower end of the change's 95% interval.",
    "high": "The upper end of the change's 95% interval.",
    "moved": "The feature that gave the most of the change.",
    "moved_by": "That feature's own change.",
}


class _Wording(NamedTuple):
    title: str
    supply: str  # what the test needs: "words" or "pairs"
    value: str  # what its columns of values are called
    table: str  # how its tables' names begin
    verdict: str
    definition: str


_WORDINGS: Final = {
    "feature_sum": _Wording(
        "Sum of features",
        "words",
        "sum",
        "higher_sum_in",
        "have a higher sum in",
        "The sum of the adjective's raw features, from the paper's six: {features}. It is not the "
        "fitted subjectivity score. A feature with few trials is left out, and moved names the one "
        "that gave the most of the change.",
    ),
    "concreteness": _Wording(
        "Concreteness of nouns",
        "pairs",
        "mean",
        "more_concrete_nouns_in",
        "have more concrete nouns in",
        "The mean rated concreteness of the nouns that the adjective modifies.",
    ),
    "pairs": _Wording(
        "Pairs",
        "pairs",
        "value",
        "typical_of",
        "belong to",
        "The change is the base-2 log ratio of the pair's share of all pairs: 1 is twice as common "
        "in {b}, and -1 in {a}. A pair that is also written with a hyphen counts both ways.",
    ),
}


@dataclass(frozen=True)
class Contrast:
    sides: tuple[Side, Side]
    names: tuple[str, str]

    def overall(self, table: pl.DataFrame) -> Section:
        sizes = []
        for side, name in zip(self.sides, self.names, strict=True):
            documents = side.documents("words")
            within = f" in {_documents(documents)}" if documents else ""
            sizes.append(f"{name} has {side.words['occurrences'].sum():,} words{within}")
        notes = [
            f"{sizes[0]}, and {sizes[1]}. Every change is {self.names[1]} minus {self.names[0]}."
        ]
        reasons = [self._why_no_intervals(RATIOS[name][2]) for name in table["measure"]]
        notes += [reason for reason in dict.fromkeys(reasons) if reason]
        if any(0 < (side.documents("words") or 0) < FEWEST_DOCUMENTS for side in self.sides):
            notes.append(
                "If one file holds many texts, put a blank line between each two, and none inside "
                "one. Then build with --unit paragraph."
            )
        first, second = (side.manifest.annotator or "the corpus's own tags" for side in self.sides)
        if first != second:
            notes.append(
                f"The annotators differ: {first} for {self.names[0]}, and {second} for "
                f"{self.names[1]}. That alone can make a difference."
            )
        if None in reasons:
            higher = [table.filter(sign * pl.col("rank") > 0)["measure"] for sign in (-1, 1)]
            notes += [
                f"Clearly higher in {name}: {'; '.join(_MEASURES[m][1] for m in measures)}."
                for name, measures in zip(self.names, higher, strict=True)
                if len(measures)
            ] or ["None of these clearly differs."]
        table = table.with_columns(measure=pl.Series([_MEASURES[m][0] for m in table["measure"]]))
        tables = {"overall": self._named(table, "value")}
        return Section("Overall", notes, tables, headings=self._headings("overall", "value"))

    def section(self, test: str, table: pl.DataFrame) -> Section:
        wording, (a, b) = _WORDINGS[test], self.names
        ranked = table.sort("rank", descending=True, maintain_order=True)
        found = ranked.filter(pl.col("rank") != 0).drop(FEATURES, strict=False)
        respelled = found.clear()
        if "is_respelled" in found.columns:
            respelled = found.filter("is_respelled")
            found = found.filter(~pl.col("is_respelled")).drop("is_respelled")
        in_a, in_b = found.filter(pl.col("rank") < 0).reverse(), found.filter(pl.col("rank") > 0)
        features = ", ".join(estimates.shared_features(*self.sides))
        notes = [
            wording.definition.format(features=features, a=a, b=b),
            self._finding(wording, len(table), len(in_a), len(in_b)),
        ]
        if len(respelled):
            names = listing(map(" ".join, respelled.select("^(adjective|noun)$").rows()))
            notes.append(f"Left out, since another spelling moved the other way: {names}.")
        in_a, in_b = in_a.head(_SHOWN), in_b.head(_SHOWN)
        tables = {
            f"{wording.table}_{label}": self._named(rows, wording.value)
            for label, rows in zip(self._labels[::-1], (in_b, in_a), strict=True)
        }
        charts = {}
        if len(drawn := pl.concat([in_b, in_a.reverse()])) and test != "pairs":
            charts[f"{test}_changes"] = comparison_figures.changes(drawn, wording.title, self.names)
        every_row = {f"all_{test}": self._named(ranked, wording.value)}
        headings = self._headings(test, wording.value)
        return Section(wording.title, notes, tables, charts, every_row, headings)

    def _finding(self, wording: _Wording, tested: int, in_a: int, in_b: int) -> str:
        if reason := self._why_no_intervals(wording.supply):
            return f"{reason} These are the largest differences, and may well be chance."
        if not tested:
            return "Too little data: nothing is common enough to test."
        if not in_a + in_b:
            return (
                f"Of {tested:,} tested, none clearly differs. More documents might show a "
                "difference."
            )
        more = f" The first {_SHOWN} of each are shown, and --export saves all."
        return (
            f"Of {tested:,} tested, {in_b:,} clearly {wording.verdict} {self.names[1]}, and "
            f"{in_a:,} clearly {wording.verdict} {self.names[0]}."
        ) + more * (max(in_a, in_b) > _SHOWN)

    def _why_no_intervals(self, supply: str) -> str | None:
        for side, name in zip(self.sides, self.names, strict=True):
            if (documents := side.documents(supply)) is None:
                if any(source.ngrams for source in side.manifest.sources):
                    return (
                        f"No intervals: {name} was counted from n-grams, which have no documents."
                    )
                return (
                    f"No intervals: {name} has counts from lexicon format 1, which kept no "
                    "documents. Build it again to get them."
                )
            if documents < FEWEST_DOCUMENTS:
                return (
                    f"Too little data: {name} has {_documents(documents)}, and intervals "
                    f"need {FEWEST_DOCUMENTS} on each side."
                )
        return None

    @property
    def _labels(self) -> tuple[str, str]:
        """The names as they can stand in a column's or a file's name."""
        a, b = (re.sub(r"[^\w-]+", "_", name).strip("_")[-40:] for name in self.names)
        return (a, b) if a and b and a.lower() != b.lower() else (f"{a}1", f"{b}2")

    def _named(self, table: pl.DataFrame, value: str) -> pl.DataFrame:
        names = {
            f"{stem}_{end}": f"{called}_{label}"
            for stem, called in (("value", value), ("count", "count"), ("documents", "documents"))
            for end, label in zip("ab", self._labels, strict=True)
        }
        return table.drop("rank").rename(lambda column: names.get(column, column))

    def _headings(self, test: str, value: str) -> dict[str, str]:
        a, b = self.names
        headings = _HEADINGS | {"change": f"The {value} in {b}, minus that in {a}."}
        if test == "pairs":
            headings["change"] = f"The base-2 log of how many times commoner it is in {b} than {a}."
            for end in ("low", "high"):
                headings[end] += " It is inf, or unbounded, where one side lacks the pair."
        for label, name in zip(self._labels, self.names, strict=True):
            headings[f"{value}_{label}"] = f"Its {value} in {name}."
            headings[f"count_{label}"] = f"Its occurrences in {name}."
            headings[f"documents_{label}"] = f"The documents of {name} that use it."
        return headings


def _documents(count: int) -> str:
    return f"{count:,} document{'s' * (count != 1)}"
