"""Reader processes, seen from the indexer: a file that hangs or crashes one costs only itself."""

import time
from contextlib import suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from pathlib import Path

import psutil

from fuzzydesk.document import Document, Problem, Reason
from fuzzydesk.extract.ocr import SECONDS_PER_PICTURE
from fuzzydesk.index.entry import make_entry
from fuzzydesk.worker.children import CONTEXT, shared_numbers, start_child, stop_child
from fuzzydesk.worker.reading import Job, Result, serve

TIME_LIMIT = 60.0
TIME_PER_MEGABYTE = 2.0
MEMORY_LIMIT = 3_000_000_000
_IDLE_LIFE = 20.0
_MAX_FAILED_STARTS = 3


class Reader:
    """One process, started when there is work and stopped when there has been none for a while."""

    def __init__(self, scratch: Path) -> None:
        self._scratch = scratch
        self.backlog: dict[int, Job] = {}
        self.backlog_bytes = 0
        self._process: BaseProcess | None = None
        self._last_used = 0.0
        self._failed_starts = 0

    @property
    def connection(self) -> Connection | None:
        """Readable when there is something to collect."""
        return self._results if self._process else None

    def submit(self, jobs: list[Job]) -> None:
        if not jobs:
            return
        self.start()
        self.backlog.update((job.number, job) for job in jobs)
        self.backlog_bytes += sum(job.stamp.size for job in jobs)
        with suppress(OSError):  # it has died, which `collect` deals with
            self._jobs.send(jobs)

    def collect(self) -> list[Result]:
        if not self._process:
            return []
        try:
            results: list[Result] = self._results.recv() if self._results.poll() else []
        except (EOFError, OSError):
            return self._replace(Problem(Reason.DAMAGED, "It crashed the program that reads it."))
        for number, entry in results:
            if not entry.member:
                self.backlog_bytes -= self.backlog.pop(number).stamp.size
        if results or self.backlog:
            self._last_used = time.monotonic()
        elif time.monotonic() - self._last_used > _IDLE_LIFE:
            self.stop()
        if results:
            self._failed_starts = 0
        elif problem := self._past_limits():
            return self._replace(problem)
        return results

    def stop(self) -> None:
        if self._process:
            stop_child(self._process)
            self._jobs.close()
            self._results.close()
        self._process = None
        self.backlog, self.backlog_bytes = {}, 0

    def start(self) -> None:
        if self._process:
            return
        self._last_used = time.monotonic()
        their_jobs, self._jobs = CONTEXT.Pipe(duplex=False)
        self._results, their_results = CONTEXT.Pipe(duplex=False)
        self._activity = shared_numbers(2)
        self._process = start_child(serve, their_jobs, their_results, self._activity, self._scratch)
        their_jobs.close()
        their_results.close()

    def _current(self) -> tuple[Job | None, float]:
        """The job that is being read, and for how long."""
        number, since = self._activity[:]
        return self.backlog.get(int(number)) if since else None, time.monotonic() - since

    def _past_limits(self) -> Problem | None:
        job, elapsed = self._current()
        if not job or not self._process:
            return None
        limit = (
            TIME_LIMIT + TIME_PER_MEGABYTE * job.stamp.size / 1e6 + SECONDS_PER_PICTURE * job.scans
        )
        if elapsed > limit:
            return Problem(Reason.DAMAGED, f"Reading it took more than {limit:.0f} seconds.")
        with suppress(psutil.Error):
            if elapsed > 0.2 and psutil.Process(self._process.pid).memory_info().rss > MEMORY_LIMIT:
                detail = f"Reading it needs more than {MEMORY_LIMIT / 1e9:g} GB of memory."
                return Problem(Reason.TOO_LARGE, detail)
        return None

    def _replace(self, problem: Problem) -> list[Result]:
        """Blames the file that was being read, and gives the others to a new process."""
        culprit, _ = self._current()
        others = [job for job in self.backlog.values() if job != culprit]
        self.stop()
        if others and not culprit:
            self._failed_starts += 1
            if self._failed_starts > _MAX_FAILED_STARTS:
                raise ChildProcessError("The process that reads files does not start")
        self.submit(others)
        if not culprit:
            return []
        return [
            (culprit.number, make_entry(culprit.path, culprit.stamp, Document(problem=problem)))
        ]
