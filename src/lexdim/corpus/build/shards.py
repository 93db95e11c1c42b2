"""A corpus as shards of work, and the one function that counts a shard, wherever it runs."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Final

from lexdim.base.notices import held_notices
from lexdim.base.version import VERSION
from lexdim.base.workers import keep_freed_memory
from lexdim.corpus import blocks
from lexdim.corpus.blocks import Piece, ReadingLog, can_seek
from lexdim.corpus.build.plan import PlannedFile
from lexdim.corpus.formats.format import Format
from lexdim.lexicon.adding import NumberedCounts
from lexdim.lexicon.rates import EVERYTHING, Supplies
from lexdim.lexicon.store import FORMAT_VERSION
from lexdim.lexicon.tally import MOST_GROUPS, Tally

LARGEST_SHARD: Final = 64_000_000  # bytes of text: about what a killed build loses for each worker
_RESUMABLE_ROUNDS = 4  # so that even a short build has finished some shards halfway through
_EXPANSION = 4  # of compressed text, roughly


@dataclass(frozen=True)
class Shard:
    pieces: tuple[Piece, ...]
    reader: Format
    supplies: Supplies

    @property
    def size(self) -> int:
        return sum(piece.size for piece in self.pieces)

    def key(self) -> str:
        """Changes with anything that can change the shard's counts."""
        facts = VERSION, FORMAT_VERSION, self.pieces, self.reader, sorted(self.supplies)
        return hashlib.sha256(repr(facts).encode(errors="replace")).hexdigest()[:32]


def count_shard(
    shard: Shard, advance: Callable[[int], None] = lambda _: None
) -> tuple[NumberedCounts, ReadingLog]:
    keep_freed_memory()
    settings = shard.reader.settings
    log = ReadingLog(settings.skip_bad)
    tallies = {EVERYTHING: Tally(shard.supplies, settings.group_name)}
    with held_notices() as log.notices:
        for group, pieces in groupby(shard.pieces, lambda piece: settings.group_of(piece.source)):
            for tokens, supplies, doc in shard.reader.read_pieces(list(pieces), log, advance):
                if supplies not in tallies:
                    tallies[supplies] = Tally(supplies & shard.supplies, settings.group_name)
                tallies[supplies].add(tokens, doc, group)
    for piece in shard.pieces:
        if piece.first == 0 and piece.source not in log.digests:
            log.digests[piece.source] = piece.source.digest()
    parts = [tally.counts() for tally in tallies.values()]
    return parts[0] if len(parts) == 1 else NumberedCounts.sum(parts), log


def _text_size(piece: Piece) -> int:
    return piece.size * (_EXPANSION if piece.source.compression else 1)


def make_shards(inputs: list[PlannedFile], workers: int, *, resumable: bool) -> list[Shard]:
    """Large files are split and small ones gathered. The largest shards come first."""
    total = left = sum(_text_size(Piece(entry.source)) for entry in inputs)
    rounds = max(-(-total // (workers * LARGEST_SHARD)), _RESUMABLE_ROUNDS if resumable else 1)
    target = max(total // (workers * rounds) + 1, blocks.BLOCK_BYTES)
    alike: defaultdict[tuple[Format, Supplies], defaultdict[str | None, list[Piece]]]
    alike = defaultdict(lambda: defaultdict(list))
    for entry in inputs:
        group = entry.reader.settings.group_of(entry.source)
        alike[entry.reader, entry.supplies][group] += _pieces(entry, target, total, workers)

    def room() -> int:
        """The last shards are smaller, so that the workers finish together."""
        share = target if workers == 1 else left // (2 * workers)
        return max(min(share, target), blocks.BLOCK_BYTES)

    shards = []
    for kind, by_group in alike.items():
        for pieces in _gathered(by_group, room):
            shards.append(Shard(tuple(pieces), *kind))
            left -= sum(map(_text_size, pieces))
    return sorted(shards, key=lambda shard: -sum(map(_text_size, shard.pieces)))


def _pieces(entry: PlannedFile, target: int, total: int, workers: int) -> list[Piece]:
    whole = Piece(entry.source, block_bytes=blocks.BLOCK_BYTES, span=entry.reader.span)
    size = _text_size(whole)
    if size <= max(target, whole.span_bytes) or not entry.reader.is_divisible:
        return [whole]
    if can_seek(entry.source, entry.reader.settings.encoding):
        count = -(-size // whole.span_bytes)
        parts = min(-(-size // target), count)
        edges = [count * part // parts for part in range(parts)]
        return [
            replace(whole, first=a, stop=b) for a, b in zip(edges, [*edges[1:], None], strict=True)
        ]
    # Each of these decompresses the whole file, so there are no more than its share of the workers.
    parts = max(round(workers * size / total), 1)
    return [replace(whole, first=part, step=parts) for part in range(parts)]


def _gathered(
    by_group: dict[str | None, list[Piece]], room: Callable[[], int]
) -> Iterator[list[Piece]]:
    batch: list[Piece] = []
    size = first_group = 0
    for group, pieces in enumerate(by_group.values()):
        for piece in pieces:
            # Half of a tally's groups are left for those that the files name inside them.
            is_full = size + _text_size(piece) > room() or group - first_group >= MOST_GROUPS // 2
            if batch and (is_full or batch[-1].source == piece.source):
                yield batch
                batch, size, first_group = [], 0, group
            batch.append(piece)
            size += _text_size(piece)
    yield batch
