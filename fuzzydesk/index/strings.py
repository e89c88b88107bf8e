"""Lists of strings as arrays, and searching in them."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from fuzzydesk.arrays import NO_INTS, Ints, find_all, take_rows
from fuzzydesk.index.arrayfile import Arrays, checked, narrow

_SMALL = 100_000  # bytes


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
        self._arrays = arrays

    @cached_property
    def _data(self) -> memoryview:
        return self._arrays["data"].data

    @cached_property
    def _offsets(self) -> Ints:
        return self._arrays["bounds"]

    @cached_property
    def _haystack(self) -> Haystack:
        return Haystack(self._arrays["data"])

    @staticmethod
    def pack(strings: Iterable[str]) -> Arrays:
        joined = "\0".join([*strings, ""]).encode("utf-8", "surrogatepass")
        data = np.frombuffer(joined, np.uint8)
        return {"data": data, "bounds": narrow(np.append(0, np.flatnonzero(data == 0) + 1))}

    def __len__(self) -> int:
        return len(checked(self._arrays, "bounds")) - 1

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
