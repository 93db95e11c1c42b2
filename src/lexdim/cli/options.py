"""The options that several commands share."""

from typing import Annotated

from typer import Option

import lexdim
from lexdim import Lexicon

Output = Annotated[
    str | None,
    Option(
        "--output", "-o", metavar="FILE", help="Write .csv, .tsv, .xlsx, .jsonl, .parquet or .html."
    ),
]
Force = Annotated[bool, Option("--force", help="Let the output replace an input file.")]
Column = Annotated[
    str | None, Option("--column", metavar="NAME", help="The table's column to read.")
]
Sheet = Annotated[
    str | None, Option("--sheet", metavar="NAME", help="The workbook's sheet to read.")
]
Format = Annotated[
    str | None,
    Option(
        "--format",
        metavar="NAME",
        help="text, csv, xlsx, jsonl or parquet, if the file's ending does not say.",
    ),
]
Encoding = Annotated[
    str, Option("--encoding", metavar="NAME", help="The input's encoding, such as cp1252.")
]
Unit = Annotated[
    str,
    Option(
        "--unit", metavar="NAME", help="What one text of a text file is: file, paragraph or line."
    ),
]
By = Annotated[
    str | None,
    Option(
        "--by", metavar="COLUMN", help="Give the means of this column's groups, with intervals."
    ),
]
Explain = Annotated[bool, Option("--explain", help="Show the evidence behind each score.")]
Workers = Annotated[int, Option("--workers", metavar="N", help="Processes to use.")]
LexiconFolder = Annotated[
    str | None,
    Option("--lexicon", metavar="DIR", help="A lexicon from `build`, in place of the default."),
]
Group = Annotated[
    str | None, Option("--group", metavar="NAME", help="Use one group of the lexicon.")
]
NormsFile = Annotated[
    str | None,
    Option(
        "--norms", metavar="FILE", help="A table of words and concreteness ratings, or glasgow."
    ),
]
NormsScale = Annotated[
    tuple[float, float] | None,
    Option("--norms-scale", metavar="LOW HIGH", help="The scale of those ratings, if not 1 to 5."),
]
NormsColumn = Annotated[
    str | None,
    Option("--norms-column", metavar="NAME", help="The column of those ratings, if unclear."),
]
Model = Annotated[str | None, Option("--model", metavar="FILE", help="A model from `train`.")]
Label = Annotated[
    str | None, Option("--label", metavar="NAME", help="The column of labels, if unclear.")
]
Export = Annotated[
    str | None,
    Option(
        "--export",
        metavar="DIR",
        help="Save each table as CSV, and each figure as SVG, PNG and PDF.",
    ),
]


def open_lexicon(
    folder: str | None,
    group: str | None = None,
    norms: str | None = None,
    scale: tuple[float, float] | None = None,
    column: str | None = None,
    encoding: str = "utf-8",
    model: str | None = None,
) -> Lexicon:
    if norms is None:
        return lexdim.load(folder, norms_scale=scale, group=group, model=model)
    own_norms = lexdim.read_norms(norms, scale, column=column, encoding=encoding)
    return lexdim.load(folder, norms=own_norms, group=group, model=model)
