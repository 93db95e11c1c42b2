"""EPUB: the pages of its spine, which is the reading order."""

import posixpath
from collections.abc import Iterator
from urllib.parse import unquote
from xml.etree.ElementTree import Element, fromstring

from lexdim.base.errors import LexdimError
from lexdim.io.documents import pages
from lexdim.io.documents.document import Document, Package

_ENCRYPTION = "META-INF/encryption.xml"


def prose(document: Document) -> Iterator[str]:
    package = Package(document)

    def parsed(name: str) -> Element:
        part = package.read(name)
        document.check_size(part.count(b"<"), pages.MOST_TAGS, "tags")
        return fromstring(part)

    root = parsed("META-INF/container.xml").findall(".//{*}rootfile")[0].attrib["full-path"]
    contents = parsed(root)
    items = {item.get("id"): item for item in contents.iterfind("{*}manifest/{*}item")}
    # Fonts alone are often encrypted, in a book that anyone may read.
    locked = parsed(_ENCRYPTION) if _ENCRYPTION in package.names else Element("none")
    encrypted = {unquote(part.attrib["URI"]) for part in locked.iterfind(".//{*}CipherReference")}
    for entry in contents.iterfind("{*}spine/{*}itemref"):
        item = items[entry.get("idref")]
        name = posixpath.normpath(
            posixpath.join(posixpath.dirname(root), unquote(item.attrib["href"]))
        )
        if name in encrypted:
            raise LexdimError(f"{document.name} is locked by DRM. Use a copy without it.")
        is_picture = item.get("media-type", "").startswith("image/")
        if not is_picture and "nav" not in item.get("properties", "").split():
            yield from pages.prose(Document(document.name, package.read(name), "utf-8"))
