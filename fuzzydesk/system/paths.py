"""Comparing, resolving and shortening paths."""

import os
import sys
import unicodedata
from contextlib import suppress
from pathlib import Path


def is_within(path: str, folder: str) -> bool:
    """Whether `path` is `folder` or lies below it. Both are absolute."""
    return path == folder or path.startswith(folder.rstrip(os.sep) + os.sep)


def composed(text: str) -> str:
    """macOS writes "ü" as two characters, and keyboards as one."""
    return unicodedata.normalize("NFC", text)


def spelled_as_on_disk(path: str) -> str:
    """An absolute path in the Unicode form and letter case that a folder's listing gives."""
    folder, name = os.path.split(path)
    if not name:
        return path
    folder = spelled_as_on_disk(folder)
    path = os.path.join(folder, name)
    with suppress(OSError):
        if name not in (names := os.listdir(folder)):
            # If it opens although it is not listed, this file system ignores letter case.
            fold = str.lower if os.path.lexists(path) else str
            alike = (it for it in names if fold(composed(it)) == fold(composed(name)))
            return os.path.join(folder, next(alike, name))
    return path


def spelled_as_watched(path: str, roots: list[str]) -> str:
    """As the index has it: a watched folder as it was first typed, and the rest as on disk."""
    return with_root_as_typed(
        spelled_as_on_disk(path), {spelled_as_on_disk(it): it for it in roots}
    )


def with_root_as_typed(path: str, roots: dict[str, str]) -> str:
    """`roots` go by their spelling on disk."""
    on_disk = max((it for it in roots if is_within(path, it)), key=len, default="")
    return roots.get(on_disk, "") + path[len(on_disk) :]


def ignores_case(path: str) -> bool:
    """Whether the path's file system does. It differs by drive, and even by folder."""
    for place in (Path(path), *Path(path).parents):
        if (other := place.name.swapcase()) != place.name and os.path.lexists(place):
            with suppress(OSError):
                return os.path.samestat(place.lstat(), place.with_name(other).lstat())
            return False
    return sys.platform != "linux"


def outermost(path: str, roots: list[str]) -> str:
    """Of the folders that hold the path; itself if none does."""
    return min((root for root in roots if is_within(path, root)), key=len, default=path)


def short_path(path: str, roots: list[str]) -> str:
    """From the name of the watched folder on."""
    root = outermost(path, roots)
    return path[len(os.path.dirname(root)) :].lstrip(os.sep) or path


def with_member(path: str, member: str | None) -> str:
    return " › ".join(filter(None, (path, member)))


def real_path(path: str) -> str:
    """A folder or file as settings and index name it."""
    with suppress(OSError):  # as Windows can fail for a long path
        return os.path.realpath(os.path.expanduser(path))
    return os.path.abspath(os.path.expanduser(path))


def file_state(file: Path) -> object:
    """It differs whenever the file has been changed or replaced. None if there is no such file."""
    try:
        status = file.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino
