"""Running a command or some Python in a new process, and what that cost."""

import json
import os
import re
import select
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

_ONE_THREAD = dict.fromkeys(
    ("POLARS_MAX_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS"), "1"
)


@dataclass(frozen=True)
class Run:
    cpu: float
    wall: float
    megabytes: float  # the peaks of the process and of its workers, summed
    output: str

    def statement(self, number: int) -> float:
        """The CPU seconds of one of the statements of `python`."""
        return json.loads(self.output)[number]


@dataclass(frozen=True)
class Job:
    command: tuple[str, ...]
    cores: int = 1
    keeps_output: bool = False
    python_path: str | None = None

    def run(self) -> Run:
        """On so many cores, with one thread in each process."""
        allowed = sorted(os.sched_getaffinity(0))[-self.cores :]
        paths = {"PYTHONPATH": self.python_path} if self.python_path else {}
        with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
            process = subprocess.Popen(
                self.command,
                stdout=output if self.keeps_output else subprocess.DEVNULL,
                stderr=errors,
                env=os.environ | _ONE_THREAD | paths,
                preexec_fn=lambda: os.sched_setaffinity(0, allowed),
            )
            began, peak, end = time.perf_counter(), 0.0, os.pidfd_open(process.pid)
            while not select.select([end], [], [], 0.1)[0]:
                peak = max(peak, _peak_megabytes(process.pid))
            wall = time.perf_counter() - began
            os.close(end)
            _, process.returncode, usage = os.wait4(process.pid, 0)
            if process.returncode:
                errors.seek(0)
                raise ChildProcessError(f"{' '.join(self.command)}\n{errors.read()}")
            output.seek(0)
            return Run(usage.ru_utime + usage.ru_stime, wall, peak, output.read())


def _peak_megabytes(pid: int) -> float:
    """Not `ru_maxrss`, which starts from the size of the process that forked this one."""
    with suppress(OSError):
        own = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
        lists = Path(f"/proc/{pid}/task").glob("*/children")
        children = (int(child) for file in lists for child in file.read_text().split())
        return (int(own[1]) * 1024 / 1e6 if own else 0) + sum(map(_peak_megabytes, children))
    return 0


def command(*arguments: object, cores: int = 1) -> Job:
    """`lexdim` with these arguments."""
    return Job((str(Path(sys.executable).with_name("lexdim")), *map(str, arguments)), cores)


def python(setup: str, *statements: str) -> Job:
    """Each statement is timed in turn, after the setup."""
    timed = (
        f"began = time.process_time()\n{statement}\ntimes.append(time.process_time() - began)"
        for statement in statements
    )
    script = "\n".join(["import time", setup, "times = []", *timed, "print(times)"])
    return Job((sys.executable, "-c", script), keeps_output=True)


def lines_of(path: Path) -> str:
    """Python that sets `items`."""
    return f"items = open({str(path)!r}, encoding='utf-8').read().split('\\n')[:-1]"
