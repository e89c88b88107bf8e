"""Decides what to scan, and when: after events, on timers, and after any doubt."""

import logging
import math
import time
from collections.abc import Container, Mapping

from fuzzydesk.index.entry import Stamp
from fuzzydesk.worker.scan.scope import Scope
from fuzzydesk.worker.scan.volumes import Volumes
from fuzzydesk.worker.watch.watcher import SETTLE, Watcher

log = logging.getLogger(__name__)

CHECK_INTERVAL = 1.0
SCAN_INTERVAL = 900.0
UNWATCHED_SCAN_INTERVAL = 20.0  # for shares, and for folders that got no watch
REST_PER_SECOND_OF_SCAN = 150  # keeps scans of huge folders under 1% of a core
_SLEEP = 20.0


class Follower:
    def __init__(self, volumes: Volumes) -> None:
        self._volumes = volumes
        self._watcher = Watcher()
        self._watched: dict[str, tuple[int, int]] | None = None
        self._due: set[str] = set()
        self._next_check = 0.0
        self._last_full_scan = self._last_share_scan = time.monotonic()
        self._last_repair, self._repair_pause = -math.inf, 1.0
        self._scan_cost = 0.0
        self._scan_started: float | None = None
        self._last_seen = time.time()

    @property
    def waiting(self) -> bool:
        return self._watcher.waiting

    @property
    def unwatched(self) -> str:
        return self._watcher.unwatched

    def restart(self) -> None:
        self._watched, self._next_check = None, 0.0

    def stop(self) -> None:
        self._watcher.stop()

    def changes(self, scope: Scope, mailboxes: Container[str]) -> tuple[list[str], bool]:
        """The paths to scan now (an empty one for all), and whether someone is waiting for it."""
        if self._scan_started is not None:
            self._scan_cost, self._scan_started = time.process_time() - self._scan_started, None
        if time.monotonic() >= self._next_check and (paths := self._due_for_rescan(scope)):
            self._scan_started, self._due = time.process_time(), set()
            return paths, False
        self._due = set(self._watcher.settled(mailboxes))
        return list(self._due), True

    def unsettled(self, files: Mapping[str, Stamp]) -> set[str]:
        """Those that are still being written. They come up again by themselves."""
        now = time.time_ns()
        fresh = {
            path
            for path, stamp in files.items()
            if 0 <= now - stamp.modified_ns < SETTLE * 1e9 and path not in self._due
        }
        still_open = {it for it in self._watcher.still_open() - self._due if it in files}
        self._watcher.postpone(fresh - still_open)
        return fresh | still_open

    def _due_for_rescan(self, scope: Scope) -> list[str]:
        now = time.monotonic()
        self._next_check = now + CHECK_INTERVAL
        slept, self._last_seen = abs(time.time() - self._last_seen) > _SLEEP, time.time()
        identity = self._volumes.check(scope.roots).identity
        rewatch = identity != self._watched
        if not self._watcher.healthy and now - self._last_repair > self._repair_pause:
            # One folder whose watch keeps dying must not have all the others scanned every second.
            again = now - self._last_repair < 2 * UNWATCHED_SCAN_INTERVAL
            self._repair_pause = (
                min(2 * self._repair_pause, UNWATCHED_SCAN_INTERVAL) if again else 1
            )
            rewatch, self._last_repair = True, now
        if rewatch:
            log.info("Setting up watches")
            self._watcher.follow(scope, (root for root in scope.roots if root in identity))
            self._watched = identity
        soon = max(UNWATCHED_SCAN_INTERVAL, self._scan_cost * REST_PER_SECOND_OF_SCAN)
        interval = soon if self._watcher.unwatched else max(soon, SCAN_INTERVAL)
        if rewatch or slept or now - self._last_full_scan > interval:
            self._last_full_scan = self._last_share_scan = now
            return [""]
        if self._volumes.remote and now - self._last_share_scan > soon:
            self._last_share_scan = now
            return self._volumes.remote
        return []
