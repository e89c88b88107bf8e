"""Paths, and writes to our own folders that a crash cannot leave half done."""

import os
import shutil
import stat
import sys
import time
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

Result = TypeVar("Result")


def sync_folder(folder: Path) -> None:
    if sys.platform == "win32":
        return  # a folder cannot be opened there, and NTFS journals renames itself
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def patiently(step: Callable[[], Result]) -> Result:
    """Windows refuses a file for the moment in which another process reads or replaces it."""
    for _ in range(50 if sys.platform == "win32" else 0):
        with suppress(PermissionError):
            return step()
        time.sleep(0.02)
    return step()


def replace_text(path: Path, text: str) -> None:
    """Readers see the old text or the new, whole. The caller is the file's only writer."""
    draft = path.with_name(f".{path.name}.new")
    try:
        descriptor = os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600)
        with open(descriptor, "w", encoding="utf-8") as file:
            file.write(text)
            file.flush()
            os.fsync(descriptor)
        patiently(lambda: draft.replace(path))
    finally:
        draft.unlink(missing_ok=True)
    sync_folder(path.parent)


def remove_tree(folder: Path) -> None:
    """As far as it can. Windows deletes no file that is read-only."""
    for path in folder.rglob("*") if sys.platform == "win32" else ():
        with suppress(OSError):
            path.chmod(stat.S_IWRITE)
    shutil.rmtree(folder, ignore_errors=True)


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
