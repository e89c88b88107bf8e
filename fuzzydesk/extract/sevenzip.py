"""7z archives. py7zr pushes all entries into files, so this pulls them from its decompressor."""

import io
import stat
import zlib
from collections.abc import Iterator
from functools import partial
from itertools import accumulate
from typing import IO, Any

from py7zr import SevenZipFile
from py7zr.compressor import SevenZipDecompressor, get_methods_names
from py7zr.exceptions import PasswordRequired, UnsupportedCompressionMethodError

from fuzzydesk.extract.archives import is_excluded
from fuzzydesk.extract.errors import locked, unknown_method
from fuzzydesk.extract.source import Member, Source

_PIECE = 16 << 20
# The decompressor takes this much more at each call, needed or not. With small steps, what piles
# up in it stays small, and so does what one step of a filter without a limit can give.
_PACKED_PIECE = 1 << 14


def read_7z(source: Source) -> Iterator[Member]:
    try:
        archive: Any = SevenZipFile(source.stream)
    except PasswordRequired:
        raise locked() from None
    entries = [entry for entry in archive.files if not entry.is_directory]
    source.budget.check_entries(entry.uncompressed for entry in entries)
    spans, block, offset = _spans(archive), None, 0
    for entry in entries:
        if entry.folder and not (block and block.folder is entry.folder):
            block, offset = _Block(source, entry.folder, *spans[id(entry.folder)]), 0
        name, size = entry.filename.replace("\\", "/"), entry.uncompressed
        if not (is_excluded(name) or stat.S_ISLNK(entry.st_fmt or 0)):
            modified = entry.lastwritetime and entry.lastwritetime.totimestamp()
            if block and size:
                yield Member(name, partial(_open, block, offset, size, entry.crc32), size, modified)
            else:
                yield Member.of(name, b"", modified)
        offset += size


def _spans(archive: Any) -> dict[int, tuple[int, int]]:
    """Where each solid block starts and ends in the file."""
    if not (streams := archive.header.main_streams):
        return {}
    folders, packed = streams.unpackinfo.folders, streams.packinfo
    firsts = accumulate((len(it.packed_indices) for it in folders), initial=0)
    places = [archive.afterheader + packed.packpos + packed.packpositions[it] for it in firsts]
    return {id(folder): (places[n], places[n + 1]) for n, folder in enumerate(folders)}


class _Block:
    """Entries that were packed as one stream. It can only be read forwards."""

    def __init__(self, source: Source, folder: Any, start: int, end: int) -> None:
        self.folder = folder
        self._source, self._position, self._packed = source, start, end - start
        self._decompressor: SevenZipDecompressor | None = None
        self._piece, self._piece_start = memoryview(b""), 0
        self._spent = source.budget.unpacked

    def read(self, offset: int, size: int) -> memoryview:
        budget = self._source.budget
        budget.check(self._spent + offset - budget.unpacked)
        while offset >= (end := self._piece_start + len(self._piece)):
            budget.reach(self._spent + self._piece_start)
            wanted = min(_PIECE, self.folder.get_unpack_size() - end)
            self._piece, self._piece_start = memoryview(self._unpack(wanted)), end
        return self._piece[offset - self._piece_start :][:size]

    def _unpack(self, size: int) -> bytes:
        stream = self._source.stream
        self._decompressor = self._decompressor or self._start()
        self._source.options.progress()
        before = stream.seek(self._position)
        data = self._decompressor.decompress(stream, size)
        self._position = stream.tell()
        if not data and self._position == before:
            raise EOFError
        return data

    def _start(self) -> SevenZipDecompressor:
        coders, sizes = self.folder.coders, self.folder.unpacksizes
        try:
            return SevenZipDecompressor(coders, self._packed, sizes, None, None, _PACKED_PIECE)
        except PasswordRequired:
            raise locked() from None
        except UnsupportedCompressionMethodError:
            methods = " and ".join(it.rstrip("*") for it in get_methods_names([coders]))
            raise unknown_method(methods or "an unknown method") from None


class _Entry(io.RawIOBase):
    def __init__(self, block: _Block, offset: int, size: int, checksum: int | None) -> None:
        self._block, self._offset, self._end = block, offset, offset + size
        self._checksum, self._expected = 0, checksum

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if self._offset == self._end:
            return 0
        data = self._block.read(self._offset, min(len(buffer), self._end - self._offset))
        buffer[: len(data)] = data
        self._offset, self._checksum = self._offset + len(data), zlib.crc32(data, self._checksum)
        if self._offset == self._end and self._expected not in (None, self._checksum):
            raise ValueError("wrong checksum")
        return len(data)


def _open(block: _Block, offset: int, size: int, checksum: int | None) -> IO[bytes]:
    return io.BufferedReader(_Entry(block, offset, size, checksum))
