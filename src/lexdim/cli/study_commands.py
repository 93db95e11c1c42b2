"""The commands that make reports: study, train, evaluate and compare.

Each imports its own module, since scikit-learn and Altair would slow every other command's start.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import click
import polars as pl

from lexdim.api.lexicon import Lexicon
from lexdim.base.errors import LexdimError
from lexdim.cli import options
from lexdim.cli.options import Chosen, arguments, flag, option
from lexdim.cli.output import destination
from lexdim.cli.reporting import reporting
from lexdim.lexicon.store import is_lexicon
from lexdim.models.trained import check_destination

_page = options.together(
    option("-o --output", "FILE", "Write the report as an .html page; else it is printed."),
    flag("--force", "Let the page replace an input file."),
    options.export,
)
_labels = options.together(options.label, options.sheet, options.header)


def _labelled(
    paths: Sequence[str], chosen: Chosen, label: str | None, sheet: str | None, header: str | None
) -> pl.DataFrame:
    from lexdim.study.labelled import read_pairs

    return read_pairs(paths, label=label, encoding=chosen.encoding, sheet=sheet, header=header)


@click.command()
@_page
@option("--mpqa", "FILE", "The MPQA subjectivity lexicon.")
@option(
    "--nonliteral",
    "FILE",
    "Pairs labelled literal or not. Repeat it for a file per class.",
    multiple=True,
)
@option("--modification", "FILE", "Pairs labelled by modification type.", multiple=True)
@_labels
@option("--min-count", "N", "Rank only adjectives that are this common.")
@options.lexicon
def study(
    chosen: Chosen,
    mpqa: str | None,
    nonliteral: tuple[str, ...],
    modification: tuple[str, ...],
    label: str | None,
    sheet: str | None,
    header: str | None,
    min_count: int | None,
    **page: Any,
) -> None:
    """Rerun the study of Hill and Korhonen (2014).

    Example: lexdim study -o report.html
    """
    if (label or sheet or header) and not (nonliteral or modification):
        raise click.UsageError(
            "--label, --sheet and --header are for the files of --nonliteral and --modification."
        )
    from lexdim.study import replicate

    with reporting([mpqa, *chosen.files, *nonliteral, *modification], **page) as deliver:
        first, second = (
            _labelled(paths, chosen, label, sheet, header) if paths else None
            for paths in (nonliteral, modification)
        )
        deliver(
            replicate(
                chosen.open(), mpqa=mpqa, nonliteral=first, modification=second, min_count=min_count
            )
        )


@click.command()
@arguments("labelled", "FILE...", required=True)
@option("-o --output", "FILE", "Save the model, for --model.")
@option(
    "--features",
    "NAME",
    "concreteness, subjectivity, combined or extended.",
    default="extended",
    show_default=True,
)
@options.export
@_labels
@options.lexicon
def train(
    labelled: tuple[str, ...],
    chosen: Chosen,
    output: str | None,
    features: str,
    export: str | None,
    label: str | None,
    sheet: str | None,
    header: str | None,
) -> None:
    """Train a classifier on your own labelled pairs.

    It takes a table of adjective, noun and label, or a list of pairs for each class, and prints
    the accuracy under cross-validation.

    Example: lexdim train labelled.csv -o model
    """
    from lexdim.study import training

    if output:
        check_destination(output)
    with (
        reporting([*labelled, *chosen.files], export=export) as deliver,
        destination(output, None, []) as path,
    ):
        model, report = training.train(
            _labelled(labelled, chosen, label, sheet, header),
            lexicon=chosen.open(),
            features=features,
        )
        deliver(report)
        if path:
            model.save(path)


@click.command()
@arguments("labelled", "FILE...", required=True)
@_page
@_labels
@options.reader
@options.model
@options.lexicon
def evaluate(
    labelled: tuple[str, ...],
    chosen: Chosen,
    label: str | None,
    sheet: str | None,
    header: str | None,
    reader: str,
    **page: Any,
) -> None:
    """Test a model on labelled pairs, or on labelled words in their sentences.

    Example: lexdim evaluate labelled.csv
    """
    from lexdim.study import testing
    from lexdim.study.labelled import read_labelled

    with reporting([*labelled, *chosen.files], **page) as deliver:
        rows = read_labelled(
            labelled, label=label, encoding=chosen.encoding, sheet=sheet, header=header
        )
        deliver(testing.evaluate(rows, lexicon=chosen.open(), reader=reader))


@click.command()
@arguments("sides", "A B")
@_page
@option(
    "--word words",
    "ADJECTIVE",
    "Follow this adjective over time. It can be repeated.",
    multiple=True,
)
@option("--min-count", "N", "Test only what is this common.", default=10, show_default=True)
@options.lexicon
def compare(
    sides: tuple[str, ...], chosen: Chosen, words: tuple[str, ...], min_count: int, **page: Any
) -> None:
    """What changed between two lexicons, or two groups of one.

    Each side is a lexicon, a group of --lexicon, or LEXICON:GROUP. One lexicon alone gives its
    first and last years.

    Example: lexdim compare fiction academic -o report.html
    """
    from lexdim.study import comparison, trends

    @cache
    def whole(folder: str | None) -> Lexicon:
        return replace(chosen, folder=folder).open()

    def folder_and_group(name: str) -> tuple[str | None, str | None]:
        folder, _, group = name.rpartition(":")
        if is_lexicon(Path(name)) or (not folder and "/" in name):
            return name, None
        return (None, None) if name == "default" else (folder or chosen.folder, group)

    with reporting(chosen.files, **page) as deliver:
        names, places = sides, [folder_and_group(name) for name in sides]
        if len(sides) < 2:
            folder = sides[0] if sides else chosen.folder
            years = trends.year_groups(whole(folder))
            names = (years[0], years[-1]) if len(years) > 1 else ()
            places = [(folder, name) for name in names]
        if len(names) != 2:
            raise LexdimError(
                "Name two lexicons or groups, or one lexicon that was built with --years."
            )
        first, second = (
            whole(folder).group(group) if group else whole(folder) for folder, group in places
        )
        dated = whole(places[0][0]) if places[0][0] == places[1][0] else None
        short = [group or Path(name).name for name, (_, group) in zip(names, places, strict=True)]
        if all(short) and short[0] != short[1]:
            names = tuple(short)
        report = comparison.compare(
            first,
            second,
            names=(names[0], names[1]),
            min_count=min_count,
            over_time=dated,
            words=words,
        )
        deliver(report)


COMMANDS = (study, train, evaluate, compare)
