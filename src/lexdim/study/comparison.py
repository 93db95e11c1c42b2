"""What changed between two lexicons or groups, and over time."""

import re
from collections.abc import Sequence

import numpy as np
import polars as pl

from lexdim.analysis.info import provenance
from lexdim.api.lexicon import Lexicon
from lexdim.base.arrays import frame
from lexdim.base.errors import LexdimError
from lexdim.base.intervals import Z
from lexdim.base.results import Report, Section
from lexdim.english.morphology import lemmas
from lexdim.english.words import Words
from lexdim.lexicon.evidence import Evidence
from lexdim.reports import figures
from lexdim.study import differences

_SHOWN = 15
_FOLLOWED = 6


def year_groups(lexicon: Lexicon) -> list[str]:
    return [name for name in lexicon.groups if re.fullmatch(r"\d{4}(-\d{4}|s)?", name)]


def compare(
    first: Lexicon,
    second: Lexicon,
    *,
    names: tuple[str, str] = ("a", "b"),
    min_count: int = 10,
    over_time: Lexicon | None = None,
    words: Sequence[str] = (),
) -> Report:
    """The adjectives and pairs that clearly differ. A change is the second less the first.

    `over_time` is a lexicon with groups of years, through which `words` are followed: by default
    those that changed most.
    """
    a, b = first.evidence, second.evidence
    if a.norms.scale != b.norms.scale:
        raise LexdimError(
            "The two sides have norms on different scales. Load both with the same norms."
        )
    adjectives = _shared_adjectives(a, b, min_count)
    forms = Words.of(adjectives["adjective"])
    features = differences.shared_features(a, b)
    subjectivity = adjectives.hstack(_changes(*differences.feature_sums([a, b], forms))).head(
        len(forms) if features else 0
    )
    (before, nouns_a), (after, nouns_b) = (
        differences.noun_concreteness(side, forms) for side in (a, b)
    )
    concreteness = adjectives.hstack(_changes(before, after)).filter(
        np.minimum(nouns_a, nouns_b) >= min_count
    )
    method = (
        f"a is {names[0]}, with {a.size:,} words, and b is {names[1]}, with {b.size:,}. An "
        f"adjective is tested if each side has it {min_count} times, and a pair if both together "
        "do. Features are raw rates, not shrunk. The 95% intervals hold for all the rows of a "
        "test at once, and rows are ranked by the interval's end nearest zero, so a rare word "
        "cannot top a list. They allow for words coming in bursts, but one long document can "
        "still make its own terms typical of a side."
    )
    sections = [
        Section("What is compared", [method]),
        _section(
            "subjectivity",
            subjectivity,
            f"The sum of the features that both sides supply: {', '.join(features) or 'none'}. "
            "For each adjective, a feature with few trials is left out.",
            ("more_subjective", "less_subjective"),
        ),
        _section(
            "concreteness",
            concreteness,
            "The mean rated concreteness of the nouns that the adjective modifies.",
            ("more_concrete_nouns", "more_abstract_nouns"),
        ),
    ]
    if all("pairs" in side.manifest.supplied for side in (a, b)):
        keyness = differences.pair_keyness(a, b, min_count)
        note = "The base-2 log ratio of the pair's share of all pairs: 1 is twice as common in b."
        sections.append(_section("pairs", keyness, note, ("typical_of_b", "typical_of_a")))
    if over_time and len(year_groups(over_time)) > 1:
        strongest = subjectivity.sort(
            pl.col("clear").abs(),
            pl.col("count_a") + pl.col("count_b"),
            descending=True,
            maintain_order=True,
        )
        sections.append(
            _over_time(
                over_time,
                pl.Series(words or strongest["adjective"].head(_FOLLOWED), dtype=pl.String),
                min_count,
            )
        )
    facts = provenance(first.basis) | {
        "second lexicon": provenance(second.basis)["lexicon"],
        "group": f"{a.group} and {b.group}",
    }
    return Report(
        f"From {names[0]} to {names[1]}",
        sections,
        facts if a.group or b.group else {k: v for k, v in facts.items() if k != "group"},
    )


def _shared_adjectives(a: Evidence, b: Evidence, min_count: int) -> pl.DataFrame:
    count = pl.max_horizontal("adjective", "adjective_pairs")
    first, second = (
        side.profile_table.filter(count >= min_count).select(
            pl.col("word").alias("adjective"), count.alias(name)
        )
        for side, name in ((a, "count_a"), (b, "count_b"))
    )
    return first.join(second, "adjective").sort("adjective").collect()


def _changes(before: differences.Estimate, after: differences.Estimate) -> pl.DataFrame:
    intervals = differences.with_intervals(
        after.value - before.value, before.variance + after.variance
    )
    return frame({"a": before.value, "b": after.value}).hstack(intervals)


def _section(name: str, table: pl.DataFrame, note: str, directions: tuple[str, str]) -> Section:
    ranked = table.drop_nulls("clear").sort("clear", descending=True, maintain_order=True)
    risen, fallen = ranked.filter(pl.col("clear") > 0), ranked.filter(pl.col("clear") < 0).reverse()
    verdict = (
        f"Of {len(ranked):,} tested, {len(risen):,} clearly rose and {len(fallen):,} clearly fell."
    )
    if risen.is_empty() and fallen.is_empty():
        verdict = f"No change: of {len(ranked):,} tested, none clearly differs."
    tables = {
        title: rows.head(_SHOWN).drop("clear")
        for title, rows in zip(directions, (risen, fallen), strict=True)
    }
    shown = pl.concat([risen.head(_SHOWN), fallen.head(_SHOWN).reverse()])
    charts = (
        {f"{name}_changes": figures.changes(shown, f"Change in {name}")}
        if len(shown) and name != "pairs"
        else {}
    )
    return Section(name.capitalize(), [note, verdict], tables, charts, {f"all_{name}": ranked})


def _over_time(lexicon: Lexicon, words: pl.Series, min_count: int) -> Section:
    forms = lemmas(Words.written(words), "adjective")
    periods = {name: lexicon.evidence.of_group(name) for name in year_groups(lexicon)}
    counts = np.array([side.profile(forms)["adjective"] for side in periods.values()])
    parts = []
    for index, adjective in enumerate(forms.strings()):
        seen = {
            name: side
            for (name, side), count in zip(periods.items(), counts[:, index], strict=True)
            if count >= min_count
        }
        one = forms[index : index + 1]
        sums = differences.feature_sums(list(seen.values()), one) if seen else []
        for (name, side), total in zip(seen.items(), sums, strict=True):
            for measure, estimate in (
                ("subjectivity", total),
                ("noun concreteness", differences.noun_concreteness(side, one)[0]),
            ):
                value, half = (
                    estimate.value[0],
                    Z * np.sqrt(estimate.variance[0] * differences.DISPERSION[0]),
                )
                parts.append((adjective, name, measure, value, value - half, value + half))
    schema = {
        "adjective": str,
        "years": str,
        "measure": str,
        "value": float,
        "low": float,
        "high": float,
    }
    table = pl.DataFrame(parts, schema, orient="row").fill_nan(None).drop_nulls()
    note = (
        f"Each period in which the adjective occurs {min_count} times or more, with a 95% "
        "interval for that point alone."
    )
    charts = {"over_time": figures.over_time(table)} if len(table) else {}
    return Section("Over time", [note], figures=charts, data={"over_time": table})
