"""Why a reader marked a word, in a sentence or two. Only evidence that fits the mark is given."""

from collections.abc import Iterator
from typing import Any, Final

import polars as pl

from lexdim.analysis.basis import Basis
from lexdim.models.nonliteral import THRESHOLD_IN_CONTEXT
from lexdim.models.readers.judgement import OPINION_THRESHOLD

_CLEAR_DROP: Final = 0.3  # in concreteness


def marked_words(basis: Basis, tokens: pl.DataFrame) -> pl.DataFrame:
    """The rows that are flagged or carry an opinion, with `why_nonliteral` or `why_opinion`."""
    marked = tokens.filter(
        (pl.col("nonliteral") >= THRESHOLD_IN_CONTEXT) | (pl.col("opinion") >= OPINION_THRESHOLD)
    )
    usual = marked.join(
        basis.models.usual_uses, ["lemma", "word_class"], "left", maintain_order="left"
    )
    # A compound's rating, or one on a user's own scale, cannot be set against the sense.
    is_comparable = pl.col("compound").is_null() & (basis.evidence.own_norms is None)
    rows = usual.with_columns(pl.when(is_comparable).then("concreteness")).to_dicts()
    return marked.with_columns(
        pl.Series(name, [" ".join(reasons(row)) or None for row in rows], pl.String)
        for name, reasons in (("why_nonliteral", _nonliteral), ("why_opinion", _opinion))
    )


def _nonliteral(word: dict[str, Any]) -> Iterator[str]:
    if (word["nonliteral"] or 0) < THRESHOLD_IN_CONTEXT:
        return
    rating, sense, usual = (
        word["concreteness"],
        word["sense_concreteness"],
        word["usual_nonliteral"],
    )
    if rating and rating - sense >= _CLEAR_DROP:
        yield f"Its sense here ({sense:.1f}) is less concrete than the word ({rating:.1f})."
    if usual is None:
        yield "The word is rare, so the flag rests on its kind and on this sentence."
    elif usual >= THRESHOLD_IN_CONTEXT:
        yield f"It is often used so: in {usual:.0%} of its uses in lexdim's corpus."
    else:
        yield f"The flag rests on this sentence: only {usual:.0%} of its corpus uses are so."


def _opinion(word: dict[str, Any]) -> Iterator[str]:
    if (word["opinion"] or 0) < OPINION_THRESHOLD:
        return
    if (usual := word["usual_opinion"]) is None:
        yield "The word is rare, so the mark rests on its kind and on this sentence."
    elif usual >= OPINION_THRESHOLD:
        yield f"It usually carries one: {usual:.2f} on average in lexdim's corpus."
    else:
        yield f"This sentence raises it from its average of {usual:.2f} in lexdim's corpus."
