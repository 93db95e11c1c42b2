"""A user's table of candidates: what its items are, and the columns that lexdim can add to it."""

from dataclasses import dataclass, replace
from functools import cached_property

import polars as pl

from lexdim.api.lexicon import Lexicon
from lexdim.base.errors import LexdimError, check_choice, listing
from lexdim.english.folding import fold_column
from lexdim.io.entries import FileOptions
from lexdim.io.source import Source
from lexdim.io.tables.columns import PHRASES, WORDS, find_column, named_column, strings_in
from lexdim.io.tables.layout import plain_name
from lexdim.io.tables.reading import KINDS, open_table
from lexdim.io.tables.table import Table
from lexdim.io.values import split_phrases

_SIDES = ("adjective", "noun")
_ITEM_NAMES = tuple(dict.fromkeys((*WORDS.names[:2], *PHRASES.names[:4], *WORDS.names, "adj")))


def read_candidates(source: Source, names: list[str], options: FileOptions) -> Table:
    """`names` are the columns that the user named, which show where the header is."""
    headers = (*_ITEM_NAMES, *map(plain_name, names))
    wanted = replace(
        WORDS,
        names=headers,
        is_data=lambda cells: not {*map(plain_name, cells)} & {*headers} and WORDS.is_data(cells),
    )
    if kind := options.get("format"):
        check_choice("format", kind, [*dict.fromkeys(KINDS.values()), "tsv"])
    encoding, sheet, header = (
        options.get("encoding", "utf-8"),
        options.get("sheet"),
        options.get("header"),
    )
    return open_table(source, wanted, kind=kind, encoding=encoding, sheet=sheet, header=header)


@dataclass(frozen=True)
class Items:
    table: Table
    frame: pl.DataFrame
    columns: list[str]  # one of words or phrases, two for a pair, or none if that is unclear
    lexicon: Lexicon

    @classmethod
    def of(
        cls,
        table: Table,
        frame: pl.DataFrame,
        chosen: str | None,
        used: list[str],
        lexicon: Lexicon,
    ) -> "Items":
        """`used` are the conditions and controls, which are unlikely to be the items."""
        if chosen is not None:
            return cls(table, frame, [named_column(table, chosen)], lexicon)
        adjective, noun = find_column(table, "adjective", "adj"), find_column(table, "noun")
        if adjective and noun and _has_letters(frame[adjective]) and not find_column(table, "word"):
            return cls(table, frame, [adjective, noun], lexicon)
        taken = [find_column(table, name) for name in used]
        texts = [c.name for c in frame if c.name not in taken and _has_letters(c)]
        named = (find_column(table, name) for name in _ITEM_NAMES)
        found = [name for name in named if name in texts][:1]
        varied = [name for name in texts if frame[name].n_unique() * 2 > len(frame)]
        return cls(table, frame, found or (varied if len(varied) == 1 else []), lexicon)

    @cached_property
    def entries(self) -> pl.Series:
        """Each word or phrase, and null if it is blank."""
        cells = pl.DataFrame(
            {
                str(at): strings_in(self.frame[c]).str.strip_chars()
                for at, c in enumerate(self.columns)
            }
        )
        return cells.select(pl.concat_str(pl.all().replace("", None), separator="\t")).to_series()

    def identities(self) -> pl.Series:
        """Equal for rows of the same item. Without a column of items, only for a repeated row."""
        if self.columns:
            return fold_column(self.entries).rank("dense")
        return self.frame.select(pl.struct(pl.all()).hash().rank("dense")).to_series()

    def looked_up(self, name: str) -> pl.Series:
        """A column of `words` or, for pairs, of `pairs`, or of `words` for one of their words."""
        offered = {plain_name(column): column for column in self._offered}
        if not self.columns or (column := offered.get(plain_name(name))) is None:
            advice = (
                f"lexdim can add {listing(self._offered, 80)}."
                if self.columns
                else "For lexdim to add one, say which holds the words or pairs with --column."
            )
            raise LexdimError(
                f"{self.table.name} has no column {name!r}. Its columns are "
                f"{listing(self.frame.columns, 40)}. {advice}"
            )
        if not self._are_pairs or column in self._pair_names:
            return self._scores[column]
        side, _, of_word = column.partition("_")
        return self.lexicon.words(split_phrases(self.entries)[0][side])[of_word].alias(column)

    @cached_property
    def _are_pairs(self) -> bool:
        if len(self.columns) != 1:
            return bool(self.columns)
        is_of_words = plain_name(self.columns[0]) in WORDS.names[:3]
        return not is_of_words and split_phrases(self.entries.drop_nulls())[1].all()

    @cached_property
    def _pair_names(self) -> list[str]:
        return self.lexicon.pairs([]).columns

    @cached_property
    def _offered(self) -> list[str]:
        of_words = self.lexicon.words([]).columns[1:]
        if not self._are_pairs:
            return of_words
        return [*self._pair_names, *(f"{side}_{name}" for side in _SIDES for name in of_words)]

    @cached_property
    def _scores(self) -> pl.DataFrame:
        return (self.lexicon.pairs if self._are_pairs else self.lexicon.words)(self.entries)


def _has_letters(column: pl.Series) -> bool:
    if column.dtype not in (pl.String, pl.Categorical, pl.Enum):
        return False
    cells = column.drop_nulls().head(1000).cast(pl.String)
    return cells.str.contains(r"\p{L}").sum() * 2 > len(cells)
