"""Opens the latest commit. Readers take no lock, and never wait for the writer."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from whoosh.index import TOC, EmptyIndexError

from fuzzydesk.fuzzy.arrays import Bools
from fuzzydesk.index.arrayfile import Arrays, DamagedIndexError, read_arrays
from fuzzydesk.index.codec import PackedSegment
from fuzzydesk.index.segment import Segment
from fuzzydesk.index.snapshot import Part, Snapshot
from fuzzydesk.index.storage import SealedStorage

_THREADS = 2


class IndexReader:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._storage = SealedStorage(folder)
        self._seal = b""
        self._snapshot = Snapshot([], "english")
        # What the last snapshot had open, by file name: most of it is in the next one too.
        self._parts: dict[str, Part] = {}
        self._arrays: dict[str, Arrays] = {}

    def snapshot(self) -> Snapshot:
        """The same object for as long as nothing is committed.

        Raises DamagedIndexError or OutdatedIndexError if the index needs rebuilding.
        """
        failed_at = None
        while True:
            try:
                contents = self._storage.read_contents()
                if self._storage.seal != self._seal:
                    self._snapshot, self._seal = self._open(contents), self._storage.seal
                return self._snapshot
            except EmptyIndexError:
                if self._seal:
                    self._snapshot, self._seal = Snapshot([], "english"), b""
                    self._parts, self._arrays = {}, {}
                return self._snapshot
            except FileNotFoundError as error:
                # A commit has just replaced the file, unless nothing has changed since last time.
                state = (self._storage.seal, error.filename)
                if state == failed_at:
                    raise DamagedIndexError(f"{Path(error.filename).name} is missing") from None
                failed_at = state

    def _open(self, contents: TOC) -> Snapshot:
        matrix_file = self._storage.notes["matrix"]
        names = filter(None, [matrix_file, *(listed.weights_file for listed in contents.segments)])
        arrays = {
            name: self._arrays.get(name) or read_arrays(self._folder / name) for name in names
        }
        weights = (arrays[listed.weights_file] for listed in contents.segments)
        with ThreadPoolExecutor(_THREADS) as pool:  # opening is mostly checksums
            opened = list(pool.map(self._part, contents.segments, weights))
        parts = {it.segment_id(): part for it, part in zip(contents.segments, opened, strict=True)}
        self._parts, self._arrays = parts, arrays
        language = self._storage.notes["language"]
        return Snapshot(list(parts.values()), language, arrays.get(matrix_file))

    def _part(self, listed: PackedSegment, weights: Arrays) -> Part:
        known = self._parts.get(listed.segment_id())
        if known and known.weights is weights and known.live.sum() == listed.doc_count():
            return known
        segment = known.segment if known else Segment(listed.file(self._folder))
        return Part(segment, live_mask(listed), weights)


def index_exists(folder: Path) -> bool:
    return any(folder.glob("*.toc"))


def live_mask(listed: PackedSegment) -> Bools:
    live = np.ones(listed.doc_count_all(), bool)
    live[list(listed.deleted_docs())] = False
    return live
