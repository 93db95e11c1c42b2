"""PDF: the lines of each page, and where they stand."""

import re
import zlib
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from typing import Any

import pypdfium2 as pdfium

from lexdim.base.errors import LexdimError, listing
from lexdim.base.notices import notify
from lexdim.io.documents.document import MOST_MARKUP, Document
from lexdim.io.documents.typesetting import PrintedLine, paragraphs_of

# PDFium joins a line that ends in a hyphen to the next, and marks the place.
_HYPHENS = "\x02\ufffe"
_LINE = re.compile(rf"[^\s{_HYPHENS}][^\r\n{_HYPHENS}]*[{_HYPHENS}]?")
_LOCKED = (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY)
_STREAM = re.compile(rb"stream(?<!endstream)\r?\n")
_NEVER_UNPACKED = re.compile(rb"/Subtype\s*/Image\b|/Type\s*/EmbeddedFile\b")
_LONGEST_DICTIONARY = 2000  # bytes before a stream, which say what it is
_PACKED_CHUNK = 1 << 12  # bytes, which unpack to 4 MB at most


def prose(document: Document) -> Iterator[str]:
    _check_streams(document)
    try:
        pdf = pdfium.PdfDocument(document.data)
    except pdfium.PdfiumError as error:
        if error.err_code in _LOCKED:
            raise LexdimError(
                f"{document.name} is encrypted. Save a copy without the password."
            ) from error
        raise
    pages, scanned, size = [], [], 0
    with closing(pdf):
        for number, page in enumerate(pdf, 1):
            with closing(page):
                pages.append(lines := list(_lines(page)))
                if not lines and any(page.get_objects()):
                    scanned.append(number)
            size += sum(len(line.text) for line in lines)
            document.check_size(size, MOST_MARKUP)
    if not size:
        raise LexdimError(
            f"{document.name} has no text, so it may be a scan. Run text recognition (OCR) on it."
        )
    if scanned:
        notify(
            document.name,
            f"there are only pictures on page {listing(scanned)}. If they are scans, run text "
            "recognition (OCR) on it",
        )
    return paragraphs_of(pages)


def _check_streams(document: Document) -> None:
    """PDFium unpacks each stream whole and takes no limit, so they are measured beforehand."""
    data, size = document.data, 0
    for stream in _STREAM.finditer(data):
        before = data[max(stream.start() - _LONGEST_DICTIONARY, 0) : stream.start()]
        dictionary = before.rpartition(b"obj")[2]
        if _NEVER_UNPACKED.search(dictionary) or b"/Fl" not in dictionary:
            continue
        starts = range(stream.end(), len(data), _PACKED_CHUNK)
        chunks: Iterable[bytes] = (data[at : at + _PACKED_CHUNK] for at in starts)
        for _ in range(dictionary.count(b"/Fl")):  # FlateDecode, which may be applied again
            chunks = _unpacked(chunks)
        with suppress(zlib.error):  # PDFium judges what is damaged
            for chunk in chunks:
                document.check_size(size := size + len(chunk), MOST_MARKUP)


def _unpacked(chunks: Iterable[bytes]) -> Iterator[bytes]:
    unpacker = zlib.decompressobj()
    for chunk in chunks:
        for at in range(0, len(chunk), _PACKED_CHUNK):
            yield unpacker.decompress(chunk[at : at + _PACKED_CHUNK])
            if unpacker.eof:
                return


def _lines(page: Any) -> Iterator[PrintedLine]:
    characters = page.get_textpage()
    text = characters.get_text_range(errors="replace")

    def box(place: int) -> tuple[float, float, float, float]:
        index = pdfium.raw.FPDFText_GetCharIndexFromTextIndex(characters, place)
        return characters.get_charbox(min(max(index, 0), characters.count_chars() - 1), loose=True)

    start = 0  # PDFium counts in UTF-16
    done = 0
    for found in _LINE.finditer(text):
        start += _units(text[done : found.start()])
        line, done = found[0].rstrip(), found.start()
        # The middle one by height, since a line may begin with a large capital or a small mark.
        places = [word.start() for word in re.finditer(r"\S+", line)]
        samples = [box(start + _units(line[: places[len(places) * n // 4]])) for n in range(4)]
        _, bottom, _, top = sorted(samples, key=lambda sample: sample[3] - sample[1])[2]
        right = box(start + _units(line) - 1)[2]
        yield PrintedLine(
            re.sub(f"[{_HYPHENS}]", "-", line), samples[0][0], right, bottom, top - bottom
        )


def _units(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2
