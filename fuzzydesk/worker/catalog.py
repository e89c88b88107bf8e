"""Which version of each file the index holds."""

import os
from collections.abc import Iterator

import numpy as np

from fuzzydesk.files import is_within
from fuzzydesk.index.entry import Stamp
from fuzzydesk.index.segment import STAMP_COLUMNS
from fuzzydesk.index.snapshot import Snapshot

# For a file that is known to exist, but of which the index holds no complete version.
UNREAD = Stamp(-1, 0, 0, 0)


class Catalog:
    def __init__(self, snapshot: Snapshot) -> None:
        # By folder, so that a change in one costs nothing in the others.
        self._folders: dict[str, dict[str, Stamp]] = {}
        for part in snapshot.parts:
            paths, columns = part.segment.paths.to_list(), part.segment.columns
            for doc in np.flatnonzero(part.live & columns["is_member"]).tolist():
                self.put(paths[doc], self.get(paths[doc]) or UNREAD)
            docs = np.flatnonzero(part.live & ~columns["is_member"])
            stamps = zip(*(columns[name][docs].tolist() for name in STAMP_COLUMNS), strict=True)
            for doc, stamp in zip(docs.tolist(), map(Stamp._make, stamps), strict=True):
                self.put(paths[doc], stamp)

    def get(self, path: str) -> Stamp | None:
        folder, _, name = path.rpartition(os.sep)
        return self._folders.get(folder, {}).get(name)

    def put(self, path: str, stamp: Stamp) -> None:
        folder, _, name = path.rpartition(os.sep)
        above = folder
        while above not in self._folders:
            self._folders[above] = {}
            above = above.rpartition(os.sep)[0]
        self._folders[folder][name] = stamp

    def differing(self, found: dict[str, Stamp]) -> Iterator[tuple[str, Stamp]]:
        """A quick first sieve: nearly always, next to nothing has changed."""
        folders, nothing = self._folders, dict[str, Stamp]()
        for path, stamp in found.items():
            folder, _, name = path.rpartition(os.sep)
            if folders.get(folder, nothing).get(name) != stamp:
                yield path, stamp

    def remove(self, path: str) -> None:
        folder, _, name = path.rpartition(os.sep)
        self._folders.get(folder, {}).pop(name, None)

    def within(self, path: str) -> Iterator[str]:
        """The files at or below a path; all files for an empty one."""
        if self.get(path):
            yield path
        top = path.rstrip(os.sep)
        if top in self._folders:
            for folder, names in self._folders.items():
                if not top or is_within(folder, top):
                    yield from (folder + os.sep + name for name in names)
