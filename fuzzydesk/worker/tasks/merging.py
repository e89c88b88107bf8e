"""Merges segments in threads, and takes the text of deleted documents off the disk that way."""

import logging
import time

from fuzzydesk.index.merging import fullness, next_merge
from fuzzydesk.index.snapshot import SegmentReader
from fuzzydesk.index.writer import IndexWriter
from fuzzydesk.worker.control import State
from fuzzydesk.worker.tasks import Effort, Turn

log = logging.getLogger(__name__)

DEADLINE = 45.0  # seconds for which deleted text may stay on disk, however busy the worker is
_SECONDS_WHEN_FULL = 3  # for rewriting a segment; with many to do, the work starts earlier
_TOO_MANY = 40  # segments; with fewer, reading goes first
_QUIET = 1.0  # seconds


class Merging:
    state = State.IDLE  # no result depends on it
    progress = (0, 0)

    def __init__(self, writer: IndexWriter) -> None:
        self._writer = writer
        self._deleted_since: dict[str, float] = {}  # by segment
        self._only_purges = False  # a merge has lacked memory or disk space
        self._has_retried = False  # a purge has started since then

    def effort(self, turn: Turn) -> Effort:
        if self._writer.running_merges or self._to_purge(turn):
            return Effort.ESSENTIAL  # a thread cannot be stopped
        return Effort.HEAVY if self._to_merge(turn) else Effort.NONE

    def step(self, turn: Turn) -> None:
        self._start_due(turn)
        if self._writer.running_merges:
            try:
                self._writer.finish_merges(turn.patience)
            except (MemoryError, OSError) as error:
                if self._has_retried:  # a purge, which must not be passed over
                    raise
                log.warning("Segments are no longer merged, after %s", type(error).__name__)
                self._only_purges = True
            self._start_due(turn)  # before learning takes the segments for final

    def _start_due(self, turn: Turn) -> None:
        while self._writer.running_merges < (2 if turn.finishing else 1) and (
            readers := self._to_purge(turn) or self._to_merge(turn)
        ):
            self._writer.start_merge(readers)
            self._has_retried = self._only_purges

    def suspend(self) -> None:
        pass

    def _to_merge(self, turn: Turn) -> list[SegmentReader]:
        readers = self._writer.idle_readers
        small = sum(fullness(it) < 0.5 for it in readers)
        is_time = turn.finishing or turn.quiet > _QUIET or small > _TOO_MANY
        return next_merge(readers) if is_time and not self._only_purges else []

    def _to_purge(self, turn: Turn) -> list[SegmentReader]:
        """The segment that has held deleted text for longest, if its time has come."""
        now, readers = time.monotonic(), self._writer.idle_readers
        dirty = {it.segment.id: it for it in readers if it.count < it.segment.size}
        since = self._deleted_since = {it: self._deleted_since.get(it, now) for it in dirty}
        oldest = min(since, key=since.__getitem__, default="")
        ahead = _SECONDS_WHEN_FULL * sum(map(fullness, dirty.values()))
        is_due = oldest and (turn.finishing or now - since[oldest] + ahead > DEADLINE)
        return [dirty[oldest]] if is_due else []
