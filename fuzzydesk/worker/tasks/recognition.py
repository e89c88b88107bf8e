"""Has scans and pictures read by Tesseract, one file at a time, when nothing else is to do."""

import time
from collections.abc import Callable
from itertools import count
from multiprocessing.connection import wait
from pathlib import Path
from typing import NamedTuple

import numpy as np

from fuzzydesk.document import OcrNeed
from fuzzydesk.extract.ocr import tesseract
from fuzzydesk.index.entry import Entry
from fuzzydesk.worker.backoff import Retries
from fuzzydesk.worker.control import State
from fuzzydesk.worker.indexer import Indexer
from fuzzydesk.worker.keeping import earlier_mail
from fuzzydesk.worker.readers.child import Job
from fuzzydesk.worker.readers.process import Reader
from fuzzydesk.worker.tasks import Effort, Turn

_LOOK_AGAIN = 10.0  # for Tesseract, and for folders that were offline
_FIRST_RETRY = 20.0


class _Scan(NamedTuple):
    path: str
    version: object  # the file's stamp, or in a mailbox the keys of the messages that wait
    images: bool


class Recognition:
    state = State.RECOGNISING

    def __init__(
        self, indexer: Indexer, scratch: Path, wanted: Callable[[str, OcrNeed], bool]
    ) -> None:
        """`wanted` says whether the user wants a path read; for an empty one, any at all."""
        self._indexer, self._wanted = indexer, wanted
        self._reader = Reader(scratch)
        self._numbers = count(1)
        self._waiting: list[_Scan] = []
        self._current: _Scan | None = None
        self._tried: set[_Scan] = set()
        self._retries = Retries[_Scan](_FIRST_RETRY)
        self._next_look = 0.0

    @property
    def progress(self) -> tuple[int, int]:
        return 0, len(self._waiting) + len(self._reader.backlog)

    def effort(self, turn: Turn) -> Effort:
        if not turn.first:
            self.look_again()  # the index is about to change
        elif (
            (turn.asked or turn.following)
            and not self.progress[1]
            and time.monotonic() >= self._next_look
        ):
            self._plan(retry=not turn.asked)
        return Effort.HEAVY if self.progress[1] else Effort.NONE

    def step(self, turn: Turn) -> None:
        if self._waiting and not self._reader.backlog:
            self._start(self._waiting.pop())
        if self._reader.backlog and self._reader.connection:
            wait([self._reader.connection], turn.patience)
        self._indexer.improve(entry for _, entry in self._reader.collect())
        if turn.first:
            self._indexer.commit()

    def suspend(self) -> None:
        if self._reader.backlog and self._current:
            self._tried.discard(self._current)
            self._waiting.append(self._current)
        self._reader.stop()

    def look_again(self, retry: bool = False) -> None:
        self._waiting, self._next_look = [], 0.0
        if retry:
            self._tried.clear()

    def _plan(self, retry: bool) -> None:
        """With `retry`, what has failed comes up again after a while."""
        snapshot, wanted = self._indexer.writer.snapshot, self._wanted
        self._next_look = time.monotonic() + _LOOK_AGAIN
        awaits = snapshot.columns.awaits * snapshot.live
        kinds = [kind for kind in OcrNeed if kind and wanted("", kind)]
        docs = np.flatnonzero(np.isin(awaits, kinds))
        if not len(docs) or not tesseract():
            return
        files: dict[str, list[Entry]] = {}
        for entry in map(snapshot.entry, docs.tolist()):
            if wanted(entry.path, OcrNeed(entry.awaits)):
                files.setdefault(entry.path, []).append(entry)
        scans = [
            _Scan(path, _version(entries), wanted(path, OcrNeed.IMAGE))
            for path, entries in files.items()
        ]
        if retry:
            self._tried -= self._retries.due(self._tried.intersection(scans))
        self._waiting = [scan for scan in scans if scan not in self._tried]

    def _start(self, scan: _Scan) -> None:
        self._current, indexer = scan, self._indexer
        self._tried.add(scan)
        earlier = None
        if isinstance(scan.version, frozenset):
            found = earlier_mail(indexer.writer.snapshot, [scan.path], set(scan.version))
            earlier = found.get(scan.path)
        if stamp := indexer.catalog.get(scan.path):
            languages = tuple(indexer.writer.snapshot.languages)
            job = Job(next(self._numbers), scan.path, stamp, True, scan.images, earlier, languages)
            self._reader.submit([job])


def _version(entries: list[Entry]) -> object:
    return frozenset(entry.message for entry in entries) if entries[0].message else entries[0].stamp
