"""RTF, read as Word's documents are."""

import re

from striprtf.striprtf import rtf_to_text

from lexdim.io.documents.document import MOST_MARKUP, Document

_PICTURE = re.compile(rb"(?:[0-9a-fA-F]{64,}+\s*+)++")
_CONTROL = re.compile(r"\\(?:[a-z]+-?\d* ?|\r\n|.)|[{}]", re.DOTALL)
# striprtf parts paragraphs as it does lines, puts bars between cells and keeps deleted text.
_REWRITTEN = {
    **dict.fromkeys((r"\par", r"\cell", r"\nestcell", "\\"), r"\par\par "),
    r"\deleted": r"\*",
}


def prose(document: Document) -> list[str]:
    if not document.data.lstrip(b"\xef\xbb\xbf \r\n").startswith(rb"{\rtf"):
        raise ValueError("it does not begin as RTF does")
    data = _PICTURE.sub(b"", document.data) if rb"\bin" not in document.data else document.data
    document.check_size(len(data), MOST_MARKUP)
    # Otherwise striprtf adds each link's address to the text.
    source = _decoded(data).replace("HYPERLINK ", "HYPERLINK")
    text = rtf_to_text(_with_notes_last(source), errors="replace")  # type: ignore[no-untyped-call]
    # A character beyond 16 bits is written as two halves.
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").split("\n\n")


def _decoded(data: bytes) -> str:
    """RTF is meant to be ASCII, but scripts write UTF-8 into it, and old programs Windows-1252."""
    try:
        return data.decode()
    except UnicodeError:
        return data.decode("cp1252", "replace")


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
