"""The memory policy. It tunes glibc's allocator, and does nothing on other systems.

The worker keeps freed memory while it inverts batch after batch, as faulting it in again is slow.
It gives that back around each `peak`, so that two peaks never add up. The window stays open all
day, and gives back after each search. A command is soon over, and does neither.

Pages of the mapped index files count as a process's memory too: see `Snapshot.release`.
"""

import ctypes
import sys
from collections.abc import Iterator
from contextlib import contextmanager

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8
_libc = ctypes.CDLL(None) if sys.platform == "linux" else None
_mallopt, _malloc_trim = (getattr(_libc, name, None) for name in ("mallopt", "malloc_trim"))


def set_up(keep_freed: bool) -> None:
    """Before threads start: each would get an arena of its own, which `trim` does not shrink."""
    if _mallopt:
        _mallopt(_M_ARENA_MAX, 1)
        if keep_freed:
            _mallopt(_M_TRIM_THRESHOLD, 1 << 28)
            _mallopt(_M_MMAP_THRESHOLD, 1 << 25)


def trim() -> None:
    if _malloc_trim:
        _malloc_trim(0)


@contextmanager
def peak() -> Iterator[None]:
    """Around work that needs much memory for a short time."""
    trim()
    try:
        yield
    finally:
        trim()
