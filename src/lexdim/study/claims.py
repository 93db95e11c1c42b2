"""The paper's claims in words, each with its figure, ours and a verdict."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any, Final

import polars as pl

from lexdim.base.errors import LexdimError
from lexdim.base.results import Section
from lexdim.study import paper
from lexdim.study.labelled import are_nonliteral
from lexdim.study.mpqa import READINGS
from lexdim.study.performance import accuracy

Tables = Mapping[str, pl.DataFrame]
Claim = tuple[str, str, str | None, str]  # in words, the paper's figure, ours, and the verdict

HIGH_DELTA: Final = 1.5
_ALMOST_ALL: Final = 0.9
_EXTREME: Final = 99  # as a percentile
_TOO_LITTLE: Final = "Too little data"
_HEADINGS: Final = {
    "claim": "What Hill and Korhonen claim.",
    "paper": "The figure that they report.",
    "lexdim": "The figure from this lexicon, with its 95% interval in brackets.",
    "verdict": "Whether the claim holds here.",
}


def claims_section(tables: Tables, labelled_deltas: pl.DataFrame | None) -> Section:
    """`tables` are the study's own. `labelled_deltas` has labelled pairs' `label` and `delta`."""
    claims = [
        _correlation(tables["correlation"]),
        *_features(tables.get("mpqa")),
        *_examples(tables),
        _high_delta(labelled_deltas),
        *_classifiers(tables),
    ]
    note = (
        "A claim holds if its 95% interval, in brackets, is clear of chance, and is weaker if that "
        "interval falls short of the paper's figure. It is not shown if the interval allows both "
        "chance and the claim. The paper's examples hold if all are in the most extreme 1%. The "
        "sections below have the evidence."
    )
    table = pl.DataFrame(claims, dict.fromkeys(_HEADINGS, pl.String), orient="row")
    return Section("The claims", [note], {"claims": table}, headings=_HEADINGS)


def verdict(low: float, high: float, chance: float, published: float | None = None) -> str:
    """For the interval of a figure that the claim puts above `chance`."""
    is_weaker = published is not None and high < published
    if low > chance:
        return "Holds, but weaker" if is_weaker else "Holds"
    return "Does not hold" if is_weaker or high <= chance else "Not shown"


def _not_tested(option: str) -> tuple[None, str]:
    return None, f"Not tested: it needs {option}"


def _percent(row: Mapping[str, Any]) -> str:
    return f"{row['accuracy']:.1%} [{100 * row['low']:.1f}, {100 * row['high']:.1f}]"


def _by(table: pl.DataFrame, key: str) -> dict[str, dict[str, Any]]:
    return {row[key]: row for row in table.iter_rows(named=True)}


def _correlation(table: pl.DataFrame) -> Claim:
    claim = "Abstract nouns take more subjective adjectives", f"r = {paper.CORRELATION}"
    r, low, high = table.filter(measure="sum").select("r", "low", "high").row(0)
    if r is None:
        return *claim, None, _TOO_LITTLE
    return (
        *claim,
        f"r = {r:.3f} [{low:.2f}, {high:.2f}]",
        verdict(-high, -low, 0, -paper.CORRELATION),
    )


def _features(table: pl.DataFrame | None) -> Iterator[Claim]:
    claim = "Six features of an adjective's use predict whether MPQA calls it subjective"
    published = f"{paper.MPQA_ACCURACY:.0%} right"
    if table is None:
        yield claim, published, *_not_tested("--mpqa")
        return
    for reading in READINGS:
        rows = _by(table.filter(reading=reading), "features")
        ours, chance = rows["combined"], rows["baseline"]["accuracy"]
        yield (
            f"{claim}: {reading}",
            published,
            f"{_percent(ours)}, where chance is {chance:.1%}",
            verdict(ours["low"], ours["high"], chance, paper.MPQA_ACCURACY),
        )


def _examples(tables: Tables) -> Iterator[Claim]:
    adjectives = tables["table_1_paper_adjectives"]
    for rows, claim, published, is_top in (
        (adjectives.head(3), "are the most subjective adjectives", "The top three", True),
        (adjectives.tail(3), "are the least subjective", "The bottom three", False),
        (tables["table_2_paper"], "have the most unexpectedly abstract nouns", "The top 8", True),
    ):
        items = rows["item"].to_list()
        last = f"{len(items) - 2} more" if len(items) > 3 else items[2]
        words = f"{items[0]}, {items[1]} and {last} {claim}"
        if (known := rows["percentile"].drop_nulls().sort()).is_empty():
            yield words, published, None, _TOO_LITTLE
            continue
        ours = f"From percentile {known[0]:.1f} to {known[-1]:.1f}"
        if len(known) < len(rows):
            ours += f", for the {len(known)} that have a value"
        least = known[0] if is_top else 100 - known[-1]
        outcome = "In direction only" if least > 50 else "Does not hold"
        yield words, published, ours, "Holds" if least >= _EXTREME else outcome


def _high_delta(pairs: pl.DataFrame | None) -> Claim:
    claim = (
        "Where a noun is far more abstract than its adjective's usual ones, the pair is non-literal"
    )
    published = "Almost all, by inspection"
    if pairs is not None:
        with suppress(LexdimError):  # labels of some other kind
            is_nonliteral = are_nonliteral(pairs["label"])
            among = is_nonliteral.filter(pairs["delta"] > HIGH_DELTA).to_numpy()
            if not len(among):
                return claim, published, None, _TOO_LITTLE
            share, chance = accuracy(among), float(is_nonliteral.to_numpy().mean())
            ours = (
                f"{_percent(share)} of your {len(among):,} pairs with a delta over {HIGH_DELTA}, "
                f"where chance is {chance:.1%}"
            )
            return claim, published, ours, verdict(share["low"], share["high"], chance, _ALMOST_ALL)
    return claim, published, *_not_tested("--nonliteral, labelled literal or not")


def _classifiers(tables: Tables) -> Iterator[Claim]:
    """The pairs may not be the paper's, so only the claim is judged, and not its strength."""
    for task, claim, model, rival in (
        (
            "nonliteral",
            "Concreteness predicts whether a pair is literal",
            "concreteness",
            "baseline",
        ),
        ("nonliteral", "Subjectivity adds to that prediction", "combined", "concreteness"),
        ("modification", "Both together predict the type of modification", "combined", "baseline"),
    ):
        against = "where chance is" if rival == "baseline" else "where concreteness alone gets"
        theirs = paper.TABLE_3[task]
        published = f"{theirs[model]:.1%} right, {against} {theirs[rival]:.1%}"
        if (table := tables.get(f"table_3_{task}")) is None:
            yield claim, published, *_not_tested(f"--{task}")
            continue
        rows = _by(table, "model")
        ours, chance = rows[model], rows[rival]["accuracy"]
        yield (
            claim,
            published,
            f"{_percent(ours)} on your pairs, {against} {chance:.1%}",
            verdict(ours["low"], ours["high"], chance),
        )
