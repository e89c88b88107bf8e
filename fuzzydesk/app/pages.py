"""Pictures of PDF pages. A child process renders them, as a stranger's PDF may crash or hang."""

import os
import threading
import time
from contextlib import suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess

from fuzzydesk.extract.page_image import PagePixels, serve
from fuzzydesk.index.entry import Entry, Stamp
from fuzzydesk.results.preview import Excerpt, Preview
from fuzzydesk.system.children import CONTEXT, start_child, stop_child
from fuzzydesk.system.file_access import is_placeholder

__all__ = ["PagePixels", "PageRenderer"]

TIME_LIMIT = 15.0
_IDLE_LIFE = 60.0


class PageRenderer:
    """`render` is for one long-lived thread: on Linux, its child ends with it."""

    def __init__(self) -> None:
        self._process: BaseProcess | None = None
        self._last_used = 0.0
        self._failed: set[tuple[str, Stamp, int]] = set()  # pages that crashed or hung it
        self._lock, self._closed = threading.RLock(), False

    def render(self, preview: Preview, excerpt: Excerpt, width: int) -> PagePixels | None:
        """None if the file is away, no longer the one that was indexed, or cannot be rendered."""
        entry, page = preview.entry, excerpt.page
        if not page or (entry.path, entry.stamp, page) in self._failed or not _is_unchanged(entry):
            return None
        with suppress(EOFError, OSError):
            connection = self._connect()
            connection.send((entry.path, page, width, excerpt.words))
            if connection.poll(TIME_LIMIT):
                self._last_used = time.monotonic()
                return connection.recv()
        self._failed.add((entry.path, entry.stamp, page))
        self._stop()
        return None

    def close(self) -> None:
        """From any thread."""
        self._closed = True
        self._stop()

    def _stop(self) -> None:
        with self._lock:
            if self._process:
                stop_child(self._process)
            self._process = None

    def _connect(self) -> Connection:
        with self._lock:
            if self._closed:
                raise EOFError
            # Half its idle life leaves no moment at which it could end under a request.
            fresh = time.monotonic() - self._last_used < _IDLE_LIFE / 2
            if not (fresh and self._process and self._process.is_alive()):
                self._stop()
                self._connection, theirs = CONTEXT.Pipe()
                with theirs:
                    self._process = start_child(serve, theirs, _IDLE_LIFE)
            return self._connection


def _is_unchanged(entry: Entry) -> bool:
    with suppress(OSError):
        status = os.stat(entry.path)
        return not is_placeholder(entry.path, status) and entry.stamp.same_version(Stamp.of(status))
    return False
