"""One written shape for each word, whatever its case, accents and typography."""

import unicodedata

import polars as pl

_PLAIN = str.maketrans(
    dict.fromkeys("’‘‚‛ʼ′`´", "'") | dict.fromkeys("‐‑", "-") | {"æ": "ae", "œ": "oe"}
)
_INVISIBLE = ("Mn", "Cf")  # accents, soft hyphens, joiners and byte-order marks


def fold(text: str) -> str:
    """Lower case, without accents, ligatures or curly apostrophes, and with single spaces."""
    folded = text.lower()
    if folded.isascii():
        return folded if folded.isalnum() else " ".join(folded.replace("`", "'").split())
    parts = unicodedata.normalize("NFKD", folded.translate(_PLAIN))
    return " ".join(
        "".join([c for c in parts if unicodedata.category(c) not in _INVISIBLE]).lower().split()
    )


def fold_column(strings: pl.Series) -> pl.Series:
    """For a long column, most of which is folded already."""
    untidy = (~strings.str.contains(r"^[!-@a-z]+(?: [!-@a-z]+)*$")).arg_true()
    folded = pl.Series(list(map(fold, strings.gather(untidy).to_list())), dtype=pl.String)
    return strings.clone().scatter(untidy, folded)
