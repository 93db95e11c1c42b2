"""The answer to `--by` in a terminal: a short table for each main score."""

import sys

from lexdim.analysis.columns import Column
from lexdim.analysis.frames import attach
from lexdim.analysis.summary import Summary
from lexdim.base.results import cell_text
from lexdim.cli.output import show_table


def show_groups(summary: Summary, columns: dict[str, Column]) -> None:
    for name in summary.main_scores(columns):
        print(cell_text(name))
        table = attach(summary.groups, summary.of_measure(name))
        show_table(table, table.columns)
        print()
    sizes = attach(summary.groups, summary.counts)
    show_table(sizes, sizes.columns)
    print(
        "Differences are from the first group. For every score, use -o FILE or a pipe.",
        file=sys.stderr,
    )
