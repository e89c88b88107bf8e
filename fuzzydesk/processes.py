"""What the standard library lacks for being a well-behaved process."""

import ctypes
import os
import signal
import sys

_PR_SET_PDEATHSIG = 1
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8
_libc = ctypes.CDLL(None) if sys.platform == "linux" else None
_prctl, _mallopt, _malloc_trim = (
    getattr(_libc, name, None) for name in ("prctl", "mallopt", "malloc_trim")
)


def end_with_parent() -> None:
    """Works on Linux even while a parser is stuck holding the interpreter's lock."""
    if _prctl and sys.platform == "linux":
        _prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)


def use_one_heap() -> None:
    """Before threads start. glibc would give each its own, out of `give_back_memory`'s reach."""
    if _mallopt:
        _mallopt(_M_ARENA_MAX, 1)


def keep_freed_memory() -> None:
    """Until `give_back_memory`. glibc would return each large array, and fault it in again."""
    if _mallopt:
        _mallopt(_M_TRIM_THRESHOLD, 1 << 28)
        _mallopt(_M_MMAP_THRESHOLD, 1 << 25)


def give_back_memory() -> None:
    if _malloc_trim:
        _malloc_trim(0)


def outside_environment() -> dict[str, str]:
    """For other programs, which must not load the libraries that a frozen fuzzydesk brings."""
    if not getattr(sys, "frozen", False):
        return dict(os.environ)
    own = ("LD_LIBRARY_PATH", "QT_PLUGIN_PATH", "QML2_IMPORT_PATH")
    environment = {name: value for name, value in os.environ.items() if name not in own}
    if original := os.environ.get("LD_LIBRARY_PATH_ORIG"):
        environment["LD_LIBRARY_PATH"] = original
    return environment
