"""Opens the latest commit. Readers take no lock, and never wait for the writer."""

from collections.abc import Mapping
from pathlib import Path

from whoosh.index import TOC, EmptyIndexError

from fuzzydesk.index.arrayfile import Arrays, read_arrays, verify
from fuzzydesk.index.blocks import DamagedIndexError, suspects
from fuzzydesk.index.codec import PackedSegment
from fuzzydesk.index.snapshot import SegmentReader, Snapshot
from fuzzydesk.index.storage import OutdatedIndexError, SealedStorage


class IndexReader:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._storage = SealedStorage(folder)
        self._forget()

    def _forget(self) -> None:
        self._snapshot, self._checksum = Snapshot([], "english"), b""
        # What the last snapshot had open: most of it is in the next one too.
        self._readers: dict[str, SegmentReader] = {}  # by segment
        self._sidecars: dict[str, Arrays] = {}  # by file

    def snapshot(self) -> Snapshot:
        """The same object for as long as nothing is committed.

        Raises DamagedIndexError or OutdatedIndexError if a writer has to repair the index.
        """
        if not suspects and self._storage.is_unchanged(self._checksum):
            return self._snapshot
        failed_at = None
        while True:
            try:
                contents = self._storage.read_contents()
                if suspects:
                    self._look_at_suspects()
                if self._storage.checksum != self._checksum:
                    self._snapshot, self._checksum = self._open(contents), self._storage.checksum
                return self._snapshot
            except EmptyIndexError:
                if self._checksum:
                    self._forget()
                return self._snapshot
            except FileNotFoundError as error:
                # A commit has just replaced the file, unless nothing has changed since last time.
                state = (self._storage.checksum, error.filename)
                if state == failed_at:
                    raise DamagedIndexError(f"{Path(error.filename).name} is missing") from None
                failed_at = state

    def _look_at_suspects(self) -> None:
        files = {self._folder / name for name in self._storage.committed_files()}
        for file in [it for it in list(suspects) if it.parent == self._folder]:
            if file in files:
                verify(file)
            suspects.discard(file)

    def _open(self, contents: TOC) -> Snapshot:
        data, opened = self._storage.data, dict[str, Arrays]()
        if not data.is_current:
            raise OutdatedIndexError

        def sidecars(files: Mapping[str, str]) -> dict[str, Arrays]:
            for file in files.values():
                opened[file] = self._sidecars.get(file) or read_arrays(self._folder / file)
            return {name: opened[file] for name, file in files.items()}

        def reader(listed: PackedSegment) -> SegmentReader:
            known, own = self._readers.get(listed.segment_id()), sidecars(listed.sidecars)
            no_new_sidecar = self._sidecars.keys() >= set(listed.sidecars.values())
            same_sidecars = known and no_new_sidecar and known.sidecars.keys() == own.keys()
            if known and same_sidecars and known.count == listed.doc_count():
                return known
            segment = known.segment if known else listed.open(self._folder)
            return SegmentReader(segment, listed.live(), own)

        readers = list(map(reader, contents.segments))
        snapshot = Snapshot(readers, data.language, sidecars(data.sidecars))
        self._readers, self._sidecars = {it.segment.id: it for it in readers}, opened
        return snapshot
