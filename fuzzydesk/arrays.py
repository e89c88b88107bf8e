"""Array types, and the few operations on ragged data that NumPy lacks.

Ragged data is kept as in a CSR matrix: the rows one after another, and `offsets` that delimit them.
The rows [a, b], [] and [c] are the values [a, b, c] with the offsets [0, 2, 2, 3].
"""

from collections import defaultdict
from dataclasses import dataclass
from itertools import count, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Bools = NDArray[np.bool_]

NO_INTS: Ints = np.empty(0, np.int64)
NO_FLOATS: Floats = np.empty(0)

_WINDOW = 1 << 19
_SEARCH_COST = 10  # one binary search, in values that could be marked instead


@dataclass(frozen=True, slots=True)
class Sparse:
    """A value for some documents, in ascending order, and 0 for all others."""

    docs: Ints
    values: Floats

    @classmethod
    def empty(cls) -> "Sparse":
        return cls(NO_INTS, NO_FLOATS)

    @classmethod
    def highest(cls, docs: Ints, values: Floats) -> "Sparse":
        """Each document's highest value, from any number in any order."""
        if not len(docs):
            return cls.empty()
        order = docs.argsort(kind="stable")  # quick for runs that are in order
        starts = run_offsets(docs := docs[order])[:-1]
        return cls(docs[starts], np.maximum.reduceat(values[order], starts).astype(float))

    def at(self, docs: Ints) -> Floats:
        """`docs` are ascending, each once."""
        if docs is self.docs:
            return self.values
        places, rows = intersect(docs, self.docs)
        result = np.zeros(len(docs))
        result[places] = self.values[rows]
        return result


def intersect(one: Ints, other: Ints) -> tuple[Ints, Ints]:
    """Where the values that two ascending arrays share are in each."""
    if not len(one) or not len(other):
        return NO_INTS, NO_INTS
    if len(one) > len(other):  # search for the fewer values among the more
        return intersect(other, one)[::-1]
    places = other.searchsorted(one)
    found = (other.take(places, mode="clip") == one).nonzero()[0]
    return found, places[found]


def locate(ascending: Ints, wanted: Ints) -> tuple[Ints, Bools]:
    """Binary search: the index of each wanted value, and whether it was found there."""
    if not len(ascending):
        return np.zeros(len(wanted), np.int64), np.zeros(len(wanted), bool)
    places = ascending[:-1].searchsorted(wanted)
    return places, ascending[places] == wanted


def shared(one: Ints, other: Ints) -> Bools:
    """Which values of one ascending array the other has."""
    found = np.zeros(len(one), bool)
    if min(len(one), len(other)) * _SEARCH_COST < max(len(one) + len(other), _WINDOW // 8):
        found[intersect(one, other)[0]] = True
        return found
    # Between two long ones, marking a window of values at a time is quicker than searching.
    starts = np.arange(one.item(0), one.item(-1) + _WINDOW + 1, _WINDOW)
    spans = (pairwise(it.searchsorted(starts.astype(it.dtype)).tolist()) for it in (one, other))
    for start, (a, b), (c, d) in zip(starts.tolist(), *spans, strict=False):
        marks = np.zeros(_WINDOW, bool)
        marks[np.subtract(other[c:d], start, dtype=np.intp)] = True
        found[a:b] = marks.take(np.subtract(one[a:b], start, dtype=np.intp))
    return found


def among(wanted: Ints, hashes: Ints) -> Ints:
    """The indices of those hashes that are wanted, ascending. A table of 16 bits rules most out."""
    table = np.zeros(1 << 16, bool)
    table[wanted.astype(np.uint16)] = True
    likely = table.take(hashes.astype(np.uint16)).nonzero()[0]
    return likely[locate(np.sort(wanted), hashes[likely])[1]]


def sums(groups: Ints, values: Floats, size: int = 0) -> Floats:
    """Each group's total."""
    return np.bincount(groups, values, size).astype(float, copy=False)


def offsets_of(sizes: Ints | Bools) -> Ints:
    """[2, 0, 1] → [0, 2, 2, 3]"""
    offsets = np.zeros(len(sizes) + 1, np.int64)
    sizes.cumsum(out=offsets[1:])
    return offsets


def row_ids(offsets: Ints) -> Ints:
    """The row of each value: [0, 2, 2, 3] → [0, 0, 2]"""
    return np.arange(len(offsets) - 1, dtype=np.int32).repeat(offsets[1:] - offsets[:-1])


def ranges(starts: Ints, sizes: Ints) -> Ints:
    """All of `range(start, start + size)`, one after another."""
    sizes = sizes.astype(np.intp, copy=False)
    found = (starts - sizes.cumsum() + sizes).repeat(sizes)
    found += np.arange(len(found))
    return found


def cuts(offsets: Ints, size: int) -> list[int]:
    """Cuts ragged data into stretches of whole rows with about so many values."""
    inner = offsets.searchsorted(np.arange(size, offsets.item(-1), size))
    return sorted({0, *inner.tolist(), len(offsets) - 1})


def take_rows(offsets: Ints, chosen: Ints) -> tuple[Ints, Ints]:
    """Where the values of the chosen rows are, and the size of each of those rows."""
    starts = offsets[chosen].astype(np.int64)
    sizes = offsets[chosen + 1].astype(np.int64) - starts
    return ranges(starts, sizes), sizes


def run_lengths(ascending: Ints) -> tuple[Ints, Ints]:
    """The distinct values of a sorted array, and how often each occurs."""
    offsets = run_offsets(ascending)
    return ascending[offsets[:-1]], offsets[1:] - offsets[:-1]


def run_offsets(ascending: Ints) -> Ints:
    """Where each distinct value of a sorted array starts, and the end: [4, 4, 7] → [0, 2, 3]"""
    opens = np.ones(len(ascending) + 1, bool)
    np.not_equal(ascending[1:], ascending[:-1], out=opens[1:-1])
    return opens.nonzero()[0]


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
    chosen = (values >= least if least > 0 else values > 0).nonzero()[0]
    return chosen[(-values[chosen]).argsort(kind="stable")[:limit]]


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


def factorize(hashes: Ints) -> tuple[Ints, Ints]:
    """As `np.unique` with its inverse, several times as fast. It goes by their high bits."""
    bits = np.uint64(len(hashes).bit_length())
    keys = hashes >> bits << bits | np.arange(len(hashes), dtype=np.uint64)
    keys.sort()
    order, offsets = (keys & (1 << int(bits)) - 1).view(np.int64), run_offsets(keys >> bits)
    places = np.empty(len(hashes), np.intp)
    places[order] = row_ids(offsets)
    return hashes[order[offsets[:-1]]], places


def numbering() -> defaultdict[str, int]:
    """Gives each new key the next number, from 0."""
    return defaultdict(count().__next__)
