"""Decides when the thesaurus is learned anew and deleted text is purged, and sees to it."""

import logging
import threading
import time
import weakref
from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path

import numpy as np

from fuzzydesk.index.learning import Learned, learn
from fuzzydesk.index.merging import next_merge
from fuzzydesk.index.snapshot import Snapshot
from fuzzydesk.index.writer import IndexWriter
from fuzzydesk.processes import give_back_memory

log = logging.getLogger(__name__)

QUIET_BEFORE_CLEAN_UP = 30.0
PURGE_DEADLINE = 45.0  # seconds for which deleted text may stay on disk, however busy we are
_QUIET_BEFORE_LEARNING = 2.0
_MAX_DRIFT = 0.05
_SMALL_INDEX = 4_000_000  # tokens; learning takes about a second
_REST_PER_SECOND_OF_WORK = 200


def drift(snapshot: Snapshot) -> float:
    """The share of documents that came or went since the matrix was learned."""
    if snapshot.matrix is None:
        return 1.0 if snapshot.count else 0.0
    old = snapshot.column("serial")[snapshot.live] <= snapshot.matrix["last_serial"][0]
    kept, before = int(np.count_nonzero(old)), int(snapshot.matrix["documents"][0])
    return (snapshot.count - kept + before - kept) / max(snapshot.count, before, 1)


class Upkeep:
    """Until the matrix is learned anew, searches work out the rows of changed words themselves."""

    def __init__(self, writer: IndexWriter) -> None:
        self._writer = writer
        self._learning: Future[Learned] | None = None
        self._settled: Callable[[], Snapshot | None] = lambda: None  # needs nothing more
        self._started = 0.0
        self._rest_until = 0.0
        self._deleted_since: dict[Path, float] = {}  # by segment
        self._can_learn = True

    @property
    def learning(self) -> bool:
        return self._learning is not None

    def collect(self, timeout: float) -> None:
        """Commits what has been learned, if it is ready."""
        if not self._learning:
            return
        try:
            learned = self._learning.result(timeout)
        except TimeoutError:
            return
        except MemoryError:  # searches then work out links themselves
            log.warning("There is not enough memory to learn the thesaurus")
            self._learning, self._can_learn = None, False
            return
        self._learning = None
        self._writer.install(learned)
        give_back_memory()
        self._rest()

    def purge_overdue(self) -> None:
        """Rewrites the segment that has held deleted text for longest, if that is too long."""
        now, snapshot = time.monotonic(), self._writer.snapshot
        parts = snapshot.parts if snapshot.count < snapshot.size else []
        dirty = {part.segment.file: part for part in parts if not part.live.all()}
        since = self._deleted_since = {file: self._deleted_since.get(file, now) for file in dirty}
        if since and now - since[oldest := min(since, key=since.__getitem__)] > PURGE_DEADLINE:
            self._writer.merge([dirty[oldest]])
            give_back_memory()

    def step(self, quiet: float, now: bool) -> bool:
        """Does what is due after `quiet` seconds without a change, or all of it `now`.

        Returns True once nothing is left to do.
        """
        snapshot = self._writer.snapshot
        if self._learning or snapshot is self._settled():
            return not self._learning
        clean_up = now or (quiet > QUIET_BEFORE_CLEAN_UP and time.monotonic() > self._rest_until)
        if clean_up and (parts := next_merge(snapshot.parts, purge=True)):
            self._started = self._started or time.monotonic()
            self._writer.merge(parts)
            return False
        small = sum(part.segment.weight for part in snapshot.parts) < _SMALL_INDEX
        tolerated = 0 if clean_up and small else _MAX_DRIFT
        due = clean_up or quiet > _QUIET_BEFORE_LEARNING
        if due and self._can_learn and drift(snapshot) > tolerated:
            self._start_learning(snapshot)
        elif clean_up:
            self._settled = weakref.ref(snapshot)
            self._rest()
        return snapshot is self._settled()

    def _start_learning(self, snapshot: Snapshot) -> None:
        """In a thread, so that files saved meanwhile do not wait for it."""
        self._started = self._started or time.monotonic()
        future = self._learning = Future()
        give_back_memory()

        def run() -> None:
            try:
                future.set_result(learn(snapshot))
            except Exception as error:
                future.set_exception(error)

        threading.Thread(target=run, name="learning", daemon=True).start()

    def _rest(self) -> None:
        if self._started:
            now = time.monotonic()
            self._rest_until = now + (now - self._started) * _REST_PER_SECOND_OF_WORK
            self._started = 0.0
