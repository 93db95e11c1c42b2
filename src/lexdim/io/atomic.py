"""Writing that either completes or leaves everything as it was."""

import errno
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from lexdim.base.errors import LexdimError, printable
from lexdim.io.scratch import NEW, OLD, ON_WINDOWS, scratch_folder

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


@contextmanager
def _scratch_beside(target: Path) -> Iterator[Path]:
    """A folder on the target's own file system, so that a rename can finish the job."""
    if not target.parent.is_dir():
        raise LexdimError(f"Cannot write {target.name}: there is no folder {target.parent}.")
    with ExitStack() as stack:
        try:
            scratch = stack.enter_context(scratch_folder(target))
        except OSError as error:
            raise LexdimError(f"Cannot write {target}: {error.strerror}.") from error
        try:
            yield scratch
        except Exception as error:
            if isinstance(error, LexdimError) or not (code := _lack_of_room(error)):
                raise
            raise OSError(code, os.strerror(code), str(target)) from error


def _lack_of_room(error: Exception) -> int | None:
    """Polars and XlsxWriter raise errors of their own, which only quote the system's."""
    if ON_WINDOWS and ("os error 112" in str(error) or "WinError 112" in str(error)):
        return errno.ENOSPC
    return next((code for code in _NO_ROOM if os.strerror(code) in str(error)), None)


@contextmanager
def _unless_in_use(location: str | os.PathLike[str]) -> Iterator[None]:
    try:
        yield
    except PermissionError as error:
        raise LexdimError(
            f"Cannot write {location}: it is read-only, or open in a program such as Excel. Close "
            "it, or choose another name."
        ) from error


def resolved(location: str | os.PathLike[str]) -> Path:
    return Path(location).expanduser().resolve()


@contextmanager
def new_file(location: str | os.PathLike[str]) -> Iterator[Path]:
    """A path to write to, which replaces the file at `location` if all goes well."""
    target = resolved(location)
    if target.exists() and not target.is_file():
        raise LexdimError(f"Cannot write {location}: it is not a plain file.")
    if ON_WINDOWS and target.exists():  # where an open file cannot be replaced
        with _unless_in_use(location):
            target.open("r+b").close()
    with _scratch_beside(target) as scratch:
        # Polars takes only names that are UTF-8.
        fresh = scratch / printable(target.name).replace("\\", "")[-255:]
        yield fresh
        if target.exists():
            shutil.copymode(target, fresh)  # a private file stays private
        with _unless_in_use(location):
            fresh.replace(target)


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
        fresh, old = scratch / NEW, scratch / OLD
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
