import io
import signal
import sys
import warnings
from dataclasses import dataclass

import polars as pl
import pytest
from hypothesis import HealthCheck, settings

from lexdim.cli import main
from lexdim.corpus import blocks

settings.register_profile(
    "quick",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("quick")


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def table(self):
        assert self.status == 0, self.err
        return pl.read_csv(self.out.encode(), infer_schema=False)

    def fails_with(self, *words):
        """A user's mistake gets a short message that names the cause, and no traceback."""
        assert self.status != 0
        assert len(self.err.strip().splitlines()) <= 2, self.err
        assert all(word in self.err for word in words), self.err
        return True


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def command(monkeypatch, capsys):
    """Runs `lexdim` in this process, with its output piped."""

    def run(*arguments, stdin=b""):
        monkeypatch.setattr(sys, "argv", ["lexdim", *map(str, arguments)])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        on_terminate = signal.getsignal(signal.SIGTERM)
        with warnings.catch_warnings(), pytest.raises(SystemExit) as stop:
            main()
        signal.signal(signal.SIGTERM, on_terminate)
        return Outcome(stop.value.code or 0, *capsys.readouterr())

    return run


@pytest.fixture
def tiny_blocks(monkeypatch):
    """So that a small file has many blocks and shards."""
    monkeypatch.setattr(blocks, "BLOCK_BYTES", 700)
    monkeypatch.setattr("lexdim.corpus.build.shards.LARGEST_SHARD", 3000)
