"""The memory policy. It tunes the garbage collector, and glibc's allocator where there is one.

Freed memory is kept, as faulting it in again for each batch or query is slow. The worker gives it
back around each `peak`, so that two peaks never add up. The window stays open all day, and gives it
back within a second of a search.

Pages of the mapped index files count as a process's memory too: see `Snapshot.release`.
"""

import ctypes
import gc
import mmap
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from importlib import import_module
from types import ModuleType

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8
_libc = ctypes.CDLL(None) if sys.platform == "linux" else None
_mallopt, _malloc_trim = (getattr(_libc, name, None) for name in ("mallopt", "malloc_trim"))


def set_up() -> None:
    """Before threads start: each would get an arena of its own, which `trim` does not shrink."""
    if _mallopt:
        _mallopt(_M_ARENA_MAX, 1)
        _mallopt(_M_TRIM_THRESHOLD, 1 << 28)
        _mallopt(_M_MMAP_THRESHOLD, 1 << 25)


def collect_rarely() -> None:
    """For every process: indexing makes millions of objects, and hardly a cycle."""
    gc.set_threshold(50_000)


def load(module: str) -> ModuleType:
    """A large import. What it makes stays for good, so no collection need look at that."""
    if module not in sys.modules:
        gc.disable()
        try:
            import_module(module)
            gc.freeze()
        finally:
            gc.enable()
    return sys.modules[module]


def resident() -> int:
    """In bytes; 0 but on Linux, which alone leaves the pages of mapped files with a process."""
    if sys.platform == "linux":
        with suppress(OSError):
            return int(os.pread(_statm(), 200, 0).split()[1]) * mmap.PAGESIZE
    return 0


@cache
def _statm() -> int:
    """Kept open, as a search asks many times."""
    return os.open("/proc/self/statm", os.O_RDONLY)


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
