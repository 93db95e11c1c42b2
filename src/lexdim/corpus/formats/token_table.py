"""A token a row in a CSV file, as spacyr, udpipe and pandas save them."""

import csv
from collections.abc import Iterable
from dataclasses import dataclass

import polars as pl

from lexdim.corpus.blocks import Block
from lexdim.corpus.formats.vertical import Vertical
from lexdim.corpus.settings import Settings


def _with_tabs(lines: Iterable[str], delimiter: str) -> list[str]:
    """A quote that is never closed takes only its own line."""
    return [
        "\t".join(next(csv.reader([line], delimiter=delimiter), []))
        if '"' in line
        else line.replace(delimiter, "\t")
        for line in lines
    ]


@dataclass(frozen=True)
class TokenTable(Vertical):
    delimiter: str = ","

    @classmethod
    def fitted(cls, settings: Settings, sample: list[str]) -> "TokenTable | None":
        """Only under a header that names the words and the tags."""
        for delimiter in ",;\t":
            plain = Vertical.fitted(settings, _with_tabs(sample, delimiter))
            if plain and plain.header:
                return cls(**vars(plain), delimiter=delimiter)
        return None

    @property
    def boundary(self) -> bytes:
        return rb"""[,;\t]"?[.?!]"?[,;\t].{0,150}\n"""

    @property
    def document_mark(self) -> bytes | None:
        return None

    @property
    def is_divisible(self) -> bool:
        return False

    @property
    def span(self) -> int:
        return 1 << 30  # one worker reads it all, so no document need be cut

    def _lines(self, block: Block) -> pl.DataFrame:
        lines = super()._lines(block)
        return lines.with_columns(
            line=pl.Series(_with_tabs(lines["line"], self.delimiter), dtype=pl.String)
        )
