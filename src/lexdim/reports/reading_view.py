"""A text with its non-literal words and its opinion words marked."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path, PurePosixPath
from typing import Any, Final, NamedTuple

import polars as pl

from lexdim.analysis.analysis import Analysis
from lexdim.analysis.basis import Job
from lexdim.analysis.columns import Result, described, notes_on
from lexdim.analysis.info import provenance
from lexdim.analysis.reasons import marked_words
from lexdim.base.errors import LexdimError
from lexdim.io.entries import Batch
from lexdim.models.nonliteral import THRESHOLD_IN_CONTEXT
from lexdim.models.readers.judgement import OPINION_THRESHOLD
from lexdim.reports.pages import render
from lexdim.reports.sortable import sortable

LONGEST: Final = 20_000_000  # characters, or six times War and Peace
TABLE_TITLES: Final = {Result.FIND: "Table of pairs", Result.METAPHORS: "Table of flagged words"}
_WRAPPED_WIDTH = 160
_KINDS = ("nonliteral", "opinion")


class _Mark(NamedTuple):
    end: int
    kinds: str
    evidence: int | None  # a position among the distinct explanations, which a novel repeats


def _documents(batches: Iterable[Batch]) -> tuple[list[str | None], list[str]]:
    """The texts, and each one's file if it has one."""
    names: list[str | None] = []
    texts: list[str] = []
    size = 0
    for batch in batches:
        entries = batch.whole_entries()
        if (size := size + sum(map(len, entries))) > LONGEST:
            raise LexdimError(
                f"A page holds {LONGEST:,} characters, and this is more. Write .csv, or a page "
                "for each file."
            )
        names.extend(batch.origin.get_column("file", default=[None] * len(entries)))
        texts += entries
    return names, texts


def write_reading_view(job: Job, result: Result, batches: Iterable[Batch], path: Path) -> None:
    """`result` is the table that comes with the text."""
    names, texts = _documents(batches)
    analysis = Analysis(job, [Batch(texts)])
    rows = analysis.pairs if result is Result.FIND else analysis.metaphors
    threshold = max(job.threshold, THRESHOLD_IN_CONTEXT)
    words = marked_words(job.basis, analysis.tokens).with_columns(
        pl.when(pl.col("nonliteral") >= threshold).then("why_nonliteral")
    )
    (marks, explanations), files = _marks(words, rows, len(texts)), len(set(names))
    shown = [
        {
            "heading": name if name != previous and files > 1 else None,
            "paragraphs": _paragraphs(doc, texts[doc], marks[doc]),
        }
        for doc, (name, previous) in enumerate(zip(names, [None, *names], strict=False))
    ]
    anchors = [f"at-{doc}-{start}" for doc, start in rows.select("doc", "start").iter_rows()]
    if files > 1:
        rows = rows.with_columns(file=pl.Series(names).gather(rows["doc"]))
    columns = described(result, {name: name for name in rows.columns}, job.basis.added)
    render(
        "reading.html",
        path,
        title=PurePosixPath(names[0]).name if names and names[0] and files == 1 else "Marked texts",
        provenance=provenance(job.basis, job.reader),
        documents=shown,
        table_title=TABLE_TITLES[result],
        table=sortable(rows, columns, notes_on(columns)) | {"anchors": anchors},
        explanations=explanations,
        counts={
            "words": len(analysis.tokens),
            "nonliteral": words["why_nonliteral"].count(),
            "opinion": words["why_opinion"].count(),
        },
        thresholds={"opinion": OPINION_THRESHOLD, "nonliteral": threshold},
    )


def _marks(
    words: pl.DataFrame, rows: pl.DataFrame, documents: int
) -> tuple[list[dict[int, _Mark]], list[str]]:
    """Each text's marks by where they start, and the explanations that they point to."""
    marks: list[dict[int, _Mark]] = [{} for _ in range(documents)]
    for doc, start, end in rows.select("doc", "start", "end").iter_rows():
        marks[doc][start] = _Mark(end, "", None)  # so that each row of the table has a place to go
    explanations: dict[str, int] = {}
    for word in words.iter_rows(named=True):
        if kinds := [kind for kind in _KINDS if word[f"why_{kind}"]]:
            evidence = "\n\n".join(
                f"{word['token']}: {kind} {word[kind]:.2f}.\n{word[f'why_{kind}']}"
                for kind in kinds
            )
            position = explanations.setdefault(evidence, len(explanations))
            marks[word["doc"]][word["start"]] = _Mark(word["end"], " ".join(kinds), position)
    return marks, list(explanations)


def _is_wrapped(text: str) -> bool:
    """Wrapped prose runs on in lower case. Verse, turns of talk and lists of posts seldom do."""
    breaks = [(line, after.lstrip()) for line, after in pairwise(text.split("\n"))]
    runs_on = [
        len(line) < _WRAPPED_WIDTH and after[0].islower()
        for line, after in breaks
        if line.strip() and after
    ]
    return 3 * sum(runs_on) > len(runs_on)


def _paragraphs(doc: int, text: str, marks: dict[int, _Mark]) -> Iterator[list[Any]]:
    """Each paragraph as plain strings and marked words."""
    paragraph_break = re.compile(r"\n\s*\n" if _is_wrapped(text) else r"\n\s*")
    paragraph: list[Any] = []
    done = 0
    for start in [*sorted(marks), None]:
        first, *others = paragraph_break.split(text[done:start])
        paragraph.append(first)
        for other in others:
            yield paragraph
            paragraph = [other]
        if start is not None:
            done, kinds, evidence = marks[start]
            paragraph.append((f"at-{doc}-{start}", kinds, evidence, text[start:done]))
    yield paragraph
