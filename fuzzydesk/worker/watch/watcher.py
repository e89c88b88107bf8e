"""Turns watchdog's events into paths that are worth another look."""

import errno
import logging
import os
import sys
import threading
import time
from collections.abc import Container, Iterable

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import BaseObserver

from fuzzydesk.system.bundles import bundle_around
from fuzzydesk.system.paths import spelled_as_on_disk, with_root_as_typed
from fuzzydesk.worker.scan.scope import Scope

log = logging.getLogger(__name__)

SETTLE = 0.25
_SETTLE_WHILE_OPEN = 1.2
_LONGEST_WAIT = 10.0  # a log that never stops growing is still read now and then
_LONGEST_WAIT_FOR_MAIL = 0.5

_CONSEQUENCE = "Changes there are found by scanning, a little later."
_LIMITS = {
    errno.ENOSPC: "raise fs.inotify.max_user_watches",
    errno.EMFILE: "raise fs.inotify.max_user_instances",
}

# Without opening and closing for reading, which our own readers would set off.
_WANTED: list[type[events.FileSystemEvent]] = [
    events.FileCreatedEvent,
    events.FileModifiedEvent,
    events.FileAttribEvent,
    events.FileClosedEvent,
    events.FileMovedEvent,
    events.FileDeletedEvent,
    events.DirCreatedEvent,
    events.DirAttribEvent,
    events.DirMovedEvent,
    events.DirDeletedEvent,
    events.EventsLostEvent,
]


class Watcher(events.FileSystemEventHandler):
    def __init__(self) -> None:
        self.unwatched = ""  # why some folders have no watch
        self._observer: BaseObserver | None = None
        self._roots: dict[str, str] = {}  # by their spelling on disk, in which macOS reports
        self._deaf = False
        self._lock = threading.Lock()
        self._pending: dict[str, tuple[float, float]] = {}  # first seen, and when it is due

    def follow(self, scope: Scope, roots: Iterable[str]) -> None:
        """Starts afresh. Scan afterwards: what happened in between is not reported."""
        self.stop()
        self.unwatched, self._deaf = "", False
        self._roots = {spelled_as_on_disk(root): root for root in roots}
        try:
            observer = self._new_observer(scope)
            observer.start()
        except (OSError, RuntimeError) as error:  # out of descriptors or threads
            self._on_unwatched(error)
            return
        self._observer = observer
        for root in self._roots.values():
            try:
                observer.schedule(self, root, recursive=True, event_filter=_WANTED)
            except Exception as error:  # on Windows also `queue.Empty`
                self._on_unwatched(error)

    def stop(self) -> None:
        if self._observer:
            self._observer.stop()
            self._observer.join(5)
            self._observer = None

    @property
    def healthy(self) -> bool:
        if not self._observer:
            return True
        threads = [self._observer, *self._observer.emitters]
        return not self._deaf and all(thread.is_alive() for thread in threads)

    @property
    def waiting(self) -> bool:
        return bool(self._pending)

    def dispatch(self, event: events.FileSystemEvent) -> None:
        if event.is_synthetic or isinstance(event, events.DirModifiedEvent):
            return  # it only echoes another event
        source, target = (
            with_root_as_typed(os.fsdecode(it), self._roots)
            for it in (event.src_path, event.dest_path)
        )
        if isinstance(event, events.DirDeletedEvent) and source in self._roots.values():
            self._deaf = True
        delay = _SETTLE_WHILE_OPEN if isinstance(event, events.FileModifiedEvent) else SETTLE
        self.postpone(map(bundle_around, filter(None, (source, target))), delay)

    def postpone(self, paths: Iterable[str], delay: float = SETTLE) -> None:
        now = time.monotonic()
        with self._lock:
            for path in paths:
                self._pending[path] = (self._pending.get(path, (now,))[0], now + delay)

    def still_open(self) -> set[str]:
        """Files that were written to and not yet closed."""
        later = time.monotonic() + SETTLE
        with self._lock:
            return {path for path, (_, due) in self._pending.items() if due > later}

    def settled(self, mailboxes: Container[str]) -> list[str]:
        """Takes the paths that have been quiet for long enough, less those inside others."""
        now = time.monotonic()
        with self._lock:
            due = {
                path
                for path, (first, at) in self._pending.items()
                if now
                >= min(at, first + (_LONGEST_WAIT_FOR_MAIL if path in mailboxes else _LONGEST_WAIT))
            }
            for path in due:
                del self._pending[path]
        return [path for path in due if not _has_ancestor(path, due)]

    def _new_observer(self, scope: Scope) -> BaseObserver:
        if sys.platform == "linux":
            from fuzzydesk.worker.watch.inotify import PruningObserver

            return PruningObserver(scope, self._on_unwatched)
        return Observer()

    def _on_unwatched(self, error: Exception) -> None:
        if self.unwatched:
            return
        if sys.platform == "linux" and (setting := _LIMITS.get(getattr(error, "errno", 0))):
            cause = f"the system's watch limit is reached ({setting})"
        else:
            cause = getattr(error, "strerror", None) or "the system refuses"
        self.unwatched = f"Not every folder can be watched: {cause}. {_CONSEQUENCE}"
        log.warning("%s", self.unwatched)


def _has_ancestor(path: str, others: set[str]) -> bool:
    while path := path.rpartition(os.sep)[0]:
        if path in others:
            return True
    return False
