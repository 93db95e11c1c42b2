"""Reading a user's own ratings."""

from pathlib import Path
from typing import Any, Final

import numpy as np
import polars as pl

from lexdim.base.errors import LexdimError, listing
from lexdim.base.intervals import correlation
from lexdim.english.folding import fold_column
from lexdim.io.files import Location, one_source
from lexdim.io.tables.cells import as_text
from lexdim.io.tables.columns import WORDS, find_column, named_column, numbers_in, strings_in
from lexdim.io.tables.header import NOT_GIVEN, Header
from lexdim.io.tables.layout import Wanted
from lexdim.io.tables.reading import check_sheet, open_table
from lexdim.io.tables.table import Table
from lexdim.lexicon.norms import STANDARD_SCALE, Norms, Scale, default_norms, published_ratings

_RATING_NAMES = (
    *("conc m", "concreteness", "concreteness m", "rating", "mean", "mean rating", "mean c"),
    *("concreteness mean", "conc mean", "conc", "cnc", "cnc m", "score", "value"),
)
# Published concreteness norms agree at about 0.9, and imageability with them at 0.8.
_LEAST_AGREEMENT: Final = 0.5
_FEWEST_TO_JUDGE: Final = 20


def read_norms(
    location: Location,
    scale: Scale | None = None,
    *,
    column: str | None = None,
    encoding: str = "utf-8",
    sheet: str | None = None,
    header: Header = None,
) -> Norms:
    """Any table of words and ratings, or "glasgow" for the Glasgow norms."""
    if location == "glasgow" and not Path(location).exists():
        if column or sheet or header is not None or tuple(scale or (1, 7)) != (1, 7):
            raise LexdimError("The Glasgow norms run from 1 to 7, and take no column or header.")
        glasgow = published_ratings("Glasgow").select(
            "word", rating="Glasgow", source=pl.lit("glasgow")
        )
        return Norms("glasgow", glasgow.drop_nulls().sort("word"), (1.0, 7.0))
    low, high = map(float, scale or STANDARD_SCALE)
    if not -np.inf < low < high < np.inf:
        raise LexdimError(
            f"A scale runs from low to high, as in --norms-scale 1 7, not {low:g} {high:g}."
        )
    options = {"encoding": encoding, "sheet": sheet, "header": header}
    norms, _ = read_ratings(
        location, column, "--norms-column", _RATING_NAMES, (low, high), **options
    )
    _check_is_concreteness(norms)
    return norms


def _check_is_concreteness(norms: Norms) -> None:
    both = norms.table.join(default_norms().table, "word")
    r, _, highest = correlation(both["rating"].to_numpy(), both["rating_right"].to_numpy())
    if len(both) >= _FEWEST_TO_JUDGE and highest < _LEAST_AGREEMENT:
        raise LexdimError(
            f"{norms.name} does not seem to rate concreteness: over {len(both):,} words, it "
            f"correlates with the published ratings at {r:.2f}. --norms replaces those. To have "
            f"another norm beside them, use --add-norms NAME={norms.name}."
        )


def read_ratings(
    location: Location,
    column: str | None,
    option: str,
    names: tuple[str, ...],
    scale: Scale = (-np.inf, np.inf),
    **options: Any,
) -> tuple[Norms, str]:
    """The ratings, and their column: the chosen one, one of these `names`, or the only one.

    `option` is how a user chooses the column.
    """
    check_sheet(options.get("sheet"), [source := one_source(location)])
    wanted = Wanted(
        "norms",
        (*WORDS.names, *names),
        WORDS.is_data,
        header_option="--norms-header",
        has_numbers=True,
    )
    table, (low, high) = open_table(source, wanted.named(column), **options), scale
    word_column, rating_column = _columns(table, column, option, names)
    rows = table.whole()
    written, cells = strings_in(rows.frame[word_column]), strings_in(rows.frame[rating_column])
    words, ratings = fold_column(written.fill_null("")), numbers_in(cells)
    is_unrated = cells.fill_null("").str.strip_chars().str.to_lowercase().is_in(NOT_GIVEN)
    table.require(rows, ratings.is_not_null() | is_unrated, "the rating {} is not a number", cells)
    table.require(rows, (words != "") | is_unrated, "the rating {} has no word", cells)
    table.require(
        rows,
        ratings.is_between(low, high) | is_unrated,
        f"the rating {{}} is outside {low:g} to {high:g}. Declare another scale with "
        "--norms-scale LOW HIGH",
        cells,
    )
    rated = pl.DataFrame({"word": words, "rating": ratings, "written": written.str.strip_chars()})
    is_first = rated.select(
        pl.col("rating").is_null()
        | (pl.col("rating") == pl.col("rating").drop_nulls().first().over("written"))
    )
    table.require(
        rows,
        is_first.to_series(),
        "{} has another rating above. Keep one row for each word",
        written,
    )
    # "March" and "march" fold to one word, which keeps the rating of the plain form.
    rated = rated.drop_nulls().sort("word", pl.col("word") != pl.col("written"), "written")
    if rated.is_empty():
        raise LexdimError(f"{table.name} holds no ratings.")
    rated = rated.unique("word", keep="first", maintain_order=True)
    rated = rated.select("word", "rating", source=pl.lit("user"))
    return Norms(Path(table.name).name, rated, scale), rating_column


def _columns(
    table: Table, chosen: str | None, option: str, names: tuple[str, ...]
) -> tuple[str, str]:
    filled = {column.name: as_text(column.alias("cells")).drop_nulls() for column in table.sample}
    numeric = [
        name for name, cells in filled.items() if numbers_in(cells).count() * 2 >= len(cells) > 0
    ]
    words = find_column(table, *WORDS.names) or next(
        (n for n in table.columns if n not in numeric), None
    )
    ratings = named_column(table, chosen) if chosen else find_column(table, *names)
    if not chosen and f"{ratings}_2" in table.columns:  # two columns of one name
        ratings = None
    if ratings is None:
        others = [name for name in table.columns if name != words]
        ratings = next((found[0] for found in (numeric, others) if len(found) == 1), None)
    if len(table.columns) == 1:
        table.fail(
            1,
            "norms need a word and a rating on each line, parted by a comma, a semicolon or a tab",
        )
    if words is None or ratings is None:
        raise LexdimError(
            f"{table.name} needs a column of words and one of ratings; name the second with "
            f"{option}. Its columns are {listing(table.columns, 40)}."
        )
    return words, ratings
