"""Changes to our own folders that survive a crash, and Windows' file locks."""

import os
import shutil
import stat
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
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


def replace_bytes(path: Path, data: bytes) -> None:
    """Readers see the old data or the new, whole. The caller is the file's only writer."""
    draft = path.with_name(f".{path.name}.new")
    try:
        with open(draft, "wb", opener=partial(os.open, mode=0o600)) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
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
