"""The options that several commands share."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import reduce, wraps
from typing import Any

import click

import lexdim
from lexdim.lexicon.added_norms import files_of

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]

# Never checked here: this type only makes the shell complete file names.
PATH = click.Path(readable=False)


def option(flags: str, metavar: str, text: str, **settings: Any) -> Decorator:
    kind = PATH if metavar in ("FILE", "DIR", "PATH") else int if metavar == "N" else str
    settings.setdefault("type", kind)
    return click.option(*flags.split(), metavar=metavar, help=text, **settings)


def flag(flags: str, text: str) -> Decorator:
    return click.option(*flags.split(), is_flag=True, help=text)


def arguments(name: str, metavar: str, *, required: bool = False) -> Decorator:
    return click.argument(name, nargs=-1, metavar=metavar, type=PATH, required=required)


def together(*decorators: Decorator) -> Decorator:
    return lambda command: reduce(lambda inner, outer: outer(inner), reversed(decorators), command)


column = option("--column", "NAME", "The table's column to read.")
columns = option(
    "--column", "NAME", "The table's column to read. For texts, it can be repeated.", multiple=True
)
header = option("--header", "ROW", "The header's row, from 1; or rows, as in 1-2; or none.")
sheet = option("--sheet", "NAME", "The workbook's sheet to read.")
encoding = option("--encoding", "NAME", "The input's encoding, such as cp1252.", default="utf-8")
model = option("--model", "FILE", "A model from `train`.")
reader = together(
    option("--reader", "NAME", "fast, or large: slower and more accurate.", default="fast"),
    option("--encoder", "DIR", "A folder with roberta-base, for --reader large with no network."),
)
label = option("--label", "NAME", "The column of labels, if unclear.")
export = option("--export", "DIR", "Save each table as CSV, and each figure as SVG, PNG and PDF.")


@dataclass(frozen=True)
class Chosen:
    """The lexicon, norms and model that the user chose."""

    folder: str | None
    group: str | None
    norms: str | None
    norms_scale: tuple[float, float] | None
    norms_column: str | None
    norms_header: str | None
    add_norms: tuple[str, ...]
    encoding: str
    model: str | None
    encoder: str | None

    @property
    def files(self) -> list[str | None]:
        """Those that an output must not replace."""
        return [self.norms, self.model, *files_of(self.add_norms)]

    def open(self) -> lexdim.Lexicon:
        norms = self.norms and lexdim.read_norms(
            self.norms,
            self.norms_scale,
            column=self.norms_column,
            header=self.norms_header,
            encoding=self.encoding,
        )
        return lexdim.load(
            self.folder,
            norms=norms,
            norms_scale=None if norms else self.norms_scale,
            add_norms=self.add_norms,
            norms_header=self.norms_header,
            encoding=self.encoding,
            group=self.group,
            model=self.model,
            encoder=self.encoder,
        )


def lexicon(command: Callable[..., Any]) -> Callable[..., Any]:
    """Adds the options that choose a lexicon. They, --model and --encoder come as `chosen`."""

    @option("--lexicon folder", "DIR", "A lexicon from `build`, in place of the default.")
    @option("--group", "NAME", "Use one group of the lexicon.")
    @option("--norms", "FILE", "A table of words and concreteness ratings, or glasgow.")
    @option(
        "--norms-scale",
        "LOW HIGH",
        "The scale of those ratings, if not 1 to 5.",
        type=float,
        nargs=2,
    )
    @option("--norms-column", "NAME", "The column of those ratings, if unclear.")
    @option("--norms-header", "ROW", "The header's row in every file of norms, or none.")
    @option(
        "--add-norms",
        "NAME=FILE[:COLUMN]",
        "Add a column from any other norms, or lancaster. It can be repeated.",
        multiple=True,
    )
    @encoding
    @wraps(command)
    def with_choice(**values: Any) -> None:
        if values.get("encoder") and values["reader"] != "large":
            raise click.UsageError("--encoder is for --reader large.")
        if values["norms_column"] and not values["norms"]:
            raise click.UsageError("--norms-column is for a file of --norms.")
        command(
            chosen=Chosen(*(values.pop(field.name, None) for field in fields(Chosen))), **values
        )

    return with_choice
