"""The commands that look things up: words, pairs, score, find, order and info."""

import re
from typing import Annotated

from typer import Argument, Option

from lexdim.cli import options as o
from lexdim.cli.arguments import resolve
from lexdim.cli.batches import Input
from lexdim.cli.lookups import SHOWN, Lookup
from lexdim.cli.output import TABLE_ENDINGS, destination, is_read_by_eye, show_table, write_table
from lexdim.errors import LexdimError
from lexdim.results import cell_text
from lexdim.tables.columns import PHRASES, TEXTS, WORDS

Everything = Annotated[bool, Option("--all", help="List everything that the lexicon has.")]
MinCount = Annotated[
    int, Option("--min-count", metavar="N", help="With --all, leave out what is rarer.")
]


def _inputs(what: str) -> object:
    return Argument(
        metavar=f"[{what}|FILE]...", help="Without any, standard input is read.", show_default=False
    )


def words(
    inputs: Annotated[list[str] | None, _inputs("WORD")] = None,
    output: o.Output = None,
    column: o.Column = None,
    explain: o.Explain = False,
    everything: Everything = False,
    min_count: MinCount = 1,
    by: o.By = None,
    lexicon: o.LexiconFolder = None,
    group: o.Group = None,
    norms: o.NormsFile = None,
    norms_scale: o.NormsScale = None,
    norms_column: o.NormsColumn = None,
    sheet: o.Sheet = None,
    format: o.Format = None,
    encoding: o.Encoding = "utf-8",
    force: o.Force = False,
) -> None:
    """Concreteness and subjectivity of words.

    Example: lexdim words flashy umbrella
    """
    _look_up("words", **locals())


def pairs(
    inputs: Annotated[list[str] | None, _inputs("PHRASE")] = None,
    output: o.Output = None,
    column: o.Column = None,
    explain: o.Explain = False,
    everything: Everything = False,
    min_count: MinCount = 1,
    by: o.By = None,
    model: o.Model = None,
    lexicon: o.LexiconFolder = None,
    group: o.Group = None,
    norms: o.NormsFile = None,
    norms_scale: o.NormsScale = None,
    norms_column: o.NormsColumn = None,
    sheet: o.Sheet = None,
    format: o.Format = None,
    encoding: o.Encoding = "utf-8",
    force: o.Force = False,
) -> None:
    """How literal adjective-noun pairs are, and their other scores.

    Example: lexdim pairs "black mood" "red car"
    """
    _look_up("pairs", **locals())


def score(
    inputs: Annotated[list[str] | None, _inputs("TEXT")] = None,
    output: o.Output = None,
    column: o.Column = None,
    unit: o.Unit = "file",
    by: o.By = None,
    per_token: Annotated[bool, Option("--per-token", help="Give a row for each word.")] = False,
    explain: o.Explain = False,
    lexicon: o.LexiconFolder = None,
    group: o.Group = None,
    norms: o.NormsFile = None,
    norms_scale: o.NormsScale = None,
    norms_column: o.NormsColumn = None,
    sheet: o.Sheet = None,
    format: o.Format = None,
    encoding: o.Encoding = "utf-8",
    workers: o.Workers = 1,
    force: o.Force = False,
) -> None:
    """Scores for each text, file or row of a table.

    Example: lexdim score reviews.csv --column body -o scored.csv
    """
    _look_up("score", **locals())


def find(
    inputs: Annotated[list[str] | None, _inputs("TEXT")] = None,
    output: o.Output = None,
    column: o.Column = None,
    unit: o.Unit = "file",
    by: o.By = None,
    explain: o.Explain = False,
    model: o.Model = None,
    lexicon: o.LexiconFolder = None,
    group: o.Group = None,
    norms: o.NormsFile = None,
    norms_scale: o.NormsScale = None,
    norms_column: o.NormsColumn = None,
    sheet: o.Sheet = None,
    format: o.Format = None,
    encoding: o.Encoding = "utf-8",
    workers: o.Workers = 1,
    force: o.Force = False,
) -> None:
    """Every adjective-noun pair in texts, judged in its sentence.

    A name that ends in .html gets the text itself, marked up for reading.

    Example: lexdim find novel.txt -o novel.html
    """
    _look_up("find", **locals())


def _look_up(
    result: str,
    *,
    inputs: list[str] | None,
    output: str | None,
    column: str | None,
    by: str | None,
    explain: bool,
    lexicon: str | None,
    group: str | None,
    norms: str | None,
    norms_scale: tuple[float, float] | None,
    norms_column: str | None,
    sheet: str | None,
    format: str | None,
    encoding: str,
    force: bool,
    unit: str = "line",
    model: str | None = None,
    workers: int = 1,
    everything: bool = False,
    min_count: int = 1,
    per_token: bool = False,
) -> None:
    opened = o.open_lexicon(lexicon, group, norms, norms_scale, norms_column, encoding, model)
    if everything:
        if inputs or by or explain:
            raise LexdimError(
                "--all lists the whole lexicon, so it takes no input, --by or --explain."
            )
        with destination(output, TABLE_ENDINGS, [norms, model], force) as path:
            table = (
                opened.words(min_count=min_count)
                if result == "words"
                else opened.pairs(min_count=min_count)
            )
            show_table(table, SHOWN[result].split()) if is_read_by_eye(path) else write_table(
                [table], path, opened
            )
        return
    wanted = {"words": WORDS, "pairs": PHRASES}.get(result, TEXTS)
    if (
        wanted is PHRASES
        and inputs
        and len(inputs) == 2
        and all(word.replace("-", "").isalpha() for word in inputs)
    ):
        inputs = [" ".join(inputs)]  # one pair, typed without its quotes
    with (
        resolve(inputs, are_texts=wanted is TEXTS, must_be_files=bool(column or format)) as (
            literals,
            sources,
        ),
        destination(output, TABLE_ENDINGS, [*sources, norms, model], force) as path,
    ):
        given = Input(literals, sources, wanted, column, sheet, format, encoding, unit)
        Lookup("tokens" if per_token else result, opened, given, workers).run(path, by, explain)


def order(
    adjectives: Annotated[
        list[str] | None,
        Argument(
            metavar="[ADJECTIVE]...",
            help="Without any, each line of standard input is ordered.",
            show_default=False,
        ),
    ] = None,
    lexicon: o.LexiconFolder = None,
    group: o.Group = None,
    encoding: o.Encoding = "utf-8",
) -> None:
    """The natural order of adjectives before a noun.

    Example: lexdim order wooden lovely old
    """
    opened = o.open_lexicon(lexicon, group)
    with resolve(adjectives, are_texts=False, must_be_files=False) as (literals, sources):
        lines = [line for source in sources for line in source.read_text(encoding).splitlines()]
        for line in lines if sources else [" ".join(literals)]:
            print(cell_text(" ".join(opened.order(re.findall(r"[^\s,;]+", line)))))


def info(
    folder: Annotated[
        str | None,
        Argument(metavar="[DIR]", help="A lexicon; the same as --lexicon.", show_default=False),
    ] = None,
    lexicon: o.LexiconFolder = None,
    group: o.Group = None,
    norms: o.NormsFile = None,
    norms_scale: o.NormsScale = None,
    norms_column: o.NormsColumn = None,
    model: o.Model = None,
) -> None:
    """What a lexicon counts, the versions in use, and what to cite.

    Example: lexdim info --lexicon mine
    """
    print(
        o.open_lexicon(
            folder or lexicon, group, norms, norms_scale, norms_column, model=model
        ).info()
    )


COMMANDS = (words, pairs, score, find, order, info)
