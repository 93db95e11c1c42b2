"""Plain text."""

import codecs
import re
from collections.abc import Iterator
from dataclasses import dataclass

from lexdim.annotate.annotator import DOCUMENT_BREAK, annotate
from lexdim.annotate.pipelines import annotate_with
from lexdim.corpus.blocks import Block
from lexdim.corpus.formats.format import BlockFormat, Observed
from lexdim.lexicon.rates import EVERYTHING

# Where the tokenizer is sure to end a sentence: no abbreviation has seven letters. A line is
# cut only far from its end, since its width may decide whether it ends a sentence.
_SENTENCE_END = rb"[a-z]{7}[.!?](?:\n(?=[A-Z][a-z])| (?=[A-Z][a-z][^\r\n<\\]{150}))"
_BLANK_LINE = rb"\n\r?\n"
_LONGEST_FOR_SPACY = 100_000  # characters; its parser needs about 1 GB for each such text


@dataclass(frozen=True)
class Prose(BlockFormat):
    @property
    def name(self) -> str:
        return "text"

    @property
    def annotates(self) -> bool:
        return True

    @property
    def boundary(self) -> bytes:
        line_end = rb"\n" if self.settings.unit == "line" else _BLANK_LINE
        return line_end + b"|" + _SENTENCE_END

    def read(self, blocks: Iterator[Block]) -> Iterator[Observed]:
        lines = self.settings.unit == "line"
        if self.settings.spacy:
            texts = (
                (part, None) for text in _texts(blocks) for part in for_spacy(text, lines=lines)
            )
            return ((tokens, EVERYTHING) for tokens in annotate_with(self.settings.spacy, texts))
        return ((batch.tokens, EVERYTHING) for batch in annotate(_texts(blocks), lines=lines))


def _texts(blocks: Iterator[Block]) -> Iterator[str]:
    decoder = codecs.getincrementaldecoder("utf-8")()
    for block in blocks:
        try:
            text = decoder.decode(block.data, block.is_whole)
        except UnicodeError as error:
            raise block.source.undecodable(block.encoding) from error
        yield text + DOCUMENT_BREAK if block.is_whole else text


def for_spacy(text: str, *, lines: bool) -> Iterator[str]:
    """Paragraphs with single spaces, since spaCy makes tokens of any other white space."""
    for paragraph in re.split(r"\n" if lines else r"\n\s*\n", text):
        plain = " ".join(paragraph.split())
        start = 0
        while len(plain) - start > _LONGEST_FOR_SPACY:
            limit = start + _LONGEST_FOR_SPACY
            cuts = (plain.rfind(mark, start + 1, limit) for mark in (". ", " "))
            cut = next((cut + 1 for cut in cuts if cut > 0), limit)
            yield plain[start:cut].strip()
            start = cut
        if rest := plain[start:].strip():
            yield rest
