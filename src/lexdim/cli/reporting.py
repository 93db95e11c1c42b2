"""Where a report goes: a terminal or a page, and a folder of its tables and figures."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from lexdim.base.errors import LexdimError
from lexdim.base.results import Report, cell_text
from lexdim.cli.output import destination


@contextmanager
def reporting(
    inputs: Sequence[str | None],
    output: str | None = None,
    export: str | None = None,
    force: bool = False,
    printed_to: TextIO | None = None,
) -> Iterator[Callable[[Report], None]]:
    """Checks the destinations before the work starts, and gives the function that fills them."""
    if export and Path(export).is_file():
        raise LexdimError(f"{export} is a file, and --export needs a folder.")
    with destination(output, [".html"], inputs, force) as page:

        def deliver(report: Report) -> None:
            if page:
                from lexdim.reports.pages import write_report

                write_report(report, page)
            else:
                print(report, file=printed_to)
            if export:
                from lexdim.reports import exporting

                exporting.export(report, export, keep=[] if force else [*filter(None, inputs)])
                print(f"Wrote the tables and figures in {cell_text(export)}", file=sys.stderr)

        yield deliver
