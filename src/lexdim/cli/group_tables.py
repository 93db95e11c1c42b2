"""The answer to `--by` in a terminal: a short table for each main score."""

import sys

import polars as pl

from lexdim.analysis.columns import Column
from lexdim.analysis.frames import attach
from lexdim.analysis.summary import Summary
from lexdim.base.results import cell_text
from lexdim.cli.output import show_table
from lexdim.io.tables.cells import as_text


def show_groups(summary: Summary, columns: dict[str, Column]) -> None:
    groups = pl.DataFrame([as_text(key) for key in summary.groups])  # a year is not 2,019
    for name in summary.main_scores(columns):
        print(cell_text(name))
        table = attach(groups, summary.of_measure(name))
        show_table(table, table.columns)
        print()
    sizes = attach(groups, summary.counts)
    show_table(sizes, sizes.columns)
    print(
        "Differences are from the first group. For every score, use -o FILE or a pipe.",
        file=sys.stderr,
    )
