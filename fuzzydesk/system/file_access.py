"""Reading a user's file without getting in their way."""

import os
import sys
from typing import IO

_OFFLINE, _RECALL_ON_OPEN, _RECALL_ON_READ = 0x1000, 0x40000, 0x400000  # Windows attributes
_HIDDEN, _JUNCTION = 0x2, 0xA0000003
_SHORT_PATH = 240
_DATALESS = 0x40000000  # a macOS flag


def is_placeholder(path: str, status: os.stat_result) -> bool:
    """Whether it stands for a file in the cloud, which opening it would download."""
    return is_dataless(status) or path.endswith(".icloud")


def icloud_stub(path: str) -> str:
    """What iCloud leaves in the place of a file that it evicts."""
    folder, name = os.path.split(path)
    return os.path.join(folder, f".{name}.icloud")


def evicted_file(stub: str) -> str | None:
    """The other way round; None if this is no such stub."""
    if not stub.endswith(".icloud"):
        return None
    folder, name = os.path.split(stub)
    return os.path.join(folder, name.removeprefix(".").removesuffix(".icloud"))


def is_dataless(status: os.stat_result) -> bool:
    attributes = getattr(status, "st_file_attributes", 0)
    recalled = attributes & (_OFFLINE | _RECALL_ON_OPEN | _RECALL_ON_READ)
    return bool(recalled or getattr(status, "st_flags", 0) & _DATALESS)


def is_hidden_or_link(folder: os.stat_result) -> bool:
    """What Windows marks with attributes, and other systems with a dot or a link."""
    hidden = getattr(folder, "st_file_attributes", 0) & _HIDDEN
    return bool(hidden) or getattr(folder, "st_reparse_tag", 0) == _JUNCTION


def system_path(path: str) -> str:
    """An absolute path in the form that lets Windows take more than 260 characters."""
    if sys.platform != "win32" or len(path) < _SHORT_PATH:
        return path
    return rf"\\?\UNC{path[1:]}" if path.startswith("\\\\") else rf"\\?\{path}"


def open_shared(path: str) -> IO[bytes]:
    """While it is open, others can still write, replace or delete the file."""
    if sys.platform != "win32":
        return open(path, "rb")
    import _winapi
    import msvcrt

    share_all = 0x7
    handle = _winapi.CreateFile(
        system_path(path), _winapi.GENERIC_READ, share_all, 0, _winapi.OPEN_EXISTING, 0, 0
    )
    return open(msvcrt.open_osfhandle(handle, os.O_RDONLY), "rb")
