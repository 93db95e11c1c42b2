"""Word: the body with its changes accepted, each cell a paragraph, and then the notes."""

import io
import re
import zipfile

import mammoth

from lexdim.base.errors import LexdimError
from lexdim.io.documents.document import Document, Package
from lexdim.io.documents.pages import paragraphs_in

MOST_ELEMENTS = 1_000_000  # Mammoth holds about a kilobyte for each

_OLD_OFFICE = b"\xd0\xcf\x11\xe0"  # which also wraps an encrypted .docx
_STYLES = "br[type='page'] => br\nbr[type='column'] => br"
_SIMPLE_FIELD = re.compile(rb"</?w:fldSimple\b[^<>]*>")  # Mammoth would drop the text inside


def prose(document: Document) -> list[str]:
    if document.data.startswith(_OLD_OFFICE):
        raise LexdimError(
            f"{document.name} is in Word's old .doc format, or has a password. Save it from Word "
            "as .docx, without a password."
        )
    html = mammoth.convert_to_html(
        _text_parts(document),
        style_map=_STYLES,
        include_embedded_style_map=False,
        convert_image=lambda _: [],
    )
    return paragraphs_in(html.value, document)


def _text_parts(document: Document) -> io.BytesIO:
    """The document without its pictures, and known to be within the limits."""
    package, copy, elements = Package(document), io.BytesIO(), 0
    with zipfile.ZipFile(copy, "w") as archive:
        for name in package.names:
            if name.endswith((".xml", ".rels")) and not name.startswith("word/charts/"):
                part = package.read(name)
                elements += part.count(b"<") - part.count(b"</")
                document.check_size(elements, MOST_ELEMENTS, "XML elements")
                archive.writestr(name, _SIMPLE_FIELD.sub(b"", part))
    return copy
