"""Scoring leaves no trace outside its output."""

import os
import subprocess
import sys


def test_scoring_starts_no_telemetry(tmp_path):
    # ONNX Runtime's telemetry is native code, unseen by Python, but it first saves an id at home.
    kept = {name: os.environ[name] for name in ("PATH", "SYSTEMROOT") if name in os.environ}
    subprocess.run(
        [sys.executable, "-c", "import lexdim; lexdim.score('A fine day.')"],
        env=kept | {"HOME": str(tmp_path)},
        check=True,
    )
    assert list(tmp_path.iterdir()) == []
