"""Finding and opening input: files, folders, globs, zip archives and fsspec URLs."""

import codecs
import hashlib
import io
import lzma
import os
import re
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path, PurePosixPath
from typing import IO, Any, Final

from isal import isal_zlib

from lexdim.base.errors import LexdimError

Location = str | os.PathLike[str]

# What the decompressors raise for a truncated or corrupt archive.
DAMAGE: Final[tuple[type[Exception], ...]] = (
    EOFError,
    OSError,
    lzma.LZMAError,
    zlib.error,
    isal_zlib.error,  # type: ignore[assignment]
    zipfile.BadZipFile,
)

UNITS: Final = ("file", "paragraph", "line")  # what one text of a text file can be
LONGEST_TEXT: Final = 500_000_000  # characters that are scored as one document

_COMPRESSIONS = {".gz": "gzip", ".bz2": "bz2", ".xz": "xz"}
_NOT_DATA = re.compile(
    r"(^|/)(\.|__MACOSX/|~\$|(thumbs\.db|desktop\.ini|(readme|licen[cs]e)(\.\w+)?)$)", re.IGNORECASE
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

    @property
    def compression(self) -> str | None:
        return _COMPRESSIONS.get(PurePosixPath(self.path).suffix.lower())

    @property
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

    @property
    def is_document(self) -> bool:
        """Whether its prose must be read through `open_text`, and cannot be cut by bytes."""
        return self.ending in (".docx", ".pdf", ".html", ".htm", ".epub", ".rtf", ".srt", ".vtt")

    def open_raw(self) -> IO[bytes]:
        if self.archive:
            return _open_zip(self.archive).open(self.path)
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
    ) -> Iterator[IO[str]]:
        """The text, in which a fault is a LexdimError.

        `advance` hears of bytes as they are read.
        """
        with self.open_raw() as raw:
            metered = io.BufferedReader(_Metered(raw, advance), 1 << 20) if advance else raw
            try:
                yield io.TextIOWrapper(self.decompress(metered), codec(encoding), newline=newline)
            except UnicodeError as error:
                raise self.undecodable(encoding) from error
            except BrokenPipeError:
                raise
            except DAMAGE as error:
                raise LexdimError(f"{self.name} is damaged or cut short ({error}).") from error

    def read_text(self, encoding: str) -> str:
        """The text as Python's `open` reads it, with every line ending a newline."""
        return "".join(self.read_pieces(encoding))

    def read_pieces(
        self, encoding: str, advance: Callable[[int], None] | None = None
    ) -> Iterator[str]:
        """The same text a little at a time, in at least one piece."""
        with self.open_text(encoding, advance, newline=None) as stream:
            piece, length = stream.read(_PIECE_CHARACTERS), 0
            while piece or not length:
                self.check_text(piece, encoding)
                yield piece
                length += len(piece) or 1
                if length > LONGEST_TEXT:
                    raise LexdimError(
                        f"{self.name} is over {LONGEST_TEXT:,} characters, the limit for one "
                        "text. Split it with --unit paragraph or --unit line."
                    )
                piece = stream.read(_PIECE_CHARACTERS)

    def check_text(self, text: str, encoding: str) -> None:
        if is_binary(text):
            raise self.undecodable(encoding)

    def refuse_binary(self, start: bytes) -> None:
        if start.startswith(_BINARY) or start[257:262] == b"ustar":
            raise LexdimError(
                f"{self.name} is not plain text, or has the wrong ending. Save documents as .txt; "
                "lexdim opens archives that end in .gz, .bz2, .xz and .zip."
            )

    def undecodable(self, encoding: str) -> LexdimError:
        with self.open_raw() as raw:
            self.refuse_binary(self.decompress(raw).read(300))
        with self.open_raw() as raw:
            lines = codecs.iterdecode(self.decompress(raw), codec(encoding), "replace")
            try:
                line = next(
                    (n for n, text in enumerate(lines, 1) if re.search("[\ufffd\0]", text)), 1
                )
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
                stream = self.decompress(raw)
                while data := stream.read(1 << 20):
                    digest.update(data)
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


class _Metered(io.RawIOBase):
    def __init__(self, stream: IO[bytes], advance: Callable[[int], None]) -> None:
        self._stream, self._advance = stream, advance

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._stream.read(len(buffer))
        buffer[: len(data)] = data
        self._advance(len(data))
        return len(data)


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


def find_sources(locations: Location | Iterable[Location | Source]) -> list[Source]:
    """The files that the locations name, in order, and each only once."""
    found: dict[tuple[str, str], Source] = {}
    for location in [locations] if isinstance(locations, str | os.PathLike) else locations:
        for file in [location] if isinstance(location, Source) else _files_at(os.fspath(location)):
            for source in _members(file) if file.path.lower().endswith(".zip") else [file]:
                found.setdefault((_identity(file), (source.archive and source.path) or ""), source)
    return list(found.values())


def one_source(location: Location) -> Source:
    sources = find_sources(location)
    if len(sources) != 1:
        raise LexdimError(f"{location} holds {len(sources)} files, where one is needed.")
    return sources[0]


def _identity(file: Source) -> str:
    return str(file.local_path or file.filesystem.unstrip_protocol(file.path))


def _files_at(location: str) -> list[Source]:
    import fsspec

    try:
        # A local name may hold anything, even the "::" that fsspec reads as a chain of URLs.
        filesystem, root = (
            fsspec.url_to_fs(location)
            if "://" in location
            else (fsspec.filesystem("file"), Path(location).expanduser().absolute().as_posix())
        )
    except (ImportError, ValueError) as error:
        raise LexdimError(f"Cannot open {location}: {error}") from error
    # Names begin where the argument does. A URL's start and query may hold secrets.
    shown = location.partition("?")[0].rpartition("/")[2] if "://" in location else location
    if location and filesystem.exists(root):
        matches = {root: shown.rstrip("/")}
    else:
        fixed = re.split(r"[^/]*[*?\[]", root)[0]
        start = "" if "://" in location else re.split(r"[^/]*[*?\[]", location)[0]
        globbed = filesystem.glob(root) if location else []
        matches = {path: start + path.removeprefix(fixed) for path in sorted(globbed)}
    if not matches:
        raise FileNotFoundError(2, "No such file or folder", shown)
    sources = [source for path, name in matches.items() for source in _walk(filesystem, path, name)]
    if not sources:
        raise LexdimError(f"{shown} holds no files to read.")
    return sources


def _walk(filesystem: Any, path: str, name: str) -> Iterator[Source]:
    details = filesystem.info(path)
    if details["type"] == "directory":
        for child in sorted(filesystem.ls(path, detail=False)):
            own_name = child.rstrip("/").rpartition("/")[2]
            if child.rstrip("/") != path.rstrip("/") and not _NOT_DATA.search(own_name):
                yield from _walk(filesystem, child, f"{name}/{own_name}".removeprefix("./"))
    elif details["type"] == "file":
        stamps = ("size", "mtime", "created", "ETag", "LastModified", "updated", "CRC")
        version = " ".join(str(details[key]) for key in stamps if key in details)
        yield Source(name, path, details["size"] or 0, filesystem, version)
    else:
        raise LexdimError(f"{name} is not a plain file. To read from a pipe, use standard input.")


@lru_cache(maxsize=2)  # listing a large archive again for each member would take quadratic time
def _open_zip(archive: Source) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(archive.open_raw())
    except zipfile.BadZipFile as error:
        raise LexdimError(f"{archive.name} is damaged or cut short ({error}).") from error


def _members(archive: Source) -> list[Source]:
    return [
        Source(f"{archive.name}/{m.filename}", m.filename, m.file_size, None, str(m.CRC), archive)
        for m in sorted(_open_zip(archive).infolist(), key=lambda member: member.filename)
        if not m.is_dir() and not _NOT_DATA.search(m.filename.removeprefix("./"))
    ]
