"""A file as blocks of whole records, which any number of workers can share out.

Block `n` begins at the first record boundary after byte `n * BLOCK_BYTES`, so each worker finds
the same blocks without reading the others'.
"""

import codecs
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain
from typing import IO, Any, Final

import polars as pl

from lexdim.base.errors import LexdimError
from lexdim.io.files import DAMAGE, Source, codec

BLOCK_BYTES: Final = 4_000_000
LONGEST_RECORD: Final = 64_000_000  # bytes; prose alone may run on without limit
_READ_BYTES = 1 << 15
_LONGEST_BOUNDARY = 200


@dataclass(frozen=True)
class Piece:
    """A worker's share of a file: the blocks in `range(first, stop, step)`."""

    source: Source
    first: int = 0
    stop: int | None = None
    step: int = 1
    block_bytes: int = BLOCK_BYTES

    @property
    def size(self) -> int:
        """Its share of the file's bytes as stored."""
        end = self.source.size if self.stop is None else self.stop * self.block_bytes
        return (
            self.source.size // self.step if self.step > 1 else end - self.first * self.block_bytes
        )


@dataclass
class Faults:
    """Raises the first fault or, if the user asked to skip them, counts each file's."""

    skip: bool
    lines: Counter[str] = field(default_factory=Counter)
    damaged: set[str] = field(default_factory=set)

    def report(
        self, source: Source, line: Callable[[], int], cause: str, count: int | None
    ) -> None:
        """`count` is the number of bad lines, or None if the rest of the file is lost."""
        if not self.skip:
            raise LexdimError(
                f"{source.name}, line {line()}: {cause}. Mend the file, or go on with --skip-bad."
            )
        if count is None:
            self.damaged.add(source.name)
        else:
            self.lines[source.name] += count


@dataclass(frozen=True)
class Block:
    source: Source
    data: bytes  # UTF-8
    offset: int
    is_whole: bool  # False if its last record goes on in the next block
    ends_file: bool
    encoding: str
    faults: Faults

    @contextmanager
    def decoding(self) -> Iterator[None]:
        try:
            yield
        except (UnicodeError, pl.exceptions.ComputeError) as error:
            raise self.source.undecodable(self.encoding) from error

    def text(self) -> str:
        with self.decoding():
            return self.data.decode()

    def lines(self) -> pl.DataFrame:
        """Each `line`, with its `number` in the block."""
        with self.decoding():
            return pl.read_lines(self.data, row_index_name="number")

    def cells(self, schema: Mapping[str, Any]) -> pl.DataFrame:
        """Each line's first cells, and its `number`. A missing or unreadable cell is null."""
        header = "\t".join(schema).encode() + b"\n"
        with self.decoding():
            rows = pl.read_csv(
                header + self.data,
                separator="\t",
                quote_char=None,
                schema=schema,
                truncate_ragged_lines=True,
                ignore_errors=True,
            )
        return rows.with_row_index("number")

    def reject(self, numbers: Sequence[int] | pl.Series, cause: str) -> None:
        """Report malformed lines, if there are any."""
        if len(numbers):
            self.faults.report(self.source, partial(self._line, numbers[0]), cause, len(numbers))

    def reject_rest(self, cause: str) -> None:
        self.faults.report(self.source, partial(self._line, self.data.count(b"\n")), cause, None)

    def _line(self, number: int) -> int:
        before = 0
        with self.source.open_raw() as raw:
            chunks, left = _chunks(self.source, raw, self.encoding, 0), self.offset
            while left > 0 and (chunk := next(chunks, b"")):
                before, left = before + chunk.count(b"\n", 0, left), left - len(chunk)
        return before + number + 1


def can_seek(source: Source, encoding: str) -> bool:
    return not (source.compression or source.archive) and codec(encoding) == "utf-8-sig"


def _chunks(source: Source, raw: IO[bytes], encoding: str, start: int) -> Iterator[bytes]:
    stream = source.decompress(raw)
    if start:
        stream.seek(start)
    # Small reads, so that little is lost before the damage in a truncated archive.
    size = _READ_BYTES * (1 if source.compression or source.archive else 16)
    chunks = iter(partial(getattr(stream, "read1", stream.read), size), b"")
    if codec(encoding) == "utf-8-sig":
        return chunks
    return (text.encode() for text in codecs.iterdecode(chunks, encoding))


def _numbered(
    chunks: Iterator[bytes], start: int, size: int, boundary: re.Pattern[bytes]
) -> Iterator[tuple[int, bytes]]:
    """The chunks, cut where blocks begin, each with its block's number."""
    number, position, data, done = start // size - (start > 0), start, b"", 0
    for chunk in chain(chunks, [None]):
        data += chunk or b""
        # The last bytes wait for the next chunk, since a boundary may begin among them.
        settled = len(data) if chunk is None else max(len(data) - _LONGEST_BOUNDARY, 0)
        while (edge := (number + 1) * size - position) < settled:
            match = boundary.search(data, max(edge, 0))
            if not match or match.start() >= settled:
                break
            yield number, data[done : match.end()]
            number, done = number + 1, max(done, match.end())
        yield number, data[done:settled]
        position, data, done = position + settled, data[settled:], max(done - settled, 0)


def read_blocks(
    piece: Piece,
    boundary: re.Pattern[bytes],
    encoding: str,
    faults: Faults,
    advance: Callable[[int], None],
) -> Iterator[Block]:
    """The piece's blocks. `advance` hears of each stored byte that has been dealt with."""
    source = piece.source
    start = piece.first * piece.block_bytes if piece.step == 1 else 0
    parts: list[bytes] = []
    current, position, held, reported = piece.first, start, 0, start

    def block(*, is_whole: bool = True, ends_file: bool = False) -> Block:
        nonlocal held
        data, offset = b"".join(parts), position - held
        parts.clear()
        held = 0
        if offset == 0:
            data = data.removeprefix(b"\xef\xbb\xbf")
        return Block(source, data, offset, is_whole, ends_file, encoding, faults)

    with source.open_raw() as raw:
        try:
            for number, part in _numbered(
                _chunks(source, raw, encoding, start), start, piece.block_bytes, boundary
            ):
                if held and (number != current or held > LONGEST_RECORD):
                    yield block(is_whole=number != current)
                    advance((raw.tell() - reported) // piece.step)
                    reported = raw.tell()
                if piece.stop is not None and number >= piece.stop:
                    return
                current, position = number, position + len(part)
                if number >= piece.first and (number - piece.first) % piece.step == 0:
                    parts.append(part)
                    held += len(part)
        except UnicodeError as error:
            raise source.undecodable(encoding) from error
        except DAMAGE as error:
            last = block()
            last.reject_rest(f"the file is damaged or cut short ({error})")
            ends = [match.end() for match in boundary.finditer(last.data)]
            if ends:
                yield replace(last, data=last.data[: ends[-1]])
            return
    if held:
        yield block(ends_file=True)
