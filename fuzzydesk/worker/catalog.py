"""Which version of each file the index holds, or the disk."""

import marshal
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from fuzzydesk.index.entry import BareStamp, Stamp
from fuzzydesk.system.file_access import system_path
from fuzzydesk.system.paths import is_within

if TYPE_CHECKING:
    from fuzzydesk.index.snapshot import Snapshot

# For a file that is known to exist, but of which the index holds no complete version.
UNREAD = Stamp(-1, 0, 0, 0)
OPEN_FILES = 120_000  # so many stay unpacked

Files = dict[str, BareStamp]  # by name


class _Packed(NamedTuple):
    """A folder's files in a sixth of the memory."""

    size: int
    data: bytes


def _unpacked(files: Files | _Packed) -> Files:
    return marshal.loads(files.data) if isinstance(files, _Packed) else files


def _size(files: Files | _Packed) -> int:
    return files.size if isinstance(files, _Packed) else len(files)


class Catalog(Mapping[str, Stamp]):
    """By folder, so that a change in one costs nothing in the others.

    Among very many files, the folders that are not in use are packed.
    """

    def __init__(self) -> None:
        self._folders: dict[str, Files | _Packed] = {}
        self._size = 0
        self._open: set[str] = set()  # the folders that are not packed
        self._opened = self._used = 0  # files unpacked and files asked for, since the last packing

    @classmethod
    def of(cls, snapshot: "Snapshot") -> "Catalog":
        catalog = cls()
        for reader in snapshot.readers:
            paths, columns = reader.segment.stored.paths, reader.segment.stored.columns
            containers = set(paths.take((reader.live & columns.is_member).nonzero()[0]))
            catalog.update((path, catalog.get(path) or UNREAD) for path in containers)
            docs = (reader.live & ~columns.is_member).nonzero()[0]
            stamps = zip(*(column[docs].tolist() for column in columns.stamps), strict=True)
            catalog.update(zip(paths.take(docs), stamps, strict=True))
            reader.segment.release()
        return catalog

    def __len__(self) -> int:
        return self._size

    def __iter__(self) -> Iterator[str]:
        for folder, own in list(self._folders.items()):
            yield from map(f"{folder}{os.sep}".__add__, list(_unpacked(own)))

    def __getitem__(self, path: str) -> Stamp:
        folder, _, name = path.rpartition(os.sep)
        if folder not in self._folders:
            raise KeyError(path)
        return Stamp.storable(*self._files_in(folder)[name])

    def put(self, path: str, stamp: BareStamp) -> None:
        folder, _, name = path.rpartition(os.sep)
        self.add(folder, {name: (*stamp,)})

    def update(self, files: Iterable[tuple[str, BareStamp]]) -> None:
        last, own, separator = "", Files(), os.sep
        for path, stamp in files:
            folder, _, name = path.rpartition(separator)
            if folder != last:  # neighbours nearly always share theirs
                self.add(last, own)
                last, own = folder, {}
            own[name] = (*stamp,)
        self.add(last, own)

    def add(self, folder: str, files: Files, like: "Catalog | None" = None) -> None:
        """If the other catalog has the same there, and packed, they share the memory."""
        theirs = like._folders.get(folder) if like else None
        if (
            isinstance(theirs, _Packed)
            and folder not in self._folders
            and _unpacked(theirs) == files
        ):
            self._adopt(folder, theirs)
        elif files:
            before = len(own := self._files_in(folder, len(files)))
            own.update(files)
            self._size += len(own) - before
            self._opened += len(own) - before

    def extend(self, other: "Catalog") -> None:
        for folder, theirs in other._folders.items():
            self._adopt(folder, theirs)

    def add_unread(self, other: "Catalog") -> None:
        """Those of the other's files that it lacks."""
        for folder, theirs in other._folders.items():
            new = _unpacked(theirs).keys() - _unpacked(self._folders.get(folder, {})).keys()
            self.add(folder, dict.fromkeys(new, (*UNREAD,)))

    def remove(self, path: str) -> None:
        folder, _, name = path.rpartition(os.sep)
        if folder in self._folders and name in (own := self._files_in(folder)):
            del own[name]
            self._size -= 1

    def take(self, count: int) -> dict[str, Stamp]:
        """Removes the first so many, and returns them."""
        taken: dict[str, Stamp] = {}
        while self._size and len(taken) < count:
            for folder in list(islice(self._folders, count)):
                own = self._files_in(folder, 0)
                for name in list(islice(own, count - len(taken))):
                    taken[folder + os.sep + name] = Stamp.storable(*own.pop(name))
                    self._size -= 1
                if own:
                    break
                del self._folders[folder]
                self._open.discard(folder)
        return taken

    def is_on_disk(self, top: str) -> bool:
        """Whether most of a sample of the files below a folder are there, with their sizes."""
        files = (
            (folder + os.sep + name, stamp[0])
            for folder, own in self._folders.items()
            if is_within(folder, top.rstrip(os.sep) or top)
            for name, stamp in islice(_unpacked(own).items(), 10)
        )
        sample, found = list(islice(files, 100)), 0
        for path, size in sample:
            with suppress(OSError):
                found += os.lstat(system_path(path)).st_size == size
        return 2 * found > len(sample) or not sample

    def changes(
        self, known: "Catalog", is_new: Callable[[str, Stamp], bool], ask_about_all: bool
    ) -> "Catalog":
        """The files that are new. It asks about those that `known` has in another state."""
        found = Catalog()
        for folder, files in self._folders.items():
            theirs = known._folders.get(folder, {})
            if not _size(theirs):
                found._adopt(folder, files)
            elif ask_about_all or files != theirs:
                same, prefix = {} if ask_about_all else _unpacked(theirs), folder + os.sep
                others = (it for it in _unpacked(files).items() if it[1] != same.get(it[0]))
                found.add(
                    folder, {n: it for n, it in others if is_new(prefix + n, Stamp.storable(*it))}
                )
        return found

    def missing_from(self, other: "Catalog", path: str = "") -> Iterator[str]:
        """The files at or below a path that the other lacks. An empty path is everywhere."""
        if path in self and path not in other:
            yield path
        top = path.rstrip(os.sep)
        if top in self._folders:
            for folder, files in self._folders.items():
                if (not top or is_within(folder, top)) and files is not other._folders.get(folder):
                    own, theirs = _unpacked(files), _unpacked(other._folders.get(folder, {}))
                    if not own.keys() <= theirs.keys():
                        yield from (folder + os.sep + name for name in own if name not in theirs)

    def _adopt(self, folder: str, files: Files | _Packed) -> None:
        if isinstance(files, _Packed) and folder not in self._folders:
            self._add_parents(folder)
            self._folders[folder] = files
            self._size += files.size
        else:
            self.add(folder, _unpacked(files))

    def _add_parents(self, folder: str) -> None:
        while folder and (folder := folder.rpartition(os.sep)[0]) not in self._folders:
            self._folders[folder] = {}

    def _files_in(self, folder: str, used: int = 1) -> Files:
        """To change in place."""
        # Packing waits until the files' use has paid for it, or access at random would thrash.
        if OPEN_FILES < self._opened < 2 * self._used:
            self._pack(but=folder)
        self._used += used
        if (own := self._folders.get(folder)) is None:
            self._add_parents(folder)
            own = self._folders[folder] = {}
        elif isinstance(own, _Packed):
            own = self._folders[folder] = _unpacked(own)
            self._opened += len(own)
        self._open.add(folder)
        return own

    def _pack(self, but: str) -> None:
        for folder in self._open - {but}:
            own = _unpacked(self._folders[folder])
            self._folders[folder] = _Packed(len(own), marshal.dumps(own))
        self._open, self._opened, self._used = self._open & {but}, 0, 0
