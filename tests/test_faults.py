"""Odd names, bad archives, full disks and killed processes."""

import gzip
import lzma
import os
import signal
import subprocess
import sys
import zipfile
from itertools import groupby
from pathlib import Path

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sample_documents import zipped

from lexdim.base.errors import LexdimError, LexdimWarning
from lexdim.io import atomic, scratch
from lexdim.io.files import find_sources, one_source

TEXT = "A red car drove by.\n"
posix = pytest.mark.skipif(os.name != "posix", reason="needs signals, or bytes in a name")


def write(*names):
    for name in names:
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(TEXT)


def names(*locations):
    return [source.name for source in find_sources(locations)]


def python(code):
    """It leads a process group, as a terminal's job does."""
    return subprocess.Popen(
        [sys.executable, "-c", code],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    )


def test_lock_files_are_not_data():
    write("book.xlsx", "~$book.xlsx")
    assert names("*.xlsx") == names(".") == names("~$book.xlsx", "book.xlsx") == ["book.xlsx"]


def test_a_folders_name_is_no_pattern(monkeypatch):
    write("p[2]/a.txt", "p[2]/in/b.txt", "p2/c.txt")
    assert names("p[2]/*.txt") == ["p[2]/a.txt"]
    assert names(f"{Path.cwd()}/p[2]/i*/*") == [f"{Path.cwd().as_posix()}/p[2]/in/b.txt"]
    monkeypatch.chdir("p[2]")
    assert names("**/*.txt") == ["a.txt", "in/b.txt"]
    assert names(os.path.join("in", "*")) == ["in/b.txt"]  # noqa: PTH118  (as typed on Windows)


@posix
def test_a_name_need_not_be_utf_8(command):
    write(os.fsdecode(b"in/caf\xe9.txt"), os.fsdecode(b"in/caf\xe8.txt"))
    assert command("score", "in").table["file"].to_list() == [r"in/caf\xe8.txt", r"in/caf\xe9.txt"]
    with atomic.new_file(os.fsdecode(b"\xe9.parquet")) as path:
        pl.LazyFrame({"a": [1]}).sink_parquet(path)
    assert Path(os.fsdecode(b"\xe9.parquet")).read_bytes().startswith(b"PAR1")


def test_what_is_left_out_is_named_unless_it_is_litter():
    inside = [".DS_Store", ".draft.txt", ".git/HEAD", "README.md", "a.txt", "cover.jpg"]
    write(*(f"in/{name}" for name in inside))
    Path("in.zip").write_bytes(zipped(dict.fromkeys(inside, TEXT)))
    for at in ("in", "in.zip"):
        left_out = f"Left out {at}/.draft.txt, {at}/README.md, {at}/cover.jpg. "
        with pytest.warns(LexdimWarning, match=left_out):
            assert names(at) == [f"{at}/a.txt"]
    write("only/README")
    with pytest.raises(LexdimError, match="no files to read, only only/README"):
        names("only")


def test_a_digest_is_of_all_the_content_unpacked():
    content = bytes(600_000)
    packed = {
        "a": content,
        "a.gz": gzip.compress(content),
        "a.xz": lzma.compress(content),
        "a.zip": zipped({"a": content}),
        "b": content[:300_000] + b"x" + content[300_001:],
        "cut.gz": gzip.compress(content)[:99],
    }
    for name, data in packed.items():
        Path(name).write_bytes(data)
    digests = [one_source(name).digest() for name in packed]
    assert len(set(digests[:4])) == 1
    assert len(set(digests)) == 3
    assert one_source("a").digest_of_ends() == one_source("b").digest_of_ends()


@pytest.mark.parametrize("unit", ["line", "paragraph", "file"])
def test_an_endless_line_is_refused(command, monkeypatch, unit):
    monkeypatch.setattr("lexdim.io.source.LONGEST_LINE", 1_000_000)
    monkeypatch.setattr("lexdim.io.source.LONGEST_PACKED_LINE", 3_000_000)
    Path("bomb.txt.gz").write_bytes(gzip.compress(b"a " * 500_000) * 8000)
    assert command("score", "bomb.txt.gz", "--unit", unit).fails_with("a line of over")


def test_an_endless_paragraph_is_refused(monkeypatch):
    monkeypatch.setattr("lexdim.io.source.LONGEST_TEXT", 3_000_000)
    Path("bomb.txt.gz").write_bytes(gzip.compress(b"a\n" * 500_000) * 8000)
    with pytest.raises(LexdimError, match="line 1: this paragraph is over"):
        next(one_source("bomb.txt.gz").read_paragraphs("utf-8"))


@given(text=st.text("a \n\t", max_size=60), piece=st.integers(1, 9))
def test_paragraphs_do_not_depend_on_the_pieces(monkeypatch, text, piece):
    monkeypatch.setattr("lexdim.io.source._PIECE_CHARACTERS", piece)
    Path("a.txt").write_text(text)
    runs = groupby(enumerate(text.split("\n"), 1), lambda line: bool(line[1].strip()))
    lines = [list(run) for has_words, run in runs if has_words]
    expected = [(run[0][0], "\n".join(line for _, line in run)) for run in lines]
    assert list(one_source("a.txt").read_paragraphs("utf-8")) == expected


def test_the_limits_bind_only_what_is_held(monkeypatch):
    monkeypatch.setattr("lexdim.io.source.LONGEST_LINE", 100_000)
    monkeypatch.setattr("lexdim.io.source.LONGEST_TEXT", 100_000)
    Path("line.txt.gz").write_bytes(gzip.compress(b"a " * 1_500_000))
    assert sum(map(len, one_source("line.txt.gz").read_pieces("utf-8"))) == 3_000_000
    with pytest.raises(LexdimError, match="held whole"):
        one_source("line.txt.gz").read_text("utf-8")
    Path("lines.txt").write_bytes(b"a\r" * 200_000)
    with one_source("lines.txt").open_text("utf-8") as stream:
        assert len(list(stream)) == 200_000


@pytest.mark.parametrize(
    ("field", "value", "cause"),
    [(8, 1, "encrypted"), (10, 9, "Deflate64"), (23, 9, "far more"), (27, 99, "far more")],
)
def test_a_zip_that_cannot_be_read_says_why(command, field, value, cause):
    data = bytearray(zipped({"a.txt": TEXT}))
    data[data.index(b"PK\x01\x02") + field] = value  # its flags, its method and its two sizes
    Path("a.zip").write_bytes(data)
    assert command("score", "a.zip").fails_with("a.zip", cause)


def test_two_members_of_one_name_are_both_read():
    with zipfile.ZipFile("a.zip", "w") as archive, pytest.warns(UserWarning, match="Duplicate"):
        archive.writestr("a.txt", "one")
        archive.writestr("a.txt", "two")
    sources = find_sources(find_sources("a.zip"))
    assert {source.name: source.read_text("utf-8") for source in sources} == {
        "a.zip/a.txt": "one",
        "a.zip/a.txt (2)": "two",
    }


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.parametrize("writer", ["write_parquet", "write_ipc", "write_ndjson", "sink_parquet"])
def test_a_full_disk_is_one_line_and_loses_nothing(writer):
    write("out")
    frame = pl.DataFrame({"a": range(50_000)})
    with (
        pytest.raises(OSError, match=r"No space left on device: '.*/out'"),
        atomic.new_file("out") as path,
    ):
        path.symlink_to("/dev/full")
        getattr(frame.lazy() if "sink" in writer else frame, writer)(path)
    assert os.listdir() == ["out"]
    assert Path("out").read_text() == TEXT


@posix
def test_the_next_run_clears_a_killed_runs_folder_and_no_other():
    code = "from lexdim.io.atomic import *\nwith new_file('a'): print(flush=True); input()"
    with python(code) as other:
        other.stdout.readline()
        with atomic.new_file("b") as live:
            live.touch()
            assert len(list(Path().glob(".lexdim-*"))) == 2
            other.kill()
            other.wait()
            with atomic.new_file("c") as path:
                path.touch()
    assert sorted(os.listdir()) == ["b", "c"]


@posix
def test_a_folder_comes_back_if_the_run_was_killed_while_replacing_it():
    write("mine/notes.txt")
    python(
        "import os, pathlib; from lexdim.io.atomic import *\n"
        "Path.rename = lambda *both: (os.rename(*both), os._exit(9))\n"
        "with new_folder(resolved('mine')): pass"
    ).communicate()
    assert not Path("mine").exists()
    with atomic.new_file("other") as path:
        path.touch()
    assert Path("mine/notes.txt").read_text() == TEXT


@posix
def test_workers_end_with_a_killed_parent():
    parent = python(
        "import time; from lexdim.base.workers import *\n"
        "for _ in map_in_order(time.sleep, [0, 100, 100], 2): print(flush=True)"
    )
    parent.stdout.readline()
    parent.kill()
    parent.communicate(timeout=60)  # the workers hold its pipes for as long as they live
    assert parent.returncode == -signal.SIGKILL


@posix
def test_ctrl_c_while_workers_start_is_quiet():
    # Unpickling the task is part of a worker's start, and here it presses Ctrl-C.
    parent = python(
        "import os, signal, sys, time; from lexdim.base.workers import *\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "class Task:\n"
        "    def __reduce__(self): return os.killpg, (os.getpid(), signal.SIGINT)\n"
        "try:\n"
        "    with processes(1, Task()) as pool: pool.submit(time.sleep, 100).result()\n"
        "except KeyboardInterrupt: sys.exit(130)"
    )
    assert parent.communicate(timeout=60) == ("", "")
    assert parent.returncode == 130


def test_on_windows_an_open_output_fails_before_the_work(monkeypatch):
    def in_use(*_):
        raise PermissionError(13, "Permission denied")

    write("out.xlsx")
    monkeypatch.setattr(atomic, "ON_WINDOWS", True)
    monkeypatch.setattr(Path, "open", in_use)
    with pytest.raises(LexdimError, match="Excel"), atomic.new_file("out.xlsx"):
        pytest.fail("the work began")


@posix
def test_on_windows_an_output_is_made_in_a_folder_like_any_other(monkeypatch):
    Path("usual").mkdir()
    for on_windows, mode in ((False, 0o40700), (True, Path("usual").stat().st_mode)):
        monkeypatch.setattr(scratch, "ON_WINDOWS", on_windows)
        with atomic.new_file("out") as path:
            path.touch()
            assert path.parent.stat().st_mode == mode


def test_a_checkout_with_autocrlf_keeps_the_datas_bytes():
    root = Path(__file__).parent.parent
    if not (root / ".git").exists():
        pytest.skip("needs a clone")
    name = "src/lexdim/data/tagsets.txt"
    checkout = ["git", "-c", "core.autocrlf=true", "cat-file", "--filters", f"HEAD:{name}"]
    assert b"\r" not in subprocess.check_output(checkout, cwd=root)
