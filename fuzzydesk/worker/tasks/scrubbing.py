"""Verifies all the index's files, at the start and each day. Searches check only what they read."""

import time
from concurrent.futures import Future, wait
from contextlib import suppress
from functools import partial
from pathlib import Path

from fuzzydesk.index.arrayfile import verify
from fuzzydesk.index.writer import IndexWriter
from fuzzydesk.system.background import in_background
from fuzzydesk.worker.control import State
from fuzzydesk.worker.tasks import Effort, Turn

INTERVAL = 86_400.0  # seconds


class Scrubbing:
    state = State.IDLE
    progress = (0, 0)

    def __init__(self, writer: IndexWriter) -> None:
        """It starts at once, beside the first scan."""
        self._writer = writer
        self._running: Future[None] | None = None
        self._start()

    def effort(self, turn: Turn) -> Effort:
        if self._running:
            return Effort.ESSENTIAL
        return Effort.HEAVY if time.time() > self._next else Effort.NONE

    def step(self, turn: Turn) -> None:
        if not self._running and self.effort(turn):
            self._start()
        if self._running and wait([self._running], turn.patience).done:
            finished, self._running = self._running, None
            finished.result()  # after damage, the next writer rebuilds the index

    def suspend(self) -> None:
        pass

    def _start(self) -> None:
        self._next = time.time() + INTERVAL
        work = partial(_verify_all, self._writer.files)
        self._running = in_background(work, "scrubbing")


def _verify_all(files: list[Path]) -> None:
    for file in files:
        with suppress(FileNotFoundError):  # it has been merged since
            verify(file)
