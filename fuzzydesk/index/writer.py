"""The only code that changes the index. Each change is one atomic Whoosh commit."""

import errno
import os
from collections.abc import Iterable, Iterator, Mapping, Set
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from whoosh.index import EmptyIndexError, FileIndex

from fuzzydesk.arrays import Ints
from fuzzydesk.index.blocks import DamagedIndexError, UnusableIndexError
from fuzzydesk.index.codec import PackedCodec
from fuzzydesk.index.columns import path_id
from fuzzydesk.index.commit import Commit, SidecarBuilder
from fuzzydesk.index.completeness import mark_incomplete
from fuzzydesk.index.drafts import Draft
from fuzzydesk.index.entry import Entry
from fuzzydesk.index.merging import QUICK, next_merge
from fuzzydesk.index.reader import IndexReader
from fuzzydesk.index.rebuilding import OldIndex, Rescue
from fuzzydesk.index.snapshot import SegmentReader, Snapshot
from fuzzydesk.index.storage import INDEX_NAME, CommitData, OutdatedIndexError, SealedStorage
from fuzzydesk.index.whoosh_adapter import whoosh_schema
from fuzzydesk.system import memory
from fuzzydesk.system.background import in_background

BATCH_BYTES = 16_000_000  # of text, to invert at once


class _Merge(NamedTuple):
    readers: list[SegmentReader]
    draft: Draft


class IndexWriter:
    """The caller makes sure that there is only one."""

    def __init__(
        self,
        folder: Path,
        language: str,
        builders: Mapping[str, SidecarBuilder],
        rescue: Rescue = lambda *_: None,
    ) -> None:
        """Rebuilds the index if it is damaged, outdated or in another language."""
        self._folder, self._builders = folder, builders
        self._language, self._schema = language, whoosh_schema()
        self._storage, self._reader = SealedStorage(folder), IndexReader(folder)
        self.snapshot = Snapshot([], language)
        self.damage = ""
        self.needs_scan = False  # it has lost documents, which must be read from the files
        self._used: set[str] = set()
        self._leftovers: list[str] = []
        self._merges: dict[Future[None], _Merge] = {}  # that are under way
        folder.mkdir(mode=0o700, exist_ok=True)
        try:
            self._index = FileIndex(self._storage, self._schema, INDEX_NAME)
        except (EmptyIndexError, UnusableIndexError) as error:
            self.damage = str(error) if isinstance(error, DamagedIndexError) else ""
            self.clear()
        if not self._open():
            self._rebuild(rescue)
        self._remove_unused_files()

    def _open(self) -> bool:
        try:
            if self._storage.data.language == self._language:
                self.snapshot = self._reader.snapshot()
                return True
        except OutdatedIndexError:
            pass
        except DamagedIndexError as error:
            self.damage = str(error)
        return False

    def _rebuild(self, rescue: Rescue) -> None:
        """Analyses the stored text again. The old index stands until the one commit at the end."""
        segments = self._storage.read_contents().segments
        old = OldIndex(self._folder, segments, self._storage.data)
        if old.needs_reading:
            self._mark_for_scan()
        with self.commit(afresh=True) as commit:
            for batch in _batches(old.entries(rescue)):
                commit.add(batch, only_copy=True)

    def clear(self) -> None:
        self.abandon_merges(patiently=True)
        self._mark_for_scan()
        self._storage.data = CommitData(self._language)
        self._leftovers = []  # the new index uses the names of old tables of contents again
        self._index = FileIndex.create(self._storage, self._schema, INDEX_NAME)
        self.snapshot = self._reader.snapshot()
        self._remove_unused_files()

    def _mark_for_scan(self) -> None:
        self.needs_scan = True
        mark_incomplete(self._folder)

    def update(self, added: list[Entry], removed: list[str]) -> None:
        """Removes all documents of the `removed` paths, then adds or replaces the entries.

        A container's members may take many commits. Its own entry comes last, and removes the
        members that only an earlier version had.
        """
        files = {entry.path: entry for entry in added if not entry.member}
        added = [it for it in added if _belongs(it.message, it.stamp, files.get(it.path, it))]
        doomed = np.union1d(self.snapshot.docs_of(removed), self._superseded(added, files))
        if added or len(doomed):
            with self.commit() as commit:
                commit.delete(doomed)
                if added:
                    commit.add(added)

    def merge(self, readers: list[SegmentReader]) -> None:
        with memory.peak(), self.commit() as commit:
            (draft := Draft(self._folder, self._language)).merge(readers)
            commit.replace(readers, draft)

    def merge_quickly(self) -> None:
        """Does those of the due merges that nothing would have to wait for."""
        while readers := next_merge(self.idle_readers, limit=QUICK):
            self.merge(readers)

    def purge(self) -> None:
        """Takes the text of all deleted documents off the disk."""
        while self._merges:
            self.finish_merges(None)
        while readers := next_merge(self.snapshot.readers, purge=True):
            self.merge(readers)

    @property
    def idle_readers(self) -> list[SegmentReader]:
        """Those that are not being merged."""
        busy = {reader.segment.id for it in self._merges.values() for reader in it.readers}
        return [reader for reader in self.snapshot.readers if reader.segment.id not in busy]

    @property
    def running_merges(self) -> int:
        return len(self._merges)

    def start_merge(self, readers: list[SegmentReader]) -> None:
        """In a thread, while commits go on. `finish_merges` commits it."""
        draft = Draft(self._folder, self._language)
        self._merges[in_background(partial(draft.merge, readers), "merging")] = _Merge(
            readers, draft
        )

    def finish_merges(self, timeout: float | None) -> None:
        for future in wait(self._merges, timeout, FIRST_COMPLETED).done:
            with memory.peak(), self.commit() as commit:
                merge = self._merges.pop(future)
                future.result()
                commit.replace(*merge)

    def abandon_merges(self, patiently: bool) -> None:
        """Their files go when their threads end, or else when the next writer starts."""
        while self._merges:
            future, merge = self._merges.popitem()
            if patiently:
                wait([future])
            future.add_done_callback(partial(_discard, merge.draft))

    @contextmanager
    def commit(self, afresh: bool = False) -> Iterator[Commit]:
        """With `afresh`, it starts from no segments. After an error, nothing has changed."""
        writer = self._index.writer(codec=PackedCodec())
        # An old format has files that we cannot name.
        kept = set(os.listdir(self._folder)) if afresh else set()
        try:
            if afresh:
                writer.segments.clear()
                self._storage.data = CommitData(self._language)
            segments, data = writer.segments, self._storage.data
            with closing(
                Commit(self._folder, self.snapshot, segments, data, self._builders, afresh)
            ) as it:
                yield it
            writer.commit(mergetype=lambda *_: [it for it in segments if it.doc_count()])
            self.snapshot, kept = self._reader.snapshot(), set()
        finally:
            if not writer.is_closed:
                writer.cancel()  # Whoosh keeps its lock after a failed commit
            self.snapshot.release()
            self._remove_unused_files(kept)

    def _superseded(self, added: list[Entry], files: dict[str, Entry]) -> Ints:
        snapshot, columns = self.snapshot, self.snapshot.columns
        replaced = list(snapshot.docs_replaced_by(added).values())
        if len(members := np.setdiff1d(snapshot.docs_of(list(files)), replaced)):
            by_id = {path_id(path): file for path, file in files.items()}
            rows = (
                it[members].tolist() for it in (columns.path_id, columns.message, *columns.stamps)
            )
            for doc, file_id, message, *stamp in zip(members.tolist(), *rows, strict=True):
                if not _belongs(message, tuple(stamp), by_id[file_id]):
                    replaced.append(doc)
        return np.array(replaced, np.int64)

    @property
    def files(self) -> list[Path]:
        """Those of the latest commit that hold arrays."""
        return [self._folder / name for name in sorted(self._used) if name.endswith(".arrays")]

    def check_files(self) -> None:
        """Raises FileNotFoundError if someone has deleted the index, or a part of it."""
        if lost := self._used - set(os.listdir(self._folder)):
            raise FileNotFoundError(
                errno.ENOENT, os.strerror(errno.ENOENT), self._folder / min(lost)
            )

    def _remove_unused_files(self, kept: Set[str] = frozenset()) -> None:
        """Also what an interrupted commit has left."""
        self._used = set(self._storage.committed_files())
        drafts = (file for it in self._merges.values() for file in it.draft.listed.files)
        unused = set(os.listdir(self._folder)) - self._used - kept - set(drafts)
        self._leftovers = [name for name in unused if name.endswith(".arrays") or ".toc" in name]
        self.remove_leftovers()

    def remove_leftovers(self) -> None:
        """Call it now and then: Windows keeps a file for as long as any process has it mapped."""
        for name in list(self._leftovers):
            with suppress(OSError):
                (self._folder / name).unlink(missing_ok=True)
                self._leftovers.remove(name)


def _discard(draft: Draft, _: Future[None]) -> None:
    with suppress(OSError):
        draft.discard()


def _belongs(message: int, stamp: tuple[int, ...], file: Entry) -> bool:
    """Whether a member with this key and stamp is part of that version of its file."""
    return stamp == file.stamp or message in (file.unchanged or ())


def _batches(entries: Iterable[Entry]) -> Iterator[list[Entry]]:
    batch, size = [], 0
    for entry in entries:
        batch.append(entry)
        if (size := size + entry.cost) >= BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
