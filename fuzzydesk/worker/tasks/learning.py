"""Learns the thesaurus anew. Until then, searches work out changed words' links themselves."""

import logging
import time
import weakref
from collections.abc import Callable
from concurrent.futures import Future, wait

from fuzzydesk.index.snapshot import Snapshot
from fuzzydesk.index.writer import IndexWriter
from fuzzydesk.system import memory
from fuzzydesk.system.background import in_background
from fuzzydesk.thesaurus.learning import Learned, learn
from fuzzydesk.thesaurus.stored_links import MAX_DRIFT, drift
from fuzzydesk.worker.control import State
from fuzzydesk.worker.tasks import Effort, Turn

log = logging.getLogger(__name__)

_QUIET = 2.0  # seconds before it starts
# A small index is learned after any change, when it has been quiet for longer.
QUIET_FOR_SMALL_CHANGES = 30.0
_SMALL_INDEX = 4_000_000  # tokens; learning takes about a second
REST_PER_SECOND_OF_WORK = 200


class Learning:
    state = State.LEARNING
    progress = (0, 0)

    def __init__(self, writer: IndexWriter) -> None:
        self._writer = writer
        self._running: Future[Learned] | None = None
        self._measured: Callable[[], Snapshot | None] = lambda: None  # whose drift is known
        self._drift = self._started = self._rest_until = 0.0
        self._out_of_memory = False

    def effort(self, turn: Turn) -> Effort:
        if self._running:
            return Effort.ESSENTIAL  # a thread cannot be stopped
        if self._out_of_memory or not (turn.finishing or turn.quiet > _QUIET):
            return Effort.NONE
        if self._writer.running_merges:  # what it learns goes by segment
            return Effort.NONE
        snapshot = self._writer.snapshot
        if snapshot is not self._measured():
            self._measured, self._drift = weakref.ref(snapshot), drift(snapshot)
        rested = turn.quiet > QUIET_FOR_SMALL_CHANGES and time.monotonic() > self._rest_until
        small = sum(segment.cost for segment in snapshot.segments) < _SMALL_INDEX
        tolerated = 0 if small and (turn.finishing or rested) else MAX_DRIFT
        return Effort.HEAVY if self._drift > tolerated else Effort.NONE

    def step(self, turn: Turn) -> None:
        if not self._running and self.effort(turn):
            self._start(self._writer.snapshot)
        if self._running and wait([self._running], turn.patience).done:
            finished, self._running = self._running, None
            self._install(finished)
            del finished
            memory.trim()

    def suspend(self) -> None:
        pass

    def _start(self, snapshot: Snapshot) -> None:
        """In a thread, so that files saved meanwhile do not wait for it."""

        def run() -> Learned:
            with memory.peak():
                return learn(snapshot)

        self._running, self._started = in_background(run, "learning"), time.monotonic()

    def _install(self, finished: Future[Learned]) -> None:
        if isinstance(finished.exception(), MemoryError):
            log.warning("There is not enough memory to learn the thesaurus")
            self._out_of_memory = True
            return
        with self._writer.commit() as commit:
            finished.result().add_to(commit)
        now = time.monotonic()
        self._rest_until = now + (now - self._started) * REST_PER_SECOND_OF_WORK
