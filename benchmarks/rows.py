"""A row sets a figure of lexdim's beside a peer's. Both come from the same rounds."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from benchmarks.timing import Job, Run

MILLION = 1_000_000
HEADER = "| What | lexdim | Peer | Ratio | Target |\n|---|---|---|--:|---|"


@dataclass(frozen=True)
class Bench:
    """What a part needs to know to set up its rows."""

    out: Path  # a folder for what the jobs write
    is_small: bool
    earlier: str | None  # the src folder of an earlier release

    def size(self, full: int, least: int = 20) -> int:
        return max(full // 500, least) if self.is_small else full


@dataclass(frozen=True)
class Figure:
    job: Job
    read: Callable[[Run], float]
    pattern: str  # it formats the figure, and may name `megabytes` and `cpu`

    def shown(self, runs: list[Run]) -> str:
        return self.pattern.format(
            median(map(self.read, runs)),
            megabytes=median(run.megabytes for run in runs),
            cpu=median(run.cpu for run in runs),
        )


def seconds(job: Job, statement: int | None = None, pattern: str = "{:.2f} s") -> Figure:
    """The CPU time of one statement, or else of the whole process."""
    return Figure(job, lambda r: r.cpu if statement is None else r.statement(statement), pattern)


def rate(
    amount: float, job: Job, statement: int | None = None, pattern: str = "{:,.0f} words/s"
) -> Figure:
    taken = seconds(job, statement).read
    return Figure(job, lambda run: amount / taken(run), pattern)


def wall(job: Job, pattern: str = "{:.2f} s") -> Figure:
    return Figure(job, lambda run: run.wall, pattern)


@dataclass(frozen=True)
class Row:
    what: str
    ours: Figure
    peer: Figure
    target: str = ""
    is_inverse: bool = False  # whether the ratio is the peer's figure over ours
    note: Job | None = None  # it runs once, and what it prints follows our figure


def measured(rows: list[Row], rounds: int) -> Iterator[str]:
    """Each round runs every job once, so that a slow spell falls on both sides of a ratio."""
    runs: dict[Job, list[Run]] = {side.job: [] for row in rows for side in (row.peer, row.ours)}
    for _ in range(rounds):
        for job, done in runs.items():
            done.append(job.run())
    for row in rows:
        ours, theirs = runs[row.ours.job], runs[row.peer.job]
        ratio = median(
            (row.ours.read(own) / row.peer.read(other)) ** (-1 if row.is_inverse else 1)
            for own, other in zip(ours, theirs, strict=True)
        )
        note = f"; {row.note.run().output.strip()}" if row.note else ""
        yield (
            f"| {row.what} | {row.ours.shown(ours)}{note} | {row.peer.shown(theirs)} | "
            f"{ratio:,.{2 if ratio < 10 else 1 if ratio < 30 else 0}f} | {row.target} |"
        )


def short(number: int) -> str:
    return f"{number // MILLION}M" if number % MILLION == 0 else f"{number:,}"
