"""The commands that make reports: study, train, evaluate and compare."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import polars as pl
from typer import Argument, Option

from lexdim.cli import options as o
from lexdim.cli.output import destination
from lexdim.counts.store import is_lexicon
from lexdim.errors import LexdimError
from lexdim.files import find_sources
from lexdim.lexicon import Lexicon
from lexdim.models.trained import check_destination
from lexdim.results import Report

Page = Annotated[
    str | None,
    Option(
        "--output",
        "-o",
        metavar="FILE",
        help="Write the report as an .html page; else it is printed.",
    ),
]
LabelledFiles = Annotated[
    list[str],
    Argument(
        metavar="FILE...",
        help="A table of adjective, noun and label, or a list of pairs for each class.",
        show_default=False,
    ),
]


def _labelled(
    paths: list[str], label: str | None, encoding: str, sheet: str | None
) -> pl.DataFrame:
    from lexdim.study.labelled import read_pairs

    return read_pairs(paths, label=label, encoding=encoding, sheet=sheet)


def _report(
    make: Callable[[], Report], output: str | None, export: str | None, inputs: list[str | None]
) -> None:
    from lexdim.reports import exporting, pages

    sources = find_sources([path for path in inputs if path and Path(path).exists()])
    if export and Path(export).is_file():
        raise LexdimError(f"{export} is a file, and --export needs a folder.")
    with destination(output, [".html"], sources) as path:
        report = make()
        pages.write_report(report, path) if path else print(report)
        if export:
            exporting.export(report, export)


def study(
    output: Page = None,
    export: o.Export = None,
    mpqa: Annotated[
        str | None, Option("--mpqa", metavar="FILE", help="The MPQA subjectivity lexicon.")
    ] = None,
    nonliteral: Annotated[
        list[str] | None,
        Option(
            "--nonliteral",
            metavar="FILE",
            help="Pairs labelled literal or not. Repeat it for a file per class.",
        ),
    ] = None,
    modification: Annotated[
        list[str] | None,
        Option("--modification", metavar="FILE", help="Pairs labelled by modification type."),
    ] = None,
    min_count: Annotated[
        int | None, Option("--min-count", metavar="N", help="Rank only adjectives this common.")
    ] = None,
    lexicon: o.LexiconFolder = None,
    group: o.Group = None,
    norms: o.NormsFile = None,
    norms_scale: o.NormsScale = None,
    norms_column: o.NormsColumn = None,
    label: o.Label = None,
    sheet: o.Sheet = None,
    encoding: o.Encoding = "utf-8",
) -> None:
    """Rerun the study of Hill and Korhonen (2014).

    Example: lexdim study -o report.html
    """
    from lexdim.study import replicate

    def make() -> Report:
        first, second = (
            _labelled(paths, label, encoding, sheet) if paths else None
            for paths in (nonliteral, modification)
        )
        opened = o.open_lexicon(lexicon, group, norms, norms_scale, norms_column, encoding)
        return replicate(
            opened, mpqa=mpqa, nonliteral=first, modification=second, min_count=min_count
        )

    _report(make, output, export, [mpqa, norms, *(nonliteral or ()), *(modification or ())])


def train(
    labelled: LabelledFiles,
    output: Annotated[
        str | None, Option("--output", "-o", metavar="FILE", help="Save the model, for --model.")
    ] = None,
    features: Annotated[
        str,
        Option(
            "--features", metavar="NAME", help="concreteness, subjectivity, combined or extended."
        ),
    ] = "extended",
    label: o.Label = None,
    export: o.Export = None,
    lexicon: o.LexiconFolder = None,
    group: o.Group = None,
    norms: o.NormsFile = None,
    norms_scale: o.NormsScale = None,
    norms_column: o.NormsColumn = None,
    sheet: o.Sheet = None,
    encoding: o.Encoding = "utf-8",
) -> None:
    """Train a classifier on your own labelled pairs.

    Example: lexdim train labelled.csv -o model
    """
    from lexdim import study

    opened = o.open_lexicon(lexicon, group, norms, norms_scale, norms_column, encoding)
    if output:
        check_destination(output)
    with destination(output, None, []) as path:
        model, report = study.train(
            _labelled(labelled, label, encoding, sheet), lexicon=opened, features=features
        )
        _report(lambda: report, None, export, [])
        if path:
            model.save(path)


def evaluate(
    labelled: LabelledFiles,
    output: Page = None,
    model: o.Model = None,
    label: o.Label = None,
    export: o.Export = None,
    lexicon: o.LexiconFolder = None,
    group: o.Group = None,
    norms: o.NormsFile = None,
    norms_scale: o.NormsScale = None,
    norms_column: o.NormsColumn = None,
    sheet: o.Sheet = None,
    encoding: o.Encoding = "utf-8",
) -> None:
    """Test a model on labelled pairs, or labelled rows from find.

    Example: lexdim evaluate labelled.csv
    """
    from lexdim import study

    opened = o.open_lexicon(lexicon, group, norms, norms_scale, norms_column, encoding, model)
    _report(
        lambda: study.evaluate(_labelled(labelled, label, encoding, sheet), lexicon=opened),
        output,
        export,
        [*labelled, norms, model],
    )


def compare(
    sides: Annotated[
        list[str] | None,
        Argument(
            metavar="A B",
            help="Each a lexicon, a group of --lexicon, or LEXICON:GROUP. One lexicon alone gives "
            "its first and last years.",
            show_default=False,
        ),
    ] = None,
    output: Page = None,
    export: o.Export = None,
    word: Annotated[
        list[str] | None,
        Option(
            "--word",
            metavar="ADJECTIVE",
            help="Follow this adjective over time. It can be repeated.",
        ),
    ] = None,
    min_count: Annotated[
        int, Option("--min-count", metavar="N", help="Test only what is this common.")
    ] = 10,
    lexicon: o.LexiconFolder = None,
    norms: o.NormsFile = None,
    norms_scale: o.NormsScale = None,
    norms_column: o.NormsColumn = None,
    encoding: o.Encoding = "utf-8",
) -> None:
    """What changed between two lexicons, or two groups of one.

    Example: lexdim compare fiction academic -o report.html
    """
    from lexdim.study import comparison

    opened: dict[str | None, Lexicon] = {}

    def whole(folder: str | None) -> Lexicon:
        if folder not in opened:
            opened[folder] = o.open_lexicon(
                folder, None, norms, norms_scale, norms_column, encoding
            )
        return opened[folder]

    def side(name: str) -> Lexicon:
        folder, _, group = name.rpartition(":")
        if is_lexicon(Path(name)) or (not folder and "/" in name):
            return whole(name)
        return whole(lexicon) if name == "default" else whole(folder or lexicon).group(group)

    def make() -> Report:
        names = sides or []
        if len(names) < 2:
            years = comparison.year_groups(dated := whole(names[0] if names else lexicon))
            if len(years) < 2:
                raise LexdimError(
                    "Name two lexicons or groups, or one lexicon that was built with --years."
                )
            names, parts = [years[0], years[-1]], [dated.group(years[0]), dated.group(years[-1])]
        elif len(names) == 2:
            parts = [side(name) for name in names]
        else:
            raise LexdimError(f"compare takes two sides, not {len(names)}.")
        over_time = next(iter(opened.values())) if len(opened) == 1 else None
        return comparison.compare(
            *parts,
            names=(names[0], names[1]),
            min_count=min_count,
            over_time=over_time,
            words=word or (),
        )

    _report(make, output, export, [norms])


COMMANDS = (study, train, evaluate, compare)
