"""A hash of a file's two ends, to be sure of a rename without reading it all."""

import os
from contextlib import suppress
from typing import IO

from xxhash import xxh3_64_intdigest

from fuzzydesk.system.file_access import is_placeholder, open_shared, system_path

_ENDS = 32_768  # bytes


def fingerprint(path: str) -> int:
    """0 on failure."""
    try:
        if is_placeholder(path, os.lstat(system_path(path))):
            return 0
        with open_shared(path) as file:
            return fingerprint_of(file)
    except OSError:
        return 0


def fingerprint_of(file: IO[bytes]) -> int:
    """It is at its start, before and after."""
    try:
        data = file.read(_ENDS)
        if len(data) == _ENDS:
            file.seek(-_ENDS, os.SEEK_END)
            data += file.read(_ENDS)
    except OSError:
        return 0
    finally:
        with suppress(OSError):
            file.seek(0)
    return xxh3_64_intdigest(data)
