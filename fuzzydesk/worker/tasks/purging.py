"""Takes the text of deleted documents off the disk, by rewriting their segments."""

import time

from fuzzydesk.index.snapshot import SegmentReader
from fuzzydesk.index.writer import IndexWriter
from fuzzydesk.worker.control import State
from fuzzydesk.worker.tasks import Effort, Turn

DEADLINE = 45.0  # seconds for which deleted text may stay on disk, however busy the worker is


class Purging:
    state = State.IDLE  # no result depends on it
    progress = (0, 0)

    def __init__(self, writer: IndexWriter) -> None:
        self._writer = writer
        self._deleted_since: dict[str, float] = {}  # by segment

    def effort(self, turn: Turn) -> Effort:
        return Effort.ESSENTIAL if self._due(turn) else Effort.NONE

    def step(self, turn: Turn) -> None:
        if reader := self._due(turn):
            self._writer.merge([reader])
            self._writer.merge_all_due()

    def suspend(self) -> None:
        pass

    def _due(self, turn: Turn) -> SegmentReader | None:
        """The segment that has held deleted text for longest, if its time has come."""
        now, snapshot = time.monotonic(), self._writer.snapshot
        readers = snapshot.readers if snapshot.count < snapshot.size else []
        dirty = {reader.segment.id: reader for reader in readers if not reader.live.all()}
        since = self._deleted_since = {it: self._deleted_since.get(it, now) for it in dirty}
        oldest = min(since, key=since.__getitem__, default="")
        return (
            dirty[oldest] if oldest and (turn.finishing or now - since[oldest] > DEADLINE) else None
        )
