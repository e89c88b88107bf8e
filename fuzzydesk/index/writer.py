"""The only code that changes the index. Each method is one atomic Whoosh commit."""

import errno
import mmap
import os
import secrets
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import starmap
from pathlib import Path

import numpy as np
from whoosh.index import EmptyIndexError, FileIndex

from fuzzydesk.completeness import mark_incomplete
from fuzzydesk.document import NO_MEMORY
from fuzzydesk.fuzzy.arrays import Ints
from fuzzydesk.index.analysis import Analyser
from fuzzydesk.index.arrayfile import Arrays, DamagedIndexError, Writable, verify, write_arrays
from fuzzydesk.index.building import build_large_segment, build_segment, merge_segments
from fuzzydesk.index.chunks import TooManyWordsError
from fuzzydesk.index.codec import PackedCodec, PackedSegment, schema
from fuzzydesk.index.entry import Entry
from fuzzydesk.index.large import Spool
from fuzzydesk.index.learning import Learned, rough_weights, segment_weights
from fuzzydesk.index.merging import next_merge
from fuzzydesk.index.reader import IndexReader, live_mask
from fuzzydesk.index.salvage import Salvage
from fuzzydesk.index.segment import STAMP_COLUMNS, Segment, path_ids
from fuzzydesk.index.snapshot import Part, Snapshot
from fuzzydesk.index.storage import INDEX_NAME, OutdatedIndexError, SealedStorage
from fuzzydesk.processes import give_back_memory

BATCH_BYTES = 16_000_000  # of text, to commit at once
_MAX_SEGMENT_BYTES = 24_000_000
# Kept free while a huge segment is added: one that only just fits would fail every later search.
_HEADROOM = 128_000_000
_BULK = 2_000_000

# Gives a document of an index that is being replaced, if the new one is to have it.
Rescue = Callable[[Segment, int], Entry | None]


class IndexWriter:
    """The caller makes sure that there is only one."""

    def __init__(self, folder: Path, language: str, rescue: Rescue = lambda *_: None) -> None:
        """Starts afresh if the index is damaged, or has another format or language."""
        self._folder = folder
        self._analyser = Analyser(language)
        self._codec = PackedCodec()
        self._storage = SealedStorage(folder)
        self._reader = IndexReader(folder)
        self.damage = ""
        self.is_new = False
        self._parts: dict[Path, Part] = {}  # during a commit, with those that it adds
        self._used: set[str] = set()
        self._leftovers: list[str] = []
        folder.mkdir(mode=0o700, exist_ok=True)
        self._salvage = Salvage(folder)
        try:
            self._index = FileIndex(self._storage, schema(), INDEX_NAME)
            self.snapshot = self._reader.snapshot()
            usable = self.snapshot.language == language and not self._salvage.files
        except (EmptyIndexError, OutdatedIndexError):
            usable = False
        except DamagedIndexError as error:
            self.damage, usable = str(error), False
        if not usable:
            self._replace(rescue)
        self._remove_unused_files()

    def _replace(self, rescue: Rescue) -> None:
        self._salvage.begin()
        self.clear()
        batch, size = [], 0
        for entry in filter(None, starmap(rescue, self._salvage.documents())):
            batch.append(entry)
            if (size := size + entry.cost) >= BATCH_BYTES:
                self.update(batch, [])
                batch, size = [], 0
        self.update(batch, [])
        self._salvage.end()

    def check_files(self) -> None:
        """Raises FileNotFoundError if someone has deleted the index, or a part of it."""
        if lost := self._used - set(os.listdir(self._folder)):
            raise FileNotFoundError(
                errno.ENOENT, os.strerror(errno.ENOENT), self._folder / min(lost)
            )

    def clear(self) -> None:
        self._storage.notes = {"language": self._analyser.language, "matrix": "", "serial": 0}
        self.is_new = True
        mark_incomplete(self._folder)
        self._leftovers = []  # the new index uses the names of old tables of contents again
        self._index = FileIndex.create(self._storage, schema(), INDEX_NAME)
        self.snapshot = self._reader.snapshot()
        self._remove_unused_files()

    def update(self, added: list[Entry], removed: list[str]) -> None:
        """Removes all documents of the `removed` paths, then adds or replaces the entries.

        A container's members may take many commits. Its own entry comes last, and removes the
        members that only an earlier version had.
        """
        files = {entry.path: entry for entry in added if not entry.member}
        added = [
            entry
            for entry in added
            if _belongs(entry.message, entry.stamp, files.get(entry.path, entry))
        ]
        doomed = np.union1d(self.snapshot.docs_of(removed), self._superseded(added, files))
        if not added and not len(doomed):
            return
        with self._commit() as segments:
            for base, _, docs in self.snapshot.split(doomed):
                for doc in docs.tolist():
                    segments[self.snapshot.bases.index(base)].delete_document(doc)
            if added:
                self._add(segments, added)

    def merge(self, parts: list[Part]) -> None:
        for part in parts:
            verify(part.segment.file)  # or damage would get a fresh checksum
        files = {part.segment.file for part in parts}
        merged = merge_segments([(part.segment, part.live) for part in parts], self._analyser)
        with self._commit() as segments:
            segments[:] = [listed for listed in segments if listed.file(self._folder) not in files]
            self._append(segments, merged)

    def purge(self) -> None:
        """Takes the text of deleted documents off the disk."""
        while parts := next_merge(self.snapshot.parts, purge=True):
            self.merge(parts)

    def install(self, learned: Learned) -> None:
        """Segments newer than the snapshot that it was learned from keep their own weights."""
        with self._commit() as segments:
            for listed in segments:
                if weights := learned.weights.get(listed.file(self._folder).name):
                    listed.weights_file = self._write("weights", weights)
            self._storage.notes["matrix"] = self._write("matrix", learned.matrix)

    def _superseded(self, added: list[Entry], files: dict[str, Entry]) -> Ints:
        snapshot = self.snapshot
        replaced = np.zeros(snapshot.size, bool)
        replaced[list(snapshot.docs_replaced_by(added).values())] = True
        docs = snapshot.docs_of(list(files))
        docs = docs[~replaced[docs]]  # members, then
        by_id = (
            dict(zip(path_ids(files).tolist(), files.values(), strict=True)) if len(docs) else {}
        )
        rows = (snapshot.column(it)[docs].tolist() for it in ("path_id", "message", *STAMP_COLUMNS))
        for doc, path_id, message, *stamp in zip(docs.tolist(), *rows, strict=True):
            replaced[doc] = not _belongs(message, tuple(stamp), by_id[path_id])
        return np.flatnonzero(replaced)

    def _add(self, segments: list[PackedSegment], entries: list[Entry]) -> None:
        """In as many segments as memory demands. A document that fits into none loses its text."""
        costs = np.cumsum([entry.cost for entry in entries])
        serial = self._storage.notes["serial"]
        if costs[-1] <= _MAX_SEGMENT_BYTES:
            with _if_memory_allows():
                # The matrix is learned anew after so many, and the weights with it.
                rough = bool(costs[-1] > _BULK)
                self._append(segments, build_segment(entries, serial, self._analyser), rough)
                self._storage.notes["serial"] += len(entries)
                return
        give_back_memory()
        if len(entries) > 1:
            half = max(1, int(costs.searchsorted(costs[-1] / 2)))
            self._add(segments, entries[:half])
            self._add(segments, entries[half:])
            return
        if not entries[0].passages:
            raise MemoryError
        with (
            _if_memory_allows(),
            mmap.mmap(-1, _HEADROOM),
            tempfile.TemporaryFile(dir=self._folder) as file,
        ):
            self._append(
                segments, build_large_segment(entries[0], serial, self._analyser, Spool(file))
            )
            self._storage.notes["serial"] += 1
            return
        self._add(segments, [entries[0].by_name_only(NO_MEMORY)])

    def _append(self, segments: list[PackedSegment], arrays: Writable, rough: bool = False) -> None:
        listed = self._codec.new_segment(self._storage, INDEX_NAME)
        write_arrays(listed.file(self._folder), arrays)
        del arrays
        segment = Segment(listed.file(self._folder))
        listed.set_doc_count(segment.size)
        parts = [_with_deletions(self._parts[old.file(self._folder)], old) for old in segments]
        parts.append(Part(segment, np.ones(segment.size, bool), {}))
        after = Snapshot(parts, self.snapshot.language)
        new = (after.bases[-2], parts[-1])
        weights = rough_weights(after, *new) if rough else segment_weights(after, [new])[0]
        listed.weights_file = self._write("weights", weights)
        segment.release()
        self._parts[segment.file] = parts[-1]
        segments.append(listed)

    def _write(self, kind: str, arrays: Arrays) -> str:
        name = f"{kind}_{secrets.token_hex(8)}.arrays"
        write_arrays(self._folder / name, arrays)
        return name

    @contextmanager
    def _commit(self) -> Iterator[list[PackedSegment]]:
        """Yields the list of segments to change in place."""
        writer = self._index.writer(codec=self._codec)
        self._parts = {part.segment.file: part for part in self.snapshot.parts}
        try:
            yield writer.segments
            kept = [listed for listed in writer.segments if listed.doc_count()]
            writer.commit(mergetype=lambda *_: kept)
        finally:
            if not writer.is_closed:
                writer.cancel()  # Whoosh keeps its lock after a failed commit
            self._parts = {}
            self.snapshot = self._reader.snapshot()
            self.snapshot.release()
            self._remove_unused_files()

    def _remove_unused_files(self) -> None:
        """Also what an interrupted commit has left."""
        contents = self._storage.read_contents()
        used = {self._storage.notes["matrix"], f"_{INDEX_NAME}_{contents.generation}.toc"}
        for listed in contents.segments:
            used |= {listed.weights_file, listed.file(self._folder).name}
        self._used = used - {""}
        unused = set(os.listdir(self._folder)) - used - self._salvage.files.keys()
        self._leftovers = [name for name in unused if name.endswith(".arrays") or ".toc" in name]
        self.remove_leftovers()

    def remove_leftovers(self) -> None:
        """Call it now and then: Windows keeps a file for as long as any process has it mapped."""
        for name in list(self._leftovers):
            with suppress(OSError):
                (self._folder / name).unlink(missing_ok=True)
                self._leftovers.remove(name)


def _belongs(message: int, stamp: tuple[int, ...], file: Entry) -> bool:
    """Whether a member with this key and stamp is part of that version of its file."""
    return stamp == file.stamp or message in (file.unchanged or ())


@contextmanager
def _if_memory_allows() -> Iterator[None]:
    try:
        yield
    except (TooManyWordsError, MemoryError):
        pass
    except OSError as error:
        if error.errno != errno.ENOMEM:  # as from mapping a file
            raise


def _with_deletions(part: Part, listed: PackedSegment) -> Part:
    unchanged = part.live.sum() == listed.doc_count()
    return part if unchanged else Part(part.segment, live_mask(listed), part.weights)
