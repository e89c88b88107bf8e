"""Finds any text in UTF-8. Much of that gets an index of the trigrams at its even offsets.

data               the bytes
trigram_places     each even offset, halved, by the key of the three bytes there
trigram_offsets    CSR offsets into those, by key
"""

from functools import cached_property

import numpy as np

from fuzzydesk.arrays import NO_INTS, Ints, offsets_of, sort_pairs
from fuzzydesk.index.arrayfile import Arrays, checked, narrow

INDEXED_FROM = 150_000  # bytes
_SMALL = 20_000
_BITS, _MASK = 5, 31  # of each byte, in a key


def index_trigrams(data: Ints) -> Arrays:
    if len(data) < INDEXED_FROM:
        return {}
    low = np.append(data & _MASK, np.zeros(2, np.uint8)).astype(np.uint16)
    keys = (low[:-2:2] << _BITS | low[1:-1:2]) << _BITS | low[2::2]
    places = sort_pairs(keys, np.arange(len(keys))).astype(np.uint32)
    offsets = offsets_of(np.bincount(keys, minlength=1 << 3 * _BITS))
    return {"trigram_places": places, "trigram_offsets": narrow(offsets)}


class Haystack:
    def __init__(self, arrays: Arrays) -> None:
        self._arrays, self._data = arrays, arrays["data"]
        self._is_indexed = "trigram_places" in arrays
        if self._is_indexed:
            self._places, self._offsets = (
                checked(arrays, "trigram_places"),
                arrays["trigram_offsets"].data,
            )

    def find_all(self, text: str) -> Ints:
        """The offsets at which it starts, ascending."""
        needle, data = text.encode("utf-8", "surrogatepass"), self._data
        # Most searches find nothing, and a small `bytes` says so sooner than NumPy starts.
        if (end := len(data) - len(needle) + 1) <= 0 or (
            len(data) < _SMALL and needle not in self._copy
        ):
            return NO_INTS
        if self._is_indexed and len(needle) > 2:
            if not len(likely := self._likely(needle)):
                return NO_INTS
            likely = likely[(likely >= 0) & (likely < end)]
        else:
            likely = (
                (data[:end] == needle[0]) & (data[len(needle) - 1 :] == needle[-1])
            ).nonzero()[0]
        if len(needle) > 2 and len(likely):
            windows = np.ndarray(end, f"S{len(needle)}", data, strides=1)
            likely = likely[windows[likely] == needle]
            likely.sort()
        return likely

    def _likely(self, needle: bytes) -> Ints:
        """For a start at an even offset and at an odd one, where its rarest trigram is."""
        low, offsets, found = [it & _MASK for it in needle], self._offsets, [NO_INTS]
        for parity in (0, 1):
            options = []
            for at in range(parity, len(needle) - 1, 2):
                key = (low[at] << _BITS | low[at + 1]) << _BITS
                # At its end, two bytes stand for all trigrams that begin so.
                first, last = (key + low[at + 2],) * 2 if at + 2 < len(low) else (key, key + _MASK)
                options.append((offsets[last + 1] - offsets[first], offsets[first], at))
            size, start, at = min(options)
            if size:
                found.append(2 * self._places.between(start, start + size).astype(np.intp) - at)
        return np.concatenate(found)

    @cached_property
    def _copy(self) -> bytes:
        return self._data.tobytes()
