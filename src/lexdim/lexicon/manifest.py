"""Where a lexicon's counts came from, and so what they can and cannot say."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from lexdim.base.errors import LexdimError, listing
from lexdim.base.version import VERSION
from lexdim.lexicon.rates import EVERYTHING, Supplies


@dataclass(frozen=True, kw_only=True)
class SourceRecord:
    name: str
    format: str
    bytes: int
    digest: str  # of all the content, unpacked; but if format 1 recorded it, of the ends
    digest_of_ends: str | None = None  # None if format 1 recorded it
    unit: str | None = None  # for raw text
    supplies: list[str] | None = None  # None means everything
    cutoff: int | None = None  # the source leaves out n-grams that are rarer than this
    ngrams: list[str] | None = None  # an n-gram file's family, set, edition and shard
    incomplete: bool = False
    skipped_lines: int = 0
    damaged: bool = False  # its end could not be read, and was skipped

    @property
    def supplied(self) -> Supplies:
        return EVERYTHING if self.supplies is None else frozenset(self.supplies)


@dataclass(frozen=True, kw_only=True)
class Manifest:
    sources: list[SourceRecord]
    annotator: str | None  # None if no source was raw text
    settings: dict[str, Any] = field(default_factory=dict)
    left_out: list[str] = field(default_factory=list)  # files that hold none of the corpus
    lexdim: str = VERSION
    profiles_by: str | None = None  # the version that derived `profiles.parquet`

    @cached_property
    def supplied(self) -> Supplies:
        return frozenset().union(*(source.supplied for source in self.sources))

    @cached_property
    def cutoffs(self) -> dict[str, int]:
        """The tallies whose zeros a source's frequency cut-off may have made."""
        limited = sorted((s for s in self.sources if s.cutoff), key=lambda s: s.cutoff or 0)
        return {name: source.cutoff or 0 for source in limited for name in sorted(source.supplied)}

    def supplies(self, rate: str) -> bool:
        return {f"{rate}_hits", f"{rate}_trials"} <= self.supplied

    def merged(self, other: "Manifest") -> "Manifest":
        """The manifest of two lexicons added together, if they may be."""
        if shared := self._shared_sources(other):
            raise LexdimError(
                f"Both lexicons count {listing(shared, 3)}, so merging would count it twice."
            )
        mine, theirs = (m.settings | {"annotator": m.annotator} for m in (self, other))
        for name in ("annotator", "group_by", "years"):
            if None not in (mine.get(name), theirs.get(name)) and mine[name] != theirs[name]:
                raise LexdimError(
                    f"The lexicons differ in {name}: {mine[name]} against {theirs[name]}. "
                    "Build both with the same."
                )
        if (
            mine.get("group_by")
            and theirs.get("group_by")
            and mine.get("years") != theirs.get("years")
        ):
            raise LexdimError(
                "Only one of the lexicons has ranges of years. Build both with the same --years."
            )
        if mine.get("pairs_from") != theirs.get("pairs_from"):
            raise LexdimError(
                "Only one of the lexicons was built with --pairs-from. Build both the same way."
            )
        return Manifest(
            sources=self.sources + other.sources,
            annotator=self.annotator or other.annotator,
            settings=other.settings | self.settings,
            left_out=self.left_out + other.left_out,
        )

    def _shared_sources(self, other: "Manifest") -> list[str]:
        by_content = {source.digest: source for source in other.sources}
        by_ends = {source.digest_of_ends or source.digest: source for source in other.sources}

        def twin(source: SourceRecord) -> SourceRecord | None:
            """The ends decide only if one of the two has no other digest."""
            if source.digest_of_ends is None:
                return by_ends.get(source.digest)
            return by_content.get(source.digest) or by_content.get(source.digest_of_ends)

        twins = [(s, found) for s in self.sources if s.bytes and (found := twin(s))]
        copies = [source for source, _ in twins]
        # Two big folders of reviews may both hold a "Great!" without sharing a source.
        least = min(sum(source.bytes for source in manifest.sources) for manifest in (self, other))
        if sum(source.bytes for source in copies) < least / 100:
            copies = [
                s for s, found in twins if max(s.bytes, found.bytes) > 1000 or s.name == found.name
            ]
        their_ngrams = [source.ngrams for source in other.sources if source.ngrams]
        return [source.name for source in copies] + [
            source.name
            for source in self.sources
            if source.ngrams and any(_overlap(source.ngrams, ngrams) for ngrams in their_ngrams)
        ]


def _overlap(one: list[str], other: list[str]) -> bool:
    """Whether two n-gram files count the same books: all do but different sets or shards."""
    return one[0] != other[0] or (one[1] == other[1] and (one[2] != other[2] or one[3] == other[3]))
