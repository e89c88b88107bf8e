"""Checks each block of a mapped file against its checksum when it is first read."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from fuzzydesk.arrays import Ints, ranges
from fuzzydesk.system.mapping import MappedFile

_BLOCK_BITS = 14
BLOCK = 1 << _BLOCK_BITS
_SLICE_COST = 150  # taking one slice, in values that could be gathered instead

# Files in which this process has met damage. Whoever opens the index looks at them again.
suspects: set[Path] = set()


class UnusableIndexError(Exception):
    """The worker puts it right."""


class DamagedIndexError(UnusableIndexError):
    """An index file is not as it was written."""


def damaged(path: Path) -> DamagedIndexError:
    suspects.add(path)
    return DamagedIndexError(f"{path.name} fails its checksum")


class Blocks:
    def __init__(self, path: Path, mapped: MappedFile, end: int, checksums: Ints) -> None:
        self.mapped, self._path = mapped, path
        self._data, self._checksums = mapped.data[:end], checksums
        self.unchecked = bytearray(b"\1") * len(checksums)
        self._flags = np.frombuffer(self.unchecked, bool)

    def check_between(self, start: int, stop: int) -> None:
        """By byte."""
        number, end = start >> _BLOCK_BITS, (stop + BLOCK - 1) >> _BLOCK_BITS
        while (number := self.unchecked.find(1, number, end)) >= 0:
            self._check(number)

    def check_each(self, numbers: Ints) -> None:
        if np.count_nonzero(due := self._flags.take(numbers)):
            for number in np.flatnonzero(np.bincount(numbers[due])).tolist():
                self._check(number)

    def _check(self, number: int) -> None:
        block = self._data[number << _BLOCK_BITS : (number + 1) << _BLOCK_BITS]
        if xxh3_64_intdigest(block) != self._checksums.item(number):
            raise damaged(self._path)
        self.unchecked[number] = 0


class Checked:
    """A long array of which a search reads little. Only the blocks that are read are checked."""

    def __init__(self, array: NDArray[Any], blocks: Blocks | None = None, start: int = 0) -> None:
        self._array, self._start, self._width = array, start, array.itemsize
        self._blocks = blocks if blocks and blocks.unchecked else None
        self._span = start >> _BLOCK_BITS, (start + array.nbytes + BLOCK - 1) >> _BLOCK_BITS

    def __len__(self) -> int:
        return len(self._array)

    def whole(self) -> NDArray[Any]:
        return self.between(0, len(self._array))

    def item(self, index: int) -> Any:
        """For numbers, which never lie across two blocks."""
        if blocks := self._blocks:
            offset = self._start + index * self._width
            if blocks.unchecked[offset >> _BLOCK_BITS]:
                blocks.check_between(offset, offset + 1)
        return self._array.item(index)

    def between(self, start: int, stop: int) -> NDArray[Any]:
        if blocks := self._blocks:
            base, width = self._start, self._width
            blocks.check_between(base + start * width, base + stop * width)
        return self._array[start:stop]

    def take(self, indices: Ints) -> NDArray[Any]:
        if blocks := self._blocks:
            offsets = np.multiply(indices, self._width, dtype=np.intp)
            offsets += self._start
            if self._width > 8:  # it may lie across two blocks
                blocks.check_each(offsets + (self._width - 1) >> _BLOCK_BITS)
            offsets >>= _BLOCK_BITS
            blocks.check_each(offsets)
            if blocks.unchecked.find(1, *self._span) < 0:
                self._blocks = None
        return self._array.take(indices)

    def rows(self, starts: Ints, stops: Ints) -> NDArray[Any]:
        """Some slices, one after another."""
        if len(starts) == 1:
            return self.between(starts.item(), stops.item())
        if len(starts) > 16 and (sizes := stops - starts).sum() < _SLICE_COST * len(starts):
            return self.take(ranges(starts, sizes))
        array, spans = self._array, list(zip(starts.tolist(), stops.tolist(), strict=True))
        if blocks := self._blocks:
            check, base, width = blocks.check_between, self._start, self._width
            for start, stop in spans:
                check(base + start * width, base + stop * width)
        return np.concatenate([array[:0], *[array[start:stop] for start, stop in spans]])
