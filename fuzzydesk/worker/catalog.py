"""Which version of each file the index holds, or the disk."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice

import numpy as np

from fuzzydesk.index.entry import BareStamp, Stamp
from fuzzydesk.index.snapshot import Snapshot
from fuzzydesk.system.file_access import system_path
from fuzzydesk.system.paths import is_within

# For a file that is known to exist, but of which the index holds no complete version.
UNREAD = Stamp(-1, 0, 0, 0)


class Catalog:
    """By folder, so that a change in one costs nothing in the others."""

    def __init__(self) -> None:
        self._folders: dict[str, dict[str, BareStamp]] = {}

    @classmethod
    def of(cls, snapshot: Snapshot) -> "Catalog":
        catalog = cls()
        for reader in snapshot.readers:
            paths, columns = reader.segment.stored.paths, reader.segment.stored.columns
            containers = set(paths.take(np.flatnonzero(reader.live & columns.is_member)))
            catalog.update((path, catalog.get(path) or UNREAD) for path in containers)
            docs = np.flatnonzero(reader.live & ~columns.is_member)
            stamps = zip(*(column[docs].tolist() for column in columns.stamps), strict=True)
            catalog.update(zip(paths.take(docs), stamps, strict=True))
        return catalog

    def files_in(self, folder: str) -> dict[str, BareStamp]:
        """By name, to change in place."""
        above = folder = folder.rstrip(os.sep)
        while above not in self._folders:
            self._folders[above] = {}
            above = above.rpartition(os.sep)[0]
        return self._folders[folder]

    def get(self, path: str) -> Stamp | None:
        folder, _, name = path.rpartition(os.sep)
        stamp = self._folders.get(folder, {}).get(name)
        return stamp and Stamp.storable(*stamp)

    def put(self, path: str, stamp: BareStamp) -> None:
        self.update([(path, stamp)])

    def update(self, files: Iterable[tuple[str, BareStamp]]) -> None:
        last, own, separator = None, {}, os.sep
        for path, stamp in files:
            folder, _, name = path.rpartition(separator)
            if folder != last:  # neighbours nearly always share theirs
                last, own = folder, self.files_in(folder)
            own[name] = stamp

    def remove(self, path: str) -> None:
        folder, _, name = path.rpartition(os.sep)
        self._folders.get(folder, {}).pop(name, None)

    def is_on_disk(self, top: str) -> bool:
        """Whether most of a sample of the files below a folder are there, with their sizes."""
        files = (
            (folder + os.sep + name, stamp[0])
            for folder, own in self._folders.items()
            if is_within(folder, top.rstrip(os.sep) or top)
            for name, stamp in islice(own.items(), 10)
        )
        sample, found = list(islice(files, 100)), 0
        for path, size in sample:
            with suppress(OSError):
                found += os.lstat(system_path(path)).st_size == size
        return 2 * found > len(sample) or not sample

    def unlike(self, other: "Catalog") -> Iterator[tuple[str, Stamp]]:
        """The files that the other lacks, or has in another state."""
        for folder, own in self._folders.items():
            if own != (theirs := other._folders.get(folder, {})):
                for name, stamp in own.items():
                    if stamp != theirs.get(name):
                        yield folder + os.sep + name, Stamp.storable(*stamp)

    def missing_from(self, other: "Catalog", path: str = "") -> Iterator[str]:
        """The files at or below a path that the other lacks. An empty path is everywhere."""
        if self.get(path) and not other.get(path):
            yield path
        top = path.rstrip(os.sep)
        if top in self._folders:
            for folder, own in self._folders.items():
                if not top or is_within(folder, top):
                    theirs = other._folders.get(folder, {})
                    if not own.keys() <= theirs.keys():
                        yield from (folder + os.sep + name for name in own if name not in theirs)
