"""A document held in memory, and the limits on what it may unpack to."""

import codecs
import io
import zipfile
from dataclasses import dataclass
from typing import Final

from lexdim.base.errors import LexdimError
from lexdim.io.streams import codec

LARGEST_DOCUMENT: Final = 500_000_000  # bytes, with its pictures
MOST_MARKUP: Final = 100_000_000  # bytes that are parsed: the text and its tags


@dataclass(frozen=True)
class Document:
    name: str
    data: bytes
    encoding: str  # the user's, for a document that declares none

    def check_size(self, size: int, limit: int, what: str = "bytes of text and markup") -> None:
        if size > limit:
            raise LexdimError(
                f"{self.name} has over {limit:,} {what}, the limit for a document. Split it, or "
                "save it as plain text."
            )

    def text(self) -> str:
        self.check_size(len(self.data), MOST_MARKUP)
        return self.data.decode(marked_encoding(self.data) or codec(self.encoding))


def marked_encoding(data: bytes) -> str | None:
    """The encoding that a byte-order mark declares."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    return "utf-8-sig" if data.startswith(codecs.BOM_UTF8) else None


class Package:
    """The parts of a document that is a zip archive, which share one limit."""

    def __init__(self, document: Document) -> None:
        self._document, self._unpacked = document, 0
        self._archive = zipfile.ZipFile(io.BytesIO(document.data))
        self.names = dict.fromkeys(self._archive.namelist())

    def read(self, name: str) -> bytes:
        part = self._archive.getinfo(name)
        # The formats allow no other method, and zipfile unpacks the others without a bound.
        if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise zipfile.BadZipFile(f"{name} is packed in an unknown way")
        self._unpacked += part.file_size
        self._document.check_size(self._unpacked, MOST_MARKUP)
        with self._archive.open(part) as stream:
            return stream.read(part.file_size)
