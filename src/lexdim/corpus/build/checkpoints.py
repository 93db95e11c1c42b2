"""Finished shards on disk, from which a killed build resumes."""

import json
import re
import shutil
from collections import Counter
from contextlib import suppress
from pathlib import Path

import polars as pl

from lexdim.corpus.blocks import Faults
from lexdim.corpus.build.shards import Shard
from lexdim.io.atomic import new_file
from lexdim.io.files import Source
from lexdim.lexicon.counts import Counts

_OUR_FILES = re.compile(r"[0-9a-f]{32}\.(words|pairs|json)|\.lexdim-.*")


class Checkpoints:
    """A shard's files are named by its key, so a changed input or setting finds none."""

    def __init__(self, output: Path) -> None:
        self._output, self.folder = output, output.with_name(f"{output.name}.partial")

    def is_output(self, source: Source) -> bool:
        """For a lexicon that is kept inside its corpus's folder."""
        path = source.local_path
        return path is not None and path.parent in (self._output, self.folder)

    def load(self, shard: Shard) -> tuple[Counts, Faults] | None:
        stem = self.folder / shard.key()
        try:
            faults = json.loads(stem.with_suffix(".json").read_text(encoding="utf-8"))
            tables = (
                pl.read_ipc(stem.with_suffix(name).read_bytes()) for name in (".words", ".pairs")
            )
            return Counts(*tables), Faults(True, Counter(faults["lines"]), set(faults["damaged"]))
        except (OSError, ValueError, pl.exceptions.PolarsError):
            return None

    def save(self, shard: Shard, counts: Counts, faults: Faults) -> None:
        self.folder.mkdir(exist_ok=True)
        stem = self.folder / shard.key()
        counts.words.write_ipc(stem.with_suffix(".words"), compression="lz4")
        counts.pairs.write_ipc(stem.with_suffix(".pairs"), compression="lz4")
        with new_file(stem.with_suffix(".json")) as path:  # last, so it marks a whole shard
            path.write_text(json.dumps({"lines": faults.lines, "damaged": sorted(faults.damaged)}))

    def clear(self) -> None:
        for path in self.folder.glob("*"):
            if _OUR_FILES.fullmatch(path.name):
                shutil.rmtree(path) if path.is_dir() else path.unlink()
        with suppress(OSError):
            self.folder.rmdir()
