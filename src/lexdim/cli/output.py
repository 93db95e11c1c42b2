"""Where a command's results go: a terminal, a pipe or a file."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import polars as pl

from lexdim.analysis.basis import Basis
from lexdim.analysis.columns import Column, notes_on
from lexdim.base.errors import LexdimError, listing
from lexdim.base.results import cell_text
from lexdim.cli.concordance import Concordance
from lexdim.io.atomic import new_file, resolved
from lexdim.io.source import Source
from lexdim.io.tables.cells import plain
from lexdim.io.tables.table import Codebook, Notes
from lexdim.io.tables.writing import WRITERS, write_delimited

TABLE_ENDINGS = (*WRITERS, ".html")
_ROWS_SHOWN = 40
_CONTEXT_WIDTH, _NARROWEST_CONTEXT = 40, 12


def replaces_input(output: str) -> LexdimError:
    return LexdimError(
        f"{output} is also an input. Choose another name, or replace it with --force."
    )


@contextmanager
def destination(
    output: str | None,
    endings: Sequence[str] | None,
    inputs: Iterable[Source | str | None],
    force: bool = False,
) -> Iterator[Path | None]:
    """Checks the output before the work starts, and gives the path to write it to."""
    if output is None:
        yield None
        return
    if endings and Path(output).suffix.lower() not in endings:
        raise LexdimError(
            f"Cannot tell how to write {output}. End its name in one of {listing(endings)}."
        )
    target = resolved(output)
    paths = [
        item.local_path if isinstance(item, Source) else resolved(item) for item in inputs if item
    ]
    if (
        not force
        and target.exists()
        and any(path and path.exists() and path.samefile(target) for path in paths)
    ):
        raise replaces_input(output)
    with new_file(output) as path:
        yield path
    print(f"Wrote {cell_text(output)}", file=sys.stderr)


def is_read_by_eye(path: Path | None) -> bool:
    return path is None and sys.stdout.isatty()


def write_table(
    batches: Iterable[pl.DataFrame],
    path: Path | None,
    basis: Basis,
    columns: dict[str, Column],
    reader: str | None = None,
    codebook: Codebook | None = None,
) -> None:
    """`reader` is given for the results of texts."""
    ending, facts = path.suffix.lower() if path else None, {}
    if ending in (".html", ".xlsx", ".parquet", ".sav"):
        from lexdim.analysis.info import provenance

        facts = provenance(basis, reader)
    cut = [name for name, column in columns.items() if reader and column.type == pl.String]
    notes = Notes(facts, notes_on(columns), cut, codebook or Codebook())
    if path is None:
        write_delimited(batches, sys.stdout.buffer, notes)
    elif ending == ".html":
        from lexdim.reports.pages import write_table_page

        write_table_page(batches, path, notes, columns)
    else:
        WRITERS[path.suffix.lower()](batches, path, notes)


def first_rows(batches: Iterable[pl.DataFrame]) -> pl.DataFrame:
    """Enough to fill a terminal, and one more if there are more."""
    parts: list[pl.DataFrame] = []
    for frame in batches:
        parts.append(frame)
        if sum(map(len, parts)) > _ROWS_SHOWN:
            break
    return plain(pl.concat(parts).head(_ROWS_SHOWN + 1))


def show_table(frame: pl.DataFrame, preferred: Sequence[str]) -> None:
    """As many of the preferred columns as the terminal has room for."""
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    console, table = Console(), Table(box=None, pad_edge=False, header_style="bold")
    room = console.width + 2
    names = list(dict.fromkeys(name for name in preferred if name in frame.columns))
    concordance = Concordance.of(frame.head(_ROWS_SHOWN), names)
    widest, reserved = (
        max(16, console.width - 84) if concordance else max(24, console.width - 70),
        0,
    )
    shown: list[Iterable[Text]] = []
    for name in names:
        if concordance and name == concordance.column:
            continue
        cells = [cell_text(value, 2)[:200] for value in frame[name].to_list()[:_ROWS_SHOWN]]
        heading = cell_text(name).replace("_", "\n")
        width = min(max(map(len, [*heading.split("\n"), *cells])), widest)
        if room - width - 2 < reserved and shown:
            break
        room -= width + 2
        is_number = frame[name].dtype.is_numeric()
        table.add_column(
            Text(heading), justify="right" if is_number else "left", width=width, no_wrap=True
        )
        shown.append(map(Text, cells))
        if concordance and frame[name].dtype.is_float():  # only one score outranks the context
            reserved = _CONTEXT_WIDTH + 2
    if concordance and room - 2 >= _NARROWEST_CONTEXT:
        table.add_column(Text(concordance.column, justify="center"), width=room - 2, no_wrap=True)
        lines = concordance.lines(room - 2)
        shown.append(Text.assemble(left, (words, "bold"), right) for left, words, right in lines)
    for row in zip(*shown, strict=True):
        table.add_row(*row)
    console.print(table)
    if len(frame) > _ROWS_SHOWN or len(shown) < frame.width:
        rows = f"The first {_ROWS_SHOWN} rows, and " if len(frame) > _ROWS_SHOWN else ""
        note = f"{rows}{len(shown)} of {frame.width} columns. For all, use -o FILE or a pipe."
        Console(stderr=True).print(note, style="dim", highlight=False)
