"""What each file of a corpus is to contribute."""

import warnings
from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import combinations

from lexdim.base.errors import LexdimError, LexdimWarning, listing
from lexdim.corpus.build.choosing import choose_files
from lexdim.corpus.formats.format import Format
from lexdim.corpus.formats.ngrams import NgramFormat
from lexdim.corpus.settings import Settings
from lexdim.io.source import Source
from lexdim.lexicon.rates import EVERYTHING, Supplies


@dataclass(frozen=True)
class PlannedFile:
    source: Source
    reader: Format
    supplies: Supplies
    incomplete: bool = False  # it belongs to a set of n-gram shards that lacks some


def plan(sources: list[Source], settings: Settings) -> list[PlannedFile]:
    """Recognize the files, and see that no text is counted twice."""
    inputs = [PlannedFile(*file, EVERYTHING) for file in choose_files(sources, settings).items()]
    sets: defaultdict[NgramFormat, list[PlannedFile]] = defaultdict(list)
    for entry in inputs:
        if isinstance(entry.reader, NgramFormat):
            sets[entry.reader].append(entry)
    planned = [entry for entry in inputs if entry.reader not in sets]

    useful = {reader: files for reader, files in sets.items() if reader.supplies({reader.size})}
    _refuse_overlap(useful)
    for reader, files in useful.items():
        _refuse_two_editions(reader, files)
        supplies = reader.supplies({other.size for other in useful})
        incomplete = _lacks_shards(reader, files)
        planned += [replace(entry, supplies=supplies, incomplete=incomplete) for entry in files]
    for reader in sets.keys() - useful.keys():
        message = (
            f"{sets[reader][0].source.name}: lexdim has no use for {reader.name}. It reads nodes, "
            "arcs and biarcs, and the tagged 1-, 2- and 3-grams of versions 2 and 3."
        )
        if not planned:
            raise LexdimError(message)
        warnings.warn(message, LexdimWarning, stacklevel=2)
    return planned


def _refuse_overlap(sets: dict[NgramFormat, list[PlannedFile]]) -> None:
    for other, reader in combinations(sets, 2):
        if other.family != reader.family or other.size == reader.size:
            raise LexdimError(
                f"{sets[other][0].source.name} ({other.name}) and {sets[reader][0].source.name} "
                f"({reader.name}) count the same books. Build from one of them."
            )


def _refuse_two_editions(reader: NgramFormat, files: list[PlannedFile]) -> None:
    seen: dict[str, PlannedFile] = {}
    edition = None
    for entry in files:
        if shard := reader.shard(entry.source):
            first, edition = next(iter(seen.values()), entry), edition or shard.edition
            if shard.name in seen or shard.edition != edition:
                raise LexdimError(
                    f"{seen.get(shard.name, first).source.name} and {entry.source.name} count the "
                    "same text twice. Choose either the plain or the extended set, of one "
                    "sub-corpus."
                )
            seen[shard.name] = entry


def _lacks_shards(reader: NgramFormat, files: list[PlannedFile]) -> bool:
    shards = [shard for entry in files if (shard := reader.shard(entry.source))]
    present = {shard.name for shard in shards}
    missing = [name for name in (shards[0].expected if shards else ()) if name not in present]
    if missing and not reader.settings.allow_incomplete:
        raise LexdimError(
            f"The {reader.name} set of {files[0].source.name} is incomplete: it lacks shards "
            f"{listing(missing, 5)}, which skews every word. Add them, or use --allow-incomplete."
        )
    return bool(missing)
