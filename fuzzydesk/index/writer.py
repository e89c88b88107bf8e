"""The only code that changes the index. Each method is one atomic Whoosh commit."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np
from whoosh.index import EmptyIndexError, FileIndex

from fuzzydesk.fuzzy.arrays import Ints, locate
from fuzzydesk.index.analysis import Analyser
from fuzzydesk.index.arrayfile import Arrays, DamagedIndexError, verify, write_arrays
from fuzzydesk.index.codec import PackedCodec, PackedSegment, schema
from fuzzydesk.index.entry import Entry, Stamp
from fuzzydesk.index.learning import Learned, rough_weights, segment_weights
from fuzzydesk.index.merging import next_merge
from fuzzydesk.index.reader import IndexReader, live_mask
from fuzzydesk.index.segment import Segment, build_segment, entry_ids, merge_segments
from fuzzydesk.index.snapshot import Part, Snapshot
from fuzzydesk.index.storage import INDEX_NAME, OutdatedIndexError, SealedStorage

_BULK = 2_000_000


class IndexWriter:
    """The caller makes sure that there is only one."""

    def __init__(self, folder: Path, language: str) -> None:
        """Starts afresh if the index is damaged, or has another format or language."""
        self._folder = folder
        self._analyser = Analyser(language)
        self._codec = PackedCodec()
        self._storage = SealedStorage(folder)
        self._reader = IndexReader(folder)
        self.damage = ""
        self._leftovers: list[str] = []
        folder.mkdir(mode=0o700, exist_ok=True)
        try:
            self._index = FileIndex(self._storage, schema(), INDEX_NAME)
            self.snapshot = self._reader.snapshot()
        except (EmptyIndexError, OutdatedIndexError):
            self.clear()
        except DamagedIndexError as error:
            self.damage = str(error)
            self.clear()
        if self.snapshot.language != language:
            self.clear()
        self._remove_unused_files()

    def clear(self) -> None:
        self._storage.notes = {"language": self._analyser.language, "matrix": "", "serial": 0}
        self._leftovers = []  # the new index uses the names of old tables of contents again
        self._index = FileIndex.create(self._storage, schema(), INDEX_NAME)
        self.snapshot = self._reader.snapshot()
        self._remove_unused_files()

    def update(self, added: list[Entry], removed: list[str]) -> None:
        """Removes all documents of the `removed` paths, then adds or replaces the entries.

        A container's members may take many commits. Its own entry comes last, and removes the
        members that only an earlier version had.
        """
        versions = {entry.path: entry.stamp for entry in added if not entry.member}
        added = [entry for entry in added if versions.get(entry.path, entry.stamp) == entry.stamp]
        doomed = np.union1d(self.snapshot.docs_of(removed), self._superseded(added, versions))
        if not added and not len(doomed):
            return
        with self._commit() as segments:
            for base, _, docs in self.snapshot.split(doomed):
                for doc in docs.tolist():
                    segments[self.snapshot.bases.index(base)].delete_document(doc)
            if added:
                # The matrix is learned anew after so many, and the weights with it.
                bulk = sum(entry.cost for entry in added) > _BULK
                serial = self._storage.notes["serial"]
                self._storage.notes["serial"] = serial + len(added)
                self._append(segments, build_segment(added, serial, self._analyser), bulk)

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

    def _superseded(self, added: list[Entry], versions: dict[str, Stamp]) -> Ints:
        snapshot = self.snapshot
        replaced = locate(np.sort(entry_ids(added)), snapshot.column("entry_id"))[1]
        docs = snapshot.docs_of(list(versions))
        for doc in docs[~replaced[docs]].tolist():
            entry = snapshot.entry(doc)
            replaced[doc] = entry.stamp != versions[entry.path]
        return np.flatnonzero(replaced & snapshot.live)

    def _append(self, segments: list[PackedSegment], arrays: Arrays, rough: bool = False) -> None:
        listed = self._codec.new_segment(self._storage, INDEX_NAME)
        write_arrays(listed.file(self._folder), arrays)
        segment = Segment(listed.file(self._folder))
        listed.set_doc_count(segment.size)
        known = {part.segment.file: part for part in self.snapshot.parts}
        parts = [_with_deletions(known[old.file(self._folder)], old) for old in segments]
        parts.append(Part(segment, np.ones(segment.size, bool), {}))
        after = Snapshot(parts, self.snapshot.language)
        new = (after.bases[-2], parts[-1])
        weights = rough_weights(after, *new) if rough else segment_weights(after, [new])[0]
        listed.weights_file = self._write("weights", weights)
        segments.append(listed)

    def _write(self, kind: str, arrays: Arrays) -> str:
        name = f"{kind}_{secrets.token_hex(8)}.arrays"
        write_arrays(self._folder / name, arrays)
        return name

    @contextmanager
    def _commit(self) -> Iterator[list[PackedSegment]]:
        """Yields the list of segments to change in place."""
        writer = self._index.writer(codec=self._codec)
        try:
            yield writer.segments
            kept = [listed for listed in writer.segments if listed.doc_count()]
            writer.commit(mergetype=lambda *_: kept)
        finally:
            if not writer.is_closed:
                writer.cancel()  # Whoosh keeps its lock after a failed commit
            self.snapshot = self._reader.snapshot()
            self.snapshot.release()
            self._remove_unused_files()

    def _remove_unused_files(self) -> None:
        """Also what an interrupted commit has left."""
        contents = self._storage.read_contents()
        used = {self._storage.notes["matrix"], f"_{INDEX_NAME}_{contents.generation}.toc"}
        for listed in contents.segments:
            used |= {listed.weights_file, listed.file(self._folder).name}
        unused = set(os.listdir(self._folder)) - used
        self._leftovers = [name for name in unused if name.endswith(".arrays") or ".toc" in name]
        self.remove_leftovers()

    def remove_leftovers(self) -> None:
        """Call it now and then: Windows keeps a file for as long as any process has it mapped."""
        for name in list(self._leftovers):
            with suppress(OSError):
                (self._folder / name).unlink(missing_ok=True)
                self._leftovers.remove(name)


def _with_deletions(part: Part, listed: PackedSegment) -> Part:
    unchanged = part.live.sum() == listed.doc_count()
    return part if unchanged else Part(part.segment, live_mask(listed), part.weights)
