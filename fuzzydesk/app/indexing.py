"""Asks the worker for work, and says what it is doing. It loads no NumPy, so it starts quickly."""

import time
from collections.abc import Callable
from contextlib import suppress

from fuzzydesk.index.completeness import is_complete
from fuzzydesk.userdata.home import Home
from fuzzydesk.userdata.settings import load_settings
from fuzzydesk.worker import control
from fuzzydesk.worker.control import IndexingError, Request, State, Status, running_status, submit

__all__ = ["IndexingError", "Request", "State", "Status", "running_status", "submit"]

REPAIR = [Request.CHECK, Request.SCAN]
_LAST_WORK = 10.0  # seconds

Report = Callable[[Status], None]


def carry_out(home: Home, requests: list[Request], who: str, report: Report) -> None:
    """Returns when the work is done, here or by the worker that is running."""
    from fuzzydesk.worker import running  # a search need not load its libraries

    running.carry_out(home, requests, who, report)


def follow(home: Home, who: str, report: Report = lambda _: None) -> None:
    """Keeps the index current for ever."""
    from fuzzydesk.worker import running

    running.follow(home, who, report)


def index_is_gone(home: Home) -> bool:
    """Whether the cache has been cleared away, and nobody is building it again."""
    return (
        not any(home.index.glob("*.toc"))
        and bool(load_settings(home).folders)
        and not running_status(home)
    )


def incompleteness(home: Home) -> str | None:
    """A warning, if results may be missing."""
    if is_complete(home.index, load_settings(home).folders):
        return None
    writer = running_status(home)
    if writer and writer.state not in (State.PAUSED, State.ON_BATTERY, State.FAILED):
        return "The index is incomplete, as indexing is under way. Results may be missing."
    return "The index is incomplete, so results may be missing. `fuzzydesk index` finishes it."


def unreadable_folders(home: Home) -> dict[str, str]:
    """With the reason for each, as of the last scan."""
    return (control.read_status(home) or Status()).unreadable


def let_worker_forget(home: Home) -> None:
    """Before quitting: what was just excluded must not stay on disk until the next start."""
    deadline = time.monotonic() + _LAST_WORK
    with suppress(OSError):
        while Request.FORGET in control.tickets(home).values():
            if time.monotonic() > deadline or not running_status(home):
                return
            time.sleep(0.05)
