"""Pictures of PDF pages. A child process renders them, as a stranger's PDF may crash or hang."""

import os
import threading
import time
from contextlib import suppress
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
        self._stopping = threading.Lock()

    def render(self, preview: Preview, excerpt: Excerpt, width: int) -> PagePixels | None:
        """None if the file is away, no longer the one that was indexed, or cannot be rendered."""
        if not excerpt.page or not _is_unchanged(preview.entry):
            return None
        with suppress(EOFError, OSError):
            # Half its idle life leaves no moment at which it could end under a request.
            if not self._process or time.monotonic() - self._last_used > _IDLE_LIFE / 2:
                self._start()
            self._connection.send((preview.entry.path, excerpt.page, width, excerpt.words))
            if self._connection.poll(TIME_LIMIT):
                self._last_used = time.monotonic()
                return self._connection.recv()
        self.stop()
        return None

    def stop(self) -> None:
        """From any thread."""
        with self._stopping:
            if self._process:
                stop_child(self._process)
            self._process = None

    def _start(self) -> None:
        self.stop()
        self._connection, theirs = CONTEXT.Pipe()
        with theirs:
            self._process = start_child(serve, theirs, _IDLE_LIFE)


def _is_unchanged(entry: Entry) -> bool:
    with suppress(OSError):
        status = os.stat(entry.path)
        return not is_placeholder(entry.path, status) and entry.stamp.same_version(Stamp.of(status))
    return False
