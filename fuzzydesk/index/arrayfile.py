"""Named arrays in one checksummed, memory-mapped file.

Layout: the arrays, each aligned to 8 bytes; a JSON directory; its length; an XXH3 of all that.
"""

import json
import mmap
import os
import sys
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64

from fuzzydesk.arrays import NO_INTS, Ints, find_all, take_rows
from fuzzydesk.system.durable import patiently

Arrays = Mapping[str, NDArray[Any]]
# An array that is too large for memory comes in pieces of one type, and there is at least one.
Writable = Mapping[str, NDArray[Any] | Iterator[NDArray[Any]]]
Value = TypeVar("Value")

_READ_SIZE = 1 << 20
_SMALL = 100_000  # bytes


class UnusableIndexError(Exception):
    """Opening an `IndexWriter` puts it right."""


class DamagedIndexError(UnusableIndexError):
    """An index file is not as it was written."""


def write_arrays(path: Path, arrays: Writable) -> None:
    checksum = xxh3_64()
    directory = {}
    with path.open("xb") as file:

        def write(data: bytes | memoryview) -> None:
            checksum.update(data)
            file.write(data)

        for name, array in arrays.items():
            start, length = file.tell(), 0
            for piece in [array] if isinstance(array, np.ndarray) else array:
                write(np.ascontiguousarray(piece).data)
                length += len(piece)
                directory[name] = (piece.dtype.str, length, start)
            write(bytes(-file.tell() % 8))
        listing = json.dumps(directory).encode()
        write(listing + len(listing).to_bytes(8, "little"))
        file.write(checksum.digest())
        file.flush()
        os.fsync(file.fileno())


def verify(path: Path) -> None:
    # Reading through a buffer, not the map, keeps the file out of this process's memory.
    checksum = xxh3_64()
    with patiently(lambda: path.open("rb", buffering=0)) as file:
        left = os.fstat(file.fileno()).st_size - checksum.digest_size
        while left > 0 and (data := file.read(min(left, _READ_SIZE))):
            checksum.update(data)
            left -= len(data)
        if file.read() != checksum.digest():
            raise DamagedIndexError(f"{path.name} fails its checksum")


def read_arrays(path: Path) -> Arrays:
    verify(path)
    with path.open("rb") as file:
        data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    size = int.from_bytes(data[-16:-8], "little")
    directory = json.loads(data[-16 - size : -16])
    return {name: np.frombuffer(data, *place) for name, place in directory.items()}


def release(array: NDArray[Any], whole_file: bool = False) -> None:
    """Takes a mapped array's pages out of this process's memory until they are read again."""
    if (
        sys.platform != "win32"
        and isinstance(view := array.base, memoryview)
        and isinstance(view.obj, mmap.mmap)
    ):
        start = array.ctypes.data - np.frombuffer(view, np.uint8).ctypes.data
        span = () if whole_file else (start - start % mmap.PAGESIZE, array.nbytes)
        view.obj.madvise(mmap.MADV_DONTNEED, *span)


def nested(prefix: str, arrays: Mapping[str, Value]) -> dict[str, Value]:
    """Puts `prefix.` before each name. `section` takes those arrays out again."""
    return {f"{prefix}.{name}": array for name, array in arrays.items()}


def section(prefix: str, arrays: Arrays) -> Arrays:
    start = f"{prefix}."
    return {name.removeprefix(start): arrays[name] for name in arrays if name.startswith(start)}


def narrow(numbers: Ints) -> Ints:
    """In the smallest type that holds them, but never uint64, which mixes badly with int64."""
    top = int(numbers.max(initial=0))
    return numbers.astype(np.min_scalar_type(top) if top < 1 << 32 else np.int64, copy=False)


class Haystack:
    """UTF-8 to search in."""

    def __init__(self, data: Ints) -> None:
        self._data = data

    def find_all(self, text: str) -> Ints:
        needle = text.encode("utf-8", "surrogatepass")
        # Most searches find nothing, and a small `bytes` says so sooner than NumPy starts.
        if len(self._data) < _SMALL and needle not in self._copy:
            return NO_INTS
        return find_all(self._data, needle)

    @cached_property
    def _copy(self) -> bytes:
        return self._data.tobytes()


class Strings:
    """A list of strings without NUL, which may be file names that are not valid Unicode."""

    def __init__(self, arrays: Arrays) -> None:
        self._data = arrays["data"].data
        self._offsets = arrays["bounds"]
        self._haystack = Haystack(arrays["data"])
        self.nbytes = self._data.nbytes

    @staticmethod
    def pack(strings: Iterable[str]) -> Arrays:
        joined = "\0".join([*strings, ""]).encode("utf-8", "surrogatepass")
        data = np.frombuffer(joined, np.uint8)
        return {"data": data, "bounds": narrow(np.append(0, np.flatnonzero(data == 0) + 1))}

    def __len__(self) -> int:
        return len(self._offsets) - 1

    def __getitem__(self, index: int) -> str:
        start, stop = self._offsets[index : index + 2].tolist()
        return str(self._data[start : stop - 1], "utf-8", "surrogatepass")

    def sizes(self, indices: Ints) -> Ints:
        """In bytes."""
        return self._offsets[indices + 1].astype(np.int64) - self._offsets[indices] - 1

    def take(self, indices: Ints) -> list[str]:
        chosen = np.frombuffer(self._data, np.uint8)[take_rows(self._offsets, indices)[0]]
        return str(chosen.data, "utf-8", "surrogatepass").split("\0")[:-1]

    def between(self, start: int, stop: int) -> list[str]:
        offsets = self._offsets.item
        return str(self._data[offsets(start) : offsets(stop)], "utf-8", "surrogatepass").split(
            "\0"
        )[:-1]

    def containing(self, text: str) -> Ints:
        """Indices, ascending. A NUL at the end of `text` stands for the end of a string."""
        if not len(found := self._haystack.find_all(text)):
            return found
        return np.unique(self._offsets.searchsorted(found.astype(self._offsets.dtype), "right")) - 1

    def to_list(self) -> list[str]:
        return str(self._data, "utf-8", "surrogatepass").split("\0")[:-1]
