"""The commands that look things up: words, pairs, score, find, metaphors, order and info."""

import re
import warnings
from dataclasses import replace
from typing import Any

import click

from lexdim.analysis.basis import Job
from lexdim.analysis.columns import Result, described, short_table
from lexdim.analysis.grouping import Grouping
from lexdim.analysis.request import WANTED, Unscored, by_unit
from lexdim.base.errors import LexdimError, LexdimWarning
from lexdim.base.results import cell_text
from lexdim.cli import options
from lexdim.cli.arguments import resolve
from lexdim.cli.lookups import Lookup
from lexdim.cli.options import Chosen, arguments, flag, option
from lexdim.cli.output import TABLE_ENDINGS, destination, is_read_by_eye, show_table, write_table
from lexdim.io.entries import Input
from lexdim.io.tables.columns import TEXTS
from lexdim.models.nonliteral import THRESHOLD_IN_CONTEXT

_OF_FILES = ("column", "sheet", "header", "format")

_in_and_out = options.together(
    option(
        "-o --output", "FILE", "Write .csv, .tsv, .xlsx, .jsonl, .parquet, .dta, .sav or .html."
    ),
    flag("--force", "Let the output replace an input file."),
    options.columns,
    options.sheet,
    options.header,
    option(
        "--format",
        "NAME",
        "text, csv, tsv, xlsx, json, parquet, dta or sav, whatever the ending says.",
    ),
    option(
        "--by",
        "NAME",
        "Give groups' means and differences: by a column, or by folder, prefix or year. It can be "
        "repeated.",
        multiple=True,
    ),
    option("--years", "RANGES", "Group years: a width (10), or 1900-1949,1950-1999."),
    flag("--explain", "Show the evidence behind each score."),
)
_listing = options.together(
    flag("--all everything", "List everything that the lexicon has."),
    option("--min-count", "N", "With --all, leave out what is rarer.", default=1),
)
_for_texts = options.together(
    option(
        "--unit",
        "NAME",
        "One text of a text file: file, paragraph or line. For score, also sentence.",
        default="file",
    ),
    option("--workers", "N", "Processes to share the texts among.", default=1),
    options.reader,
)


@click.command()
@arguments("inputs", "[WORD|FILE]...")
@_in_and_out
@_listing
@options.lexicon
def words(**values: Any) -> None:
    """Concreteness and subjectivity of words.

    Without arguments, it reads standard input.

    Example: lexdim words flashy umbrella
    """
    _look_up_or_list(Result.WORDS, **values)


@click.command()
@arguments("inputs", "[PHRASE|FILE]...")
@_in_and_out
@_listing
@options.model
@options.lexicon
def pairs(inputs: tuple[str, ...], **values: Any) -> None:
    """How literal adjective-noun pairs are, and their other scores.

    Without arguments, it reads standard input.

    Example: lexdim pairs "black mood" "red car"
    """
    if len(inputs) == 2 and all(word.replace("-", "").isalpha() for word in inputs):
        inputs = (" ".join(inputs),)  # one pair, typed without its quotes
    _look_up_or_list(Result.PAIRS, inputs=inputs, **values)


@click.command()
@arguments("inputs", "[TEXT|FILE]...")
@_in_and_out
@_for_texts
@flag("--per-token", "Give a row for each word.")
@options.lexicon
def score(per_token: bool, **values: Any) -> None:
    """Scores for each text, file or row of a table.

    Without arguments, it reads standard input.

    Example: lexdim score reviews.csv --column body -o scored.csv
    """
    _look_up(Result.TOKENS if per_token else Result.SCORE, **values)


@click.command()
@arguments("inputs", "[TEXT|FILE]...")
@_in_and_out
@_for_texts
@option(
    "--word",
    "WORD",
    'Only the pairs with this adjective or noun, or a pair such as "fellow citizen". It can be '
    "repeated.",
    multiple=True,
)
@options.model
@options.lexicon
def find(**values: Any) -> None:
    """Every adjective-noun pair in texts, judged in its sentence.

    Without arguments, it reads standard input. An output that ends in .html is the text itself,
    marked up for reading, or with --word the table.

    Example: lexdim find novel.txt -o novel.html
    """
    _look_up(Result.FIND, **values)


@click.command()
@arguments("inputs", "[TEXT|FILE]...")
@_in_and_out
@_for_texts
@option(
    "--threshold",
    "P",
    "The least probability to list. 0 lists every content word.",
    type=float,
    default=THRESHOLD_IN_CONTEXT,
    show_default=True,
)
@options.lexicon
def metaphors(**values: Any) -> None:
    """Every noun, verb, adjective and adverb that is used non-literally, with its sentence.

    Without arguments, it reads standard input. An output that ends in .html is the text itself,
    marked up for reading.

    Example: lexdim metaphors novel.txt --reader large -o novel.html
    """
    _look_up(Result.METAPHORS, **values)


def _look_up_or_list(result: Result, everything: bool, min_count: int, **values: Any) -> None:
    if not everything:
        if min_count != 1:
            raise LexdimError("--min-count is for --all, which lists the whole lexicon.")
        _look_up(result, **values)
        return
    if any(values[name] for name in ("inputs", "by", "years", "explain", *_OF_FILES)):
        raise LexdimError(
            "--all lists the whole lexicon, so it takes no input, no option for reading one, and "
            "no --by, --years or --explain."
        )
    chosen = values["chosen"]
    with destination(values["output"], TABLE_ENDINGS, chosen.files, values["force"]) as path:
        lexicon = chosen.open()
        table = (lexicon.words if result is Result.WORDS else lexicon.pairs)(min_count=min_count)
        columns = described(result, {name: name for name in table.columns}, lexicon.basis.added)
        if is_read_by_eye(path):
            show_table(table, short_table(columns))
        else:
            write_table([table], path, lexicon.basis, columns)


def _look_up(
    result: Result,
    inputs: tuple[str, ...],
    chosen: Chosen,
    output: str | None,
    force: bool,
    by: tuple[str, ...],
    years: str | None,
    explain: bool,
    workers: int = 1,
    reader: str = "fast",
    threshold: float = THRESHOLD_IN_CONTEXT,
    unit: str = "file",
    word: tuple[str, ...] = (),
    **reading: Any,
) -> None:
    if explain and (output or by or years or word):
        raise LexdimError(
            "--explain prints text, and takes no -o, --by, --years or --word. Save it with > FILE, "
            "or use score --per-token for a table."
        )
    result, unit = by_unit(result, unit)
    if explain and (
        result in (Result.TOKENS, Result.SENTENCES) or threshold != THRESHOLD_IN_CONTEXT
    ):
        raise LexdimError("--explain takes no --per-token, --unit sentence or --threshold.")
    wanted, unscored = WANTED[result], Unscored()
    must_be_files = any(reading[name] for name in _OF_FILES)
    with (
        resolve(inputs, are_texts=wanted is TEXTS, must_be_files=must_be_files) as (
            literals,
            sources,
        ),
        destination(output, TABLE_ENDINGS, [*sources, *chosen.files], force) as path,
    ):
        given = Input(wanted, literals, sources, encoding=chosen.encoding, unit=unit, **reading)
        if chosen.encoding != "utf-8" and not (
            given.is_encoded or chosen.norms or chosen.add_norms
        ):
            raise LexdimError("--encoding is for files of text, and the input has none.")
        job = Job(chosen.open().basis, given.unit == "line", workers, reader, threshold)
        if word:
            from lexdim.analysis.find import seeking

            job = seeking(job, word)
        if explain:
            Lookup(result, job, given).explain()
        else:
            files = [] if inputs in ((), ("-",)) else sources  # standard input has no name
            Lookup(result, job, given, bool(word)).run(
                path, Grouping.of(by, years, files), unscored
            )
    if notice := unscored.notice():
        warnings.warn(notice, LexdimWarning, stacklevel=1)


@click.command()
@arguments("adjectives", "[ADJECTIVE]...")
@options.lexicon
def order(adjectives: tuple[str, ...], chosen: Chosen) -> None:
    """The natural order of adjectives before a noun.

    Given a file, or standard input, it orders each line.

    Example: lexdim order wooden lovely old
    """
    lexicon = chosen.open()
    with resolve(adjectives, are_texts=False, must_be_files=False) as (literals, sources):
        lines = [
            line for source in sources for line in source.read_text(chosen.encoding).splitlines()
        ]
        for line in lines if sources else [" ".join(literals)]:
            print(cell_text(" ".join(lexicon.order(re.findall(r"[^\s,;]+", line)))))


@click.command()
@click.argument("named", metavar="[LEXICON]", type=options.PATH, required=False)
@options.reader
@options.model
@options.lexicon
def info(named: str | None, chosen: Chosen, reader: str) -> None:
    """What a lexicon counts, the versions in use, and what to cite.

    Example: lexdim info --lexicon mine
    """
    if named and chosen.folder:
        raise click.UsageError("Name the lexicon once, with or without --lexicon.")
    print(replace(chosen, folder=named or chosen.folder).open().info(reader=reader))


COMMANDS = (words, pairs, score, find, metaphors, order, info)
