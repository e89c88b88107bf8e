"""One commit in the making: it writes new segments and sidecars, which nothing names as yet."""

import errno
import mmap
import secrets
import tempfile
from collections.abc import Callable, Container, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from fuzzydesk.analysis.chunks import TooManyWordsError
from fuzzydesk.arrays import Ints
from fuzzydesk.document import NO_MEMORY
from fuzzydesk.index.arrayfile import Arrays, Writable, verify, write_arrays
from fuzzydesk.index.building import invert_entries, invert_large_entry, merge_inverted
from fuzzydesk.index.codec import PackedCodec, PackedSegment
from fuzzydesk.index.entry import Entry
from fuzzydesk.index.large import Spool
from fuzzydesk.index.sidecars import Copies, Table, by_origin, carried_over
from fuzzydesk.index.snapshot import SegmentReader, Snapshot
from fuzzydesk.index.storage import INDEX_NAME, CommitData
from fuzzydesk.index.stored import StoredDocuments
from fuzzydesk.system import memory

_MAX_SEGMENT_BYTES = 24_000_000  # of text
# Kept free while a huge segment is added: one that only just fits would fail every later search.
_HEADROOM = 128_000_000

# Makes a sidecar that every segment must have, for the snapshot's last one. It is given the rows
# that documents have brought along. Other sidecars only ever get those rows.
SidecarBuilder = Callable[[Snapshot, Table | None], Arrays]


class Commit:
    def __init__(
        self,
        folder: Path,
        before: Snapshot,
        segments: list[PackedSegment],
        data: CommitData,
        builders: Mapping[str, SidecarBuilder],
    ) -> None:
        """It changes `segments` and `data` in place."""
        self._folder, self._before = folder, before
        self._segments, self._data, self._builders = segments, data, builders
        self._readers = {reader.segment.id: reader for reader in before.readers}

    def close(self) -> None:
        """Lets go of the files before it: Windows deletes none that is mapped."""
        self._before, self._readers = Snapshot([], self._data.language), {}

    def delete(self, docs: Ints) -> None:
        """Ascending documents of the snapshot before."""
        by_id = {listed.segment_id(): listed for listed in self._segments}
        for _, reader, own in self._before.split(docs):
            listed = by_id[reader.segment.id]
            for doc in own.tolist():
                listed.delete_document(doc)
            after = SegmentReader(reader.segment, listed.live(), reader.sidecars)
            self._readers[reader.segment.id] = after

    def add(self, entries: list[Entry], only_copy: bool = False) -> None:
        """In as many segments as memory demands.

        A document that fits into none loses its text, unless that may be the `only_copy`.
        """
        costs = np.cumsum([entry.cost for entry in entries])
        if costs[-1] <= _MAX_SEGMENT_BYTES:
            with _if_memory_allows():
                self._add(entries, lambda: invert_entries(entries, self._data.language))
                return
        if len(entries) > 1:
            half = max(1, int(costs.searchsorted(costs[-1] / 2)))
            self.add(entries[:half], only_copy)
            self.add(entries[half:], only_copy)
            return
        if not entries[0].text_size:
            raise MemoryError
        with (
            _if_memory_allows(),
            memory.peak(),
            mmap.mmap(-1, _HEADROOM),
            tempfile.TemporaryFile(dir=self._folder) as file,
        ):
            self._add(
                entries, lambda: invert_large_entry(entries[0], self._data.language, Spool(file))
            )
            return
        if only_copy:
            raise MemoryError
        self.add([entries[0].by_name_only(NO_MEMORY)])

    def merge(self, readers: list[SegmentReader]) -> None:
        """Replaces the segments by one with their live documents."""
        copies: list[Copies] = []
        count = 0
        for reader in readers:
            for file in reader.segment.files:
                verify(file)  # or damage would get a fresh checksum
            docs = np.flatnonzero(reader.live)
            copies.append((reader.origin, docs, np.arange(count, count := count + len(docs))))
            del self._readers[reader.segment.id]
        self._segments[:] = [it for it in self._segments if it.segment_id() in self._readers]
        self._append(
            lambda: merge_inverted([(it.segment, it.live) for it in readers], self._data.language),
            lambda: StoredDocuments.merge([(it.segment.stored, it.live) for it in readers]),
            copies,
        )

    def set_sidecar(self, name: str, arrays: Arrays, segment_id: str | None = None) -> None:
        """Of a segment, unless that has been merged away; or else of the whole index."""
        if segment_id is None:
            self._data.sidecars[name] = self._write(name, arrays)
        for listed in self._segments:
            if listed.segment_id() == segment_id:
                listed.sidecars = {**listed.sidecars, name: self._write(name, arrays)}

    def remove_sidecars(self, names: Container[str]) -> None:
        """Of the whole index, and of each segment."""
        self._data.sidecars = {
            it: file for it, file in self._data.sidecars.items() if it not in names
        }
        for listed in self._segments:
            listed.sidecars = {it: file for it, file in listed.sidecars.items() if it not in names}

    def _add(self, entries: list[Entry], inverted: Callable[[], Writable]) -> None:
        copies = by_origin(entry.origin for entry in entries)
        self._append(
            inverted, lambda: StoredDocuments.pack(entries, self._data.next_serial), copies
        )
        self._data.next_serial += len(entries)

    def _append(
        self, inverted: Callable[[], Writable], stored: Callable[[], Arrays], copies: list[Copies]
    ) -> None:
        """The arrays come from functions, so that only one file's are in memory at a time."""
        listed = PackedCodec().new_segment(None, INDEX_NAME)
        write_arrays(self._folder / listed.inverted_file, inverted())
        write_arrays(self._folder / listed.stored_file, stored())
        segment = listed.open(self._folder)
        listed.set_doc_count(segment.size)
        reader = SegmentReader(segment, np.ones(segment.size, bool), {})
        after = Snapshot([*self._readers.values(), reader], self._data.language)
        tables = carried_over(copies, segment.text.stems)
        sidecars = {
            name: build(after, tables.pop(name, None)) for name, build in self._builders.items()
        }
        sidecars |= {name: table.pack() for name, table in tables.items()}
        listed.sidecars = {name: self._write(name, arrays) for name, arrays in sidecars.items()}
        segment.release()
        self._readers[segment.id] = reader
        self._segments.append(listed)

    def _write(self, sidecar: str, arrays: Arrays) -> str:
        file = f"{sidecar}_{secrets.token_hex(8)}.arrays"
        write_arrays(self._folder / file, arrays)
        return file


@contextmanager
def _if_memory_allows() -> Iterator[None]:
    try:
        yield
    except (TooManyWordsError, MemoryError):
        pass
    except OSError as error:
        if error.errno != errno.ENOMEM:  # as from mapping a file
            raise
