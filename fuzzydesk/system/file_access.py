"""Reading a user's file without getting in their way."""

import ctypes
import io
import os
import stat
import sys
from contextlib import suppress
from typing import IO

_OFFLINE, _RECALL_ON_OPEN, _RECALL_ON_READ = 0x1000, 0x40000, 0x400000  # Windows attributes
_JUNCTION = 0xA0000003
_LONG = "\\\\?\\"
_READ_AHEAD = 131_072  # bytes
SHORT_PATH = 240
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


def is_in_the_cloud(folder: str) -> bool:
    """Even looking for one name in such a folder has its listing downloaded."""
    with suppress(OSError):
        return is_dataless(os.lstat(system_path(folder)))
    return False


def is_marked_hidden(status: os.stat_result) -> bool:
    """By an attribute, as Windows and macOS can, and not by a dot."""
    flags = getattr(status, "st_flags", 0) & stat.UF_HIDDEN
    return bool(flags or getattr(status, "st_file_attributes", 0) & stat.FILE_ATTRIBUTE_HIDDEN)


def is_junction(folder: os.stat_result) -> bool:
    """A link that Windows shows as a folder."""
    return getattr(folder, "st_reparse_tag", 0) == _JUNCTION


def system_path(path: str) -> str:
    """An absolute path in the form that lets Windows take more than 260 characters."""
    if sys.platform != "win32" or len(path) < SHORT_PATH or path.startswith(_LONG):
        return path
    return rf"{_LONG}UNC{path[1:]}" if path.startswith("\\\\") else _LONG + path


def path_for_programs(path: str) -> str:
    """Most on Windows take no long path in any form, but they do take its folders' 8.3 names.

    On a drive without such names it stays as it is.
    """
    if sys.platform == "win32" and len(path) >= SHORT_PATH:
        for shortened, kept in (os.path.split(path), (path, "")):
            buffer = ctypes.create_unicode_buffer(len(path) + 16)
            ctypes.windll.kernel32.GetShortPathNameW(system_path(shortened), buffer, len(buffer))
            short = buffer.value.replace(f"{_LONG}UNC", "\\").removeprefix(_LONG)
            if short and len(short) + len(kept) < SHORT_PATH:
                return os.path.join(short, kept) if kept else short
    return path


def read_ahead(path: str) -> None:
    """Has the disk start on a file that is wanted soon. Small files mostly cost waiting for it."""
    if sys.platform == "linux":
        with suppress(OSError):
            descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK | os.O_NOFOLLOW)
            try:
                os.posix_fadvise(descriptor, 0, _READ_AHEAD, os.POSIX_FADV_WILLNEED)
            finally:
                os.close(descriptor)


def open_shared(path: str) -> IO[bytes]:
    """While it is open, others can still write, replace or delete the file."""
    if sys.platform != "win32":
        return open(path, "rb", io.DEFAULT_BUFFER_SIZE)  # with a size, it asks no `isatty`
    import msvcrt

    # Not `_winapi.CreateFile`, which garbles names that are not ASCII before 3.11.8 and 3.12.2.
    create = ctypes.WinDLL("kernel32", use_last_error=True).CreateFileW
    create.restype = ctypes.c_ssize_t
    read, share_all, existing = 0x80000000, 0x7, 3
    if (handle := create(system_path(path), read, share_all, None, existing, 0, None)) == -1:
        raise ctypes.WinError(ctypes.get_last_error())
    return open(msvcrt.open_osfhandle(handle, os.O_RDONLY), "rb")
