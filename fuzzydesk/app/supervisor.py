"""Keeps a worker process running beside the window."""

import time
from contextlib import suppress
from multiprocessing.process import BaseProcess

from fuzzydesk.app.indexing import follow
from fuzzydesk.system.children import start_child, stop_child
from fuzzydesk.userdata.home import Home

_LONGEST_PAUSE = 60.0


class Supervisor:
    def __init__(self, home: Home) -> None:
        self._home = home
        self._process: BaseProcess | None = None
        self._next_start = 0.0
        self._pause = 0.5

    def ensure_running(self) -> None:
        """Call it now and then. A worker that keeps crashing is started less and less often."""
        now = time.monotonic()
        if now < self._next_start or (self._process and self._process.is_alive()):
            return
        self.stop()
        lasted = now - self._next_start > _LONGEST_PAUSE
        self._pause = 1.0 if lasted else min(2 * self._pause, _LONGEST_PAUSE)
        self._next_start = now + self._pause
        with suppress(OSError):  # as when the system is out of processes
            self._process = start_child(follow, self._home, "the window")

    def stop(self) -> None:
        if self._process:
            stop_child(self._process)
        self._process = None
