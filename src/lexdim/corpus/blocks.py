"""A file as blocks of whole records, which any number of workers can share out.

Block `n` begins at the first record boundary after byte `n * BLOCK_BYTES`, so each worker finds
the same blocks without reading the others'. Workers share out spans of blocks, so no document
may cross a span's edge. That edge therefore moves to the next document, if one begins soon.
"""

import codecs
import hashlib
import re
from collections import Counter, deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain
from typing import IO, Any, Final, Literal

import polars as pl

from lexdim.base.errors import LexdimError
from lexdim.io.source import LONGEST_PACKED_LINE, Source
from lexdim.io.streams import DAMAGE, codec, with_lines_up_to

BLOCK_BYTES: Final = 4_000_000
LONGEST_RECORD: Final = 64_000_000  # bytes; prose alone may run on without limit
_READ_BYTES = 1 << 15
_LONGEST_BOUNDARY = 200

# What a block begins: a document, a part of one that had to be cut, or neither.
Opening = Literal["document", "part", None]


@dataclass(frozen=True)
class Piece:
    """A worker's share of a file: the spans in `range(first, stop, step)`."""

    source: Source
    first: int = 0
    stop: int | None = None
    step: int = 1
    block_bytes: int = BLOCK_BYTES
    span: int = 1  # blocks

    @property
    def span_bytes(self) -> int:
        return self.span * self.block_bytes

    @property
    def size(self) -> int:
        """Its share of the file's bytes as stored."""
        end = self.source.size if self.stop is None else self.stop * self.span_bytes
        return (
            self.source.size // self.step if self.step > 1 else end - self.first * self.span_bytes
        )


@dataclass
class ReadingLog:
    """Each file's digest and faults. A fault is raised, unless the user asked to skip them."""

    skip: bool
    lines: Counter[str] = field(default_factory=Counter)
    damaged: set[str] = field(default_factory=set)
    digests: dict[Source, str] = field(default_factory=dict)
    notices: list[tuple[str, str]] = field(default_factory=list)  # a worker's, for its parent

    def add(self, other: "ReadingLog") -> None:
        self.lines.update(other.lines)
        self.damaged.update(other.damaged)
        self.digests.update(other.digests)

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
    opens: Opening
    encoding: str
    log: ReadingLog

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
            self.log.report(self.source, partial(self._line, numbers[0]), cause, len(numbers))

    def reject_rest(self, cause: str) -> None:
        self.log.report(self.source, partial(self._line, self.data.count(b"\n")), cause, None)

    def _line(self, number: int) -> int:
        before = 0
        with self.source.open_raw() as raw:
            chunks, left = _in_utf_8(_chunks(self.source, raw, 0), self.encoding), self.offset
            while left > 0 and (chunk := next(chunks, b"")):
                before, left = before + chunk.count(b"\n", 0, left), left - len(chunk)
        return before + number + 1


def can_seek(source: Source, encoding: str) -> bool:
    return not (source.compression or source.archive) and codec(encoding) == "utf-8-sig"


def _chunks(source: Source, raw: IO[bytes], start: int) -> Iterator[bytes]:
    stream = source.decompress(raw)
    if start:
        stream.seek(start)
    # Small reads, so that little is lost before the damage in a truncated archive.
    size = _READ_BYTES * (1 if source.compression or source.archive else 16)
    return iter(partial(getattr(stream, "read1", stream.read), size), b"")


def _refuse_endless_line(source: Source) -> None:
    with source.open_raw() as raw, suppress(*DAMAGE):  # which is reported where it lies
        deque(with_lines_up_to(LONGEST_PACKED_LINE, _chunks(source, raw, 0), source.name), 0)


def _digested(chunks: Iterator[bytes], source: Source, log: ReadingLog) -> Iterator[bytes]:
    """Takes `Source.digest` in passing, which saves unpacking the file twice."""
    digest = hashlib.sha256()
    for chunk in chunks:
        digest.update(chunk)
        yield chunk
    log.digests[source] = digest.hexdigest()[:20]


def _in_utf_8(chunks: Iterator[bytes], encoding: str) -> Iterator[bytes]:
    if codec(encoding) == "utf-8-sig":
        return chunks
    return (text.encode() for text in codecs.iterdecode(chunks, encoding))


def _numbered(
    chunks: Iterator[bytes],
    start: int,
    piece: Piece,
    boundary: re.Pattern[bytes],
    mark: re.Pattern[bytes] | None,
) -> Iterator[tuple[int, bytes, Opening]]:
    """The chunks, cut where blocks begin, each with its block's number and what its span opens."""
    size, patience = piece.block_bytes, piece.span_bytes // 2
    number, position, data, done = start // size - (start > 0), start, b"", 0
    opens: Opening = "document"
    for chunk in chain(chunks, [None]):
        data += chunk or b""
        # The last bytes wait for the next chunk, since a boundary may begin among them.
        settled = len(data) if chunk is None else max(len(data) - _LONGEST_BOUNDARY, 0)
        while (edge := (number + 1) * size - position) < settled:
            ends_span, marked = (number + 1) % piece.span == 0, None
            if mark and ends_span:
                marked = mark.search(data, max(edge, 0))
                edge += patience
                marked = marked if marked and marked.start() < edge else None
            match = marked or boundary.search(data, max(edge, 0))
            if not match or match.start() >= settled:
                break
            yield number, data[done : match.end()], opens
            number, done = number + 1, max(done, match.end())
            if ends_span:
                opens = "document" if marked else "part"
        yield number, data[done:settled], opens
        position, data, done = position + settled, data[settled:], max(done - settled, 0)


def read_blocks(
    piece: Piece,
    boundary: re.Pattern[bytes],
    encoding: str,
    log: ReadingLog,
    advance: Callable[[int], None],
    mark: re.Pattern[bytes] | None = None,
) -> Iterator[Block]:
    """The piece's blocks. `advance` hears of each stored byte that has been dealt with.

    `mark` ends where a document begins, and `boundary` must match wherever it does.
    """
    source = piece.source
    start = piece.first * piece.span_bytes if piece.step == 1 else 0
    parts: list[bytes] = []
    current, position, held, reported = 0, start, 0, start
    opened_span, may_be_bomb = -1, bool(source.compression or source.archive)
    opens: Opening = None

    def block(*, is_whole: bool = True, ends_file: bool = False) -> Block:
        nonlocal held, opens
        data, offset, opening = b"".join(parts), position - held, opens
        parts.clear()
        held, opens = 0, None
        if offset == 0:
            data = data.removeprefix(b"\xef\xbb\xbf")
        return Block(source, data, offset, is_whole, ends_file, opening, encoding, log)

    with source.open_raw() as raw:
        try:
            chunks = _chunks(source, raw, start)
            if piece.first == 0 and piece.stop is None:
                chunks = _digested(chunks, source, log)
            for number, part, span_opens in _numbered(
                _in_utf_8(chunks, encoding), start, piece, boundary, mark
            ):
                if held and (number != current or held > LONGEST_RECORD):
                    if number == current and may_be_bomb:
                        _refuse_endless_line(source)
                        may_be_bomb = False
                    yield block(is_whole=number != current)
                    advance((raw.tell() - reported) // piece.step)
                    reported = raw.tell()
                span = number // piece.span
                if piece.stop is not None and span >= piece.stop:
                    return
                current, position = number, position + len(part)
                if span >= piece.first and (span - piece.first) % piece.step == 0:
                    if span != opened_span:
                        opened_span, opens = span, span_opens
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
