"""Shows what the writer is doing, on standard error."""

import os
import sys
from contextlib import closing
from typing import TYPE_CHECKING, Never

from fuzzydesk.app.indexing import Request, State, Status, carry_out
from fuzzydesk.cli import terminal
from fuzzydesk.userdata.home import Home

if TYPE_CHECKING:
    from tqdm import tqdm

_BUSY = (State.SCANNING, State.READING, State.LEARNING, State.RECOGNISING, State.EMBEDDING)


def with_progress(home: Home, requests: list[Request], command: str) -> Status:
    """Has the work done, and returns the last status."""
    with closing(Progress()) as progress:
        carry_out(home, requests, f"`fuzzydesk {command}`", progress)
    return progress.last


class Progress:
    def __init__(self, following: bool = False) -> None:
        self._following = following
        self._said: set[str] = set()
        self._state: State | None = None
        self._bar: tqdm[Never] | None = None
        self.last = Status()

    def __call__(self, status: Status) -> None:
        if status.pid not in (0, os.getpid()):
            plan = "This takes over when it stops." if self._following else "It does the work."
            self._once(f"{status.writer.capitalize()} (process {status.pid}) is indexing. {plan}")
        elif self._following and status.state is State.IDLE:
            self._once("Up to date, and watching for changes. Ctrl-C stops.")
        self._once(status.notice)
        if self._following:
            self._once(status.unwatched)
        self.last = status
        if status.state is not self._state:
            self.close()
            self._state = status.state
            if self._following and status.state in (State.FAILED, State.PAUSED, State.ON_BATTERY):
                terminal.note(status.error or status.state.label)
        if status.state in _BUSY and sys.stderr.isatty():
            self._draw(status)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
        self._bar = None

    def _draw(self, status: Status) -> None:
        from tqdm import tqdm

        if self._bar is None:
            layout = None if status.state in (State.READING, State.EMBEDDING) else "{desc}…"
            self._bar = tqdm(desc=status.state.label, unit=" files", leave=False, bar_format=layout)
        self._bar.total = status.total
        self._bar.update(status.done - self._bar.n)

    def _once(self, message: str) -> None:
        if message and message not in self._said:
            self._said.add(message)
            self.close()
            terminal.note(message)
