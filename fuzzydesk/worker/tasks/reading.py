"""Reads new and changed files into the index."""

from fuzzydesk.worker.control import State
from fuzzydesk.worker.indexer import Indexer
from fuzzydesk.worker.tasks import Effort, Turn

_HEAVY = 50  # files


class Reading:
    state = State.READING

    def __init__(self, indexer: Indexer) -> None:
        self._indexer = indexer

    @property
    def progress(self) -> tuple[int, int]:
        return self._indexer.done, self._indexer.remaining

    def effort(self, turn: Turn) -> Effort:
        if self._indexer.idle:
            return Effort.NONE
        return Effort.HEAVY if self._indexer.remaining > _HEAVY else Effort.LIGHT

    def step(self, turn: Turn) -> None:
        self._indexer.work(turn.patience)

    def suspend(self) -> None:
        self._indexer.stop()
        self._indexer.commit()
