"""Writes an OLE file, as in Microsoft's [MS-CFB]. olefile only reads them."""

import struct
from collections.abc import Mapping, Sequence
from typing import Any

from olefile import OleFileIO

SIGNATURE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_SECTOR, _SMALL_SECTOR = 4096, 64  # streams shorter than a sector go into small ones
_NONE, _END, _TABLE = -1, -2, -3
_STORAGE, _STREAM, _ROOT = 1, 2, 5
_MAX_TABLES = 109  # which the header can list, and which are enough for 450 MB

Storage = Mapping[str, "bytes | Storage"]


class _Sectors:
    def __init__(self, size: int) -> None:
        self._size, self.data, self.chain = size, bytearray(), list[int]()

    def add(self, data: bytes | bytearray) -> int:
        """Returns the first of its sectors."""
        first, count = len(self.chain), -(-len(data) // self._size)
        self.data += data + bytes(-len(data) % self._size)
        self.chain += [*range(first + 1, first + count), _END][:count]
        return first if count else _END

    def table(self) -> bytes:
        chain = self.chain + [_NONE] * (-len(self.chain) % (_SECTOR // 4))
        return struct.pack(f"<{len(chain)}i", *chain)


def content_of(file: OleFileIO, path: Sequence[str]) -> Storage:
    """Of one storage, to be written as a file of its own."""

    def below(entry: Any, place: list[str]) -> Storage:
        return {
            kid.name: file.openstream([*place, kid.name]).read()
            if kid.entry_type == _STREAM
            else below(kid, [*place, kid.name])
            for kid in entry.kids
        }

    entry = file.root
    for name in path:
        entry = entry.kids_dict[name.lower()]
    return below(entry, list(path))


def compound(root: Storage) -> bytes:
    large, small, entries = _Sectors(_SECTOR), _Sectors(_SMALL_SECTOR), [b""]

    def tree(storage: Storage, names: list[str]) -> int:
        """Adds them as a balanced search tree, and returns the number of its top."""
        if not names:
            return _NONE
        name = names[middle := len(names) // 2]
        sides = tree(storage, names[:middle]), tree(storage, names[middle + 1 :])
        if isinstance(content := storage[name], bytes):
            start = (large if len(content) >= _SECTOR else small).add(content)
            entries.append(_entry(name, _STREAM, *sides, _NONE, start, len(content)))
        else:
            entries.append(_entry(name, _STORAGE, *sides, tree(content, _sorted(content)), 0, 0))
        return len(entries) - 1

    top = tree(root, _sorted(root))
    entries[0] = _entry(
        "Root Entry", _ROOT, _NONE, _NONE, top, large.add(small.data), len(small.data)
    )
    small_table = large.add(small.table()), len(small.table()) // _SECTOR
    directory = large.add(b"".join(entries))
    first = len(large.chain)
    tables = range(first, first + first // (_SECTOR // 4 - 1) + 1)
    if len(tables) > _MAX_TABLES:
        raise MemoryError
    large.chain += [_TABLE] * len(tables)
    layout = first - directory, len(tables), directory, 0, _SECTOR, *small_table, _END, 0
    listed = *tables, *[_NONE] * (_MAX_TABLES - len(tables))
    header = struct.pack("<8s16x5H6x118i", SIGNATURE, 62, 4, 0xFFFE, 12, 6, *layout, *listed)
    return header.ljust(_SECTOR, b"\0") + large.data + large.table()


def _sorted(storage: Storage) -> list[str]:
    return sorted(storage, key=lambda name: (len(name), name.upper()))


def _entry(name: str, kind: int, *numbers: int) -> bytes:
    """The numbers are its two neighbours, its child, its first sector and its size."""
    label = name.encode("utf-16-le", "surrogatepass")[:62] + b"\0\0"
    return struct.pack("<64sHBB3i36xiQ", label, len(label), kind, 1, *numbers)
