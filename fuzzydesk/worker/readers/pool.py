"""The queue of files to read, and the reader processes that work it off."""

import os
from collections.abc import Iterator
from itertools import count, islice
from multiprocessing.connection import wait
from pathlib import Path

from fuzzydesk.document import Earlier
from fuzzydesk.index.entry import Entry, Stamp
from fuzzydesk.worker.catalog import Catalog
from fuzzydesk.worker.readers.child import Job
from fuzzydesk.worker.readers.process import Reader

# A reader's backlog must keep it busy while the indexer commits.
_BACKLOG_BYTES = 12_000_000
_BACKLOG_FILES = 4000
_FEW_FILES = 20
QUEUED_JOBS = 20_000  # further files wait in a catalog, which takes far less memory


class ReaderPool:
    def __init__(self, scratch: Path) -> None:
        self._wanted: dict[str, Job] = {}  # waiting or being read
        self._waiting: dict[str, Job] = {}
        self._later = Catalog()
        self._superseded: set[int] = set()  # jobs that a reader has, and can skip
        self._numbers = count(1)
        self._bulk = [Reader(scratch) for _ in range(min(os.cpu_count() or 1, 8))]
        self._express = Reader(scratch)  # so that a file just saved does not wait behind thousands
        self._readers = [*self._bulk, self._express]

    def __len__(self) -> int:
        """The files that are waiting or being read."""
        return len(self._wanted) + len(self._later)

    def stamp_of(self, path: str) -> Stamp | None:
        """If it is one of those."""
        return job.stamp if (job := self._wanted.get(path)) else self._later.get(path)

    @property
    def being_read(self) -> set[str]:
        jobs = (reader.current for reader in self._readers)
        return {job.path for job in jobs if job and self._is_wanted(job.path, job.number)}

    def add(self, files: Catalog, urgent: bool, earlier: dict[str, Earlier]) -> None:
        """It uses their catalog up."""
        for path in list(filter(self.stamp_of, files)) if self else ():
            self.cancel(path)
        first = {path: files[path] for path in earlier}
        for path in first:
            files.remove(path)
        jobs = self._jobs(first | files.take(QUEUED_JOBS), earlier)
        self._later.extend(files)
        if urgent and len(jobs) <= _FEW_FILES and self._waiting and not self._express.backlog:
            self._express.submit(list(jobs.values()))
        else:
            self._waiting = jobs | self._waiting if urgent else self._waiting | jobs

    def _jobs(self, files: dict[str, Stamp], earlier: dict[str, Earlier]) -> dict[str, Job]:
        jobs = {
            path: Job(next(self._numbers), path, stamp, earlier=earlier.get(path))
            for path, stamp in files.items()
        }
        self._wanted.update(jobs)
        return jobs

    def cancel(self, path: str) -> None:
        self._later.remove(path)
        if (job := self._wanted.pop(path, None)) and not self._waiting.pop(path, None):
            self._superseded.add(job.number)

    def cancel_all(self) -> None:
        self._wanted, self._waiting, self._later = {}, {}, Catalog()

    def stop(self) -> None:
        """Ends the processes. What they had not finished waits again."""
        for reader in self._readers:
            reader.stop()
        self._waiting = dict(self._wanted)

    def start(self, most: int | None = None) -> None:
        """All at once: handing a reader its first jobs waits until it has started."""
        for reader in self._bulk[:most]:
            reader.start()

    def dispatch(self) -> None:
        if self._superseded:
            numbers, self._superseded = self._superseded, set()
            for reader in self._readers:
                reader.drop(numbers)
        if self._later and len(self._waiting) < QUEUED_JOBS / 2:
            self._waiting = self._waiting | self._jobs(self._later.take(QUEUED_JOBS // 2), {})
        if not self._waiting:
            return
        readers = sorted(self._readers, key=lambda reader: len(reader.backlog))
        if len(self._waiting) > _FEW_FILES:
            readers.remove(self._express)
        for reader in readers:
            room = _BACKLOG_BYTES - reader.backlog_bytes
            if room < _BACKLOG_BYTES / 2 or len(reader.backlog) > _BACKLOG_FILES / 2:
                continue
            share = max(_FEW_FILES, len(self) // len(self._bulk) + 1) - len(reader.backlog)
            jobs = []
            for job in islice(self._waiting.values(), max(0, min(share, _BACKLOG_FILES // 2))):
                jobs.append(job)
                if (room := room - job.weight) < 0:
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
                        del self._wanted[entry.path]
                    yield entry

    def _is_wanted(self, path: str, number: int) -> bool:
        """Not if the file has changed or gone since."""
        return path in self._wanted and self._wanted[path].number == number
