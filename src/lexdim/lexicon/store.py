"""A lexicon on disk: plain Parquet files and `manifest.json`."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Final

import polars as pl

from lexdim.base.errors import LexdimError
from lexdim.io.atomic import check_folder, new_folder, resolved
from lexdim.io.files import Location
from lexdim.lexicon.counts import PAIR_SCHEMA, WORD_SCHEMA, Counts
from lexdim.lexicon.manifest import Manifest, SourceRecord

FORMAT: Final = "lexdim lexicon"
FORMAT_VERSION: Final = 1
# Small enough that looking up one word reads little of a file.
_ROW_GROUP = 50_000


@dataclass(frozen=True)
class Stored:
    """A lexicon's sorted tables, read only as they are needed."""

    words: pl.LazyFrame
    pairs: pl.LazyFrame
    manifest: Manifest
    profiles: pl.LazyFrame | None = None  # derived from the others, under the default norms

    @classmethod
    def of(cls, counts: Counts, manifest: Manifest) -> "Stored":
        return cls(counts.words.lazy(), counts.pairs.lazy(), manifest)

    def counts(self) -> Counts:
        return Counts(self.words.collect(), self.pairs.collect())


def _header(folder: Path) -> dict[str, Any] | None:
    try:
        header = json.loads((folder / "manifest.json").read_text(encoding="utf-8"))
    except (OSError, ValueError):
        return None
    return header if isinstance(header, dict) and header.get("format") == FORMAT else None


def is_lexicon(folder: Path) -> bool:
    return _header(folder) is not None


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
    tables = {"words": counts.words, "pairs": counts.pairs, "profiles": profiles}
    header = {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "words": counts.words["occurrences"].sum(),
        "rows": {name: len(table) for name, table in tables.items()},
        "cutoffs": stored.manifest.cutoffs,
    }
    with new_folder(target) as folder:
        for name, table in tables.items():
            table.write_parquet(
                folder / f"{name}.parquet",
                compression_level=compression_level,
                row_group_size=_ROW_GROUP,
            )
        (folder / "manifest.json").write_text(
            json.dumps(header | manifest, indent=1) + "\n", encoding="utf-8"
        )


def open_stored(location: Location, *, in_place: bool = False) -> Stored:
    """Unless `in_place`, the files are copied to memory, so that saving over them does no harm."""
    folder = resolved(location)
    if not folder.exists():
        raise FileNotFoundError(2, "No such lexicon", str(location))
    if not (header := _header(folder)):
        raise LexdimError(
            f"{location} is not a lexicon: it lacks lexdim's manifest.json. Make one with lexdim "
            "build."
        )
    if header.get("format_version") != FORMAT_VERSION:
        raise LexdimError(
            f"{location} has format version {header.get('format_version')}, and this lexdim reads "
            f"version {FORMAT_VERSION}. Upgrade lexdim."
        )

    def scan(name: str, schema: pl.Schema | None = None) -> pl.LazyFrame:
        path = folder / f"{name}.parquet"
        table = pl.scan_parquet(path if in_place else path.read_bytes(), glob=False)
        if not in_place and (
            table.select(pl.len()).collect().item() != header["rows"][name]
            or (schema and table.collect_schema() != schema)
        ):
            raise ValueError(f"{path.name} is not as it was saved")
        return table

    try:
        manifest = Manifest(
            sources=[SourceRecord(**source) for source in header["sources"]],
            **{name: header[name] for name in ("annotator", "settings", "lexdim", "profiles_by")},
        )
        return Stored(
            scan("words", WORD_SCHEMA), scan("pairs", PAIR_SCHEMA), manifest, scan("profiles")
        )
    except (OSError, KeyError, TypeError, ValueError, pl.exceptions.PolarsError) as error:
        raise LexdimError(
            f"The lexicon {location} is damaged ({error}). Build it again."
        ) from error
