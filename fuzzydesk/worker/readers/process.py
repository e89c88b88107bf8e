"""Reader processes, seen from the indexer: a file that hangs or crashes one costs only itself."""

import signal
import sys
import time
from contextlib import suppress
from dataclasses import replace
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from pathlib import Path

import psutil

from fuzzydesk.document import NO_MEMORY, Document, Earlier, Problem, Reason
from fuzzydesk.extract.ocr import SECONDS_PER_PICTURE
from fuzzydesk.index.entry import ALL_MEMBERS, Entry, make_entry
from fuzzydesk.system.children import CONTEXT, shared_numbers, start_child, stop_child
from fuzzydesk.worker.readers.child import OUT_OF_MEMORY, Job, Result, serve

TIME_LIMIT = 60.0
TIME_PER_MEGABYTE = 2.0
MEMORY_LIMIT = 3_000_000_000
_IDLE_LIFE = 20.0
_MAX_FAILED_STARTS = 3
_LONGEST_POLL = 1.0  # in a longer gap between two looks, the machine may have been asleep

_CRASHED = Problem(Reason.DAMAGED, "It crashed the program that reads it.")
_STOPPED = Problem(Reason.UNREADABLE, "The program that was reading it was stopped.", passing=True)


class Reader:
    """One process, started when there is work and stopped when there has been none for a while."""

    def __init__(self, scratch: Path) -> None:
        self._scratch = scratch
        self.backlog: dict[int, Job] = {}
        self.backlog_bytes = 0
        self._dropped: set[int] = set()
        self._process: BaseProcess | None = None
        self._last_used = 0.0
        self._failed_starts = 0
        self._interrupted: Job | None = None
        self._stall = _Stall([])

    @property
    def connection(self) -> Connection | None:
        """Readable when there is something to collect."""
        return self._results if self._process else None

    @property
    def current(self) -> Job | None:
        """The job that it started last, unless that has been collected."""
        return self.backlog.get(int(self._activity[0])) if self._process else None

    def submit(self, jobs: list[Job]) -> None:
        if not jobs:
            return
        self.start()
        self.backlog.update((job.number, job) for job in jobs)
        self.backlog_bytes += sum(job.weight for job in jobs)
        self._send(jobs)

    def drop(self, numbers: set[int]) -> None:
        """Those of these jobs that it has are skipped, or broken off after the present member."""
        if own := numbers & self.backlog.keys():
            self._dropped |= own
            self._send(own)

    def collect(self) -> list[tuple[int, Entry]]:
        if not self._process:
            return []
        try:
            results: list[Result] = self._results.recv() if self._results.poll() else []
        except (EOFError, OSError):
            self._process.join(1)
            return self._replace(self.current, _cause_of(self._process.exitcode))
        except MemoryError:
            return self._replace(
                max(self.backlog.values(), key=lambda it: it.stamp.size), NO_MEMORY
            )
        for number, entry in results:
            if not entry or not entry.member:
                self.backlog_bytes -= self.backlog.pop(number).weight
                self._dropped.discard(number)
        if results or self.backlog:
            self._last_used = time.monotonic()
        elif time.monotonic() - self._last_used > _IDLE_LIFE:
            self.stop()
        if results:
            self._failed_starts = 0
        elif (job := self.current) and (problem := self._past_limits(job)):
            return self._replace(job, problem)
        return [(number, entry) for number, entry in results if entry]

    def stop(self) -> None:
        if self._process:
            stop_child(self._process)
            self._jobs.close()
            self._results.close()
        self._process = None
        self.backlog, self.backlog_bytes, self._dropped = {}, 0, set()

    def start(self) -> None:
        if self._process:
            return
        self._last_used = time.monotonic()
        their_jobs, self._jobs = CONTEXT.Pipe(duplex=False)
        self._results, their_results = CONTEXT.Pipe(duplex=False)
        self._activity = shared_numbers(3)
        self._process = start_child(serve, their_jobs, their_results, self._activity, self._scratch)
        their_jobs.close()
        their_results.close()

    def _send(self, message: object) -> None:
        with suppress(OSError):  # it has died, which `collect` deals with
            self._jobs.send(message)

    def _past_limits(self, job: Job) -> Problem | None:
        activity = list(self._activity[:])
        if activity != self._stall.activity or not activity[1]:
            self._stall = _Stall(activity)
        if self._stall.tick() < 0.2 or not self._process:
            return None
        limit = (
            TIME_LIMIT + TIME_PER_MEGABYTE * job.stamp.size / 1e6 + SECONDS_PER_PICTURE * job.scans
        )
        with suppress(psutil.Error):
            process = psutil.Process(self._process.pid)
            if process.memory_info().rss > MEMORY_LIMIT:
                detail = f"Reading it needs more than {MEMORY_LIMIT / 1e9:g} GB of memory."
                return Problem(Reason.TOO_LARGE, detail)
            busy = self._stall.cpu_seconds(process) > limit / 4
            if self._stall.seconds > limit:
                # One that only waited did so for a slow disk, a share, or a busy machine.
                detail = f"Reading it took more than {limit:.0f} seconds."
                return Problem(Reason.DAMAGED if busy else Reason.UNREADABLE, detail, not busy)
        return None

    def _replace(self, culprit: Job | None, problem: Problem) -> list[tuple[int, Entry]]:
        """Blames the file that was being read, and gives the others to a new process."""
        if self.backlog and not culprit:
            self._failed_starts += 1
            if self._failed_starts > _MAX_FAILED_STARTS:
                self.stop()
                raise ChildProcessError("The process that reads files does not start")
        if problem is _STOPPED and culprit is not self._interrupted:
            self._interrupted, culprit = culprit, None  # it gets a second try at once
        others = [it for it in self.backlog.values() if it.number not in self._dropped]
        if culprit and not problem.passing and (key := int(self._activity[2])):
            earlier = culprit.earlier or Earlier()
            if key not in earlier.fatal:  # the mailbox is read again without that message
                again = culprit._replace(
                    earlier=replace(earlier, fatal={**earlier.fatal, key: problem})
                )
                others, culprit = [again if it is culprit else it for it in others], None
        self.stop()
        self.submit([job for job in others if job is not culprit])
        if not culprit:
            return []
        entry = make_entry(culprit.path, culprit.stamp, Document(problem=problem))
        entry.unchanged = ALL_MEMBERS if culprit.earlier else None  # a mailbox keeps its mail
        return [(culprit.number, entry)]


class _Stall:
    """For how long a reader has shown no progress, while the machine was awake."""

    def __init__(self, activity: list[float]) -> None:
        self.activity = activity
        self.seconds = 0.0
        self._last_look = time.monotonic()  # which on Windows runs on during sleep
        self._cpu_at_first: float | None = None

    def tick(self) -> float:
        before, self._last_look = self._last_look, time.monotonic()
        self.seconds += min(self._last_look - before, _LONGEST_POLL)
        return self.seconds

    def cpu_seconds(self, process: psutil.Process) -> float:
        used = sum(process.cpu_times()[:2])
        if self._cpu_at_first is None:
            self._cpu_at_first = used
        return used - self._cpu_at_first


def _cause_of(exit_status: int | None) -> Problem:
    if exit_status == OUT_OF_MEMORY:
        return NO_MEMORY
    if sys.platform == "win32":
        crashed = (exit_status or 0) >= 0xC0000000  # an exception's code
    else:
        faults = (signal.SIGSEGV, signal.SIGABRT, signal.SIGBUS, signal.SIGFPE, signal.SIGILL)
        crashed = -(exit_status or 0) in (*faults, signal.SIGTRAP)
    return _CRASHED if crashed else _STOPPED
