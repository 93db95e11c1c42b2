"""Timing commands and snippets, each in a new process."""

import json
import os
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

LEXDIM = str(Path(sys.executable).with_name("lexdim"))
_ONE_THREAD = dict.fromkeys(("POLARS_MAX_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")


@dataclass(frozen=True)
class Run:
    cpu: float
    wall: float
    peak_megabytes: float  # of the process and its workers together
    output: str


def _resident_megabytes(pid: int) -> float:
    with suppress(OSError):
        own = (
            int(Path(f"/proc/{pid}/statm").read_text().split()[1])
            * os.sysconf("SC_PAGE_SIZE")
            / 1e6
        )
        children = (
            int(child)
            for file in Path(f"/proc/{pid}/task").glob("*/children")
            for child in file.read_text().split()
        )
        return own + sum(map(_resident_megabytes, children))
    return 0


def run(
    *command: object, cores: int = 1, watch_memory: bool = False, keep_output: bool = False
) -> Run:
    """On so many cores, with one thread in each process."""
    allowed = sorted(os.sched_getaffinity(0))[-cores:]
    began, peak = time.perf_counter(), 0.0
    process = subprocess.Popen(
        list(map(str, command)),
        stdout=subprocess.PIPE if keep_output else subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        env=os.environ | _ONE_THREAD,
        preexec_fn=lambda: os.sched_setaffinity(0, allowed),
    )
    while not (ended := os.wait4(process.pid, os.WNOHANG if watch_memory else 0))[0]:
        peak = max(peak, _resident_megabytes(process.pid))
        time.sleep(0.05)
    wall, (_, status, usage) = time.perf_counter() - began, ended
    output, errors = process.communicate()
    if status:
        raise RuntimeError(errors.decode())
    return Run(usage.ru_utime + usage.ru_stime, wall, peak, (output or b"").decode())


def seconds(setup: str, *statements: str) -> list[float]:
    """The CPU time of each statement in turn, after the setup, in one new process."""
    lines = ["import json, time", setup, "times = []"]
    for statement in statements:
        lines += [
            "began = time.process_time()",
            statement,
            "times.append(time.process_time() - began)",
        ]
    script = "\n".join([*lines, "print(json.dumps(times))"])
    return json.loads(run(sys.executable, "-c", script, keep_output=True).output)


def report(what: str, ours: str, peer: str, ratio: float) -> None:
    print(
        f"| {what} | {ours} | {peer} | {ratio:,.{2 if ratio < 10 else 0 if ratio > 30 else 1}f} |",
        flush=True,
    )
