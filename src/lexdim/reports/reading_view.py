"""A text with its subjective adjectives and non-literal pairs marked."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any, Final

import polars as pl

from lexdim.analysis.basis import Job
from lexdim.analysis.info import provenance
from lexdim.api.lexicon import Lexicon
from lexdim.base.errors import LexdimError
from lexdim.base.results import cell_text
from lexdim.io.entries import Batch
from lexdim.models.nonliteral import THRESHOLD_IN_CONTEXT
from lexdim.reports.pages import render, sortable

SUBJECTIVE: Final = 0.65
LONGEST: Final = 20_000_000  # characters, or six times War and Peace
_WRAPPED_WIDTH = 160
_PAIR_EVIDENCE = (
    "{adjective} {noun}: {verdict}, non-literal with probability {nonliteral}.\nThe noun's "
    "concreteness is {concreteness}; the adjective's nouns average {expected_concreteness}.\nThe "
    "corpus has the pair {count} times. Modification: {modification}."
)


@dataclass
class _Mark:
    end: int
    kinds: list[str]
    evidence: list[str]


def _documents(batches: Iterable[Batch]) -> Iterator[tuple[str | None, str]]:
    for batch in batches:
        files = batch.origin.get_column("file", default=[None] * len(batch.entries))
        yield from zip(files, batch.whole_entries(), strict=True)


def write_reading_view(job: Job, batches: Iterable[Batch], path: Path) -> None:
    lexicon, lines = Lexicon(job.basis), job.lines
    names, texts, size = [], [], 0
    for name, text in _documents(batches):
        if (size := size + len(text)) > LONGEST:
            raise LexdimError(
                f"A page holds {LONGEST:,} characters, and this is more. Write .csv, or a page "
                "for each file."
            )
        names.append(name)
        texts.append(text)
    analysis = lexicon.analyze(texts, lines=lines)
    pairs, tokens = analysis.pairs, analysis.tokens
    marks = _marks(lexicon, pairs, tokens.filter(pl.col("subjectivity") >= SUBJECTIVE), len(texts))
    files = len(set(names))
    shown = [
        {
            "heading": name if name != previous and files > 1 else None,
            "paragraphs": _paragraphs(doc, texts[doc], marks[doc]),
        }
        for doc, (name, previous) in enumerate(zip(names, [None, *names], strict=False))
    ]
    columns = pl.col(
        "^(adjective|noun|model_label|nonliteral|subjectivity|concreteness|delta|modification|"
        "count|context)$"
    )
    table = pairs.select(
        pl.col("adjective", "noun"), columns.exclude("adjective", "noun", "context"), "context"
    )
    render(
        "reading.html",
        path,
        title=PurePosixPath(names[0]).name
        if names and names[0] and files == 1
        else "Adjectives and their nouns",
        provenance=provenance(lexicon.basis),
        documents=shown,
        table=sortable(table, {})
        | {
            "anchors": [
                f"at-{doc}-{start}" for doc, start in pairs.select("doc", "start").iter_rows()
            ]
        },
        counts={
            "words": len(tokens),
            "pairs": len(pairs),
            "flagged": int((pairs["nonliteral"] >= THRESHOLD_IN_CONTEXT).sum()),
        },
        thresholds={"subjective": SUBJECTIVE, "nonliteral": THRESHOLD_IN_CONTEXT},
    )


def _marks(
    lexicon: Lexicon, pairs: pl.DataFrame, subjective: pl.DataFrame, documents: int
) -> list[dict[int, _Mark]]:
    marks: list[dict[int, _Mark]] = [{} for _ in range(documents)]

    def mark(doc: int, start: int, end: int, kind: str, evidence: str) -> None:
        found = marks[doc].setdefault(start, _Mark(end, [], []))
        found.kinds.append(kind)
        found.evidence.append(evidence)

    for pair in pairs.iter_rows(named=True):
        is_flagged = (pair["nonliteral"] or 0) >= THRESHOLD_IN_CONTEXT
        verdict = "flagged" if is_flagged else "not flagged"
        evidence = _PAIR_EVIDENCE.format(
            verdict=verdict, **{k: cell_text(v, 2) for k, v in pair.items()}
        )
        mark(
            pair["doc"],
            pair["start"],
            pair["end"],
            "nonliteral" if is_flagged else "pair",
            evidence,
        )
        if is_flagged:
            mark(pair["doc"], pair["noun_start"], pair["noun_end"], "noun", evidence)
    norms = lexicon.words(subjective["lemma"]).select("subj_sum", "adjective_count")
    for word in subjective.hstack(norms).iter_rows(named=True):
        evidence = (
            "{lemma}: subjectivity {subjectivity}. The paper's SUBJ is {subj_sum}, from "
            "{adjective_count} uses in the corpus."
        )
        mark(
            word["doc"],
            word["start"],
            word["end"],
            "subjective",
            evidence.format(**{k: cell_text(v, 2) for k, v in word.items()}),
        )
    return marks


def _paragraphs(doc: int, text: str, marks: dict[int, _Mark]) -> Iterator[list[Any]]:
    """Each paragraph as plain strings and marked words."""
    is_wrapped = max(map(len, text.split("\n"))) < _WRAPPED_WIDTH
    paragraph_break = re.compile(r"\n\s*\n" if is_wrapped else r"\n\s*")
    paragraph: list[Any] = []
    done = 0
    for start in [*sorted(marks), None]:
        first, *others = paragraph_break.split(text[done:start])
        paragraph.append(first)
        for other in others:
            yield paragraph
            paragraph = [other]
        if start is not None:
            found = marks[start]
            done = found.end
            paragraph.append(
                (
                    f"at-{doc}-{start}",
                    " ".join(found.kinds),
                    "\n\n".join(found.evidence),
                    text[start:done],
                )
            )
    yield paragraph
