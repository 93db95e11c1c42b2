"""The commands that make lexicons: build and merge."""

import sys
from contextlib import ExitStack
from typing import Any

import click

import lexdim
from lexdim.base.results import cell_text
from lexdim.cli import options
from lexdim.cli.arguments import standard_input
from lexdim.cli.options import arguments, flag, option
from lexdim.cli.output import replaces_input
from lexdim.io.atomic import resolved
from lexdim.lexicon.store import check_destination

_output = option("-o --output", "DIR", "Where to save the lexicon.", required=True)


@click.command()
@arguments("paths", "[PATH]...")
@_output
@option(
    "--format",
    "NAME",
    "text, conllu, bnc, vertical, coca, tagged, nodes, arcs, biarcs, books-ngrams, csv, xlsx, "
    "jsonl, parquet, dta or sav. It is usually recognized.",
)
@option(
    "--unit",
    "NAME",
    "With line, every line break ends a sentence. With paragraph, each is a document.",
    default="file",
)
@options.encoding
@options.column
@options.sheet
@options.header
@option("--tagset", "NAME", "ud, penn, claws5, claws7, brown or susanne.")
@option("--fields", "LIST", "A vertical file's columns, as in word,lemma,tag.")
@option("--spacy", "MODEL", "Annotate raw text with this spaCy pipeline.")
@option("--pairs-from", "PATH", "Take the pairs from this corpus.", multiple=True)
@option("--group-by", "NAME", "folder, file, prefix, year or a metadata field.")
@option("--years", "RANGES", "Group years: a width (10), or 1900-1949,1950-1999.")
@option("--workers", "N", "Processes to use; by default one for each core.")
@option("--scheduler", "ADDRESS", "Count on this Dask cluster.")
@flag("--skip-bad", "Skip and count malformed lines and damaged files.")
@flag("--allow-incomplete", "Accept a partial set of n-gram shards.")
def build(paths: tuple[str, ...], output: str, **settings: Any) -> None:
    """Count a corpus into a lexicon of your own.

    It reads files, folders, globs, zip archives and URLs, or else standard input. If it is killed,
    the same command resumes.

    Example: lexdim build corpus/ -o mine
    """
    with ExitStack() as stack:
        sources = [stack.enter_context(standard_input())] if paths in ((), ("-",)) else paths
        _announce(lexdim.build(sources, output=output, **settings), output)


@click.command()
@arguments("lexicons", "LEXICON...", required=True)
@_output
@flag("--force", "Let the sum replace one of its parts.")
def merge(lexicons: tuple[str, ...], output: str, force: bool) -> None:
    """Add lexicons together.

    Example: lexdim merge a b -o ab
    """
    if check_destination(output) in map(resolved, lexicons) and not force:
        raise replaces_input(output)
    merged = lexdim.merge(*lexicons)
    merged.save(output)
    _announce(merged, output)


def _announce(lexicon: lexdim.Lexicon, output: str) -> None:
    words, pairs = lexicon.evidence.size, int(lexicon.evidence.pairs.count.sum())
    print(f"Saved {cell_text(output)}: {words:,} words and {pairs:,} pairs.", file=sys.stderr)


COMMANDS = (build, merge)
