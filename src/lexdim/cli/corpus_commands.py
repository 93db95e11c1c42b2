"""The commands that make lexicons: build and merge."""

import sys
from contextlib import ExitStack
from typing import Annotated

from typer import Argument, Option

import lexdim
from lexdim.atomic import resolved
from lexdim.cli import options as o
from lexdim.cli.arguments import standard_input
from lexdim.counts.store import check_destination
from lexdim.errors import LexdimError
from lexdim.results import cell_text

Folder = Annotated[str, Option("--output", "-o", metavar="DIR", help="Where to save the lexicon.")]


def _named(flag: str, metavar: str, text: str) -> object:
    return Option(flag, metavar=metavar, help=text, show_default=False)


def build(
    output: Folder,
    paths: Annotated[
        list[str] | None,
        Argument(
            metavar="[PATH]...",
            help="Files, folders, globs, zip archives or URLs; else standard input.",
            show_default=False,
        ),
    ] = None,
    format: Annotated[
        str | None,
        _named(
            "--format",
            "NAME",
            "text, conllu, bnc, vertical, coca, tagged, nodes, arcs, biarcs, books-ngrams, csv, "
            "xlsx, jsonl or parquet. It is usually recognized.",
        ),
    ] = None,
    unit: Annotated[
        str, _named("--unit", "NAME", "With line, every line break ends a sentence.")
    ] = "file",
    encoding: o.Encoding = "utf-8",
    column: o.Column = None,
    sheet: o.Sheet = None,
    tagset: Annotated[
        str | None, _named("--tagset", "NAME", "ud, penn, claws5, claws7, brown or susanne.")
    ] = None,
    fields: Annotated[
        str | None, _named("--fields", "LIST", "A vertical file's columns, as in word,lemma,tag.")
    ] = None,
    spacy: Annotated[
        str | None, _named("--spacy", "MODEL", "Annotate raw text with this spaCy pipeline.")
    ] = None,
    pairs_from: Annotated[
        list[str] | None, _named("--pairs-from", "PATH", "Take the pairs from this corpus.")
    ] = None,
    group_by: Annotated[
        str | None, _named("--group-by", "NAME", "folder, file, prefix, year or a metadata field.")
    ] = None,
    years: Annotated[
        str | None, _named("--years", "RANGES", "Group years: a width (10) or 1900-1949,1950-1999.")
    ] = None,
    workers: Annotated[
        int | None, _named("--workers", "N", "Processes to use; by default one for each core.")
    ] = None,
    scheduler: Annotated[
        str | None, _named("--scheduler", "ADDRESS", "Count on this Dask cluster.")
    ] = None,
    skip_bad: Annotated[
        bool, Option("--skip-bad", help="Skip and count malformed lines and damaged files.")
    ] = False,
    allow_incomplete: Annotated[
        bool, Option("--allow-incomplete", help="Accept a partial set of n-gram shards.")
    ] = False,
) -> None:
    """Count a corpus into a lexicon of your own.

    If it is killed, the same command resumes.

    Example: lexdim build corpus/ -o mine
    """
    settings = {
        name: value for name, value in locals().items() if name not in ("paths", "pairs_from")
    }
    with ExitStack() as stack:
        sources = paths if paths and paths != ["-"] else [stack.enter_context(standard_input())]
        _announce(lexdim.build(sources, pairs_from=pairs_from or (), **settings), output)


def merge(
    lexicons: Annotated[
        list[str], Argument(metavar="DIR...", help="Two lexicons or more.", show_default=False)
    ],
    output: Folder,
    force: Annotated[bool, Option("--force", help="Let the sum replace one of its parts.")] = False,
) -> None:
    """Add lexicons together.

    Example: lexdim merge a b -o ab
    """
    if check_destination(output) in map(resolved, lexicons) and not force:
        raise LexdimError(
            f"{output} is also an input. Choose another name, or replace it with --force."
        )
    merged = lexdim.merge(*lexicons)
    merged.save(output)
    _announce(merged, output)


def _announce(lexicon: lexdim.Lexicon, output: str) -> None:
    words, pairs = lexicon.evidence.size, int(lexicon.evidence.pairs.count.sum())
    print(f"Saved {cell_text(output)}: {words:,} words and {pairs:,} pairs.", file=sys.stderr)


COMMANDS = (build, merge)
