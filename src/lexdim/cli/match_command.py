"""The command that chooses matched stimuli."""

import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import click
import polars as pl

import lexdim
from lexdim.analysis.columns import Result, described
from lexdim.cli import options
from lexdim.cli.arguments import standard_input
from lexdim.cli.options import Chosen, flag, option
from lexdim.cli.output import TABLE_ENDINGS, destination, is_read_by_eye, show_table, write_table
from lexdim.cli.reporting import reporting
from lexdim.io.atomic import resolved
from lexdim.io.files import one_source

_READING = ("sheet", "header", "format")


@click.command()
@click.argument("file", metavar="[FILE]", type=options.PATH, required=False)
@option(
    "--by",
    "COLUMN[=LEVELS]",
    "The conditions: a column, or ranges as in concreteness=low:1..2,high:4..5. Repeat to cross.",
    multiple=True,
    required=True,
)
@option("--on", "COLUMN[=TOLERANCE]", "A number to match on. It can be repeated.", multiple=True)
@option("--exact", "COLUMN", "What a set's items must share. It can be repeated.", multiple=True)
@option("--where", "COLUMN=LEVELS", "Consider only rows with these values.", multiple=True)
@option("-n", "N", "The items in each condition.", required=True)
@option("--seed", "N", "Decides among equally good items.", default=0, show_default=True)
@option(
    "--all everything",
    "words|pairs",
    "Choose from the whole lexicon, in place of a file.",
    type=click.Choice(["words", "pairs"]),
)
@option("--min-count", "N", "With --all, leave out what is rarer.")
@option("-o --output", "FILE", "Write the rows as .csv, .tsv, .xlsx, .jsonl, .parquet or .html.")
@option("--report page", "FILE", "Write the report as an .html page; else it is printed.")
@options.export
@flag("--force", "Let an output replace an input file.")
@option("--column", "NAME", "The column of words or phrases, if unclear.")
@options.sheet
@options.header
@option("--format", "NAME", "csv, xlsx, jsonl or parquet, if the ending does not say.")
@options.model
@options.lexicon
def match(
    file: str | None,
    chosen: Chosen,
    everything: str | None,
    min_count: int | None,
    output: str | None,
    page: str | None,
    export: str | None,
    force: bool,
    **design: Any,
) -> None:
    """Choose sets of stimuli that differ in their condition and match in the rest.

    A column that the table lacks is added from `words` or `pairs`. Without a file or --all, it
    reads standard input.

    Example: lexdim match candidates.csv --by condition --on letters --on general_zipf -n 40
    """
    if everything and (file or any(design[name] for name in _READING)):
        raise click.UsageError(
            "--all takes the place of a file, and of --sheet, --header and --format."
        )
    if min_count is not None and not everything:
        raise click.UsageError(
            "--min-count is for --all. For a table, use --where, as in count=5..."
        )
    if output and page and resolved(output) == resolved(page):
        raise click.UsageError("-o and --report name the same file.")
    source = one_source(file) if file and file != "-" else None
    printed_to = sys.stdout if output or is_read_by_eye(None) else sys.stderr  # a pipe gets rows
    with (
        reporting(
            [file if source else None, *chosen.files], page, export, force, printed_to
        ) as deliver,
        nullcontext(source) if source or everything else standard_input() as given,
    ):
        with destination(output, TABLE_ENDINGS, [source, *chosen.files], force) as path:
            lexicon = chosen.open()
            table = given or getattr(lexicon, str(everything))(min_count=min_count or 1)
            encoding = chosen.encoding if given else None
            stimuli, report = lexdim.match(
                table, lexicon=lexicon, report=True, encoding=encoding, **design
            )
            _write(stimuli, path, lexicon, everything)
        deliver(report)


def _write(
    stimuli: pl.DataFrame, path: Path | None, lexicon: lexdim.Lexicon, everything: str | None
) -> None:
    if is_read_by_eye(path):
        show_table(stimuli, ["set", *stimuli.columns[:2], *stimuli.columns[::-1]])
        print()
        return
    # A user's own column may have one of our names and another meaning.
    names = {name: name for name in stimuli.columns if everything}
    write_table(
        [stimuli],
        path,
        lexicon.basis,
        described(Result(everything or "words"), names, lexicon.basis.added),
    )


COMMANDS = (match,)
