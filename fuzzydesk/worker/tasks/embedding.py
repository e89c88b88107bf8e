"""Gives documents and words their vectors once they are searchable, or removes all vectors."""

import os
import time
from collections.abc import Callable
from pathlib import Path

from fuzzydesk.index.writer import IndexWriter
from fuzzydesk.meaning.embedding import Embedder
from fuzzydesk.meaning.encoder import LazyEncoder
from fuzzydesk.schema import VECTOR_SIDECARS
from fuzzydesk.system import memory
from fuzzydesk.worker.control import State
from fuzzydesk.worker.tasks import Effort, Turn

_QUIET = 0.5  # seconds after the last file was read
_HEAVY = 50  # documents
_UNLOAD_AFTER = 60.0  # seconds without work
# A commit rewrites whole sidecars, so the larger they are, the rarer it is.
_ROWS_PER_SECOND_BETWEEN_COMMITS = 1000
_COMMIT_INTERVAL = (2.0, 60.0)


class Embedding:
    state = State.EMBEDDING

    def __init__(self, writer: IndexWriter, model_folder: Callable[[], Path | None]) -> None:
        """`model_folder` gives None while meaning is off."""
        self._writer, self._model_folder = writer, model_folder
        self._encoder: LazyEncoder | None = None
        self._embedder: Embedder | None = None
        self._worked = self._committed = time.monotonic()
        self.progress = (0, 0)
        self._follow()

    @property
    def problem(self) -> str:
        """Why there are no vectors although meaning is on."""
        return self._encoder.problem if self._encoder else ""

    def effort(self, turn: Turn) -> Effort:
        self._follow()
        if not self._embedder or not self._encoder:
            snapshot = self._writer.snapshot
            sidecars = [snapshot.sidecars, *(it.sidecars for it in snapshot.readers)]
            has_vectors = any(name in it for it in sidecars for name in VECTOR_SIDECARS)
            return Effort.ESSENTIAL if has_vectors else Effort.NONE
        # It may take hours, so it stands back for any request but that for vectors.
        is_wanted = turn.wants_vectors or (turn.following and not turn.requested)
        if not is_wanted or not (turn.finishing or turn.quiet > _QUIET):
            return Effort.NONE
        if (
            not (self._embedder.has_work() or self._embedder.has_uncommitted)
            or self._encoder.has_failed()
        ):
            return Effort.NONE
        remaining, (done, before) = self._embedder.remaining, self.progress
        self.progress = (done + before - remaining if remaining <= before else 0, remaining)
        return Effort.HEAVY if remaining > _HEAVY else Effort.LIGHT

    def step(self, turn: Turn) -> None:
        effort, embedder = self.effort(turn), self._embedder
        if effort is Effort.ESSENTIAL:
            with self._writer.commit() as commit:
                commit.remove_sidecars(VECTOR_SIDECARS)
        elif effort and embedder and self._encoder and (encoder := self._encoder.get()):
            cores = os.cpu_count() or 1
            embedder.work(encoder, min(cores if turn.wants_vectors else max(2, cores // 2), 8))
            self._worked = time.monotonic()
            shortest, longest = _COMMIT_INTERVAL
            interval = min(
                shortest + len(embedder.stored) / _ROWS_PER_SECOND_BETWEEN_COMMITS, longest
            )
            if not embedder.has_work() or self._worked - self._committed > interval:
                self.suspend()
        else:
            self._rest()

    def suspend(self) -> None:
        self._follow()
        if self._embedder and self._embedder.has_uncommitted:
            with self._writer.commit() as commit:
                self._embedder.add_to(commit)
            self._follow()
        self._committed = time.monotonic()
        self._rest()

    def _rest(self) -> None:
        if (
            self._encoder
            and self._encoder.is_loaded
            and time.monotonic() - self._worked > _UNLOAD_AFTER
        ):
            self._encoder.unload()
            memory.trim()

    def _follow(self) -> None:
        """The settings and the index."""
        folder = self._model_folder()
        if not folder:
            self._encoder = self._embedder = None
            return
        if not self._encoder or self._encoder.folder != folder:
            self._encoder = LazyEncoder(folder)
        self._embedder = self._embedder or Embedder(self._writer.snapshot)
        self._embedder.follow(self._writer.snapshot)
