"""Labelled words and pairs in their sentences, and finding each among a reader's rows."""

from typing import Final

import polars as pl

from lexdim.analysis.pairs import pair_lemmas
from lexdim.english.folding import fold_column
from lexdim.io.tables.columns import find_column, numbers_in, strings_in
from lexdim.io.tables.table import Rows, Table

WORD_NAMES: Final = ("token", "word", "target", "verb", "lemma")
CONTEXT_NAMES: Final = ("context", "sentence", "text")
_INDEX_NAMES: Final = ("word index", "word idx", "target index", "verb idx")


def words_in(table: Table, rows: Rows) -> tuple[pl.DataFrame, list[str]] | None:
    """`word`, `context`, `occurrence` and `word_index`, and the columns that held them, if any."""
    word, context = find_column(table, *WORD_NAMES), find_column(table, *CONTEXT_NAMES)
    if not word or not context or find_column(table, "noun"):
        return None
    found = {"word": strings_in(rows.frame[word]), "context": strings_in(rows.frame[context])}
    used = [word, context]
    for name, names, least in (("occurrence", ["occurrence"], 1), ("word_index", _INDEX_NAMES, 0)):
        found[name] = pl.Series([None] * len(rows.frame), dtype=pl.Int64)
        if column := find_column(table, *names):
            cells = strings_in(rows.frame[column])
            places = numbers_in(cells)
            is_sound = (cells.fill_null("") == "") | ((places >= least) & (places % 1 == 0))
            table.require(rows, is_sound, f"{{}} is no {names[0]}: count from {least}", cells)
            found[name] = places.cast(pl.Int64, strict=False)
            used.append(column)
    return pl.DataFrame(found), used


def located_words(labelled: pl.DataFrame, tokens: pl.DataFrame) -> pl.DataFrame:
    """For each labelled word, its `nonliteral` in `tokens`, or else the `problem`."""
    wanted = labelled.select(
        "occurrence", "word_index", "context", word=fold_column(labelled["word"].fill_null(""))
    ).with_row_index("doc")
    rows = tokens.with_columns(form=fold_column(tokens["token"])).join(
        wanted.cast({"doc": pl.Int64}), "doc", maintain_order="left"
    )
    is_written = pl.col("form") == pl.col("word")
    # An index counts the stretches between spaces, as in text that is already tokenized.
    index = pl.col("context").str.head(pl.col("start") + 1).str.count_matches(r"\S+") - 1
    matches = (
        rows.filter(is_written | (pl.col("lemma") == pl.col("word")))
        .filter(pl.col("word_index").is_null() | (index == pl.col("word_index")))
        .filter(is_written | ~is_written.any().over("doc"))
        .filter((pl.int_range(1, pl.len() + 1).over("doc") == pl.col("occurrence")).fill_null(True))
    )
    return _only_match(len(labelled), matches, "word", "add a column occurrence")


def located_pairs(labelled: pl.DataFrame, found: pl.DataFrame) -> pl.DataFrame:
    """The same for pairs, among the rows that `find` gives for their contexts."""
    wanted = pair_lemmas(labelled).with_columns(doc=pl.int_range(pl.len()))
    matches = found.join(wanted, wanted.columns)
    return _only_match(len(labelled), matches, "pair", "label its adjective as a word")


def _only_match(rows: int, matches: pl.DataFrame, item: str, remedy: str) -> pl.DataFrame:
    counted = matches.group_by("doc").agg(pl.col("nonliteral").first(), matches=pl.len())
    found = pl.select(doc=pl.int_range(rows)).join(counted, "doc", "left", maintain_order="left")
    problem = (
        pl.when(pl.col("matches").is_null())
        .then(pl.lit(f"the {item} is not in its context, as lexdim reads that"))
        .when(pl.col("matches") > 1)
        .then(pl.lit(f"the {item} is in its context more than once, so {remedy}"))
        .when(pl.col("nonliteral").is_null())
        .then(pl.lit("lexdim does not know the word, or takes it for no content word"))
    )
    return found.select(pl.when(problem.is_null()).then("nonliteral"), problem=problem)
