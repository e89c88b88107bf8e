"""What a reader process does: turn files into entries. It stays light, without NumPy."""

import os
import queue
import threading
import time
from collections.abc import Iterator, MutableSequence
from multiprocessing.connection import Connection
from pathlib import Path
from typing import NamedTuple

from xxhash import xxh3_64_intdigest

from fuzzydesk.extract.files import read_file
from fuzzydesk.index.entry import Entry, Stamp, make_entry

_ENDS = 32_768
_MAX_UNSENT = 2000


class Job(NamedTuple):
    number: int
    path: str
    stamp: Stamp


Result = tuple[int, Entry]


def fingerprint(path: str) -> int:
    """A hash of a file's two ends, to be sure of a rename without reading it all; 0 on failure."""
    try:
        with open(path, "rb", buffering=0) as file:
            data = file.read(_ENDS)
            if len(data) == _ENDS:
                file.seek(-_ENDS, os.SEEK_END)
                data += file.read(_ENDS)
    except OSError:
        return 0
    return xxh3_64_intdigest(data)


def serve(jobs: Connection, results: Connection, activity: MutableSequence[float]) -> None:
    """`activity` is shared memory: the job being read, and since when (0 while waiting).

    Threads do the talking, so reading goes on while the parent is busy with a commit.
    """
    inbox: queue.SimpleQueue[list[Job]] = queue.SimpleQueue()
    outbox: queue.Queue[Result] = queue.Queue(_MAX_UNSENT)
    threading.Thread(target=_receive, args=(jobs, inbox), daemon=True).start()
    threading.Thread(target=_send, args=(outbox, results), daemon=True).start()
    while True:
        for job in inbox.get():
            activity[:] = job.number, time.monotonic()
            for entry in _entries(job):
                activity[1] = 0
                outbox.put((job.number, entry))
                activity[1] = time.monotonic()
            activity[1] = 0


def _entries(job: Job) -> Iterator[Entry]:
    entry = make_entry(job.path, job.stamp, read_file(Path(job.path)))
    if entry.passages:
        entry.fingerprint = fingerprint(job.path)
    yield entry


def _receive(jobs: Connection, inbox: queue.SimpleQueue[list[Job]]) -> None:
    try:
        while True:
            inbox.put(jobs.recv())
    except (EOFError, OSError):
        os._exit(0)


def _send(outbox: queue.Queue[Result], results: Connection) -> None:
    try:
        while True:
            first = outbox.get()
            time.sleep(0.01)  # a message for each small file would cost more than reading it
            results.send([first, *(outbox.get() for _ in range(outbox.qsize()))])
    except OSError:
        os._exit(0)
