"""Which format a file is in."""

import re
from typing import Final

from lexdim.base.errors import LexdimError, check_choice, listing
from lexdim.corpus.formats.bnc import Bnc
from lexdim.corpus.formats.books_ngrams import BooksNgrams
from lexdim.corpus.formats.conllu import Conllu
from lexdim.corpus.formats.format import Format
from lexdim.corpus.formats.prose import DocumentProse, Prose
from lexdim.corpus.formats.syntactic_ngrams import SETS, SyntacticNgrams
from lexdim.corpus.formats.tabular import Tabular
from lexdim.corpus.formats.tagged import Tagged
from lexdim.corpus.formats.token_table import TokenTable
from lexdim.corpus.formats.vertical import Vertical
from lexdim.corpus.settings import Settings
from lexdim.io.source import Source
from lexdim.io.streams import DAMAGE, codec, is_binary
from lexdim.io.tables.reading import FORMATS as TABLE_FORMATS
from lexdim.io.tables.reading import KINDS

FORMATS: Final = (
    *("text", "conllu", "bnc", "vertical", "coca", "tagged", "syntactic-ngrams", *SETS[:3]),
    *("books-ngrams", *TABLE_FORMATS),
)
_SAMPLE_BYTES = 1 << 16
_SAMPLE_LINES = 500
_CONLLU_WORD = re.compile(r"\d+([-.]\d+)?(\t[^\t]*){7,}")
_TAG_AT_END = re.compile(r"[^\s/_][/_][^\s/_]+$")


class UnclearFile(LexdimError):
    """A file in no format that lexdim reads, or not in the one that was named."""


def recognize(source: Source, settings: Settings) -> Format:
    """The reader for a file, or an error: an unclear file is never taken for prose."""
    chosen = settings.format and check_choice("format", settings.format, FORMATS)
    if chosen in TABLE_FORMATS:
        return Tabular(settings, str(chosen))
    if not chosen and KINDS.get(source.ending, "csv") != "csv":
        return Tabular(settings, KINDS[source.ending])
    if chosen in (None, "text") and source.is_document:
        return DocumentProse(settings, settings.unit == "paragraph")
    try:
        text = sample_text(source, settings.encoding)
    except LexdimError as error:
        raise UnclearFile(error) from error
    lines = [line for line in re.split(r"\r\n?|\n", text)[:_SAMPLE_LINES] if line.strip()]
    reader = (
        _fitted(chosen, source, settings, text, lines)
        if chosen
        else _guess(source, settings, text, lines)
    )
    if not reader and is_binary(text):
        raise UnclearFile(source.undecodable(settings.encoding))
    if not reader:
        problem = (
            f"does not look like {chosen}" if chosen else "is in no format that lexdim recognizes"
        )
        raise UnclearFile(
            f"{source.name} {problem}. Name its format with --format ({listing(FORMATS, 30)}), "
            "and a vertical file's columns with --fields."
        )
    if not (reader.annotates or isinstance(reader, Bnc) or "\n" in text) and "\r" in text:
        raise LexdimError(
            f"{source.name} ends its lines with CR alone. Save it with LF or CRLF line endings."
        )
    return reader


def sample_text(source: Source, encoding: str) -> str:
    """The file's first lines. Whoever reads it whole will report any damage, with the line."""
    data = b""
    with source.open_raw() as raw:
        stream = source.decompress(raw)
        try:
            while len(data) < _SAMPLE_BYTES and (more := stream.read(4096)):
                data += more
        except DAMAGE:
            data = data.rpartition(b"\n")[0]
    source.refuse_binary(data)
    try:
        text = data.decode(codec(encoding), "replace")
    except UnicodeError as error:
        raise source.undecodable(encoding) from error
    return text.rpartition("\n")[0] or text if len(data) >= _SAMPLE_BYTES else text


def _fitted(
    name: str, source: Source, settings: Settings, text: str, lines: list[str]
) -> Format | None:
    if name == "text":
        return None if is_binary("".join(lines)) else Prose.fitted(settings, text)
    if name == "bnc":
        return Bnc.fitted(settings, text)
    if name == "conllu":
        return Conllu.fitted(settings, lines)
    if name in SETS:
        return SyntacticNgrams(settings, SETS.index(name) + 1)
    if name == "syntactic-ngrams":
        return SyntacticNgrams.fitted(settings, source, lines)
    if name == "books-ngrams":
        return BooksNgrams.fitted(settings, source, lines)
    if name == "tagged":
        return Tagged.fitted(settings, lines)
    is_quoted = bool(lines) and re.match(r'"[^"\t]*"\t"', lines[0])
    return (None if is_quoted else Vertical.fitted(settings, lines)) or (
        TokenTable.fitted(settings, lines) if is_quoted or source.ending in KINDS else None
    )


def _guess(source: Source, settings: Settings, text: str, lines: list[str]) -> Format | None:
    uncommented = [line for line in lines if not line.startswith("#")]
    has_words = sum(bool(_CONLLU_WORD.match(line)) for line in uncommented) * 2 > len(uncommented)
    if source.ending == ".conllu" or (has_words and source.ending not in KINDS):
        return Conllu.fitted(settings, lines)
    if text.lstrip().startswith("<") and (xml := Bnc.fitted(settings, text)):
        return xml
    is_table = settings.column or settings.header is not None
    if is_table and source.ending in KINDS:
        return Tabular(settings, "csv")
    for name in ("syntactic-ngrams", "books-ngrams", "vertical", "tagged"):
        if reader := _fitted(name, source, settings, text, lines):
            return reader
    if lines and all(re.fullmatch(r'\s*\{\s*".*\}\s*', line) for line in lines):
        return Tabular(settings, "jsonl")
    if source.ending in KINDS or is_table:
        return Tabular(settings, "csv")
    return Prose.fitted(settings, text) if _is_prose(source, text, lines) else None


def _is_prose(source: Source, text: str, lines: list[str]) -> bool:
    if source.ending in (".xml", ".vrt", ".vert", ".pos", ".conll") or is_binary(text):
        return False
    if re.match(r"\s*(<\?xml|<!doctype|<html|\{\\rtf|\[?\s*\{\s*\")", text, re.IGNORECASE):
        return False
    # Prose may hold tabs, but few of its words stand in cells of their own, or carry a tag.
    rows = [line.strip().split("\t") for line in lines]
    is_table = [len(row) > 1 and max(len(cell.split()) for cell in row) < 4 for row in rows]
    items = text[:8000].split()
    tagged = sum(bool(_TAG_AT_END.search(item)) for item in items if "/" in item or "_" in item)
    numbers = sum(not item.strip("0123456789,.") for item in items)
    return 2 * sum(is_table) <= len(rows) and max(tagged, numbers) <= max(0.6 * len(items), 3)
