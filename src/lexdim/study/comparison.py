"""The report on what differs between two lexicons or groups."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from lexdim.analysis.info import provenance
from lexdim.api.lexicon import Lexicon
from lexdim.base.errors import LexdimError, listing
from lexdim.base.results import Report, Section
from lexdim.lexicon.rates import FEATURES
from lexdim.lexicon.repeats import RATIOS
from lexdim.reports import figures
from lexdim.study import differences, estimates
from lexdim.study.differences import FEWEST_DOCUMENTS
from lexdim.study.sides import Side
from lexdim.study.trends import over_time_section, year_groups

_SHOWN = 15
_FOLLOWED = 6
_MEASURES = {
    "noun_concreteness": "concreteness of nouns",
    "pair_concreteness": "concreteness of modified nouns",
    "adjectives": "adjectives, % of words",
    "comparability": "graded, % of adjectives",
    "modifiability": "after very, too or the like, %",
    "predicativity": "predicative, % of adjectives",
}


@dataclass(frozen=True)
class _Writer:
    """Puts the tests' rows into words and tables that name the two sides."""

    sides: tuple[Side, Side]
    names: tuple[str, str]

    @property
    def labels(self) -> tuple[str, str]:
        """The names as they can stand in a column's or a file's name."""
        a, b = (re.sub(r"[^\w-]+", "_", name).strip("_")[-40:] for name in self.names)
        return (a, b) if a and b and a.lower() != b.lower() else (f"{a}1", f"{b}2")

    def named(self, table: pl.DataFrame, value: str = "value") -> pl.DataFrame:
        labels = dict(zip("ab", self.labels, strict=True))

        def name(column: str) -> str:
            stem, _, end = column.rpartition("_")
            return (
                f"{value if stem == 'value' else stem}_{labels[end]}" if end in labels else column
            )

        return table.drop("rank").rename(name)

    def why_no_intervals(self, supply: str) -> str | None:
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
                    f"Too little data: {name} has {documents} document{'s' * (documents != 1)}, "
                    f"and intervals need {FEWEST_DOCUMENTS} on each side."
                )
        return None

    def overall(self, table: pl.DataFrame) -> Section:
        sizes = []
        for side, name in zip(self.sides, self.names, strict=True):
            documents = side.documents("words")
            within = f" in {documents:,} document{'s' * (documents != 1)}" if documents else ""
            sizes.append(f"{name} has {side.words['occurrences'].sum():,} words{within}")
        notes = [
            f"{sizes[0]}, and {sizes[1]}. Every change is {self.names[1]} less {self.names[0]}."
        ]
        reasons = [self.why_no_intervals(RATIOS[name][2]) for name in table["measure"]]
        notes += [reason for reason in dict.fromkeys(reasons) if reason]
        if any(0 < (side.documents("words") or 0) < FEWEST_DOCUMENTS for side in self.sides):
            notes.append(
                "If one file holds many texts, put a blank line between each two, and none inside "
                "one. Then build with --unit paragraph."
            )
        table = table.with_columns(pl.col("measure").replace(_MEASURES))
        if None in reasons:
            higher = [table.filter(sign * pl.col("rank") > 0)["measure"] for sign in (-1, 1)]
            notes += [
                f"Clearly higher in {name}: {'; '.join(measures)}."
                for name, measures in zip(self.names, higher, strict=True)
                if len(measures)
            ] or ["None of these clearly differs."]
        return Section("Overall", notes, {"overall": self.named(table)})

    def section(self, test: str, table: pl.DataFrame) -> Section:
        title, supply, value, stem, more, note = self._wording(test)
        a, b = self.names
        notes, ranked = [note], table.sort("rank", descending=True, maintain_order=True)
        shown = ranked.drop(FEATURES, strict=False)
        respelled = shown.clear()
        if "is_respelled" in shown.columns:
            respelled = shown.filter("is_respelled", pl.col("rank") != 0)
            shown = shown.filter(~pl.col("is_respelled")).drop("is_respelled")
        in_a, in_b = shown.filter(pl.col("rank") < 0).reverse(), shown.filter(pl.col("rank") > 0)
        if reason := self.why_no_intervals(supply):
            notes.append(f"{reason} These are the largest differences, and may well be chance.")
        elif table.is_empty():
            notes.append("Too little data: nothing is common enough to test.")
        elif in_a.is_empty() and in_b.is_empty():
            notes.append(
                f"Of {len(table):,} tested, none clearly differs. More documents might show a "
                "difference."
            )
        else:
            notes.append(
                f"Of {len(table):,} tested, {len(in_b):,} clearly {more} {b}, and {len(in_a):,} "
                f"clearly {more} {a}."
            )
        if len(respelled) and not reason:
            names = listing(map(" ".join, respelled.select("^(adjective|noun)$").rows()))
            notes.append(f"Left out, since another spelling moved the other way: {names}.")
        tops = {
            f"{stem}_{self.labels[1]}": in_b.head(_SHOWN),
            f"{stem}_{self.labels[0]}": in_a.head(_SHOWN),
        }
        tables = {name: self.named(rows, value) for name, rows in tops.items()}
        drawn = pl.concat([in_b.head(_SHOWN), in_a.head(_SHOWN).reverse()])
        charts = {}
        if len(drawn) and test != "pairs":
            charts[f"{test}_changes"] = figures.changes(drawn, title, self.names)
        return Section(title, notes, tables, charts, {f"all_{test}": self.named(ranked, value)})

    def _wording(self, test: str) -> tuple[str, ...]:
        """The title, what the test needs, its value, its tables, its verdict and its definition."""
        if test == "feature_sum":
            note = (
                "The sum of the adjective's raw features, from the paper's six: "
                f"{', '.join(estimates.shared_features(*self.sides))}. It is not the fitted "
                "subjectivity score. A feature with few trials is left out, and moved names the "
                "one that gave the most of the change."
            )
            return "Sum of features", "words", "sum", "higher_sum_in", "have a higher sum in", note
        if test == "concreteness":
            note = "The mean rated concreteness of the nouns that the adjective modifies."
            more = "have more concrete nouns in"
            return "Concreteness of nouns", "pairs", "mean", "more_concrete_nouns_in", more, note
        note = (
            "The change is the base-2 log ratio of the pair's share of all pairs: 1 is twice as "
            f"common in {self.names[1]}, and -1 in {self.names[0]}. A pair that is also written "
            "with a hyphen counts both ways."
        )
        return "Pairs", "pairs", "value", "typical_of", "belong to", note


def compare(
    first: Lexicon,
    second: Lexicon,
    *,
    names: tuple[str, str] | None = None,
    min_count: int = 10,
    over_time: Lexicon | None = None,
    words: Sequence[str] = (),
) -> Report:
    """The overall contrast, and the adjectives and pairs that clearly differ.

    A change is the second less the first. `names` are by default their groups', or "a" and "b".
    `over_time` is a lexicon with groups of years, through which `words` are followed: by default
    those that changed most.
    """
    a, b = first.evidence, second.evidence
    if a.norms.scale != b.norms.scale:
        raise LexdimError(
            "The two sides have norms on different scales. Load both with the same norms."
        )
    is_dated = over_time is not None and len(year_groups(over_time)) > 1
    if words and not is_dated:
        raise LexdimError(
            "--word follows an adjective over time, so both sides must be groups of one lexicon "
            "that was built with --years."
        )
    names = names or (a.group or "a", b.group or "b")
    if names[0] == names[1]:
        names = f"{names[0]} (1)", f"{names[1]} (2)"
    writer = _Writer((Side.of(a), Side.of(b)), names)
    tests = differences.tests(*writer.sides, min_count)
    sections = [
        writer.overall(table) if test == "overall" else writer.section(test, table)
        for test, table in tests.items()
    ]
    if over_time and is_dated:
        changed = tests.get("feature_sum", tests.get("concreteness"))
        if not words and changed is not None:
            order = pl.col("rank").abs(), pl.col("count_a") + pl.col("count_b")
            strongest = changed.sort(order, descending=True, maintain_order=True)
            words = strongest["adjective"].head(_FOLLOWED).to_list()
        if words:
            sections.append(over_time_section(over_time, words, min_count))
    method = (
        f"An adjective is tested if each side has it {min_count} times, and a pair if both "
        "together do. The 95% intervals, from low to high, take the document as the unit, and hold "
        "for all the rows of a test at once. A row is clear if its interval excludes zero, and "
        "rows are ranked by the end nearest zero. A document is a file, a table's row, what the "
        "format marks as one, or a block of a very long text."
    )
    lines = "For the lines behind a row, run: lexdim find CORPUS --word WORD"
    sections.append(Section("Method", [method, lines]))
    facts = provenance(first.basis) | {"second lexicon": provenance(second.basis)["lexicon"]}
    if a.group or b.group:
        facts["group"] = f"{a.group or 'all'} and {b.group or 'all'}"
    return Report(f"From {names[0]} to {names[1]}", sections, facts)
