"""RTF, read as Word's documents are."""

import re
from collections.abc import Iterator
from dataclasses import replace

from striprtf.striprtf import rtf_to_text

from lexdim.io.documents.document import Document

_PICTURE = re.compile(rb"(?:[0-9a-fA-F]{64,}+\s*+)++")
_BINARY = re.compile(rb"\\bin(\d{1,10}) ?|\\\\")  # or an escaped backslash
_CONTROL = re.compile(r"\\(?:[a-z]+-?\d* ?|\r\n|.)|[{}]", re.DOTALL)
# striprtf parts paragraphs as it does lines, puts bars between cells and keeps deleted text.
_REWRITTEN = {
    **dict.fromkeys((r"\par", r"\cell", r"\nestcell", "\\"), r"\par\par "),
    r"\deleted": r"\*",
}


def prose(document: Document) -> list[str]:
    if not document.data.lstrip(b"\xef\xbb\xbf \r\n").startswith(rb"{\rtf"):
        raise ValueError("it does not begin as RTF does")
    data = _PICTURE.sub(b"", b"".join(_around_binary(document.data)))
    # Otherwise striprtf adds each link's address to the text.
    source = replace(document, data=data).text().replace("HYPERLINK ", "HYPERLINK")
    text = rtf_to_text(_with_notes_last(source), errors="replace")  # type: ignore[no-untyped-call]
    # A character beyond 16 bits is written as two halves.
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").split("\n\n")


def _around_binary(data: bytes) -> Iterator[bytes]:
    done = 0
    for found in _BINARY.finditer(data):
        if found[1] and found.start() >= done:
            yield data[done : found.start()]
            done = found.end() + int(found[1])
    yield data[done:]


def _with_notes_last(source: str) -> str:
    body: list[str] = []
    notes: list[str] = []
    into, depth, note_depth, done = body, 0, 0, source.index("{")
    for control in _CONTROL.finditer(source, done):
        into.append(source[done : control.start()])
        word, done = control[0].rstrip(" \r\n"), control.end()
        depth += (word == "{") - (word == "}")
        if depth == 0:
            break
        if word == r"\footnote" and into is body:
            into, note_depth = notes, depth
            notes.append(r"\par\par{")
            continue
        into.append(_REWRITTEN.get(word, control[0]))
        if into is notes and depth < note_depth:
            into = body
            body.append("}")
    else:
        raise ValueError("it is cut short")
    return "".join([*body, *notes, "}"])
