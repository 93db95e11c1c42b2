"""The report on what differs between two lexicons or groups."""

from collections.abc import Sequence

import polars as pl

from lexdim.analysis.info import provenance
from lexdim.api.lexicon import Lexicon
from lexdim.base.errors import LexdimError
from lexdim.base.results import Report, Section
from lexdim.study import differences
from lexdim.study.contrast import Contrast
from lexdim.study.sides import Side
from lexdim.study.trends import over_time_section, year_groups

_FOLLOWED = 6


def compare(
    first: Lexicon,
    second: Lexicon,
    *,
    names: tuple[str, str] | None = None,
    min_count: int = 10,
    over_time: Lexicon | None = None,
    words: str | Sequence[str] = (),
) -> Report:
    """The overall contrast, and the adjectives and pairs that clearly differ.

    A change is the second less the first. `names` are by default their groups', or "a" and "b".
    `over_time` is a lexicon with groups of years, through which `words` are followed: by default
    those that changed most.
    """
    a, b = first.evidence, second.evidence
    if a.norms.scale != b.norms.scale or not a.norms.table.equals(b.norms.table):
        raise LexdimError("The two sides have different norms. Load both with the same.")
    words = [words] if isinstance(words, str) else list(words)
    is_dated = over_time is not None and len(year_groups(over_time)) > 1
    if words and not is_dated:
        raise LexdimError(
            "--word follows an adjective over time, so both sides must be groups of one lexicon "
            "that was built with --years."
        )
    names = names or (a.group or "a", b.group or "b")
    if names[0] == names[1]:
        names = f"{names[0]} (1)", f"{names[1]} (2)"
    contrast = Contrast((Side.of(a), Side.of(b)), names)
    tests = differences.tests(*contrast.sides, min_count)
    sections = [
        contrast.overall(table) if test == "overall" else contrast.section(test, table)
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
