"""Folders as results. They are not in the index, but in one more segment that is made in memory."""

import os

import numpy as np

from fuzzydesk.filetypes import FileType
from fuzzydesk.index.building import invert_entries
from fuzzydesk.index.entry import Entry, Stamp
from fuzzydesk.index.segment import Segment
from fuzzydesk.index.snapshot import SegmentReader, Snapshot
from fuzzydesk.index.stored import StoredDocuments
from fuzzydesk.query import tree
from fuzzydesk.ranking.plan import Plan
from fuzzydesk.schema import TERM_VECTORS
from fuzzydesk.thesaurus.term_vectors import for_new_segment

_DAY = 86_400 * 10**9


def asks_for_folders(plan: Plan) -> bool:
    filters = (plan.terms[number].filter for number in plan.wanted)
    return any(isinstance(it, tree.OfType) and FileType.FOLDER in it.types for it in filters)


class FolderSegment:
    """It is made anew only when the folders or their dates change."""

    def __init__(self) -> None:
        self._key: object = None
        self._reader: SegmentReader | None = None

    def added_to(self, snapshot: Snapshot, roots: list[str]) -> Snapshot:
        dates = _dates(snapshot, roots)
        key = (snapshot.language, {folder: time // _DAY for folder, time in dates.items()})
        if key != self._key:
            self._key, self._reader = key, _reader(dates, snapshot.language) if dates else None
        readers = [*snapshot.readers, self._reader] if self._reader else snapshot.readers
        return Snapshot(readers, snapshot.language, snapshot.sidecars)


def _dates(snapshot: Snapshot, roots: list[str]) -> dict[str, int]:
    """Each folder with indexed files, below a watched one, and when the newest was changed."""
    tops, dates = tuple(root.rstrip(os.sep) + os.sep for root in roots), dict[str, int]()
    for reader in snapshot.readers:
        folders, never = reader.segment.folders.labels, np.iinfo(np.int64).min
        newest = np.full(len(folders.values), never)
        times = reader.segment.stored.columns.stamp_modified_ns
        np.maximum.at(newest, folders.codes[reader.live], times[reader.live])
        for own, time in zip(folders.values, newest.tolist(), strict=True):
            folder = own
            while time > dates.get(folder, never) and folder.startswith(tops):
                dates[folder], folder = time, folder.rpartition(os.sep)[0]
    return dates


def _reader(dates: dict[str, int], language: str) -> SegmentReader:
    stamp = Stamp(0, 0, 0, 0)
    entries = [Entry(path, stamp, modified_ns=time, is_folder=True) for path, time in dates.items()]
    segment = Segment(
        "folders", StoredDocuments.pack(entries, 0), invert_entries(entries, language)
    )
    bare = SegmentReader(segment, np.ones(segment.size, bool), {})
    return SegmentReader(
        segment, bare.live, {TERM_VECTORS: for_new_segment(Snapshot([bare], language), None)}
    )
