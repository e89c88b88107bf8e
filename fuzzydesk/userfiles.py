"""Reading a user's file without getting in their way."""

import os
import sys
from typing import IO

_OFFLINE, _RECALL_ON_OPEN, _RECALL_ON_READ = 0x1000, 0x40000, 0x400000  # Windows attributes
_DATALESS = 0x40000000  # a macOS flag


def is_placeholder(path: str, status: os.stat_result) -> bool:
    """Whether it stands for a file in the cloud, which opening it would download."""
    attributes = getattr(status, "st_file_attributes", 0)
    return bool(
        attributes & (_OFFLINE | _RECALL_ON_OPEN | _RECALL_ON_READ)
        or getattr(status, "st_flags", 0) & _DATALESS
        or path.endswith(".icloud")
    )


def open_shared(path: str) -> IO[bytes]:
    """While it is open, others can still write, replace or delete the file."""
    if sys.platform != "win32":
        return open(path, "rb")
    import _winapi
    import msvcrt

    share_all = 0x7
    handle = _winapi.CreateFile(
        path, _winapi.GENERIC_READ, share_all, 0, _winapi.OPEN_EXISTING, 0, 0
    )
    return open(msvcrt.open_osfhandle(handle, os.O_RDONLY), "rb")
