"""Finding input: files, folders, globs, zip archives and fsspec URLs."""

import glob
import os
import re
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePath
from typing import Any, Final

from lexdim.base.errors import LexdimError, LexdimWarning, listing, printable
from lexdim.io.source import Source, open_zip

Location = str | os.PathLike[str]

UNITS: Final = ("file", "paragraph", "line")  # what one text of a text file can be

# What programs leave beside a user's files, and is never their data.
_LITTER = re.compile(
    r"(^|/)(~\$|\._|\.~lock\.|\.lexdim-|"
    r"(__MACOSX|\.DS_Store|\.git\w*|\.ipynb_checkpoints|thumbs\.db|desktop\.ini)(/|$))",
    re.IGNORECASE,
)
# What is seldom data, and so is left out of a folder or archive, but named.
_SELDOM_DATA = re.compile(
    r"(^|/)(\.|(readme|licen[cs]e)(\.\w+)?$)|\.(png|jpe?g|gif|svg|webp|css|js)$", re.IGNORECASE
)
_ZIP_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA)
_MOST_ZIP_GROWTH = 1100  # times its size; Deflate cannot pass 1,032


def find_sources(locations: Location | Iterable[Location | Source]) -> list[Source]:
    """The files that the locations name, in order, and each only once."""
    named = [locations] if isinstance(locations, str | os.PathLike) else list(locations)
    found: dict[tuple[str, int], Source] = {}
    left_out: list[str] = []
    for location in named:
        if isinstance(location, Source):
            files = [location]
        elif len(named) > 1 and _LITTER.match(PurePath(location).name):
            continue  # a shell expanded the glob
        else:
            files = _files_at(os.fspath(location), left_out)
        for file in files:
            is_zip = file.path.lower().endswith(".zip") and not file.archive
            for source in _members(file, left_out) if is_zip else [file]:
                found.setdefault((_identity(source), source.member), source)
    read = {source.name for source in found.values()}
    unread = listing(name for name in dict.fromkeys(left_out) if name not in read)
    if named and not found:
        where = listing(_shown(os.fspath(at)) for at in named if not isinstance(at, Source))
        raise LexdimError(f"{where} holds no files to read{unread and f', only {unread}'}.")
    if unread:
        warnings.warn(
            f"Left out {unread}. To read such a file, name it.", LexdimWarning, stacklevel=2
        )
    return list(found.values())


def one_source(location: Location) -> Source:
    sources = find_sources(location)
    if len(sources) != 1:
        raise LexdimError(f"{location} holds {len(sources)} files, where one is needed.")
    return sources[0]


def _identity(source: Source) -> str:
    file = source.archive or source
    return str(file.local_path or file.filesystem.unstrip_protocol(file.path))


def _shown(location: str) -> str:
    """Names begin where the argument does. A URL's start and query may hold secrets."""
    return location.partition("?")[0].rpartition("/")[2] if "://" in location else location


def _files_at(location: str, left_out: list[str]) -> list[Source]:
    import fsspec

    # A local name may hold anything, even the "::" that fsspec reads as a chain of URLs.
    if "://" not in location:
        filesystem, matches = fsspec.filesystem("file"), _local_matches(location)
    else:
        try:
            filesystem, root = fsspec.url_to_fs(location)
        except (ImportError, ValueError) as error:
            raise LexdimError(f"Cannot open {location}: {error}") from error
        if filesystem.exists(root):
            matches = {root: _shown(location)}
        else:
            fixed = re.split(r"[^/]*[*?\[]", root)[0]
            names = {path: path.removeprefix(fixed) for path in sorted(filesystem.glob(root))}
            matches = {path: name for path, name in names.items() if not _LITTER.search(name)}
    if not matches:
        raise FileNotFoundError(2, "No such file or folder", printable(_shown(location)))
    return [
        source
        for path, name in matches.items()
        for source in _walk(filesystem, path, name, left_out)
    ]


def _local_matches(location: str) -> dict[str, str]:
    """The path and the name of each match. Folders that exist are not patterns, even `p[2]`."""
    if not location:
        return {}
    path = Path(os.path.expanduser(location))  # noqa: PTH111  (Path raises on "~$book.xlsx")
    if os.path.lexists(path):
        return {path.absolute().as_posix(): location.replace(os.sep, "/").rstrip("/")}
    folder = next((parent for parent in path.parents if os.path.lexists(parent)), Path())
    pattern = path.relative_to(folder)
    typed = location.replace(os.sep, "/").rstrip("/")
    start = typed.removesuffix(pattern.as_posix())
    if start == typed:
        start = f"{folder.as_posix()}/"
    found = glob.glob(str(pattern), root_dir=folder, recursive=True)  # noqa: PTH207  (as a shell)
    return {
        (folder / name).absolute().as_posix(): start + name
        for name in sorted(PurePath(match).as_posix() for match in found)
        if not _LITTER.search(name)
    }


def _is_data(inner_name: str, name: str, left_out: list[str]) -> bool:
    if _LITTER.search(inner_name):
        return False
    if _SELDOM_DATA.search(inner_name):
        left_out.append(printable(name))
        return False
    return True


def _walk(filesystem: Any, path: str, name: str, left_out: list[str]) -> Iterator[Source]:
    details = filesystem.info(path)
    if details["type"] == "directory":
        for child in sorted(filesystem.ls(path, detail=False)):
            own_name = child.rstrip("/").rpartition("/")[2]
            child_name = f"{name}/{own_name}".removeprefix("./")
            if child.rstrip("/") != path.rstrip("/") and _is_data(own_name, child_name, left_out):
                yield from _walk(filesystem, child, child_name, left_out)
    elif details["type"] == "file":
        stamps = ("size", "mtime", "created", "ETag", "LastModified", "updated", "CRC")
        version = " ".join(str(details[key]) for key in stamps if key in details)
        yield Source(printable(name), path, details["size"] or 0, filesystem, version)
    else:
        raise LexdimError(f"{name} is not a plain file. To read from a pipe, use standard input.")


def _members(archive: Source, left_out: list[str]) -> Iterator[Source]:
    members = open_zip(archive).infolist()
    # A zip bomb's files share their packed bytes, or pack far tighter than any text.
    unpacked = sum(member.file_size for member in members)
    if sum(member.compress_size for member in members) > archive.size > 0 or unpacked > max(
        10**9, _MOST_ZIP_GROWTH * archive.size
    ):
        raise LexdimError(f"{archive.name} claims to hold far more than a sound archive can.")
    seen: Counter[str] = Counter()
    for place, member in sorted(enumerate(members), key=lambda entry: entry[1].filename):
        path, name = member.filename, f"{archive.name}/{member.filename}"
        if member.is_dir() or not _is_data(path.removeprefix("./"), name, left_out):
            continue
        if member.flag_bits & 1:
            raise LexdimError(f"{name} is encrypted. Unpack the archive with its password first.")
        if member.compress_type not in _ZIP_METHODS:
            raise LexdimError(
                f"{name} is packed by a method that lexdim cannot read, such as Deflate64. Unpack "
                "the archive first."
            )
        seen[path] += 1
        name += f" ({seen[path]})" if seen[path] > 1 else ""
        yield Source(name, path, member.file_size, None, str(member.CRC), archive, place)
