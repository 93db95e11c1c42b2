"""Which kind of document a file is, and the reader for each kind."""

import re
from importlib import import_module
from typing import Final

from lexdim.base.errors import LexdimError
from lexdim.io.documents.document import Document

# Each kind is a module here with a function `prose`, imported when a file needs it.
DOCUMENT_KINDS: Final = {
    **dict.fromkeys((".docx", ".docm", ".doc"), "word"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), "pages"),
    **dict.fromkeys((".srt", ".vtt"), "subtitles"),
    ".epub": "epub",
    ".pdf": "pdf",
    ".rtf": "rtf",
}
_BEGINNINGS = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*+(?:"
    rb"(?P<pdf>%PDF-)"
    rb"|(?P<rtf>\{\\rtf)"
    rb"|(?P<pages>(?i:(?:<\?xml[^>]*>\s*|<!--[^>]*>\s*)*+<(?:!doctype\s+html|html[\s>])))"
    rb"|(?P<subtitles>WEBVTT\s|\d+\s+\d+:\d\d:\d\d[,.]\d+ -->)"
    rb"|(?P<epub>PK\x03\x04.{26}mimetypeapplication/epub)"
    rb"|(?P<word>PK\x03\x04.*word/(?:_rels/)?document\.xml))",
    re.DOTALL,
)


def kind_of(ending: str, start: bytes) -> str | None:
    """The content decides: standard input has no name, and many a .doc is RTF or HTML."""
    found = _BEGINNINGS.match(start)
    return found.lastgroup if found else DOCUMENT_KINDS.get(ending)


def prose_of(kind: str, document: Document) -> str:
    reader = import_module(f"lexdim.io.documents.{kind}")
    try:
        paragraphs = [tidy for text in reader.prose(document) if (tidy := _tidied(text))]
    except (LexdimError, UnicodeError, MemoryError, Warning):
        raise
    except Exception as error:  # a parser may raise anything at a broken file
        raise LexdimError(
            f"{document.name} is damaged, or has the wrong ending ({str(error)[:200]})."
        ) from error
    return "\n\n".join(paragraphs) + "\n" * bool(paragraphs)


def _tidied(paragraph: str) -> str:
    lines = (" ".join(line.split()) for line in paragraph.replace("\0", "").split("\n"))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines).strip())
