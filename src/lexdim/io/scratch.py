"""Hidden folders for work in progress, and the clearing of those that a killed run left."""

import os
import platform
import shutil
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Final

ON_WINDOWS: Final = os.name == "nt"
NEW: Final = "new"  # a folder that is to replace the target
OLD: Final = "old"  # the target, while it is replaced

# Its run holds this file, which names the target from the moment that it is held.
_CLAIM = ".lexdim-claim"


@contextmanager
def scratch_folder(target: Path) -> Iterator[Path]:
    # A lock may not reach across a network, so each machine clears only its own folders.
    prefix = f".lexdim-{zlib.crc32(os.fsencode(platform.node())):08x}-"
    for folder in target.parent.glob(f"{prefix}*"):
        with suppress(OSError):
            _clear_if_abandoned(folder)
    scratch = target.parent / f"{prefix}{os.urandom(6).hex()}"
    # On Windows, what is made in a private folder stays private after it is moved out.
    scratch.mkdir(0o777 if ON_WINDOWS else 0o700)
    try:
        with (scratch / _CLAIM).open("wb", buffering=0) as claim:
            with suppress(OSError):  # without locks, the folder is never taken for abandoned
                _lock(claim)
                claim.write(os.fsencode(target.name))
            yield scratch
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _lock(claim: IO[bytes]) -> None:
    """Raises OSError if another holds it. The system lets go when the holder ends."""
    if sys.platform == "win32":
        import msvcrt

        msvcrt.locking(claim.fileno(), msvcrt.LK_NBLCK, 1)
    else:
        import fcntl

        fcntl.flock(claim, fcntl.LOCK_EX | fcntl.LOCK_NB)


def _clear_if_abandoned(folder: Path) -> None:
    if folder.is_symlink() or not (folder / _CLAIM).stat().st_size:
        return
    with (folder / _CLAIM).open("r+b", buffering=0) as claim:
        _lock(claim)
        target = folder.parent / Path(os.fsdecode(claim.read())).name
        if (folder / OLD).is_dir() and (folder / NEW).is_dir():
            (folder / OLD).rename(target)  # killed between two renames: this is the only copy
    shutil.rmtree(folder)
