"""HTML: what a browser shows, less menus, forms, page numbers and footnote marks."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import replace

from selectolax.lexbor import LexborHTMLParser, LexborNode

from lexdim.base.errors import LexdimError
from lexdim.io.documents.document import Document, marked_encoding
from lexdim.io.streams import codec

MOST_TAGS = 3_000_000
DEEPEST = 20_000  # unclosed elements; the standard's parser takes time by their square

_NOT_PROSE = (
    "head, title, script, style, template, noscript, noframes, iframe, svg, math, rt, rp, "
    "audio, video, canvas, nav, select, textarea, button, [role=navigation], [hidden], "
    "[style*='display:none' i], [style*='display: none' i], "
    r"[role=doc-noteref], [role=doc-backlink], [role=doc-pagebreak], [epub\:type~=noteref], "
    r"[epub\:type~=backlink], span[epub\:type~=pagebreak], span.pagenum, a.fnanchor, "
    "sup > a[href*='#'], a[href*='#'] > sup, a[href^='#footnote-ref-'], a[href^='#endnote-ref-']"
)
_BLOCKS = (
    "address, article, aside, blockquote, caption, center, dd, details, div, dl, dt, fieldset, "
    "figcaption, figure, footer, form, h1, h2, h3, h4, h5, h6, header, hr, legend, li, main, ol, "
    "p, pre, section, summary, table, td, th, tr, ul"
)
_NEED_NO_END = frozenset(
    "area base br col dd dt embed hr img input li link meta option p param source tbody td th "
    "tr track wbr".split()
)
# Noncharacters, which no text holds, stand for the breaks until the source's own are gone.
_PARAGRAPH, _LINE = "\ufdd0", "\ufdd1"
_CHARSET = re.compile(
    rb"""<(?:meta\s[^<>]*?charset|\?xml\s[^<>]*?encoding)\s*=\s*["']?([\w-]+)""", re.IGNORECASE
)
# XHTML's <title/> would swallow the rest of the page, if it were read as HTML.
_SELF_CLOSED = re.compile(r"<(?!br\b)(\w++)([^<>]*)/>", re.IGNORECASE)


def prose(document: Document) -> list[str]:
    return paragraphs_in(_decoded(document), document)


def _decoded(document: Document) -> str:
    if not marked_encoding(document.data) and (found := _CHARSET.search(document.data, 0, 1 << 16)):
        # A page whose declaration is unknown or untrue is left to --encoding.
        with suppress(LexdimError, UnicodeError):
            declared = codec(found[1].decode())
            # The HTML standard reads these labels so.
            meant = {"ascii": "cp1252", "iso8859-1": "cp1252", "utf-16": "utf-8"}
            return replace(document, encoding=meant.get(declared, declared)).text()
    return document.text()


def paragraphs_in(html: str, document: Document) -> list[str]:
    document.check_size(html.count("<"), MOST_TAGS, "tags")
    html = _SELF_CLOSED.sub(r"<\1\2></\1>", html)
    document.check_size(_unclosed(html), DEEPEST, "elements inside one another")
    page = LexborHTMLParser(html, scripting=True)
    for node in reversed(page.css(_NOT_PROSE)):
        if node.tag not in ("html", "body"):  # which some pages hide until a script has run
            node.decompose()
    for node in reversed(page.css("pre")):
        node.replace_with(_PARAGRAPH + _text_with_breaks(node).replace("\n", _LINE) + _PARAGRAPH)
    text = _text_with_breaks(page.body) if page.body else ""
    return text.replace("\n", " ").replace(_LINE, "\n").split(_PARAGRAPH)


def _text_with_breaks(element: LexborNode) -> str:
    for node in element.css("br"):
        node.insert_before(_LINE)
    for node in element.css(_BLOCKS):
        node.insert_before(_PARAGRAPH)
        node.insert_after(_PARAGRAPH)
    return element.text()


def _unclosed(html: str) -> int:
    """How deep the elements go, near enough."""
    open_now: Counter[str] = Counter()
    depth = deepest = 0
    for slash, name in re.findall(r"<(/?)([a-z]\w*)", html.lower()):
        if name not in _NEED_NO_END and (not slash or open_now[name]):
            step = -1 if slash else 1
            open_now[name] += step
            depth += step
            deepest = max(deepest, depth)
    return deepest
