"""Where the recipes read and write. Inputs are checked, and a cached file names what made it."""

import hashlib
import os
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path

from lexdim.models.fitted import open_models

ROOT = Path(__file__).parent.parent
SHIPPED = ROOT / "src" / "lexdim" / "data"
MODELS = open_models()
SEED = 2014


def source_data() -> Path:
    """The folder of the corpora, treebanks and human judgements that `inputs.toml` lists."""
    if "LEXDIM_DATA" not in os.environ:
        raise SystemExit("Set LEXDIM_DATA to the data folder: see training/README.md.")
    return Path(os.environ["LEXDIM_DATA"])


@cache
def listed_inputs() -> dict[str, dict]:
    """Each file's `publisher`, `form` and `sha256`, by its path in the data folder."""
    listing = tomllib.loads(Path(__file__).with_name("inputs.toml").read_text(encoding="utf-8"))
    return {
        name: source | {"sha256": checksum}
        for source in listing["source"]
        for name, checksum in source["sha256"].items()
    }


def _sha256(path: Path) -> str:
    return _remembered_sha256(path, path.stat().st_mtime_ns, path.stat().st_size)


@cache
def _remembered_sha256(path: Path, *_version: int) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def source(name: str, path: Path | None = None) -> Path:
    """An input, which must be the one that the shipped data came from."""
    path, listed = path or source_data() / name, listed_inputs()[name]
    if not path.is_file() or _sha256(path) != listed["sha256"]:
        problem = "differs from its checksum in inputs.toml" if path.is_file() else "is missing"
        raise SystemExit(
            f"{path} {problem}. It is from {listed['publisher']}. Its form: {listed['form']}."
        )
    return path


def sources(pattern: str) -> list[Path]:
    return [source(name) for name in sorted(listed_inputs()) if fnmatchcase(name, pattern)]


def work_file(name: str, *inputs: Path | str) -> Path:
    """Where to keep an intermediate file that is made from these files and folders.

    The name holds a digest of their content, so when one changes the step runs again. A recipe
    lists its own source file among them.
    """
    folder = Path(os.environ.get("LEXDIM_WORK", ROOT / "work"))
    folder.mkdir(parents=True, exist_ok=True)
    files = (
        file
        for path in map(Path, inputs)
        for file in (sorted(path.rglob("*.*")) if path.is_dir() else [path])
        if "__pycache__" not in file.parts
    )
    digest = hashlib.sha256("".join(map(_sha256, files)).encode()).hexdigest()[:10]
    return folder / f"{Path(name).stem}-{digest}{Path(name).suffix}"


def finished(path: Path, recipe: str) -> Path:
    """An earlier step's file, which must have been made from today's inputs."""
    if not path.exists():
        raise SystemExit(f"{path.name} is missing or out of date. Run: python -m {recipe}")
    return path


@contextmanager
def whole_or_not(path: Path) -> Iterator[Path]:
    """A path to write to, so that an interrupted step leaves no file that seems finished."""
    yield (part := path.with_name(f"part-{path.name}"))
    part.replace(path)
