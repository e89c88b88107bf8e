"""One commit in the making: it writes new segments and sidecars, which nothing names as yet."""

import secrets
from collections.abc import Callable, Container, Iterable, Mapping
from pathlib import Path

import numpy as np

from fuzzydesk.arrays import Ints
from fuzzydesk.document import NO_MEMORY
from fuzzydesk.index.arrayfile import Arrays, write_arrays
from fuzzydesk.index.codec import PackedSegment
from fuzzydesk.index.drafts import Draft
from fuzzydesk.index.entry import Entry
from fuzzydesk.index.sidecars import Copies, Table, by_origin, carried_over
from fuzzydesk.index.snapshot import SegmentReader, Snapshot
from fuzzydesk.index.storage import CommitData

_MAX_SEGMENT_BYTES = 24_000_000  # of text

# Makes a sidecar that every segment must have, for the snapshot's last one. It is given the rows
# that documents have brought along, and whether the work may wait for a later task. Other sidecars
# only ever get those rows.
SidecarBuilder = Callable[[Snapshot, Table | None, bool], Arrays]


class Commit:
    def __init__(
        self,
        folder: Path,
        before: Snapshot,
        segments: list[PackedSegment],
        data: CommitData,
        builders: Mapping[str, SidecarBuilder],
        is_rebuild: bool,
    ) -> None:
        """It changes `segments` and `data` in place."""
        self._folder, self._before = folder, before
        self._segments, self._data, self._builders = segments, data, builders
        self._may_wait = not is_rebuild  # a pause would hold the task, but holds no rebuild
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
        costs, serial = np.cumsum([entry.cost for entry in entries]), self._data.next_serial
        draft = Draft(self._folder, self._data.language)
        if costs[-1] <= _MAX_SEGMENT_BYTES and draft.invert(entries, serial):
            self._add_draft(draft, entries)
        elif len(entries) > 1:
            half = max(1, int(costs.searchsorted(costs[-1] / 2)))
            self.add(entries[:half], only_copy)
            self.add(entries[half:], only_copy)
        elif not entries[0].text_size:
            raise MemoryError
        elif (draft := Draft(self._folder, self._data.language)).invert_on_disk(entries[0], serial):
            self._add_draft(draft, entries)
        elif only_copy:
            raise MemoryError
        else:
            self.add([entries[0].by_name_only(NO_MEMORY)])

    def _add_draft(self, draft: Draft, entries: list[Entry]) -> None:
        self._append(draft.listed, by_origin(entry.origin for entry in entries))
        self._data.next_serial += len(entries)

    def replace(self, merged: list[SegmentReader], draft: Draft) -> None:
        """Puts their draft in their place. What was deleted or learned since then still holds."""
        copies: list[Copies] = []
        deleted, count = [], 0
        for reader in merged:
            docs = np.flatnonzero(reader.live)
            now = self._readers.pop(reader.segment.id, None)  # None if all of it was deleted
            deleted += (np.flatnonzero(~(now.live if now else ~reader.live)[docs]) + count).tolist()
            places = np.arange(count, count := count + len(docs))
            copies.append(((now or reader).origin, docs, places))
        self._segments[:] = [it for it in self._segments if it.segment_id() in self._readers]
        self._append(draft.listed, copies, deleted)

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

    def _append(
        self, listed: PackedSegment, copies: list[Copies], deleted: Iterable[int] = ()
    ) -> None:
        segment = listed.open(self._folder)
        listed.set_doc_count(segment.size)
        for doc in deleted:
            listed.delete_document(doc)
        reader = SegmentReader(segment, listed.live(), {})
        readers = [*self._readers.values(), reader]
        after = Snapshot(readers, self._data.language, self._before.sidecars)
        tables = carried_over(copies, segment.text.stems)
        sidecars = {
            name: build(after, tables.pop(name, None), self._may_wait)
            for name, build in self._builders.items()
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
