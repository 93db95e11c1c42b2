"""A token a line: the vertical text of CWB and Sketch Engine, and COCA's word, lemma, tag."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import polars as pl

from lexdim.annotate.given import words_from
from lexdim.annotate.tagsets import best_tagset
from lexdim.base.errors import LexdimError
from lexdim.base.notices import notify
from lexdim.corpus.blocks import Block
from lexdim.corpus.formats.format import (
    BlockFormat,
    CarriedField,
    DocumentNumbers,
    Observed,
    observed,
)
from lexdim.corpus.settings import Settings

_ENTITIES = {"&amp;": "&", "&lt;": "<", "&gt;": ">", "&quot;": '"', "&apos;": "'"}
_MARKUP = r"^<[^\t]+>\s*$"
_COCA_TEXT_START = r"^(?:\d+\t){0,2}(?:##|@@)\d+"
_DOCUMENT_START = r"^<(?:doc|text|file)[\s>]"
_BREAK = (
    r"^\s*$|^</?(?:s|p|u|doc|text|head|item|div|sp|caption|cell|file|sentence)[\s>/]|"
    rf"{_COCA_TEXT_START}"
)
_TITLE_ROWS = 10  # the most above a header
_NO_LEMMA = ["", "-", "_", "<unknown>", "@card@"]
# What a header calls each column, in small letters and without marks.
_NAMES = {
    "word": ("word", "token", "form", "wordform", "text"),
    "tag": ("upos", "pos", "tag", "xpos", "postag"),
    "lemma": ("lemma",),
    "document": ("docid", "textid", "documentid", "fileid", "doc", "document", "file", "filename"),
    "sentence": ("sentenceid", "sentid", "sentence", "sent", "sid"),
}


def unescape(text: pl.Expr) -> pl.Expr:
    return text.str.replace_many(_ENTITIES)


@dataclass(frozen=True)
class Vertical(BlockFormat):
    word: int
    tag: int
    lemma: int | None
    tagset: str
    header: str | None = None
    document: int | None = None  # columns whose value changes where one begins
    sentence: int | None = None

    @classmethod
    def fitted(cls, settings: Settings, sample: list[str]) -> "Vertical | None":
        """The reader for this file, which seldom says which of its columns is which."""
        rows = [
            line.replace("\0", "").split("\t")
            for line in sample
            if line.strip() and not re.search(f"{_MARKUP}|{_COCA_TEXT_START}", line)
        ]
        width, agreeing = Counter(map(len, rows)).most_common(1)[0] if rows else (0, 0)
        if width < 2 or agreeing < 0.7 * len(rows):
            return None
        rows = [row for row in rows if len(row) == width]
        headers = [row for row in rows[:-1][:_TITLE_ROWS] if {"word", "tag"} <= _named(row).keys()]
        header = "\t".join(headers[0]) if headers else None
        rows = rows[rows.index(headers[0]) + 1 :] if headers else rows
        columns = list(zip(*rows, strict=True))
        places = _named(headers[0]) if headers else _inferred(columns)
        if settings.fields:
            places = _declared(settings.fields, width)
        if "tag" not in places:
            return None
        tagset, known = best_tagset(columns[places["tag"]])
        # A table of whole texts may have such a header too.
        are_texts = 2 * sum(" " in cell for cell in columns[places["word"]]) > len(rows)
        if (known < 0.8 or are_texts) and not settings.fields:
            return None
        word, tag, lemma = places["word"], places["tag"], places.get("lemma")
        ids = places.get("document"), places.get("sentence")
        return cls(settings, word, tag, lemma, settings.tagset or tagset, header, *ids)

    @property
    def name(self) -> str:
        return "vertical"

    @property
    def boundary(self) -> bytes:
        full_stop = rb"\n(?:[^\t\n]{1,16}\t){%d}[.?!]\t[^\n]{0,120}\n" % self.word
        return rb"</s>\r?\n|\n\r?\n|" + full_stop

    @property
    def document_mark(self) -> bytes | None:
        if self.document is None:
            return rb"\n(?=<(?:doc|text|file)[\s>]|(?:\d{1,12}\t){0,2}(?:##|@@)\d)"
        before = rb"(?:[^\t\n]{0,20}\t){%d}" % self.document
        return rb"(?=\n.{0,120}\n)\n%s([^\t\n]{0,50}\t).*\n(?!%s\1)" % (before, before)

    @property
    def span(self) -> int:
        return 2

    def read(self, blocks: Iterator[Block]) -> Iterator[Observed]:
        carried, documents, last_id = CarriedField(), DocumentNumbers(), CarriedField()
        for block in blocks:
            lines = self._lines(block)
            if self.header:
                lines = self._below_header(block, lines)
            if field := self.settings.group_field:
                lines = lines.with_columns(group=carried.fill(block, self._metadata(lines, field)))
            begins = lines["line"].str.contains(f"{_DOCUMENT_START}|{_COCA_TEXT_START}")
            if self.document is not None:
                last_id = CarriedField() if block.opens else last_id
                before, ids = last_id.value, last_id.fill(block, _column(lines, self.document))
                begins |= (ids != ids.shift(fill_value=before)).fill_null(False)
            document = documents.of(block.opens, begins.cum_sum().to_numpy())
            lines = lines.with_columns(document=document, begins=begins)
            if self.sentence is not None:
                ids = _column(lines, self.sentence).forward_fill()
                lines = lines.with_columns(begins=begins | ids.ne_missing(ids.shift()))
            yield observed(words_from(self._words(block, lines), self.tagset))

    def _lines(self, block: Block) -> pl.DataFrame:
        if b"\0" not in block.data:
            return block.lines()
        return block.lines().with_columns(pl.col("line").str.replace_all("\0", "", literal=True))

    def _below_header(self, block: Block, lines: pl.DataFrame) -> pl.DataFrame:
        is_header = lines["line"] == self.header
        titles = (is_header.arg_max() or 0) if block.offset == 0 else 0
        if titles:
            notify(block.source.name, f"skipped {titles} lines above the header")
        return lines.filter(~is_header)[titles:]

    def _metadata(self, lines: pl.DataFrame, field: str) -> pl.Series:
        if field.lower() in (names := (self.header or "").lower().split("\t")):
            return _column(lines, names.index(field.lower()))
        line = pl.col("line")
        value = line.str.extract(rf"""^<[^\t]*\s{re.escape(field)}=["']([^"]*?)["'][\s/>]""")
        starts_document = line.str.contains(r"^<(?:doc|text)[\s>]")
        return lines.select(value.fill_null(pl.when(starts_document).then(pl.lit("")))).to_series()

    def _words(self, block: Block, lines: pl.DataFrame) -> pl.DataFrame:
        line, cells = pl.col("line"), pl.col("cells").struct
        is_break, is_glue = line.str.contains(_BREAK), line.str.starts_with("<g/>")
        rows = (
            lines.with_columns(
                sentence=(is_break | pl.col("begins")).cum_sum(),
                is_glued=is_glue.shift(1, fill_value=False) & is_glue.shift(-1, fill_value=False),
            )
            .filter(~is_break, ~line.str.contains(_MARKUP))
            .with_columns(
                cells=line.str.splitn("\t", max(self.word, self.tag, self.lemma or 0) + 2)
            )
            .with_columns(
                form=unescape(cells[self.word]),
                tag=cells[self.tag],
                lemma=pl.lit(None, pl.String) if self.lemma is None else cells[self.lemma],
            )
            .filter(pl.col("form").ne_missing("q!"))  # COHA's filler
        )
        block.reject(rows.filter(pl.col("tag").is_null())["number"], "this token has no tag column")
        lemma, opens = pl.col("lemma"), pl.col("sentence").diff().fill_null(1) > 0
        is_hyphen = pl.col("is_glued") | pl.col("tag").is_in(["HYPH", "YH"])
        return rows.drop_nulls("tag").select(
            pl.col("^(form|tag|group|document)$"),
            # Sketch Engine's lemmas end in their word class: dog-n.
            lemma=pl.when(~lemma.is_in(_NO_LEMMA)).then(lemma.str.replace(r"-[nj]$", "")),
            opens_sentence=opens,
            joins=(pl.col("form") == "-") & is_hyphen & ~opens & ~opens.shift(-1, fill_value=True),
        )


def _column(lines: pl.DataFrame, number: int) -> pl.Series:
    """Null on a line of markup."""
    cell = lines["line"].str.splitn("\t", number + 2).struct[number]
    return pl.select(pl.when(lines["line"].str.contains("\t", literal=True)).then(cell)).to_series()


def _named(header: list[str]) -> dict[str, int]:
    cells = [re.sub(r"[\W_]", "", cell.lower()) for cell in header]
    return {
        role: cells.index(found[0])
        for role, names in _NAMES.items()
        if (found := [name for name in names if name in cells])
    }


def _declared(fields: str, width: int) -> dict[str, int]:
    names = fields.replace(" ", "").split(",")[:width]
    if not {"word", "tag"} <= set(names):
        raise LexdimError(
            f"--fields must place word and tag among the {width} columns, as in word,lemma,tag."
        )
    return {role: names.index(role) for role in _NAMES if role in names}


def _inferred(columns: list[tuple[str, ...]]) -> dict[str, int]:
    """Any ids come first: numbers, or names that stay the same from line to line."""

    def is_steady(column: tuple[str, ...]) -> bool:
        cells = [cell for cell in column if cell != "@"]  # COCA's gaps
        return 3 * sum(a != b for a, b in pairwise(cells)) < len(cells) - 2

    def is_id(column: tuple[str, ...]) -> bool:
        with_digits = sum(bool(re.search(r"\d", cell)) for cell in column)
        return is_steady(column) or with_digits > 0.9 * len(column)

    word = next((i for i, column in enumerate(columns[:-1]) if not is_id(column)), 0)
    fits = {i: best_tagset(column) for i, column in enumerate(columns) if i > word}
    # Universal tags mark names and auxiliaries best, so they win where a file has several sets.
    tag = max(fits, key=lambda i: fits[i][1] + 0.05 * (fits[i][0] == "ud"))
    places = {"word": word, "tag": tag}
    if lemmas := [i for i in fits if i != tag and _are_lemmas(columns[i], columns[word])]:
        places["lemma"] = lemmas[0]
    # One number alone may be a sentence's, and sentences must not pass for documents.
    if steady := [i for i in range(word) if is_steady(columns[i])]:
        if len(steady) > 1:
            places["document"] = steady[0]
        places["sentence"] = steady[-1]
    return places


def _are_lemmas(column: tuple[str, ...], words: tuple[str, ...]) -> bool:
    """Lemmas often equal their words. A column that always does is only their lower case."""
    same = [
        re.sub(r"-[a-z]$", "", value.lower()) == word.lower()
        for value, word in zip(column, words, strict=True)
        if word.isalpha()
    ]
    return 0.4 * len(same) < sum(same) < len(same)
