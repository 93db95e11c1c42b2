"""Writing that either completes or leaves everything as it was."""

import os
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from lexdim.base.errors import LexdimError


@contextmanager
def _scratch_beside(target: Path) -> Iterator[Path]:
    """A folder on the target's own file system, so that a rename can finish the job."""
    if not target.parent.is_dir():
        raise LexdimError(f"Cannot write {target.name}: there is no folder {target.parent}.")
    try:
        scratch = Path(tempfile.mkdtemp(prefix=".lexdim-", dir=target.parent))
    except OSError as error:
        raise LexdimError(f"Cannot write {target}: {error.strerror}.") from error
    try:
        yield scratch
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def resolved(location: str | os.PathLike[str]) -> Path:
    return Path(location).expanduser().resolve()


@contextmanager
def new_file(location: str | os.PathLike[str]) -> Iterator[Path]:
    """A path to write to, which replaces the file at `location` if all goes well."""
    target = resolved(location)
    if target.exists() and not target.is_file():
        raise LexdimError(f"Cannot write {location}: it is not a plain file.")
    with _scratch_beside(target) as scratch:
        yield scratch / target.name
        if target.exists():
            shutil.copymode(target, scratch / target.name)  # a private file stays private
        (scratch / target.name).replace(target)


def check_folder(
    location: str | os.PathLike[str], is_ours: Callable[[Path], bool], kind: str
) -> Path:
    """The folder's path, if it can be written and holds nothing or else a `kind`."""
    target = resolved(location)
    if target.exists() and not (target.is_dir() and (is_ours(target) or not any(target.iterdir()))):
        raise LexdimError(
            f"{location} exists and is not a {kind}, so it is left alone. Choose another name."
        )
    target.parent.mkdir(parents=True, exist_ok=True)
    with _scratch_beside(target):
        return target


@contextmanager
def new_folder(target: Path) -> Iterator[Path]:
    """A folder to fill, which replaces `target`. Other files that the user keeps there stay."""
    with _scratch_beside(target) as scratch:
        fresh, old = scratch / "new", scratch / "old"
        fresh.mkdir()
        yield fresh
        if target.exists():
            written = {path.name for path in fresh.iterdir()}
            shutil.copytree(
                target,
                fresh,
                symlinks=True,
                ignore=lambda folder, _: written if Path(folder) == target else (),
                dirs_exist_ok=True,
            )
            target.rename(old)
        try:
            fresh.rename(target)
        except BaseException:
            if old.exists():
                old.rename(target)
            raise
