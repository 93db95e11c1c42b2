"""Streams of bytes and of text, and what can be wrong with them."""

import codecs
import io
import lzma
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from typing import IO, Any, Final

from isal import isal_zlib

from lexdim.base.errors import LexdimError

# What the decompressors raise for a truncated or corrupt archive.
DAMAGE: Final[tuple[type[Exception], ...]] = (
    EOFError,
    OSError,
    lzma.LZMAError,
    zlib.error,
    isal_zlib.error,  # type: ignore[assignment]
    zipfile.BadZipFile,
)
CHUNK_BYTES: Final = 1 << 16


class _Chunks(io.RawIOBase):
    def __init__(self, chunks: Iterable[bytes]) -> None:
        self._chunks, self._rest = filter(None, chunks), memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        rest = self._rest or memoryview(next(self._chunks, b""))
        size = min(len(buffer), len(rest))
        buffer[:size], self._rest = rest[:size], rest[size:]
        return size


def stream_of(chunks: Iterable[bytes]) -> IO[bytes]:
    return io.BufferedReader(_Chunks(chunks), CHUNK_BYTES)


def chunks_of(stream: IO[bytes], advance: Callable[[int], None] | None = None) -> Iterator[bytes]:
    """`advance` hears of the bytes as they are read."""
    while chunk := stream.read(1 << 20 if advance else CHUNK_BYTES):
        if advance:
            advance(len(chunk))
        yield chunk


def with_lines_up_to(longest: int, chunks: Iterable[bytes], name: str) -> Iterator[bytes]:
    length = 0
    for chunk in chunks:
        line_end = chunk.rfind(b"\n")
        if line_end < 0:
            line_end = chunk.rfind(b"\r")
        length = length + len(chunk) if line_end < 0 else len(chunk) - line_end - 1
        if length > longest:
            raise LexdimError(
                f"{name} has a line of over {longest:,} bytes, which is the limit. If it is "
                "text, break it into lines."
            )
        yield chunk


def is_binary(text: str) -> bool:
    """UTF-16 and some binary files are valid UTF-8, but have far more than a stray zero byte."""
    return text.startswith("%PDF") or ("\0" in text and text.count("\0") > max(2, len(text) / 20))


def codec(encoding: str) -> str:
    """The codec for an encoding. UTF-8 may begin with a byte-order mark."""
    try:
        name = codecs.lookup(encoding).name
        "".encode(name)  # refuses codecs that are not for text, such as base64
    except LookupError:
        raise LexdimError(
            f"There is no encoding {encoding!r}. Try utf-8, cp1252 or utf-16."
        ) from None
    return "utf-8-sig" if name == "utf-8" else name
