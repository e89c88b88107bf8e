"""One number for each document, for filters, sorting and bookkeeping: Lucene's doc values."""

import os
from collections.abc import Callable, Iterable
from operator import attrgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from fuzzydesk.arrays import Bools, Ints
from fuzzydesk.index.arrayfile import Arrays, checked
from fuzzydesk.index.entry import Entry, Stamp

Column = NDArray[Any]


def path_id(path: str) -> int:
    return xxh3_64_intdigest(os.fsencode(path))


def place_id(path: str, member: str) -> int:
    return path_id(f"{path}\0{member}")


def entry_id(entry: Entry) -> int:
    return place_id(entry.path, entry.member)


def path_ids(paths: Iterable[str]) -> Ints:
    return np.fromiter(map(path_id, paths), np.uint64)


class _Declared:
    """A column's type, and where its values come from: by default, the entry's attribute."""

    def __init__(self, dtype: type, value: Callable[[Entry], object] | None = None) -> None:
        self.dtype, self.value = dtype, value

    def __set_name__(self, _: type, name: str) -> None:
        self.name = name

    def __get__(self, columns: "Columns", _: type) -> Column:
        values = vars(columns)[self.name] = columns.load(self.name, self.dtype)
        return values


class Columns:
    """Of one segment or of a whole snapshot. Each is loaded when it is first used."""

    size = _Declared(np.int64)
    modified_ns = _Declared(np.int64)
    awaits = _Declared(np.uint8)
    text_size = _Declared(np.int64)
    digest = _Declared(np.uint64)
    fingerprint = _Declared(np.uint64)
    message = _Declared(np.uint64)
    is_folder = _Declared(bool)
    unfinished = _Declared(bool, attrgetter("unfinished"))
    stamp_size = _Declared(np.int64, attrgetter("stamp.size"))
    stamp_modified_ns = _Declared(np.int64, attrgetter("stamp.modified_ns"))
    stamp_changed_ns = _Declared(np.int64, attrgetter("stamp.changed_ns"))
    stamp_inode = _Declared(np.int64, attrgetter("stamp.inode"))
    path_id = _Declared(np.uint64, lambda entry: path_id(entry.path))
    entry_id = _Declared(np.uint64, entry_id)  # the same in every snapshot
    is_member = _Declared(bool, lambda entry: bool(entry.member))
    has_problem = _Declared(bool, lambda entry: entry.problem is not None)
    has_secret = _Declared(bool, lambda entry: bool(entry.secret))
    serial = _Declared(np.int64, lambda _: 0)  # counts documents as they are written; see `pack`

    def __init__(self, load: Callable[[str, type], Column]) -> None:
        self.load = load

    @property
    def stamps(self) -> tuple[Column, Column, Column, Column]:
        """In the order of `Stamp`'s fields."""
        return self.stamp_size, self.stamp_modified_ns, self.stamp_changed_ns, self.stamp_inode

    @staticmethod
    def pack(entries: list[Entry], first_serial: int) -> Arrays:
        arrays: dict[str, Column] = {
            it.name: np.fromiter(map(it.value or attrgetter(it.name), entries), it.dtype)
            for it in _ALL
        }
        arrays["serial"] = np.arange(first_serial, first_serial + len(entries))
        return _without_zeros(arrays)

    @staticmethod
    def merge(sources: list[tuple["Columns", Bools]]) -> Arrays:
        arrays = {
            it.name: np.concatenate([getattr(columns, it.name)[live] for columns, live in sources])
            for it in _ALL
        }
        return _without_zeros(arrays)


def _without_zeros(arrays: Arrays) -> Arrays:
    return {name: column for name, column in arrays.items() if column.any()}


_ALL = [value for value in vars(Columns).values() if isinstance(value, _Declared)]


class Rows:
    """Reads one document's columns at a time."""

    def __init__(self, arrays: Arrays) -> None:
        own = {it.name: checked(arrays, it.name).item for it in _ALL if it.name in arrays}
        self._stamp = [own.get(f"stamp_{name}", lambda _: 0) for name in Stamp._fields]
        self._attributes = {it.name: own[it.name] for it in _ALL if not it.value and it.name in own}

    def of(self, doc: int) -> tuple[Stamp, dict[str, Any]]:
        """And the other attributes of its `Entry`, where the defaults stand for zeros."""
        stamp = Stamp._make([read(doc) for read in self._stamp])
        return stamp, {name: read(doc) for name, read in self._attributes.items()}
