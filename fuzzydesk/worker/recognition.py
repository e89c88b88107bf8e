"""Has scans and pictures read by Tesseract, one file at a time, when nothing else is to do."""

import time
from collections.abc import Callable, Iterator
from itertools import count
from multiprocessing.connection import wait
from pathlib import Path
from typing import NamedTuple

import numpy as np

from fuzzydesk.document import Recognition
from fuzzydesk.extract.ocr import tesseract
from fuzzydesk.index.entry import Entry
from fuzzydesk.index.snapshot import Snapshot
from fuzzydesk.worker.backoff import Retries
from fuzzydesk.worker.indexer import Indexer
from fuzzydesk.worker.keeping import earlier_mail
from fuzzydesk.worker.readers import Reader
from fuzzydesk.worker.reading import Job

_LOOK_AGAIN = 10.0  # for Tesseract, and for folders that were offline
_FIRST_RETRY = 20.0


class _Task(NamedTuple):
    path: str
    version: object  # the file's stamp, or in a mailbox the keys of the messages that wait
    images: bool


class Recogniser:
    def __init__(self, scratch: Path) -> None:
        self._reader = Reader(scratch)
        self._numbers = count(1)
        self._waiting: list[_Task] = []
        self._current: _Task | None = None
        self._tried: set[_Task] = set()
        self._retries = Retries[_Task](_FIRST_RETRY)
        self._next_look = 0.0

    @property
    def remaining(self) -> int:
        return len(self._waiting) + len(self._reader.backlog)

    def look_again(self, retry: bool = False) -> None:
        self._waiting, self._next_look = [], 0.0
        if retry:
            self._tried.clear()

    def stop(self) -> None:
        if self._reader.backlog:
            self._tried -= {self._current}
        self._reader.stop()
        self.look_again()

    def plan(
        self, snapshot: Snapshot, wanted: Callable[[str, Recognition], bool], retry: bool
    ) -> None:
        """With `retry`, what has failed comes up again after a while."""
        if self.remaining or time.monotonic() < self._next_look:
            return
        self._next_look = time.monotonic() + _LOOK_AGAIN
        awaits = snapshot.column("awaits") * snapshot.live
        kinds = [kind for kind in Recognition if kind and wanted("", kind)]
        docs = np.flatnonzero(np.isin(awaits, kinds))
        if not len(docs) or not tesseract():
            return
        files: dict[str, list[Entry]] = {}
        for entry in map(snapshot.entry, docs.tolist()):
            if wanted(entry.path, Recognition(entry.awaits)):
                files.setdefault(entry.path, []).append(entry)
        tasks = [
            _Task(path, _version(entries), wanted(path, Recognition.IMAGE))
            for path, entries in files.items()
        ]
        if retry:
            self._tried -= self._retries.due(self._tried.intersection(tasks))
        self._waiting = [task for task in tasks if task not in self._tried]

    def work(self, indexer: Indexer, timeout: float, start_more: bool) -> Iterator[Entry]:
        if start_more and self._waiting and not self._reader.backlog:
            self._start(self._waiting.pop(), indexer)
        if self._reader.backlog and self._reader.connection:
            wait([self._reader.connection], timeout)
        return (entry for _, entry in self._reader.collect())

    def _start(self, task: _Task, indexer: Indexer) -> None:
        self._current = task
        self._tried.add(task)
        earlier = None
        if isinstance(task.version, frozenset):
            found = earlier_mail(indexer.writer.snapshot, [task.path], set(task.version))
            earlier = found.get(task.path)
        if stamp := indexer.catalog.get(task.path):
            job = Job(next(self._numbers), task.path, stamp, True, task.images, earlier)
            self._reader.submit([job])


def _version(entries: list[Entry]) -> object:
    return frozenset(entry.message for entry in entries) if entries[0].message else entries[0].stamp
