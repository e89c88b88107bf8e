"""Named arrays in one memory-mapped file. Nothing is read from it before its checksum has passed.

    the arrays      each aligned to 8 bytes
    "checksums"     one more array, with an XXH3 of each block of those
    the seal        an XXH3 of the checksums and the directory
    the directory   JSON: each array's type, length and offset
    its length
    an XXH3 of all that

A search checks only the blocks that it reads, and `verify` the whole file. Files of index format 2
have neither block checksums nor a seal.
"""

import errno
import json
import os
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import IO, Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64, xxh3_64_digest, xxh3_64_intdigest

from fuzzydesk.arrays import Ints, ranges
from fuzzydesk.system.durable import patiently
from fuzzydesk.system.mapping import MappedFile

Arrays = Mapping[str, NDArray[Any]]
# An array that is too large for memory comes in pieces of one type, and there is at least one.
Writable = Mapping[str, NDArray[Any] | Iterator[NDArray[Any]]]
Value = TypeVar("Value")

SMALL_FILE = 4_000_000  # bytes; such a file is checked whole when it is opened
_BLOCK_BITS = 14
_BLOCK = 1 << _BLOCK_BITS
_CHECKSUMS = "checksums"
_READ_SIZE = 1 << 20
# Linux caches a file in pieces as large as its writes, or as its reading ahead, and maps a whole
# piece for one byte. With large ones, a single search would map much of the index.
_WRITE_SIZE = 1 << 16
_SLICE_COST = 150  # taking one slice, in values that could be gathered instead

# Files in which this process has met damage. Whoever opens the index looks at them again.
suspects: set[Path] = set()


class UnusableIndexError(Exception):
    """The worker puts it right."""


class DamagedIndexError(UnusableIndexError):
    """An index file is not as it was written."""


def _damaged(path: Path) -> DamagedIndexError:
    suspects.add(path)
    return DamagedIndexError(f"{path.name} fails its checksum")


def write_arrays(path: Path, arrays: Writable) -> None:
    directory = {}
    with path.open("xb") as file:
        output = _Output(file)
        for name, array in arrays.items():
            start, length = file.tell(), 0
            for piece in [array] if isinstance(array, np.ndarray) else array:
                output.write(np.ascontiguousarray(piece).view(np.uint8).data)
                length += len(piece)
                directory[name] = (piece.dtype.str, length, start)
            output.write(bytes(-file.tell() % 8))
        checksums = np.array([*output.blocks, output.last_block.intdigest()], "<u8").tobytes()
        directory[_CHECKSUMS] = ("<u8", len(checksums) // 8, file.tell())
        listing = json.dumps(directory).encode()
        seal = xxh3_64_digest(checksums + listing)
        output.write(checksums + seal + listing + len(listing).to_bytes(8, "little"))
        file.write(output.whole.digest())
        file.flush()
        os.fsync(file.fileno())


class _Output:
    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._room = file, _BLOCK
        self.whole, self.last_block = xxh3_64(), xxh3_64()
        self.blocks: list[int] = []

    def write(self, data: bytes | memoryview) -> None:
        self.whole.update(data)
        for at in range(0, len(data), _WRITE_SIZE):
            self._file.write(data[at : at + _WRITE_SIZE])
        if len(data) >= self._room:
            self.last_block.update(data[: self._room])
            starts = range(self._room, len(data) + 1, _BLOCK)
            self.blocks.append(self.last_block.intdigest())
            self.blocks += [xxh3_64_intdigest(data[at : at + _BLOCK]) for at in starts[:-1]]
            self.last_block, self._room, data = xxh3_64(), _BLOCK, data[starts[-1] :]
        self.last_block.update(data)
        self._room -= len(data)


def verify(path: Path) -> None:
    # Reading through a buffer, not the map, keeps the file out of this process's memory.
    checksum = xxh3_64()
    with patiently(lambda: path.open("rb", buffering=0)) as file:
        if sys.platform == "linux":  # see `_WRITE_SIZE`
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_RANDOM)
        left = os.fstat(file.fileno()).st_size - checksum.digest_size
        try:
            while left > 0 and (data := file.read(min(left, _READ_SIZE))):
                checksum.update(data)
                left -= len(data)
            if file.read() != checksum.digest():
                raise _damaged(path)
        except OSError as error:
            raise _damaged(path) if error.errno == errno.EIO else error from None  # a bad sector
    suspects.discard(path)


def read_arrays(path: Path) -> Arrays:
    with patiently(lambda: path.open("rb")) as file:
        if is_small := os.fstat(file.fileno()).st_size <= SMALL_FILE:
            verify(path)
        mapped = MappedFile(file)
    data = mapped.data
    start = max(len(data) - 16 - int.from_bytes(data[-16:-8], "little"), 0)
    try:
        directory = json.loads(listing := bytes(data[start:-16][:_READ_SIZE]))
        end = directory.pop(_CHECKSUMS, [0])[-1]
        checksums = data[end : start - 8] if end else b""
    except (ValueError, TypeError, AttributeError):
        raise _damaged(path) from None
    if is_small:
        checksums = b""
    elif not end:
        verify(path)
    elif xxh3_64_digest(bytes(checksums) + listing) != data[start - 8 : start]:
        raise _damaged(path)
    return _ArrayFile(_Blocks(path, mapped, end, np.frombuffer(checksums, "<u8")), directory)


class _Blocks:
    def __init__(self, path: Path, mapped: MappedFile, end: int, checksums: Ints) -> None:
        self.mapped, self._path = mapped, path
        self._data, self._checksums = mapped.data[:end], checksums
        self.unchecked = bytearray(b"\1") * len(checksums)
        self._flags = np.frombuffer(self.unchecked, bool)

    def check_between(self, start: int, stop: int) -> None:
        """By byte."""
        number, end = start >> _BLOCK_BITS, (stop + _BLOCK - 1) >> _BLOCK_BITS
        while (number := self.unchecked.find(1, number, end)) >= 0:
            self._check(number)

    def check_each(self, numbers: Ints) -> None:
        if np.count_nonzero(due := self._flags.take(numbers)):
            for number in np.flatnonzero(np.bincount(numbers[due])).tolist():
                self._check(number)

    def _check(self, number: int) -> None:
        block = self._data[number << _BLOCK_BITS : (number + 1) << _BLOCK_BITS]
        if xxh3_64_intdigest(block) != self._checksums.item(number):
            raise _damaged(self._path)
        self.unchecked[number] = 0


class Checked:
    """A long array of which a search reads little. Only the blocks that are read are checked."""

    def __init__(self, array: NDArray[Any], blocks: _Blocks | None = None, start: int = 0) -> None:
        self._array, self._start, self._width = array, start, array.itemsize
        self._blocks = blocks if blocks and blocks.unchecked else None
        self._span = start >> _BLOCK_BITS, (start + array.nbytes + _BLOCK - 1) >> _BLOCK_BITS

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


class _ArrayFile(Arrays):
    """An array is checked whole when it is asked for, unless that is done through `checked`."""

    def __init__(self, blocks: _Blocks, directory: dict[str, tuple[str, int, int]]) -> None:
        self.blocks, self.directory = blocks, directory

    def checked(self, name: str) -> Checked:
        place = self.directory[name]
        return Checked(np.frombuffer(self.blocks.mapped.data, *place), self.blocks, place[-1])

    def __getitem__(self, name: str) -> NDArray[Any]:
        return self.checked(name).whole()

    def __contains__(self, name: object) -> bool:
        return name in self.directory

    def __iter__(self) -> Iterator[str]:
        return iter(self.directory)

    def __len__(self) -> int:
        return len(self.directory)


def checked(arrays: Arrays, name: str) -> Checked:
    return arrays.checked(name) if isinstance(arrays, _ArrayFile) else Checked(arrays[name])


def release(arrays: Arrays, *names: str) -> None:
    """Takes their file's pages, or those of some, out of memory until they are read again."""
    if isinstance(arrays, _ArrayFile):
        for kind, length, start in map(arrays.directory.__getitem__, names):
            arrays.blocks.mapped.release(start, length * np.dtype(kind).itemsize)
        if not names:
            arrays.blocks.mapped.release()


def nested(prefix: str, arrays: Mapping[str, Value]) -> dict[str, Value]:
    """Puts `prefix.` before each name. `section` takes those arrays out again."""
    return {f"{prefix}.{name}": array for name, array in arrays.items()}


def section(prefix: str, arrays: Arrays) -> Arrays:
    if isinstance(arrays, _ArrayFile):
        return _ArrayFile(arrays.blocks, _below(prefix, arrays.directory))
    return _below(prefix, arrays)


def _below(prefix: str, values: Mapping[str, Value]) -> dict[str, Value]:
    start = f"{prefix}."
    return {name.removeprefix(start): values[name] for name in values if name.startswith(start)}


def narrow(numbers: Ints) -> Ints:
    """In the smallest type that holds them, but never uint64, which mixes badly with int64."""
    top = int(numbers.max(initial=0))
    return numbers.astype(np.min_scalar_type(top) if top < 1 << 32 else np.int64, copy=False)
