"""Where the shipped data lies."""

from pathlib import Path

DATA = Path(__file__).parent.parent / "data"
