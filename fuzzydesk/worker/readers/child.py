"""What a reader process does: turn files into entries. It stays light, without NumPy."""

import os
import queue
import threading
import time
from collections.abc import Iterator, MutableSequence
from multiprocessing.connection import Connection
from pathlib import Path
from typing import NamedTuple

from fuzzydesk.document import Document, Earlier
from fuzzydesk.extract.source import Options
from fuzzydesk.filetypes import FileType, extension, file_type
from fuzzydesk.index.entry import Entry, Stamp, make_entry
from fuzzydesk.system.children import lower_priority
from fuzzydesk.system.file_access import read_ahead

_NICENESS = 15  # below the indexer, which is the bottleneck
_MEDIA = (FileType.PICTURE, FileType.MEDIA)
_TAGS = 10_000  # bytes
_AHEAD = 32  # files
_MAX_UNSENT = 10_000_000


class Job(NamedTuple):
    number: int
    path: str
    stamp: Stamp
    scans: bool = False  # these two have text recognised
    images: bool = False
    earlier: Earlier | None = None
    languages: tuple[str, ...] = ()

    @property
    def weight(self) -> int:
        """A guess at the work, in bytes of text."""
        size = self.stamp.size
        only_tags = size > _TAGS and file_type(extension(self.path)) in _MEDIA
        return _TAGS if only_tags else size


Result = tuple[int, Entry | None]  # a job's number; None ends one that was dropped
OUT_OF_MEMORY = 12  # an exit status


def serve(
    jobs: Connection, results: Connection, activity: MutableSequence[float], scratch: Path
) -> None:
    """`activity` is shared memory: the job, since when (0 while waiting), and the message.

    Threads do the talking, so reading goes on while the parent is busy with a commit.
    """
    from fuzzydesk.extract.files import read_file  # the indexer imports this module too

    lower_priority(_NICENESS)
    inbox: queue.SimpleQueue[list[Job]] = queue.SimpleQueue()
    outbox, dropped = _Outbox(), set[int]()
    threading.Thread(target=_receive, args=(jobs, inbox, dropped), daemon=True).start()
    threading.Thread(target=outbox.send_to, args=(results,), daemon=True).start()

    def progress() -> None:
        activity[1] = time.monotonic()

    def at_message(key: int) -> None:
        activity[2] = key

    def read(job: Job, later: Job | None) -> None:
        at_message(0)
        if later and later.number not in dropped:
            activity[:2] = job.number, time.monotonic()
            read_ahead(later.path)
        options = Options(scratch, job.scans, job.images, progress, at_message, job.languages)
        entries = _entries(job, read_file(job.path, options, job.earlier))
        while job.number not in dropped:
            activity[:2] = job.number, time.monotonic()
            entry = next(entries)
            activity[1] = 0
            outbox.put((job.number, entry))
            if not entry.member:
                return
        outbox.put((job.number, None))

    try:
        while True:
            if inbox.empty():
                outbox.is_all.set()
            batch = inbox.get()
            outbox.is_all.clear()
            for job, later in zip(batch, [*batch[_AHEAD:], *[None] * _AHEAD], strict=False):
                if job.scans:
                    lower_priority(19)
                read(job, later)
    except MemoryError:
        os._exit(OUT_OF_MEMORY)


def _entries(job: Job, documents: Iterator[Document]) -> Iterator[Entry]:
    for document in documents:
        entry = make_entry(job.path, job.stamp, document)
        document.sections = []  # or they would stay in memory while the entry is sent
        yield entry


class _Outbox:
    """Holds a reader back once enough is waiting, which bounds the memory of a huge mailbox."""

    def __init__(self) -> None:
        self._results: list[Result] = []
        self._size = 0
        self._changed = threading.Condition()
        self.is_all = threading.Event()  # nothing will be added before more jobs come

    def put(self, result: Result) -> None:
        with self._changed:
            self._changed.wait_for(lambda: self._size < _MAX_UNSENT)
            self._results.append(result)
            self._size += result[1].cost if result[1] else 0
            self._changed.notify()

    def send_to(self, connection: Connection) -> None:
        try:
            while True:
                with self._changed:
                    self._changed.wait_for(lambda: self._results)
                self.is_all.wait(
                    0.03
                )  # a message for each small file would cost more than reading it
                with self._changed:
                    results, self._results, self._size = self._results, [], 0
                    self._changed.notify()
                connection.send(results)
        except OSError:
            os._exit(0)
        except MemoryError:
            os._exit(OUT_OF_MEMORY)


def _receive(jobs: Connection, inbox: queue.SimpleQueue[list[Job]], dropped: set[int]) -> None:
    """A message is a list of jobs, or the set of the numbers that are no longer wanted."""
    try:
        while True:
            if isinstance(message := jobs.recv(), set):
                dropped |= message
            else:
                inbox.put(message)
    except (EOFError, OSError):
        os._exit(0)
