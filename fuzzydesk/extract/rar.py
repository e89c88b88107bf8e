"""RAR archives. rarfile lists them, and rars unpacks.

rars loads all that it is given, so it gets one entry at a time, as an archive of its own. Only a
solid archive, whose entries build on each other, goes to it whole.
"""

from collections.abc import Callable, Iterator
from functools import partial
from io import BytesIO
from typing import IO, Any

import rarfile
import rars

from fuzzydesk.extract.archives import is_excluded
from fuzzydesk.extract.errors import locked, unknown_method, unsupported
from fuzzydesk.extract.limits import too_large
from fuzzydesk.extract.source import Member, Source

MAX_IN_MEMORY = 600_000_000  # a packed entry, or a solid archive; rars holds it three times
BATCH = 300_000_000  # of a solid archive, which each batch unpacks from its start
MAX_SOLID = 3_000_000_000  # unpacked, which keeps those repeats in bounds
_SPLIT = rarfile.RAR_FILE_SPLIT_BEFORE | rarfile.RAR_FILE_SPLIT_AFTER

# rarfile would start another program, `unrar`, to unpack the archive's comment.
rarfile.rar3_decompress = lambda *_, **__: b""


def read_rar(source: Source) -> Iterator[Member]:
    archive = rarfile.RarFile(source.stream, part_only=True)
    entries = archive.infolist()
    if not entries and archive.needs_password():
        raise locked()
    source.budget.check_entries(entry.file_size for entry in entries)
    whole = [it for it in entries if it.data_offset + it.add_size <= source.size]
    solid = _Solid(source, whole) if archive.is_solid() else None
    for number, entry in enumerate(whole):
        if entry.is_file() and not is_excluded(entry.filename):
            unpack = partial(solid.read, number) if solid else partial(_alone, source, whole, entry)
            opener = partial(_open, archive, entry, unpack)
            modified = entry.mtime and entry.mtime.timestamp()
            yield Member(entry.filename, opener, entry.file_size, modified)
    if archive.strerror() or len(whole) < len(entries):
        raise EOFError


def _open(archive: Any, entry: Any, unpack: Callable[[], bytes]) -> IO[bytes]:
    if entry.needs_password():
        raise locked()
    if entry.flags & _SPLIT:
        raise unsupported("spread over the parts of a split RAR archive")
    if entry.compress_type == rarfile.RAR_M0:  # stored as it is, which rarfile reads by itself
        return archive.open(entry)
    if entry.file_size > MAX_IN_MEMORY:
        raise too_large("It unpacks to", MAX_IN_MEMORY)
    try:
        return BytesIO(unpack())
    except rars.UnsupportedRarFeature:
        raise unknown_method("an unknown method") from None


def _alone(source: Source, entries: list[Any], entry: Any) -> bytes:
    end = entry.data_offset + entry.add_size
    data = _span(source, 0, entries[0].header_offset) + _span(source, entry.header_offset, end)
    source.budget.check(entry.file_size)
    spent, archive = source.budget.unpacked, rars.RarFile.from_bytes(data)
    content = archive.read(archive.infolist()[0], options=_at_most(entry.file_size))
    if len(content) > MAX_IN_MEMORY // 100:  # most likely passed over, and so not counted later
        source.budget.reach(spent + len(content))
    return content


class _Solid:
    def __init__(self, source: Source, entries: list[Any]) -> None:
        self._source, self._entries = source, entries
        self._archive: Any = None
        self._batch: dict[int, bytes] = {}
        self._is_damaged = False

    def read(self, number: int) -> bytes:
        if number not in self._batch:
            self._batch = {}  # before the next one takes its memory
            self._batch = self._unpack(number)
        return self._batch.pop(number)

    def _unpack(self, first: int) -> dict[int, bytes]:
        if self._is_damaged:  # or every further entry would unpack up to the damage again
            raise ValueError("damaged further up")
        entries, source = self._entries, self._source
        if not self._archive:
            end = entries[-1].data_offset + entries[-1].add_size
            if end > MAX_IN_MEMORY:
                raise too_large("The solid RAR archive around it has", MAX_IN_MEMORY)
            self._archive = rars.RarFile.from_bytes(_span(source, 0, end))
        numbers, size = list[int](), 0
        for number in range(first, len(entries)):
            entry = entries[number]
            size += entry.file_size
            if numbers and (size > BATCH or entry.flags & _SPLIT or entry.needs_password()):
                break
            numbers += [number] if entry.is_file() else []
        total = sum(entry.file_size for entry in entries[: numbers[-1] + 1])
        if total > MAX_SOLID:
            raise too_large("The solid RAR archive around it unpacks to", MAX_SOLID)
        source.budget.check(total - sum(entry.file_size for entry in entries[:first]))
        listed = self._archive.infolist()
        while True:
            try:
                batch = self._archive.read_many(
                    [listed[it] for it in numbers], options=_at_most(total)
                )
            except rars.BadRarFile:  # those before the damage can still be read
                self._is_damaged = not (numbers := numbers[: len(numbers) // 2])
                if self._is_damaged:
                    raise
            else:
                return dict(zip(numbers, batch, strict=True))


def _span(source: Source, start: int, end: int) -> bytes:
    if end - start > MAX_IN_MEMORY:
        raise too_large("Packed, it has", MAX_IN_MEMORY)
    source.stream.seek(start)
    return source.stream.read(end - start)


def _at_most(size: int) -> Any:
    """An entry that is longer than it says is stopped."""
    return rars.ReadOptions(max_total_output_bytes=size)
