"""Finished shards on disk, from which a killed build resumes."""

import json
import re
import shutil
from collections import Counter
from contextlib import suppress
from pathlib import Path

import polars as pl

from lexdim.corpus.blocks import ReadingLog
from lexdim.corpus.build.shards import Shard
from lexdim.io.atomic import new_file
from lexdim.io.source import Source
from lexdim.lexicon.adding import FRAMES, NumberedCounts
from lexdim.lexicon.store import checksum

_OUR_FILES = re.compile(rf"[0-9a-f]{{32}}\.({'|'.join(FRAMES)}|json)|\.lexdim-.*")


class Checkpoints:
    """A shard's files are named by its key, so a changed input or setting finds none."""

    def __init__(self, output: Path) -> None:
        self._output, self.folder = output, output.with_name(f"{output.name}.partial")

    def is_output(self, source: Source) -> bool:
        """For a lexicon that is kept inside its corpus's folder."""
        path = source.local_path
        return path is not None and path.parent in (self._output, self.folder)

    def load(self, shard: Shard) -> tuple[NumberedCounts, ReadingLog] | None:
        """None also for a shard whose files are damaged, so that it is counted again."""
        stem = self.folder / shard.key()
        try:
            record = json.loads(stem.with_suffix(".json").read_text(encoding="utf-8"))
            tables = [stem.with_suffix(f".{name}").read_bytes() for name in FRAMES]
            if record["checksum"] != _checksum(tables, record["log"]):
                return None
        except (OSError, ValueError, KeyError):
            return None
        lines, damaged, digests = record["log"]
        known = {
            p.source: digest for p, digest in zip(shard.pieces, digests, strict=True) if digest
        }
        log = ReadingLog(True, Counter(lines), set(damaged), known)
        return NumberedCounts.of_frames(list(map(pl.read_ipc, tables))), log

    def save(self, shard: Shard, counts: NumberedCounts, log: ReadingLog) -> None:
        self.folder.mkdir(exist_ok=True)
        stem = self.folder / shard.key()
        tables = [frame.write_ipc(None).getvalue() for frame in counts.frames()]
        for name, data in zip(FRAMES, tables, strict=True):
            stem.with_suffix(f".{name}").write_bytes(data)
        facts = [log.lines, sorted(log.damaged), [log.digests.get(p.source) for p in shard.pieces]]
        with new_file(stem.with_suffix(".json")) as path:  # last, so it marks a whole shard
            path.write_text(json.dumps({"log": facts, "checksum": _checksum(tables, facts)}))

    def clear(self) -> None:
        for path in self.folder.glob("*"):
            if _OUR_FILES.fullmatch(path.name):
                shutil.rmtree(path) if path.is_dir() else path.unlink()
        with suppress(OSError):
            self.folder.rmdir()


def _checksum(tables: list[bytes], log: object) -> str:
    return "".join(map(checksum, [*tables, json.dumps(log).encode()]))
