"""Plain text, and the prose of documents such as Word files."""

import codecs
import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from lexdim.annotate.annotator import DOCUMENT_BREAK, annotate
from lexdim.annotate.pipelines import annotate_with
from lexdim.corpus.blocks import Block, Opening, Piece, ReadingLog
from lexdim.corpus.formats.format import BlockFormat, DocumentNumbers, Observed, observed
from lexdim.corpus.settings import Settings

# Where the tokenizer is sure to end a sentence: no abbreviation has seven letters. A line is
# cut only far from its end, since its width may decide whether it ends a sentence.
_SENTENCE_END = rb"[a-z]{7}[.!?](?:\n(?=[A-Z][a-z])| (?=[A-Z][a-z][^\r\n<\\]{150}))"
_BLANK_LINE = r"\n[ \t]{0,80}\r?\n"
# In characters. Blank lines that are closer than this, on average, may only part paragraphs.
_USUAL_DOCUMENT = 1500
_LONGEST_FOR_SPACY = 100_000  # characters; its parser needs about 1 GB for each such text

Marked = tuple[str, list[int], list[int]]  # text, where its documents start, and their numbers


@dataclass(frozen=True)
class Prose(BlockFormat):
    blank_lines_part_documents: bool

    @classmethod
    def fitted(cls, settings: Settings, sample: str) -> "Prose":
        stretches = sum(bool(part.strip()) for part in re.split(_BLANK_LINE, sample))
        are_long = len(sample) >= _USUAL_DOCUMENT * stretches
        return cls(settings, settings.unit == "paragraph" or (settings.unit == "line" and are_long))

    @property
    def name(self) -> str:
        return "text"

    @property
    def annotates(self) -> bool:
        return True

    @property
    def boundary(self) -> bytes:
        line_end = rb"\n" if self.settings.unit == "line" else _BLANK_LINE.encode()
        return line_end + b"|" + _SENTENCE_END

    @property
    def document_mark(self) -> bytes | None:
        return _BLANK_LINE.encode() if self.blank_lines_part_documents else None

    def read(self, blocks: Iterator[Block]) -> Iterator[Observed]:
        return self._annotate(_texts(blocks))

    def _annotate(self, texts: Iterator[tuple[str, Opening]]) -> Iterator[Observed]:
        lines = self.settings.unit == "line"
        if not self.settings.spacy:
            return _annotated(self._marked(texts), lines=lines)
        parts = (
            (part, (None, number))
            for text, starts, numbers in self._marked(texts)
            for (start, end), number in zip(pairwise([*starts, len(text)]), numbers, strict=True)
            for part in for_spacy(text[start:end], lines=lines)
        )
        return map(observed, annotate_with(self.settings.spacy, parts))

    def _marked(self, texts: Iterator[tuple[str, Opening]]) -> Iterator[Marked]:
        documents = DocumentNumbers()
        for text, opening in texts:
            marks = re.finditer(_BLANK_LINE, text) if self.blank_lines_part_documents else ()
            starts = [0, *(mark.end() for mark in marks)]
            yield text, starts, documents.of(opening, np.arange(len(starts))).tolist()


@dataclass(frozen=True)
class DocumentProse(Prose):
    """A file whose prose has to be drawn out of it, just as `score` does."""

    @property
    def is_divisible(self) -> bool:
        return False

    def read_pieces(
        self, pieces: Iterable[Piece], log: ReadingLog, advance: Callable[[int], None]
    ) -> Iterator[Observed]:
        def texts() -> Iterator[tuple[str, Opening]]:
            for piece in pieces:
                yield DOCUMENT_BREAK, "document"
                for text in piece.source.read_pieces(self.settings.encoding, advance):
                    yield text, None

        return self._annotate(texts())


def _texts(blocks: Iterator[Block]) -> Iterator[tuple[str, Opening]]:
    decoder = codecs.getincrementaldecoder("utf-8")()
    for block in blocks:
        try:
            text = decoder.decode(block.data, block.is_whole)
        except UnicodeError as error:
            raise block.source.undecodable(block.encoding) from error
        yield text + DOCUMENT_BREAK if block.is_whole else text, block.opens


def _annotated(marked: Iterator[Marked], *, lines: bool) -> Iterator[Observed]:
    starts: list[int] = []
    numbers: list[int] = []

    def texts() -> Iterator[str]:
        position = 0
        for text, own_starts, own_numbers in marked:
            starts.extend(position + start for start in own_starts)
            numbers.extend(own_numbers)
            position += len(text)
            yield text

    for batch in annotate(texts(), lines=lines):
        reached = bisect_right(starts, batch.start[-1])
        sizes = np.diff(batch.start.searchsorted(starts[:reached]), append=len(batch.start))
        yield Observed(batch.tokens, document=np.repeat(numbers[:reached], sizes))
        del starts[: reached - 1], numbers[: reached - 1]


def for_spacy(text: str, *, lines: bool) -> Iterator[str]:
    """Paragraphs, cut to a length that spaCy's parser can hold."""
    for paragraph in re.split(r"\n" if lines else r"\n\s*\n", text):
        plain = paragraph.strip()
        start = 0
        while len(plain) - start > _LONGEST_FOR_SPACY:
            limit = start + _LONGEST_FOR_SPACY
            cuts = (plain.rfind(mark, start + 1, limit) for mark in (". ", " "))
            cut = next((cut + 1 for cut in cuts if cut > 0), limit)
            yield plain[start:cut].strip()
            start = cut
        if rest := plain[start:].strip():
            yield rest
