"""Array types, and the few operations on ragged data that NumPy lacks.

Ragged data is kept as in a CSR matrix: the rows one after another, and `offsets` that delimit them.
The rows [a, b], [] and [c] are the values [a, b, c] with the offsets [0, 2, 2, 3].
"""

from collections import defaultdict
from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Bools = NDArray[np.bool_]

NO_INTS: Ints = np.empty(0, np.int64)
NO_FLOATS: Floats = np.empty(0)


@dataclass(frozen=True, slots=True)
class Sparse:
    """A value for some documents, in ascending order, and 0 for all others."""

    docs: Ints
    values: Floats

    @classmethod
    def empty(cls) -> "Sparse":
        return cls(NO_INTS, NO_FLOATS)

    @classmethod
    def of(cls, dense: Floats) -> "Sparse":
        docs = np.flatnonzero(dense != 0)
        return cls(docs, dense[docs])

    @classmethod
    def highest(cls, docs: Ints, values: Floats) -> "Sparse":
        """Each document's highest value, from any number in any order."""
        distinct, places = np.unique(docs, return_inverse=True)
        result = np.zeros(len(distinct))
        np.maximum.at(result, places, values)
        return cls(distinct, result)

    def dense(self, size: int) -> Floats:
        result = np.zeros(size)
        result[self.docs] = self.values
        return result

    def at(self, docs: Ints) -> Floats:
        """`docs` are ascending, each once."""
        if docs is self.docs:
            return self.values
        if len(docs) > len(self.docs):  # search for the fewer values among the more
            places, found = locate(docs, self.docs)
            result = np.zeros(len(docs))
            result[places[found]] = self.values[found]
            return result
        places, found = locate(self.docs, docs)
        result = np.zeros(len(docs))
        result[found] = self.values[places[found]]
        return result


def locate(ascending: Ints, wanted: Ints) -> tuple[Ints, Bools]:
    """Binary search: the index of each wanted value, and whether it was found there."""
    if not len(ascending):
        return np.zeros(len(wanted), np.int64), np.zeros(len(wanted), bool)
    places = np.minimum(ascending.searchsorted(wanted), len(ascending) - 1)
    return places, ascending[places] == wanted


def sums(groups: Ints, values: Floats, size: int = 0) -> Floats:
    """Each group's total."""
    return np.bincount(groups, values, size).astype(float, copy=False)


def offsets_of(sizes: Ints) -> Ints:
    """[2, 0, 1] → [0, 2, 2, 3]"""
    offsets = np.zeros(len(sizes) + 1, np.int64)
    np.cumsum(sizes, out=offsets[1:])
    return offsets


def row_ids(offsets: Ints) -> Ints:
    """The row of each value: [0, 2, 2, 3] → [0, 0, 2]"""
    return np.repeat(np.arange(len(offsets) - 1, dtype=np.int32), np.diff(offsets))


def ranges(starts: Ints, sizes: Ints) -> Ints:
    """All of `range(start, start + size)`, one after another."""
    offsets = offsets_of(sizes)
    return np.repeat(starts - offsets[:-1], sizes) + np.arange(offsets[-1])


def take_rows(offsets: Ints, chosen: Ints) -> tuple[Ints, Ints]:
    """Where the values of the chosen rows are, and the size of each of those rows."""
    starts = offsets[chosen].astype(np.int64)
    sizes = offsets[chosen + 1].astype(np.int64) - starts
    return ranges(starts, sizes), sizes


def run_lengths(ascending: Ints) -> tuple[Ints, Ints]:
    """The distinct values of a sorted array, and how often each occurs."""
    first = np.ones(len(ascending), bool)
    np.not_equal(ascending[1:], ascending[:-1], out=first[1:])
    starts = np.flatnonzero(first)
    return ascending[starts], np.diff(starts, append=len(ascending))


def sort_pairs(major: Ints, minor: Ints) -> NDArray[np.uint64]:
    """Sorts pairs of 32-bit numbers as single keys, many times faster than `lexsort`."""
    keys = major.astype(np.uint64)
    keys <<= 32
    keys |= minor.astype(np.uint32, copy=False)
    keys.sort()
    return keys


def largest(values: Floats, limit: int) -> Ints:
    """Indices of the largest positive values, largest first. Ties go to the lower index."""
    least = np.partition(values, -limit)[-limit] if len(values) > limit else 0
    chosen = np.flatnonzero(values >= least if least > 0 else values > 0)
    return chosen[np.argsort(-values[chosen], kind="stable")[:limit]]


def largest_in_groups(groups: Ints, values: Floats, ties: Ints, limit: int) -> Ints:
    """Indices of each group's largest values, by group and then largest first.

    Values are positive. Among equal ones, the lower number in `ties` goes first.
    """
    if not len(groups):
        return NO_INTS
    descending = ~values.astype(np.float32).view(np.uint32)
    sizes = np.bincount(groups)
    last = np.maximum(offsets_of(sizes)[:-1] + np.minimum(sizes, limit) - 1, 0)
    threshold = sort_pairs(groups, descending)[last].astype(np.uint32)
    # The fast sort has found each group's threshold; only what passes it needs the slow one.
    chosen = np.flatnonzero(descending <= threshold[groups])
    chosen = chosen[np.argsort(ties[chosen], kind="stable")]
    keys = (groups[chosen].astype(np.uint64) << 32) | descending[chosen]
    chosen = chosen[np.argsort(keys, kind="stable")]
    sizes = np.bincount(groups[chosen])
    return chosen[ranges(offsets_of(sizes)[:-1], np.minimum(sizes, limit))]


def concatenate(arrays: list[NDArray[Any]], empty: type = np.int64) -> NDArray[Any]:
    """Like NumPy's, but no arrays give an empty one of this type."""
    return np.concatenate(arrays) if arrays else np.empty(0, empty)


def find_all(data: Ints, needle: bytes) -> Ints:
    """Where it starts in an array of bytes."""
    end = len(data) - len(needle) + 1
    if end <= 0:
        return NO_INTS
    found = np.flatnonzero((data[:end] == needle[0]) & (data[len(needle) - 1 :] == needle[-1]))
    for offset in range(1, len(needle) - 1):
        found = found[data[found + offset] == needle[offset]] if len(found) else found
    return found


def numbering() -> defaultdict[str, int]:
    """Gives each new key the next number, from 0."""
    return defaultdict(count().__next__)
