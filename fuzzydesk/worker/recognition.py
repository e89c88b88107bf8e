"""Has scans and pictures read by Tesseract, one file at a time, when nothing else is to do."""

import time
from collections.abc import Callable, Iterator
from itertools import count
from multiprocessing.connection import wait
from pathlib import Path

import numpy as np

from fuzzydesk.document import Recognition
from fuzzydesk.extract.ocr import tesseract
from fuzzydesk.index.entry import Entry, Stamp
from fuzzydesk.index.snapshot import Snapshot
from fuzzydesk.worker.readers import Reader
from fuzzydesk.worker.reading import Job

_LOOK_AGAIN = 10.0  # for Tesseract, and for folders that were offline


class Recogniser:
    def __init__(self, scratch: Path) -> None:
        self._reader = Reader(scratch)
        self._numbers = count(1)
        self._waiting: list[Job] = []
        self._tried: set[tuple[str, Stamp, bool]] = set()
        self._next_look = 0.0

    @property
    def remaining(self) -> int:
        return len(self._waiting) + len(self._reader.backlog)

    def look_again(self, retry: bool = False) -> None:
        self._waiting, self._next_look = [], 0.0
        if retry:
            self._tried.clear()

    def stop(self) -> None:
        self._tried -= set(map(_attempt, self._reader.backlog.values()))
        self._reader.stop()
        self.look_again()

    def plan(self, snapshot: Snapshot, wanted: Callable[[str, Recognition], bool]) -> None:
        if self._waiting or time.monotonic() < self._next_look:
            return
        self._next_look = time.monotonic() + _LOOK_AGAIN
        awaits = snapshot.column("awaits") * snapshot.live
        kinds = [kind for kind in Recognition if kind and wanted("", kind)]
        docs = np.flatnonzero(np.isin(awaits, kinds))
        if not len(docs) or not tesseract():
            return
        jobs = {}
        for entry in map(snapshot.entry, docs.tolist()):
            if wanted(entry.path, Recognition(entry.awaits)):
                images = wanted(entry.path, Recognition.IMAGE)
                jobs[entry.path] = Job(next(self._numbers), entry.path, entry.stamp, True, images)
        self._waiting = [job for job in jobs.values() if _attempt(job) not in self._tried]

    def work(self, timeout: float, start_more: bool) -> Iterator[Entry]:
        if start_more and self._waiting and not self._reader.backlog:
            self._tried.add(_attempt(self._waiting[-1]))
            self._reader.submit([self._waiting.pop()])
        if self._reader.backlog and self._reader.connection:
            wait([self._reader.connection], timeout)
        return (entry for _, entry in self._reader.collect())


def _attempt(job: Job) -> tuple[str, Stamp, bool]:
    return job.path, job.stamp, job.images
