"""Which column of a table holds what a command needs."""

import re
from typing import Final

import polars as pl

from lexdim.base.errors import LexdimError, listing
from lexdim.io.tables.cells import as_text
from lexdim.io.tables.layout import Wanted, plain_name
from lexdim.io.tables.table import Table


def _are_texts(cells: list[str]) -> bool:
    """A survey's header may be a question, and one of several names may be two words."""
    least = min(len(cells), 2)
    return any(len(c.split(maxsplit=2)) > least and not c.endswith(("?", ":")) for c in cells)


def _are_words(cells: list[str]) -> bool:
    return len(cells) == 1 and bool(re.fullmatch(r"[^\s\d_]+(\s+[^\s\d_]+)?", cells[0]))


def _are_pairs(cells: list[str]) -> bool:
    return _are_words([" ".join(cells)]) and plain_name(cells[0]) != "modifier"


def _names(listed: str) -> tuple[str, ...]:
    return tuple(listed.split(", "))


_TEXT_NAMES = _names(
    "text, texts, body, content, review, reviews, review text, sentence, sentences, comment, "
    "comments, message, response, answer, document, tweet, post, transcript"
)
_WORD_NAMES = _names(
    "word, words, lemma, item, items, stimulus, stimuli, term, target, expression, adjective, noun"
)
_PHRASE_NAMES = _names(
    "phrase, phrases, pair, pairs, expression, item, items, stimulus, stimuli, adjective, adj"
)
TEXTS: Final = Wanted("texts", _TEXT_NAMES, _are_texts)
WORDS: Final = Wanted("words", _WORD_NAMES, _are_words)
PHRASES: Final = Wanted("phrases", _PHRASE_NAMES, _are_pairs)


def find_column(table: Table, *names: str) -> str | None:
    """The column with the first of these names that the table has, in any letter case."""
    for name in names:
        if name in table.columns:
            return name
        if found := [column for column in table.columns if plain_name(column) == plain_name(name)]:
            return found[0]
    return None


def named_column(table: Table, name: str) -> str:
    if (column := find_column(table, name)) is None:
        raise LexdimError(
            f"{table.name} has no column {name!r}. Its columns are {listing(table.columns, 40)}."
        )
    return column


def choose_column(table: Table, wanted: Wanted, chosen: str | None) -> str:
    """The chosen column, or the only one that could be meant."""
    if chosen is not None:
        return named_column(table, chosen)
    plausible = [column for column in table.columns if _could_hold(table.sample[column], wanted)]
    usual = [column for column in table.columns if plain_name(column) in wanted.names]
    if wanted is not TEXTS and len(usual) == 1:
        return usual[0]
    for candidates in (table.columns, plausible, [] if plausible else usual):
        if len(candidates) == 1:
            return candidates[0]
    raise LexdimError(
        f"{table.name}: say which column holds the {wanted.what} with --column. "
        f"Its columns are {listing(table.columns, 40)}."
    )


def pair_columns(table: Table) -> list[str]:
    """The columns of adjectives and nouns, or the one of phrases. Empty if it is unclear."""
    adjective, noun = find_column(table, "adjective", "adj"), find_column(table, "noun")
    if adjective and noun:
        return [adjective, noun]
    first = find_column(table, *PHRASES.names) or table.columns[0]
    if len(table.columns) == 1 or _could_hold(table.sample[first], PHRASES):
        return [first]
    return [] if table.has_header else table.columns[:2]


def _could_hold(column: pl.Series, wanted: Wanted) -> bool:
    if column.dtype not in (pl.String, pl.Categorical, pl.Enum):
        return False
    cells = column.alias("cells").head(1000).cast(pl.String).drop_nulls()
    # Texts mostly have three words or more, unlike names, labels and dates.
    pattern = {
        "texts": r"\p{L}.*\s.*\p{L}.*\s.*\p{L}",
        "words": r"^\D*\p{L}\D*$",
        "phrases": r"\p{L}\s+\p{L}",
    }
    return cells.str.contains("(?s)" + pattern[wanted.what]).sum() * 3 > len(cells)


def strings_in(column: pl.Series) -> pl.Series:
    if column.dtype.is_nested() or column.dtype == pl.Binary:
        raise LexdimError(f"The column {column.name!r} holds {column.dtype}, not text.")
    cells = column.alias("cells")  # Polars takes a name such as "^a$" for a pattern
    return as_text(cells.fill_nan(None) if cells.dtype.is_float() else cells)


def numbers_in(column: pl.Series) -> pl.Series:
    """Numbers with a decimal point or comma, and null for anything else."""
    plain = strings_in(column).str.strip_chars().str.replace(",", ".", literal=True)
    return plain.cast(pl.Float64, strict=False).fill_nan(None)
