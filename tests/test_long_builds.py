"""Builds that are killed, resumed, damaged or spread over a cluster."""

import gzip
import json
import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest
from treebank import all_tables_of, bnc, conllu, pair_counts, tables_of, treebank, write

import lexdim
from lexdim import LexdimError, LexdimWarning
from lexdim.corpus.build import running
from lexdim.io.files import find_sources

# Counts three shards, and then dies as a killed job does.
KILLED_BUILD = """
import os, signal, lexdim
from lexdim.corpus.build import shards
from lexdim.corpus.build.checkpoints import Checkpoints
shards.MOST_GROUPS = 2
save = Checkpoints.save
def save_and_die(self, *shard):
    save(self, *shard)
    if len(list(self.folder.glob("*.json"))) == 3:
        os.kill(os.getpid(), signal.SIGKILL)
Checkpoints.save = save_and_die
lexdim.build("corpus", output="mine", group_by="file", workers=1)
"""


@pytest.fixture
def a_shard_for_each_group(monkeypatch):
    monkeypatch.setattr("lexdim.corpus.build.shards.MOST_GROUPS", 2)


def write_corpus(files, sentences=20):
    for number in range(files):
        write(f"corpus/{number:02}.conllu", conllu(treebank(sentences, number)))


@pytest.mark.parametrize(("mishap", "recounted"), [(None, 5), ("new input", 8), ("flipped bit", 6)])
def test_a_killed_build_resumes(monkeypatch, a_shard_for_each_group, mishap, recounted):
    write_corpus(8)
    assert subprocess.run([sys.executable, "-c", KILLED_BUILD]).returncode == -signal.SIGKILL
    assert not Path("mine").exists()
    if mishap == "flipped bit":
        path = next(Path("mine.partial").glob("*.pairs"))
        data = bytearray(path.read_bytes())
        data[len(data) // 2] ^= 1
        path.write_bytes(data)
    if mishap == "new input":
        for path in Path("corpus").iterdir():
            path.write_text(path.read_text().replace("soup", "stew"))
    expected = all_tables_of(lexdim.build("corpus", group_by="file", workers=1))
    counted, count_shard = [], running.count_shard
    monkeypatch.setattr(
        running, "count_shard", lambda *job: counted.append(job) or count_shard(*job)
    )
    lexdim.build("corpus", output="mine", group_by="file", workers=1)
    assert all_tables_of(lexdim.load("mine")) == expected
    assert len(counted) == recounted
    digests = [source.digest for source in lexdim.load("mine").evidence.manifest.sources]
    assert digests == [source.digest() for source in find_sources("corpus")]
    assert sorted(os.listdir()) == ["corpus", "mine"]


def test_a_cluster_that_loses_a_worker_gives_the_local_counts(tmp_path, a_shard_for_each_group):
    from distributed import Client, LocalCluster

    write_corpus(60)
    expected = all_tables_of(lexdim.build("corpus", group_by="file", workers=1))
    with (
        LocalCluster(
            n_workers=0,
            host="127.0.0.1",
            protocol="tcp",
            dashboard_address=None,
            scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
        ) as cluster,
        Client(cluster) as client,
    ):
        start = [sys.executable, "-m", "distributed.cli.dask_worker", cluster.scheduler_address]
        options = [
            "--nthreads=1",
            "--no-nanny",
            "--no-dashboard",
            "--host=127.0.0.1",
            "--dashboard-address=127.0.0.1:0",
            f"--local-directory={tmp_path}",
        ]
        workers = [
            subprocess.Popen([*start, *options], stderr=subprocess.DEVNULL) for _ in range(2)
        ]
        finished_at_kill = []

        def kill_one_mid_build():
            for _ in range(6000):
                if finished := list(Path("mine.partial").glob("*.json")):
                    workers[0].kill()
                    finished_at_kill.append(len(finished))
                    return
                time.sleep(0.01)

        try:
            client.wait_for_workers(2, timeout=120)
            killer = threading.Thread(target=kill_one_mid_build)
            killer.start()
            by_address = lexdim.build(
                "corpus", output="mine", group_by="file", scheduler=cluster.scheduler_address
            )
            killer.join()
            by_client = lexdim.build("corpus", group_by="file", scheduler=client)
            write("bad.conllu", "1\ttoo\tfew\n")
            with pytest.raises(LexdimError, match=r"bad.conllu, line 1"):
                lexdim.build("bad.conllu", scheduler=client)
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()
    assert 0 < finished_at_kill[0] < 60
    assert all_tables_of(by_address) == all_tables_of(by_client) == expected


def test_a_truncated_archive_fails_unless_skipped(tiny_blocks):
    packed = gzip.compress(conllu(treebank(1500)).encode())
    Path("cut.conllu.gz").write_bytes(packed[: len(packed) // 2])
    with pytest.raises(LexdimError, match=r"cut.conllu.gz, line \d{3,}: .*cut short.*--skip-bad"):
        lexdim.build("cut.conllu.gz", output="mine", workers=1)
    assert os.listdir() == ["cut.conllu.gz"]
    with pytest.warns(LexdimWarning, match="1 damaged"):
        assert pair_counts(lexdim.build("cut.conllu.gz", output="mine", skip_bad=True, workers=1))
    assert json.loads(Path("mine/manifest.json").read_text())["sources"][0]["damaged"]
    with pytest.raises(LexdimError, match=r"cut.xml, line \d+: .*cut short"):
        lexdim.build(write("cut.xml", bnc(treebank())[:-2000]), workers=1)


@pytest.mark.parametrize("workers", [1, 2])
def test_a_bad_line_deep_in_a_file_is_named_or_counted(tiny_blocks, workers):
    before, after = conllu(treebank(100)), conllu(treebank(50, 1))
    write("a.conllu", before + "1\tbroken\n\n" + after)
    with pytest.raises(LexdimError, match=f"a.conllu, line {before.count(chr(10)) + 1}:"):
        lexdim.build("a.conllu", workers=workers)
    with pytest.warns(LexdimWarning):
        lexicon = lexdim.build("a.conllu", output="mine", skip_bad=True, workers=workers)
    assert tables_of(lexicon) == tables_of(
        lexdim.build(write("b.conllu", before + after), workers=1)
    )
    assert json.loads(Path("mine/manifest.json").read_text())["sources"][0]["skipped_lines"] == 1
