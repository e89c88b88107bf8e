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

from fuzzydesk.arrays import Ints
from fuzzydesk.index.blocks import BLOCK, Blocks, Checked, damaged
from fuzzydesk.system.durable import patiently
from fuzzydesk.system.mapping import MappedFile

Arrays = Mapping[str, NDArray[Any]]
# An array that is too large for memory comes in pieces of one type, and there is at least one.
Writable = Mapping[str, NDArray[Any] | Iterator[NDArray[Any]]]
Value = TypeVar("Value")

SMALL_FILE = 4_000_000  # bytes; such a file is checked whole when it is opened
_CHECKSUMS = "checksums"
_READ_SIZE = 1 << 20
# Linux caches a file in pieces as large as its writes, or as its reading ahead, and maps a whole
# piece for one byte. With large ones, a single search would map much of the index.
_WRITE_SIZE = 1 << 16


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
        self._file, self._room = file, BLOCK
        self.whole, self.last_block = xxh3_64(), xxh3_64()
        self.blocks: list[int] = []

    def write(self, data: bytes | memoryview) -> None:
        self.whole.update(data)
        for at in range(0, len(data), _WRITE_SIZE):
            self._file.write(data[at : at + _WRITE_SIZE])
        if len(data) >= self._room:
            self.last_block.update(data[: self._room])
            starts = range(self._room, len(data) + 1, BLOCK)
            self.blocks.append(self.last_block.intdigest())
            self.blocks += [xxh3_64_intdigest(data[at : at + BLOCK]) for at in starts[:-1]]
            self.last_block, self._room, data = xxh3_64(), BLOCK, data[starts[-1] :]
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
                raise damaged(path)
        except OSError as error:
            raise damaged(path) if error.errno == errno.EIO else error from None  # a bad sector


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
        raise damaged(path) from None
    if is_small:
        checksums = b""
    elif not end:
        verify(path)
    elif xxh3_64_digest(bytes(checksums) + listing) != data[start - 8 : start]:
        raise damaged(path)
    return _ArrayFile(Blocks(path, mapped, end, np.frombuffer(checksums, "<u8")), directory)


class _ArrayFile(Arrays):
    """An array is checked whole when it is asked for, unless that is done through `checked`."""

    def __init__(self, blocks: Blocks, directory: dict[str, tuple[str, int, int]]) -> None:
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
