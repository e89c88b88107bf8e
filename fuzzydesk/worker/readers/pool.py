"""The queue of files to read, and the reader processes that work it off."""

import os
from collections.abc import Iterator
from itertools import count, islice
from multiprocessing.connection import wait
from pathlib import Path

from fuzzydesk.document import Earlier
from fuzzydesk.index.entry import Entry, Stamp
from fuzzydesk.worker.readers.child import Job
from fuzzydesk.worker.readers.process import Reader

# A reader's backlog must keep it busy while the indexer commits.
_BACKLOG_BYTES = 12_000_000
_BACKLOG_FILES = 4000
_FEW_FILES = 20


class ReaderPool:
    def __init__(self, scratch: Path) -> None:
        self.wanted: dict[str, Job] = {}  # waiting or being read
        self._waiting: dict[str, Job] = {}
        self._superseded: set[int] = set()  # jobs that a reader has, and can skip
        self._numbers = count(1)
        self._bulk = [Reader(scratch) for _ in range(min(os.cpu_count() or 1, 8))]
        self._express = Reader(scratch)  # so that a file just saved does not wait behind thousands
        self._readers = [*self._bulk, self._express]

    @property
    def being_read(self) -> set[str]:
        jobs = (reader.current for reader in self._readers)
        return {job.path for job in jobs if job and self._is_wanted(job.path, job.number)}

    def add(self, files: dict[str, Stamp], urgent: bool, earlier: dict[str, Earlier]) -> None:
        for path in files.keys() & self.wanted.keys():
            self.cancel(path)
        jobs = {
            path: Job(next(self._numbers), path, stamp, earlier=earlier.get(path))
            for path, stamp in files.items()
        }
        self.wanted.update(jobs)
        if urgent and len(jobs) <= _FEW_FILES and self._waiting and not self._express.backlog:
            self._express.submit(list(jobs.values()))
        else:
            self._waiting = jobs | self._waiting if urgent else self._waiting | jobs

    def cancel(self, path: str) -> None:
        if (job := self.wanted.pop(path, None)) and not self._waiting.pop(path, None):
            self._superseded.add(job.number)

    def cancel_all(self) -> None:
        self.wanted, self._waiting = {}, {}

    def stop(self) -> None:
        """Ends the processes. What they had not finished waits again."""
        for reader in self._readers:
            reader.stop()
        self._waiting = dict(self.wanted)

    def start(self, most: int | None = None) -> None:
        """All at once: handing a reader its first jobs waits until it has started."""
        for reader in self._bulk[:most]:
            reader.start()

    def dispatch(self) -> None:
        if self._superseded:
            numbers, self._superseded = self._superseded, set()
            for reader in self._readers:
                reader.drop(numbers)
        if not self._waiting:
            return
        readers = sorted(self._readers, key=lambda reader: len(reader.backlog))
        if len(self._waiting) > _FEW_FILES:
            readers.remove(self._express)
        for reader in readers:
            room = _BACKLOG_BYTES - reader.backlog_bytes
            if room < _BACKLOG_BYTES / 2 or len(reader.backlog) > _BACKLOG_FILES / 2:
                continue
            share = max(_FEW_FILES, len(self.wanted) // len(self._bulk) + 1) - len(reader.backlog)
            jobs = []
            for job in islice(self._waiting.values(), max(0, min(share, _BACKLOG_FILES // 2))):
                jobs.append(job)
                if (room := room - job.stamp.size) < 0:
                    break
            for job in jobs:
                del self._waiting[job.path]
            reader.submit(jobs)

    def collect(self, timeout: float) -> Iterator[Entry]:
        wait([reader.connection for reader in self._readers if reader.connection], timeout)
        for reader in self._readers:
            for number, entry in reader.collect():
                if self._is_wanted(entry.path, number):
                    if not entry.member:
                        del self.wanted[entry.path]
                    yield entry

    def _is_wanted(self, path: str, number: int) -> bool:
        """Not if the file has changed or gone since."""
        return path in self.wanted and self.wanted[path].number == number
