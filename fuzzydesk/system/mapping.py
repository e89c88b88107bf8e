"""A file mapped for reading, without a descriptor that stays open.

Python's own map keeps one until 3.13, and macOS allows a process only 256 by default.
"""

import ctypes
import mmap
import os
import sys
import weakref
from ctypes import c_int, c_long, c_size_t, c_void_p
from typing import IO

if sys.platform == "win32":

    class MappedFile:
        def __init__(self, file: IO[bytes]) -> None:
            self.data = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))

        def release(self, start: int = 0, size: int | None = None) -> None:
            """Windows trims a process's pages by itself."""

else:
    _libc = ctypes.CDLL(None, use_errno=True)
    _libc.mmap.argtypes = [c_void_p, c_size_t, c_int, c_int, c_int, c_long]
    _libc.mmap.restype = c_void_p
    _libc.munmap.argtypes = [c_void_p, c_size_t]
    _libc.madvise.argtypes = [c_void_p, c_size_t, c_int]
    _FAILED = c_void_p(-1).value

    class MappedFile:
        def __init__(self, file: IO[bytes]) -> None:
            """The map lasts for as long as any view of `data` does."""
            size = os.fstat(file.fileno()).st_size
            address = _libc.mmap(None, size, mmap.PROT_READ, mmap.MAP_SHARED, file.fileno(), 0)
            if address == _FAILED:
                raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()), file.name)
            memory = (ctypes.c_ubyte * size).from_address(address)
            # Not at exit, when other threads may still read it.
            weakref.finalize(memory, _libc.munmap, address, size).atexit = False
            self.data, self._address = memoryview(memory).cast("B").toreadonly(), address

        def release(self, start: int = 0, size: int | None = None) -> None:
            """Takes its pages out of this process's memory until they are read again."""
            address = self._address + start - start % mmap.PAGESIZE
            _libc.madvise(address, len(self.data) if size is None else size, mmap.MADV_DONTNEED)
