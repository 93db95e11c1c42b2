"""A token a line: the vertical text of CWB and Sketch Engine, and COCA's word, lemma, tag."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import polars as pl

from lexdim.annotate.given import tokens_from
from lexdim.annotate.tagsets import best_tagset
from lexdim.base.errors import LexdimError
from lexdim.corpus.blocks import Block
from lexdim.corpus.formats.format import BlockFormat, CarriedField, Observed
from lexdim.corpus.settings import Settings
from lexdim.lexicon.rates import EVERYTHING

_ENTITIES = {"&amp;": "&", "&lt;": "<", "&gt;": ">", "&quot;": '"', "&apos;": "'"}
_MARKUP = r"^<[^\t]+>\s*$"
_COCA_TEXT_START = r"^(?:\d+\t){0,2}(?:##|@@)\d+"
_BREAK = (
    r"^\s*$|^</?(?:s|p|u|doc|text|head|item|div|sp|caption|cell|file|sentence)[\s>/]|"
    rf"{_COCA_TEXT_START}"
)
_NO_LEMMA = ["", "-", "_", "<unknown>", "@card@"]


def unescape(text: pl.Expr) -> pl.Expr:
    return text.str.replace_many(_ENTITIES)


@dataclass(frozen=True)
class Vertical(BlockFormat):
    word: int
    tag: int
    lemma: int | None
    tagset: str

    @classmethod
    def fitted(cls, settings: Settings, sample: list[str]) -> "Vertical | None":
        """The reader for this file, which does not say which of its columns is which."""
        rows = [
            line.replace("\0", "").split("\t")
            for line in sample
            if line.strip() and not re.search(f"{_MARKUP}|{_COCA_TEXT_START}", line)
        ]
        width, agreeing = Counter(map(len, rows)).most_common(1)[0] if rows else (0, 0)
        if width < 2 or agreeing < 0.7 * len(rows):
            return None
        columns = list(zip(*(row for row in rows if len(row) == width), strict=True))
        if settings.fields:
            return cls._declared(settings, columns)
        word = next((i for i, column in enumerate(columns) if not "".join(column).isdigit()), 0)
        fits = {i: best_tagset(column) for i, column in enumerate(columns) if i > word}
        # Universal tags mark names and auxiliaries best, so they win where a file has several sets.
        tag = max(fits, key=lambda i: fits[i][1] + 0.05 * (fits[i][0] == "ud"), default=None)
        if tag is None or fits[tag][1] < 0.8:
            return None
        lemma = next((i for i in fits if i != tag and _are_lemmas(columns[i], columns[word])), None)
        return cls(settings, word, tag, lemma, settings.tagset or fits[tag][0])

    @classmethod
    def _declared(cls, settings: Settings, columns: list[tuple[str, ...]]) -> "Vertical":
        names = (settings.fields or "").replace(" ", "").split(",")[: len(columns)]
        if not {"word", "tag"} <= set(names):
            raise LexdimError(
                f"--fields must place word and tag among the {len(columns)} columns, as in "
                "word,lemma,tag."
            )
        tag, lemma = names.index("tag"), names.index("lemma") if "lemma" in names else None
        return cls(
            settings,
            names.index("word"),
            tag,
            lemma,
            settings.tagset or best_tagset(columns[tag])[0],
        )

    @property
    def name(self) -> str:
        return "vertical"

    @property
    def boundary(self) -> bytes:
        return rb"</s>\r?\n|\n\r?\n|\n(?:\d{1,12}\t){0,2}[.?!]\t[^\n]{0,120}\n"

    def read(self, blocks: Iterator[Block]) -> Iterator[Observed]:
        carried = CarriedField()
        for block in blocks:
            lines = block.lines()
            if b"\0" in block.data:
                lines = lines.with_columns(pl.col("line").str.replace_all("\0", "", literal=True))
            if field := self.settings.group_field:
                lines = lines.with_columns(group=carried.fill(block, _metadata(lines, field)))
            yield tokens_from(self._words(block, lines), self.tagset), EVERYTHING

    def _words(self, block: Block, lines: pl.DataFrame) -> pl.DataFrame:
        line, cells = pl.col("line"), pl.col("cells").struct
        is_break, is_glue = line.str.contains(_BREAK), line.str.starts_with("<g/>")
        rows = (
            lines.with_columns(
                sentence=is_break.cum_sum(),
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
            pl.col("^(form|tag|group)$"),
            # Sketch Engine's lemmas end in their word class: dog-n.
            lemma=pl.when(~lemma.is_in(_NO_LEMMA)).then(lemma.str.replace(r"-[nj]$", "")),
            opens_sentence=opens,
            joins=(pl.col("form") == "-") & is_hyphen & ~opens & ~opens.shift(-1, fill_value=True),
        )


def _are_lemmas(column: tuple[str, ...], words: tuple[str, ...]) -> bool:
    """Lemmas often equal their words. A column that always does is only their lower case."""
    same = [
        re.sub(r"-[a-z]$", "", value.lower()) == word.lower()
        for value, word in zip(column, words, strict=True)
        if word.isalpha()
    ]
    return 0.4 * len(same) < sum(same) < len(same)


def _metadata(lines: pl.DataFrame, field: str) -> pl.Series:
    line = pl.col("line")
    value = line.str.extract(rf"""^<[^\t]*\s{re.escape(field)}=["']([^"]*?)["'][\s/>]""")
    starts_document = line.str.contains(r"^<(?:doc|text)[\s>]")
    return lines.select(value.fill_null(pl.when(starts_document).then(pl.lit("")))).to_series()
