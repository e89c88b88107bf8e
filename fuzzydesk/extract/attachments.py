"""Copies of attachments and archive entries, protected as a mail program or browser would."""

import ctypes
import os
import re
import sys
import tempfile
import time
from pathlib import Path

from fuzzydesk.extract.members import copy_member
from fuzzydesk.system.file_access import SHORT_PATH

_NOT_IN_NAMES = re.compile(r'[\x00-\x1f<>:"/\\|?*]')


def take_out(path: str, member: str, message: int, folder: Path) -> tuple[Path, bool]:
    """A read-only copy below `folder`, and whether the system knows not to trust it."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    name = _NOT_IN_NAMES.sub("_", member.rpartition("/")[2]).rstrip(". ")
    room = max(40, SHORT_PATH - 12 - len(str(folder))) if sys.platform == "win32" else 200
    name = name.encode()[-room:].decode(errors="ignore") or "unnamed"
    copy = Path(tempfile.mkdtemp(dir=folder), name)
    try:
        copy_member(path, member, copy, message)
    except Exception as error:  # it has changed since it was indexed, or was never readable
        raise OSError(f"{member} could not be taken out of {path}.") from error
    marked = mark_as_untrusted(copy)
    copy.chmod(0o400)  # edits to this copy would be lost
    return copy, marked


def mark_as_untrusted(file: Path, system: str = sys.platform) -> bool:
    """Office then blocks its macros, and the system asks before running it. Linux has no mark."""
    if system == "win32":
        try:
            Path(f"{file}:Zone.Identifier").write_bytes(b"[ZoneTransfer]\r\nZoneId=3\r\n")
        except OSError:  # as on FAT, which has no such streams
            return False
    elif system == "darwin":
        value = b"0081;%08x;fuzzydesk;" % int(time.time())  # flags, time, program, and no event
        size, name = ctypes.c_size_t(len(value)), b"com.apple.quarantine"
        return ctypes.CDLL(None).setxattr(os.fsencode(file), name, value, size, 0, 0) == 0
    return True
