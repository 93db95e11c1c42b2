"""A lexicon on disk: plain Parquet files and `manifest.json`."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Final

import polars as pl
from isal.isal_zlib import crc32

from lexdim.base.errors import LexdimError
from lexdim.io.atomic import check_folder, new_folder, resolved
from lexdim.io.files import Location
from lexdim.lexicon.counts import SCHEMAS, TALLIES, Counts
from lexdim.lexicon.manifest import Manifest, SourceRecord

FORMAT: Final = "lexdim lexicon"
FORMAT_VERSION: Final = 2
# Small enough that looking up one word reads little of a file.
_ROW_GROUP = 50_000
_IN_EVERY_VERSION = ("words", "pairs", "profiles")

# A profile has a word's TALLIES over all groups, and a total and a mean for each side of a pair.
PAIR_TOTALS: Final = ("adjective_pairs", "noun_pairs")
MEANS: Final = ("expected_concreteness", "subj_profile")
_PROFILE_SCHEMA = (
    {"word": pl.String}
    | dict.fromkeys(TALLIES + PAIR_TOTALS, pl.Int64)
    | dict.fromkeys(MEANS, pl.Float64)
)


@dataclass(frozen=True)
class Stored:
    """A lexicon's sorted tables, read only as they are needed."""

    words: pl.LazyFrame
    pairs: pl.LazyFrame
    manifest: Manifest
    profiles: pl.LazyFrame | None = None  # derived from the others, under the default norms
    by_document: dict[str, pl.LazyFrame] = field(default_factory=dict)  # the rest of COUNTS

    @classmethod
    def of(cls, counts: Counts, manifest: Manifest) -> "Stored":
        tables = {name: table.lazy() for name, table in counts.tables.items()}
        return cls(tables.pop("words"), tables.pop("pairs"), manifest, None, tables)

    def counts(self) -> Counts:
        tables = {"words": self.words, "pairs": self.pairs} | self.by_document
        return Counts.of(**{name: table.collect() for name, table in tables.items()})

    def of_group(self, group: str) -> "Stored":
        words, pairs = (t.filter(group=group).collect().lazy() for t in (self.words, self.pairs))
        rest = {name: table.filter(group=group) for name, table in self.by_document.items()}
        return Stored(words, pairs, self.manifest, None, rest)


def checksum(data: bytes) -> str:
    """A CRC-32, which no flipped bit escapes."""
    return f"{crc32(data):08x}"


def _checksum_of_header(header: dict[str, Any]) -> str:
    """Of the values, so that a change of line endings is no damage."""
    values = {name: value for name, value in header.items() if name != "checksum"}
    return checksum(json.dumps(values, sort_keys=True).encode())


def _header(folder: Path) -> dict[str, Any] | None:
    try:
        header = json.loads((folder / "manifest.json").read_text(encoding="utf-8"))
    except (OSError, ValueError):
        return None
    return header if isinstance(header, dict) and header.get("format") == FORMAT else None


def is_lexicon(folder: Path) -> bool:
    """Also one whose manifest is damaged."""
    names = ("manifest.json", *(f"{name}.parquet" for name in _IN_EVERY_VERSION))
    return all((folder / name).is_file() for name in names) or _header(folder) is not None


def check_destination(location: Location) -> Path:
    return check_folder(location, is_lexicon, "lexicon")


def save(
    location: Location, stored: Stored, profiles: pl.DataFrame, *, compression_level: int = 3
) -> None:
    target, counts = check_destination(location), stored.counts()
    manifest = asdict(stored.manifest)
    manifest["sources"] = [
        {name: value for name, value in source.items() if value or name in ("bytes", "supplies")}
        for source in manifest["sources"]
    ]
    tables = counts.tables | {"profiles": profiles}
    header = {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "words": counts.words["occurrences"].sum(),
        "rows": {name: len(table) for name, table in tables.items()},
        "cutoffs": stored.manifest.cutoffs,
    }
    with new_folder(target) as folder:
        checksums = {}
        for name, table in tables.items():
            path = folder / f"{name}.parquet"
            table.write_parquet(
                path, compression_level=compression_level, row_group_size=_ROW_GROUP
            )
            checksums[path.name] = checksum(path.read_bytes())
        header |= manifest | {"checksums": checksums}
        header["checksum"] = _checksum_of_header(header)
        (folder / "manifest.json").write_text(json.dumps(header, indent=1) + "\n", encoding="utf-8")


def open_stored(location: Location, *, in_place: bool = False) -> Stored:
    """Unless `in_place`, the files are checked, and held so that saving over them does no harm."""
    folder = resolved(location)
    if not folder.exists():
        raise FileNotFoundError(2, "No such lexicon", str(location))
    if not is_lexicon(folder):
        raise LexdimError(
            f"{location} is not a lexicon: it lacks lexdim's manifest.json. Make one with lexdim "
            "build."
        )
    header = _header(folder) or {}
    version = header.get("format_version")
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise LexdimError(
            f"{location} has format version {version}, and this lexdim reads up to version "
            f"{FORMAT_VERSION}. Upgrade lexdim."
        )

    def scan(name: str) -> pl.LazyFrame:
        path = folder / f"{name}.parquet"
        if in_place:
            return pl.scan_parquet(path, glob=False)
        data = path.read_bytes()
        if version == 1:  # which has no checksums, so only reading it all shows any damage
            table = pl.read_parquet(data)
            schema = SCHEMAS.get(name, _PROFILE_SCHEMA)
            if len(table) == header["rows"][name] and dict(table.schema) == dict(schema):
                return table.lazy()
        elif checksum(data) == header["checksums"][path.name]:
            return pl.scan_parquet(data)
        raise ValueError(f"{path.name} is not as it was saved")

    try:
        is_checked = version != 1 or "checksum" in header
        if is_checked and header.get("checksum") != _checksum_of_header(header):
            raise ValueError("manifest.json is not as it was saved")
        manifest = Manifest(
            sources=[SourceRecord(**source) for source in header["sources"]],
            left_out=header.get("left_out", []),
            **{name: header[name] for name in ("annotator", "settings", "lexdim", "profiles_by")},
        )
        rest = {
            name: scan(name) for name in SCHEMAS if version != 1 and name not in _IN_EVERY_VERSION
        }
        return Stored(scan("words"), scan("pairs"), manifest, scan("profiles"), rest)
    except (
        *(OSError, KeyError, TypeError, ValueError),
        *(pl.exceptions.PolarsError, pl.exceptions.PanicException),
    ) as error:
        cause = str(error).partition("\n")[0]
        raise LexdimError(
            f"The lexicon {location} is damaged ({cause}). Build it again."
        ) from error
