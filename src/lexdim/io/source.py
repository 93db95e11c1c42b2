"""One file of input, and its bytes, text or prose."""

import codecs
import hashlib
import io
import re
import sys
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import chain
from pathlib import Path, PurePosixPath
from typing import IO, Any, Final

from lexdim.base.errors import LexdimError
from lexdim.io.documents import gutenberg
from lexdim.io.documents.document import LARGEST_DOCUMENT, Document, marked_encoding
from lexdim.io.documents.reading import kind_of, prose_of
from lexdim.io.streams import (
    DAMAGE,
    chunks_of,
    codec,
    is_binary,
    stream_of,
    with_lines_up_to,
)

LONGEST_LINE: Final = 320_000_000  # bytes, for a reader that holds a line
LONGEST_PACKED_LINE: Final = 1_000_000_000  # bytes, for one that does not
LONGEST_TEXT: Final = 500_000_000  # characters that are held as one text

_COMPRESSIONS = {".gz": "gzip", ".bz2": "bz2", ".xz": "xz"}
# A cell or a token in these may quote a document without being one.
_NEVER_DOCUMENTS = frozenset(
    ".csv .tsv .tab .json .jsonl .ndjson .conllu .conll .vert .vrt .xlsx .xlsm .xls .ods".split()
)
# PDF, Office and zip, gzip, xz, zstd, PNG and JPEG.
_BINARY = (
    b"%PDF",
    b"PK\x03\x04",
    b"\xd0\xcf\x11",
    b"\x1f\x8b",
    b"\xfd7zXZ",
    b"\x28\xb5\x2f\xfd",
    b"\x89PNG",
    b"\xff\xd8\xff",
)
_PIECE_CHARACTERS = 2_000_000
_RUNS = re.compile(r"(?P<words>(?:[^\S\n]*+\S.*\n?)++)|(?:[^\S\n]*+(?:\n|\Z))++")
_DIGESTED_BYTES = 1 << 18


@dataclass(frozen=True)
class Source:
    """One file. `name` is for messages and results; `path` is its place in `filesystem`."""

    name: str
    path: str
    size: int
    filesystem: Any = field(compare=False, repr=False)
    version: str  # changes whenever the file does
    archive: "Source | None" = None
    member: int = 0  # its place in the archive, where two files may share a name

    @cached_property
    def compression(self) -> str | None:
        return _COMPRESSIONS.get(PurePosixPath(self.path).suffix.lower())

    @cached_property
    def plain_name(self) -> PurePosixPath:
        """The file's own name, less any ending for compression."""
        name = PurePosixPath(PurePosixPath(self.path).name)
        return name.with_suffix("") if self.compression else name

    @property
    def ending(self) -> str:
        return self.plain_name.suffix.lower()

    @property
    def local_path(self) -> Path | None:
        """The file on this machine that holds it, if there is one."""
        if self.archive:
            return self.archive.local_path
        return Path(self.path).resolve() if "file" in self.filesystem.protocol else None

    @cached_property
    def is_document(self) -> bool:
        """Whether its prose must be read through `open_text`, and cannot be cut by bytes."""
        try:
            with self.open_raw() as raw:
                start = next(chunks_of(self.decompress(raw)), b"")
        except DAMAGE:  # whoever reads it reports that
            start = b""
        return self._kind(start) is not None

    def _kind(self, start: bytes) -> str | None:
        ending = self.ending
        if ending in _NEVER_DOCUMENTS:
            return None
        if kind := kind_of(ending, start):
            return kind
        text = start.decode(marked_encoding(start) or "utf-8", "replace")
        return "gutenberg" if gutenberg.header_end(text) else None

    def open_raw(self) -> IO[bytes]:
        if self.archive:
            archive = open_zip(self.archive)
            try:
                return archive.open(archive.infolist()[self.member])
            except zipfile.BadZipFile as error:
                raise self.damaged(error) from error
        stream: IO[bytes] = self.filesystem.open(self.path)
        return stream

    def decompress(self, raw: IO[bytes]) -> IO[bytes]:
        from fsspec.compression import compr

        stream: IO[bytes] = compr[self.compression](raw, mode="r")
        return stream

    @contextmanager
    def open_text(
        self,
        encoding: str,
        advance: Callable[[int], None] | None = None,
        *,
        newline: str | None = "",
        longest_line: int | None = None,
    ) -> Iterator[IO[str]]:
        """The text, or a document's prose. A fault in it is a LexdimError.

        `advance` hears of bytes as they are read.
        """
        with self.open_raw() as raw:
            try:
                chunks = chunks_of(
                    self.decompress(stream_of(chunks_of(raw, advance)) if advance else raw)
                )
                start = next(chunks, b"")
                kind, chunks = self._kind(start), chain([start], chunks)
                if kind in (None, "gutenberg"):
                    chunks = with_lines_up_to(longest_line or LONGEST_LINE, chunks, self.name)
                    text = io.TextIOWrapper(stream_of(chunks), codec(encoding), newline=newline)
                    if kind is None:
                        yield text
                        return
                    prose = gutenberg.unwrapped(whole_lines(text))
                else:
                    prose = self._prose(str(kind), chunks, encoding)
                yield io.TextIOWrapper(stream_of(map(str.encode, prose)), "utf-8", newline=newline)
            except UnicodeError as error:
                raise self.undecodable(encoding) from error
            except BrokenPipeError:
                raise
            except DAMAGE as error:
                raise self.damaged(error) from error

    def _prose(self, kind: str, chunks: Iterator[bytes], encoding: str) -> Iterator[str]:
        data = stream_of(chunks).read(LARGEST_DOCUMENT + 1)
        document = Document(self.name, data, encoding)
        document.check_size(len(data), LARGEST_DOCUMENT, "bytes")
        text = prose_of(kind, document)
        if gutenberg.header_end(text):
            text = "".join(gutenberg.unwrapped([text])).strip() + "\n"
        return iter([text])

    def read_text(self, encoding: str) -> str:
        """The text as Python's `open` reads it, with every line ending a newline."""
        return held(self.read_pieces(encoding), self.name)

    def read_pieces(
        self, encoding: str, advance: Callable[[int], None] | None = None
    ) -> Iterator[str]:
        """The same text a little at a time, in at least one piece, and of any length."""
        may_be_bomb = bool(self.compression or self.archive)
        with self.open_text(encoding, advance, newline=None, longest_line=sys.maxsize) as stream:
            piece = stream.read(_PIECE_CHARACTERS)
            while True:
                self.check_text(piece, encoding)
                if may_be_bomb and len(piece) == _PIECE_CHARACTERS and "\n" not in piece:
                    self._refuse_endless_line()
                    may_be_bomb = False
                yield piece
                if not (piece := stream.read(_PIECE_CHARACTERS)):
                    return

    def read_paragraphs(
        self, encoding: str, advance: Callable[[int], None] | None = None
    ) -> Iterator[tuple[int, str]]:
        """Each run of lines that are not blank, after the number of its first."""
        parts: list[str] = []
        first = line = 1
        with self.open_text(encoding, advance, newline=None) as stream:
            for piece in chain(whole_lines(stream), ["\n"]):
                for run in _RUNS.finditer(piece):
                    if run.lastgroup:
                        first = first if parts else line
                        parts.append(run[0])
                    elif parts and run[0]:
                        yield first, "".join(parts).rstrip("\n")
                        parts = []
                    line += run[0].count("\n")
                if sum(map(len, parts)) > LONGEST_TEXT:
                    raise LexdimError(
                        f"{self.name}, line {first}: this paragraph is over {LONGEST_TEXT:,} "
                        "characters, which is the limit. Try --unit line."
                    )

    def _refuse_endless_line(self) -> None:
        """Looks ahead, since unpacking takes seconds where scoring would take hours."""
        with self.open_raw() as raw:
            chunks = chunks_of(self.decompress(raw))
            for _ in with_lines_up_to(LONGEST_PACKED_LINE, chunks, self.name):
                pass

    def check_text(self, text: str, encoding: str) -> None:
        if is_binary(text):
            raise self.undecodable(encoding)

    def refuse_binary(self, start: bytes) -> None:
        if start.startswith(_BINARY) or start[257:262] == b"ustar":
            raise LexdimError(
                f"{self.name} is not plain text, or has the wrong ending. lexdim reads .docx, "
                ".pdf, .epub, .rtf and .html, and opens .gz, .bz2, .xz and .zip."
            )

    def damaged(self, error: Exception) -> LexdimError:
        return LexdimError(f"{self.name} is damaged or cut short ({error}).")

    def undecodable(self, encoding: str) -> LexdimError:
        with self.open_raw() as raw:
            self.refuse_binary(self.decompress(raw).read(300))
        line = 1
        with self.open_raw() as raw:
            chunks = chunks_of(self.decompress(raw))
            try:
                for text in codecs.iterdecode(chunks, codec(encoding), "replace"):
                    sound, *faulty = re.split("[\ufffd\0]", text, maxsplit=1)
                    line += sound.count("\n")
                    if faulty:
                        break
                else:
                    line = 1
            except UnicodeError:  # UTF-16 without a byte-order mark
                line = 1
        return LexdimError(
            f"{self.name}, line {line}: this is not {encoding} text. If it is text, name its "
            "encoding: --encoding cp1252 for most Windows files, utf-16 for Excel's Unicode Text."
        )

    def digest(self) -> str:
        """Identifies the whole content, whatever the file is called and however it is packed."""
        digest = hashlib.sha256()
        try:
            with self.open_raw() as raw:
                for chunk in chunks_of(self.decompress(raw)):
                    digest.update(chunk)
        except DAMAGE:  # whoever reads it reports that, and may go on without it
            digest.update(f"{self.size} {self.version}".encode())
        return digest.hexdigest()[:20]

    def digest_of_ends(self) -> str:
        """What lexicons of format 1 record: a digest of the packed file's size and both ends."""
        with self.open_raw() as raw:
            content = raw.read(_DIGESTED_BYTES)
            if self.size > _DIGESTED_BYTES and not self.archive:
                raw.seek(self.size - _DIGESTED_BYTES)
                content += raw.read(_DIGESTED_BYTES)
        return hashlib.sha256(b"%d " % self.size + content).hexdigest()[:20]


def held(pieces: Iterator[str], name: str) -> str:
    """The pieces as one string, if that is within the limit."""
    kept, length = [], 0
    for piece in pieces:
        kept.append(piece)
        if (length := length + len(piece)) > LONGEST_TEXT:
            raise LexdimError(
                f"{name} is over {LONGEST_TEXT:,} characters, the limit for a text that is held "
                "whole. Split it into smaller files."
            )
    return "".join(kept)


def whole_lines(text: IO[str]) -> Iterator[str]:
    while piece := text.read(_PIECE_CHARACTERS):
        yield piece + text.readline()


@lru_cache(maxsize=2)  # listing a large archive again for each member would take quadratic time
def open_zip(archive: Source) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(archive.open_raw())
    except (zipfile.BadZipFile, NotImplementedError, UnicodeError) as error:
        raise archive.damaged(error) from error
