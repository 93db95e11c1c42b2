"""One written shape for each word, whatever its case, accents and typography."""

import polars as pl

APOSTROPHES = "’‘‚‛ʼ′`´"
HYPHENS = "‐‑"
INVISIBLE = r"[\p{Mn}\p{Cf}]"  # accents, soft hyphens, joiners and byte-order marks

_PLAIN = dict.fromkeys(APOSTROPHES, "'") | dict.fromkeys(HYPHENS, "-") | {"æ": "ae", "œ": "oe"}


def fold(words: pl.Series) -> pl.Series:
    """Lower-case words, without accents, ligatures or curly apostrophes."""
    folded = words.str.to_lowercase()
    needs_more = folded.str.contains(r"[^ -_a-z]").arg_true()
    if len(needs_more):
        folded = folded.scatter(needs_more, _simplify(folded.gather(needs_more)))
    return folded


def fold_phrases(phrases: pl.Series) -> pl.Series:
    """As `fold`, and with single spaces between the words and none around them."""
    folded = fold(phrases).str.strip_chars()
    untidy = folded.str.contains(r"  |[^\S ]").arg_true()
    return folded.scatter(untidy, folded.gather(untidy).str.replace_all(r"\s+", " "))


def _simplify(words: pl.Series) -> pl.Series:
    return (
        words.str.replace_many(_PLAIN)
        .str.normalize("NFKD")
        .str.replace_all(INVISIBLE, "")
        .str.to_lowercase()
    )
