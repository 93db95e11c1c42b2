"""What every corpus format provides."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, count
from typing import NamedTuple

import numpy as np
import polars as pl

from lexdim.annotate.given import analyse
from lexdim.annotate.tagged_words import TaggedWords
from lexdim.annotate.tokens import Tokens
from lexdim.base.arrays import Integers
from lexdim.corpus.blocks import Block, Opening, Piece, ReadingLog, read_blocks
from lexdim.corpus.settings import Settings
from lexdim.lexicon.rates import EVERYTHING, Supplies


class Observed(NamedTuple):
    tokens: Tokens
    supplies: Supplies = EVERYTHING
    document: Integers | None = None  # for each token, from DocumentNumbers


def observed(words: TaggedWords) -> Observed:
    return Observed(analyse(words), document=words.document)


@dataclass(frozen=True)
class Format(ABC):
    """One format, with whatever was recognized of a file's layout. Equal readers share shards."""

    settings: Settings

    @property
    @abstractmethod
    def name(self) -> str: ...

    @abstractmethod
    def read_pieces(
        self, pieces: Iterable[Piece], log: ReadingLog, advance: Callable[[int], None]
    ) -> Iterator[Observed]: ...

    @property
    def is_divisible(self) -> bool:
        """Whether a worker can begin in the middle of a file."""
        return False

    @property
    def span(self) -> int:
        """The blocks that stay with one worker: enough to hold a long book in this format."""
        return 1

    @property
    def annotates(self) -> bool:
        """Whether the format is raw text."""
        return False


@dataclass(frozen=True)
class BlockFormat(Format):
    """A format whose records a pattern of bytes can part."""

    @property
    @abstractmethod
    def boundary(self) -> bytes:
        """Ends where a record begins."""

    @property
    def document_mark(self) -> bytes | None:
        """Ends where a document begins, if a file can hold several."""
        return None

    @abstractmethod
    def read(self, blocks: Iterator[Block]) -> Iterator[Observed]: ...

    @property
    def is_divisible(self) -> bool:
        return not self.settings.group_field  # which a line far above may have set

    def read_pieces(
        self, pieces: Iterable[Piece], log: ReadingLog, advance: Callable[[int], None]
    ) -> Iterator[Observed]:
        mark, encoding = self.document_mark, self.settings.encoding
        boundary = re.compile(mark + b"|" + self.boundary if mark else self.boundary)
        blocks = chain.from_iterable(
            read_blocks(piece, boundary, encoding, log, advance, re.compile(mark) if mark else None)
            for piece in pieces
        )
        return self.read(blocks if self.annotates else filter(self._is_whole, blocks))

    def _is_whole(self, block: Block) -> bool:
        if not block.is_whole:
            block.reject([0], f"a record runs on for over 64 MB, so this is not {self.name}")
        return block.is_whole


class DocumentNumbers:
    """Numbers a reader's documents from block to block. A part of a cut one is negative."""

    _readings = count(1)

    def __init__(self) -> None:
        # One tally may follow several readings, so each has numbers of its own.
        self._last, self._part = next(self._readings) << 32, 0

    def of(self, opens: Opening, marks_so_far: Integers) -> Integers:
        """The document at each place in a block, from how many the block has begun by there."""
        first = self._last + (opens is not None)
        self._part = first if opens == "part" else self._part
        numbers = first + marks_so_far.astype(np.int64)
        self._last = int(numbers[-1]) if len(numbers) else first
        numbers[numbers == self._part] *= -1
        return numbers


class CarriedField:
    """A metadata value, which holds from the line that sets it to the file's next such line."""

    def __init__(self) -> None:
        self.value: str | None = None

    def fill(self, block: Block, values: pl.Series) -> pl.Series:
        before = None if block.offset == 0 else self.value
        filled = pl.concat([pl.Series([before], dtype=pl.String), values]).forward_fill()
        self.value = filled[-1]
        return filled[1:]
