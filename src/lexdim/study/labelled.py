"""Human judgements as they are published: MPQA, and any list of labelled pairs or words."""

import re
from collections.abc import Iterable
from typing import Any, Final

import polars as pl

from lexdim.base.errors import LexdimError, listing
from lexdim.base.notices import notify
from lexdim.english.folding import fold_column
from lexdim.io.files import Location, find_sources, one_source
from lexdim.io.source import Source
from lexdim.io.tables.columns import PHRASES, find_column, named_column, pair_columns, strings_in
from lexdim.io.tables.header import Header
from lexdim.io.tables.layout import Wanted, plain_name
from lexdim.io.tables.reading import check_sheet, open_table
from lexdim.io.tables.table import Rows, Table
from lexdim.study.frames import as_table, is_pandas
from lexdim.study.words_in_context import CONTEXT_NAMES, WORD_NAMES, words_in

Labelled = Location | Iterable[Location] | pl.DataFrame

_NONLITERAL: Final = r"y|yes|1|1\.0|t|true|m|met|metaphor\w*|non.?literal|figurative|connotative"
_LITERAL: Final = r"n|no|0|0\.0|f|false|l|lit|literal|non.?met\w*|denotative"
_LABEL_NAMES = (
    "label",
    "class",
    "gold",
    "metaphorical",
    "metaphor",
    "category",
    "type",
    "judgement",
    "judgment",
)
_JUDGE = re.compile(r"(judge|annotator|rater|coder|label|ann|j|a|r) ?(\d+|\b[a-z]+)$")
_PAIRS = Wanted(
    "labelled pairs",
    # In a table without a header, "metaphor" is a label.
    (
        *PHRASES.names,
        "noun",
        *WORD_NAMES,
        *CONTEXT_NAMES,
        *(n for n in _LABEL_NAMES if "metaphor" not in n),
    ),
    lambda cells: PHRASES.is_data(cells[:1] if " " in cells[0] else cells[:2]),
)


def read_mpqa(location: Location) -> pl.DataFrame:
    """Each adjective of the MPQA lexicon once, as `word`, and whether it `is_strong`."""
    source = one_source(location)
    clues = [
        dict(re.findall(r"(\w+)=(\S+)", line)) for line in source.read_text("utf-8").splitlines()
    ]
    adjectives = [
        (clue["word1"], clue["type"] == "strongsubj")
        for clue in clues
        if clue.get("pos1") == "adj" and {"word1", "type"} <= clue.keys()
    ]
    if not adjectives:
        raise LexdimError(
            f"{source.name} has no MPQA adjectives. It should be subjclueslen1-HLTEMNLP05.tff."
        )
    table = pl.DataFrame(adjectives, ["word", "is_strong"], orient="row")
    return table.group_by("word", maintain_order=True).agg(pl.col("is_strong").any())


def read_pairs(labelled: Labelled, **options: Any) -> pl.DataFrame:
    """`adjective`, `noun` and `label`, with the `context` of rows that came from `find`."""
    return read_labelled(labelled, takes_words=False, **options)


def read_labelled(
    labelled: Labelled,
    *,
    label: str | None = None,
    encoding: str = "utf-8",
    sheet: str | None = None,
    header: Header = None,
    takes_words: bool = True,
) -> pl.DataFrame:
    """Labelled pairs, or labelled words in their contexts.

    Rows without a label are left out, and so are those on which judges disagree. Reading the
    result again gives the same.
    """
    if isinstance(labelled, pl.DataFrame) or is_pandas(labelled):
        return _from_table(as_table(labelled), label, None, takes_words)
    parts = []
    check_sheet(sheet, sources := find_sources(labelled))
    for source in sources:
        table = open_table(
            source, _PAIRS.named(label), encoding=encoding, sheet=sheet, header=header
        )
        parts.append(_from_table(table, label, source, takes_words))
    if len({"word" in part.columns for part in parts}) > 1:
        raise LexdimError("Some of these files hold pairs, and some words. Give one kind.")
    return pl.concat(parts, how="diagonal")


def _from_table(
    table: Table, label: str | None, source: Source | None, takes_words: bool
) -> pl.DataFrame:
    rows = table.whole()
    items, used = (words_in(table, rows) if takes_words else None) or _pairs_in(table, rows)
    context = find_column(table, "context")
    others = [column for column in table.columns if column not in (*used, context)]
    if not others and source and not label:
        labels = pl.DataFrame({"label": [_label_from_name(source)] * len(items)})
    else:
        columns = [named_column(table, label)] if label else _label_columns(table, others)
        labels = pl.DataFrame({str(at): _tidy(rows.frame[c]) for at, c in enumerate(columns)})
    first = pl.col(labels.columns[0])
    items = items.hstack(
        labels.select(label=pl.when(pl.all_horizontal(pl.all() == first)).then(first))
    )
    if context:
        items = items.with_columns(context=strings_in(rows.frame[context]))
    if items["label"].is_null().all():
        raise LexdimError(f"{table.name} has no row with a label. Label some first.")
    if len(lines := rows.lines[items["label"].is_null().to_numpy()]):
        notify(table.name, f"left out line {listing(lines)}, where no label is given or agreed")
    return items.drop_nulls("label")


def _tidy(labels: pl.Series) -> pl.Series:
    return (
        strings_in(labels)
        .str.strip_chars()
        .str.to_lowercase()
        .str.replace(r"^(\d+)[.,]0+$", "$1")
        .replace("", None)
    )


def _pairs_in(table: Table, rows: Rows) -> tuple[pl.DataFrame, list[str]]:
    """The pairs, and the one or two columns that hold them."""
    if not (used := pair_columns(table)):
        raise LexdimError(
            f"{table.name} needs the columns adjective, noun and label. It has "
            f"{listing(table.columns)}."
        )
    cells = [fold_column(strings_in(rows.frame[column]).fill_null("")) for column in used]
    phrases = cells[0] if len(cells) == 1 else cells[0] + " " + cells[1]
    # Gutiérrez et al. mark the word classes: bright_j, dog_n.
    pairs = phrases.str.extract_groups(
        r"^(?<adjective>\S+?)(?:_j)? (?<noun>\S.*?)(?:_n)?$"
    ).struct.unnest()
    table.require(rows, pairs["noun"].is_not_null(), "{} is not an adjective and a noun", phrases)
    return pairs, used


def _label_from_name(source: Source) -> str:
    """Tsvetkov et al. publish a file for each class."""
    words = re.split(r"[^a-z]+", re.sub(r"non[-_]", "non", source.plain_name.stem.lower()))
    for label, pattern in (("literal", _LITERAL), ("metaphorical", _NONLITERAL)):
        if any(len(word) > 2 and re.fullmatch(pattern, word) for word in words):
            return label
    return source.plain_name.stem


def _label_columns(table: Table, others: list[str]) -> list[str]:
    if named := find_column(table, *_LABEL_NAMES):
        return [named]
    if judges := [column for column in others if _JUDGE.match(plain_name(column))]:
        return judges
    # Judges under their own names use the same few labels.
    labels = [set(_tidy(table.sample[column]).drop_nulls()) for column in others]
    if len(others) == 1 or (
        others and len(set.union(*labels)) <= min(2 * len(set.intersection(*labels)), 12)
    ):
        return others
    raise LexdimError(
        f"{table.name}: say which column holds the labels with --label. Its columns are "
        f"{listing(table.columns, 40)}."
    )


def are_nonliteral(labels: pl.Series) -> pl.Series:
    """Reads the usual ways to say literal or not."""
    is_nonliteral, is_literal = (
        labels.str.contains(f"^(?:{pattern})$") for pattern in (_NONLITERAL, _LITERAL)
    )
    if len(unknown := labels.filter(~is_nonliteral & ~is_literal).unique(maintain_order=True)):
        raise LexdimError(
            f"Cannot tell whether {listing(map(repr, unknown), 4)} means literal. Use literal and "
            "nonliteral, 0 and 1, or n and y; or give your own model with --model."
        )
    return is_nonliteral
