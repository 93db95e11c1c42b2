"""The contexts of `find` and `metaphors` in a narrow column, each centred on its pair or word."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Final

import polars as pl

from lexdim.base.results import cell_text

_OF_PAIRS: Final = ("context", "adjective", "noun", "start", "end", "noun_start", "noun_end")
_OF_WORDS: Final = ("context", "token", "occurrence")


@dataclass(frozen=True)
class Concordance:
    column: str  # what the context is called in the table
    rows: list[dict[str, Any]]

    @classmethod
    def of(cls, table: pl.DataFrame, shown: Sequence[str]) -> "Concordance | None":
        """None unless the table has pairs or words in contexts, and those are to be shown."""
        for wanted in (_OF_PAIRS, _OF_WORDS):
            called = {name: _our_column(table, name) for name in wanted}
            if all(called.values()) and called["context"] in shown:
                ours = pl.DataFrame({name: table[column] for name, column in called.items()})
                if ours[wanted[-1]].dtype.is_integer():
                    return cls(called["context"], ours.to_dicts())
        return None

    def lines(self, width: int) -> Iterator[tuple[str, str, str]]:
        """For each row: what comes before, the pair or word, and what comes after."""
        for row in self.rows:
            context = cell_text(row["context"])
            start, end = (_word if "token" in row else _pair)(context, row)
            before = max(width - (end - start), 0) // 2
            after = max(width - (end - start) - before, 0)
            left, right = context[:start], context[end:]
            if len(left) > before:
                left = ("…" + left[len(left) - before + 1 :])[:before]
            if len(right) > after:
                right = (right[: max(after - 1, 0)] + "…")[:after]
            yield left.rjust(before), context[start:end], right


def _our_column(table: pl.DataFrame, name: str) -> str:
    """Beside a user's column of the same name, ours has a prefix."""
    names = (column for column in table.columns if re.fullmatch(f"(lexdim_)*{name}", column))
    return max(names, key=len, default="")


def _word(context: str, row: dict[str, Any]) -> tuple[int, int]:
    token = re.escape(" ".join(row["token"].split()))
    for pattern in (rf"(?<![^\W_])(?<!\w-){token}(?![^\W_]|-\w)", token):
        if uses := list(re.finditer(pattern, context, re.IGNORECASE)):
            return uses[min(row["occurrence"], len(uses)) - 1].span()
    return 0, 0


def _pair(context: str, row: dict[str, Any]) -> tuple[int, int]:
    """A row has lemmas, and places in the whole text. So find the words that fit both best."""
    starts = [word.start() for word in re.finditer(r"[^\W_]+", context)] or [0]
    lengths = row["end"] - row["start"], row["noun_end"] - row["noun_start"]

    def fit(at: int, lemma: str, length: int) -> float:
        word = context[at : at + length + 1].lower()
        is_whole = word[length - 1 : length].isalnum() and not word[length:].isalnum()
        return sum(a == b for a, b in zip(word, lemma, strict=False)) / len(lemma) + is_whole / 2

    adjectives = {at: fit(at, row["adjective"], lengths[0]) for at in starts}
    nouns = {at: fit(at, row["noun"], lengths[1]) for at in starts}
    gap = row["noun_start"] - row["start"]

    def joint_fit(pair: tuple[int, int]) -> float:
        shift = abs(pair[1] - pair[0] - gap)  # a context closes up a line's break and indent
        return adjectives[pair[0]] + nouns[pair[1]] - shift / (shift + 8)

    adjective, noun = max(((a, n) for a in starts for n in starts), key=joint_fit)
    return min(adjective, noun), max(adjective + lengths[0], noun + lengths[1])
