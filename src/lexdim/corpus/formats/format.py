"""What every corpus format provides."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

import polars as pl

from lexdim.annotate.tokens import Tokens
from lexdim.corpus.blocks import Block, Faults, Piece, read_blocks
from lexdim.corpus.settings import Settings
from lexdim.lexicon.rates import Supplies

Observed = tuple[Tokens, Supplies]


@dataclass(frozen=True)
class Format(ABC):
    """One format, with whatever was recognized of a file's layout. Equal readers share shards."""

    settings: Settings

    @property
    @abstractmethod
    def name(self) -> str: ...

    @abstractmethod
    def read_pieces(
        self, pieces: Iterable[Piece], faults: Faults, advance: Callable[[int], None]
    ) -> Iterator[Observed]: ...

    @property
    def is_divisible(self) -> bool:
        """Whether a worker can begin in the middle of a file."""
        return False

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

    @abstractmethod
    def read(self, blocks: Iterator[Block]) -> Iterator[Observed]: ...

    @property
    def is_divisible(self) -> bool:
        return not self.settings.group_field  # which a line far above may have set

    def read_pieces(
        self, pieces: Iterable[Piece], faults: Faults, advance: Callable[[int], None]
    ) -> Iterator[Observed]:
        boundary, encoding = re.compile(self.boundary), self.settings.encoding
        blocks = chain.from_iterable(
            read_blocks(piece, boundary, encoding, faults, advance) for piece in pieces
        )
        return self.read(blocks if self.annotates else filter(self._is_whole, blocks))

    def _is_whole(self, block: Block) -> bool:
        if not block.is_whole:
            block.reject([0], f"a record runs on for over 64 MB, so this is not {self.name}")
        return block.is_whole


class CarriedField:
    """A metadata value, which holds from the line that sets it to the file's next such line."""

    def __init__(self) -> None:
        self._value: str | None = None

    def fill(self, block: Block, values: pl.Series) -> pl.Series:
        before = None if block.offset == 0 else self._value
        filled = pl.concat([pl.Series([before], dtype=pl.String), values]).forward_fill()
        self._value = filled[-1]
        return filled[1:]
