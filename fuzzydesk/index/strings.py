"""Lists of strings as arrays, and searching in them."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from fuzzydesk.arrays import Ints, run_lengths, take_rows
from fuzzydesk.index.arrayfile import Arrays, checked, narrow
from fuzzydesk.index.haystack import Haystack


class Strings:
    """A list of strings without NUL, which may be file names that are not valid Unicode."""

    def __init__(self, arrays: Arrays) -> None:
        """One string is read by its own blocks; all else checks the whole arrays first."""
        self._arrays = arrays
        self._some_data, self._some_offsets = checked(arrays, "data"), checked(arrays, "bounds")

    @cached_property
    def _data(self) -> memoryview:
        return self._arrays["data"].data

    @cached_property
    def _offsets(self) -> Ints:
        return self._arrays["bounds"]

    @cached_property
    def _haystack(self) -> Haystack:
        return Haystack(self._arrays)

    @staticmethod
    def pack(strings: Iterable[str]) -> Arrays:
        joined = "\0".join([*strings, ""]).encode("utf-8", "surrogatepass")
        data = np.frombuffer(joined, np.uint8)
        return {"data": data, "bounds": narrow(np.append(0, np.flatnonzero(data == 0) + 1))}

    def __len__(self) -> int:
        return len(self._some_offsets) - 1

    def __getitem__(self, index: int) -> str:
        start, stop = self._some_offsets.item(index), self._some_offsets.item(index + 1) - 1
        if start == stop:
            return ""
        return str(self._some_data.between(start, stop).data, "utf-8", "surrogatepass")

    def sizes(self, indices: Ints) -> Ints:
        """In bytes."""
        return self._offsets[indices + 1].astype(np.int64) - self._offsets[indices] - 1

    def take(self, indices: Ints) -> list[str]:
        if len(indices) > len(self._offsets) // 4:  # gathering bytes would cost more
            return list(map(self.to_list().__getitem__, indices.tolist()))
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
        return (
            run_lengths(self._offsets.searchsorted(found.astype(self._offsets.dtype), "right"))[0]
            - 1
        )

    def to_list(self) -> list[str]:
        return str(self._data, "utf-8", "surrogatepass").split("\0")[:-1]
