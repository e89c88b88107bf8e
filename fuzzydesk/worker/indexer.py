"""Brings the index into line with what a scan has found."""

import os
import time
from collections import deque
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from fuzzydesk.index.entry import Entry, Stamp
from fuzzydesk.index.learning import warm_up
from fuzzydesk.index.merging import next_merge
from fuzzydesk.index.segment import Segment
from fuzzydesk.index.writer import IndexWriter
from fuzzydesk.processes import give_back_memory
from fuzzydesk.worker.catalog import UNREAD, Catalog
from fuzzydesk.worker.intake import Intake
from fuzzydesk.worker.reading import fingerprint

_BATCH_BYTES = 16_000_000
_MANY_FILES = 200
_FIRST_COMMIT = 0.2  # seconds until an empty index has something to search
_COMMIT_INTERVAL = 5.0


class _Move(NamedTuple):
    segment: Segment
    doc: int
    path: str
    stamp: Stamp


class Indexer:
    def __init__(self, writer: IndexWriter, intake: Intake) -> None:
        self.writer = writer
        self.done = 0  # files since it was last idle
        self._catalog = Catalog.of(writer.snapshot)
        self._intake = intake
        intake.cancel_all()  # an earlier indexer's
        self._moved: deque[_Move] = deque()
        self._added: dict[str, dict[str, Entry]] = {}  # by path and member
        self._removed: set[str] = set()
        self._batch_bytes = 0
        self._batch_started = 0.0
        self._urgent: set[str] = set()

    @property
    def remaining(self) -> int:
        return len(self._intake.wanted) + len(self._moved)

    @property
    def idle(self) -> bool:
        return not (self.remaining or self._added or self._removed)

    def stop(self) -> None:
        self._intake.stop()

    def differences(self, paths: list[str], found: Catalog) -> tuple[dict[str, Stamp], set[str]]:
        """The files that are new or changed, and those that are missing.

        `found` is all there is at or below `paths`. An empty path stands for everywhere.
        """
        self._finish_moves()
        # A file that waits to be read may since have gone back to the version that the index has.
        suspects = found.unlike(Catalog() if self._intake.wanted else self._catalog)
        changed = {path: stamp for path, stamp in suspects if self._is_new(path, stamp)}
        return changed, {it for path in paths for it in self._catalog.missing_from(found, path)}

    def reconcile(self, changed: dict[str, Stamp], gone: set[str], urgent: bool) -> None:
        if self.idle:
            self.done = 0
        self._recognise_moves(gone, changed)
        self.remove(gone)
        for path in changed:
            self._catalog.put(path, self._catalog.get(path) or UNREAD)
        self._intake.add(changed, urgent)
        if urgent and len(changed) < 100:
            self._urgent.update(changed)

    def known_paths(self) -> list[str]:
        self._finish_moves()
        return list(self._catalog.missing_from(Catalog()))

    def distrust(self, paths: Iterable[str]) -> None:
        """Has the next scan read these files again."""
        for path in filter(self._catalog.get, paths):
            self._catalog.put(path, UNREAD)

    def remove(self, paths: Iterable[str]) -> None:
        for path in paths:
            self._intake.cancel(path)
            self._catalog.remove(path)
            self._start_batch()
            self._added.pop(path, None)
            self._removed.add(path)

    def improve(self, entries: Iterable[Entry]) -> None:
        """Takes a better reading of files, unless they have changed since."""
        for entry in entries:
            if (
                self._catalog.get(entry.path) == entry.stamp
                and entry.path not in self._intake.wanted
            ):
                self._accept(entry)

    def work(self, timeout: float) -> None:
        """Does a short stretch of work, waiting up to `timeout` for the readers."""
        if many := len(self._intake.wanted) > _MANY_FILES:
            self._intake.start()
        self._intake.dispatch()
        if many:
            warm_up()  # while they read
        while self._moved and self._batch_bytes < _BATCH_BYTES:
            segment, doc, path, stamp = self._moved.popleft()
            self._accept(replace(segment.entry(doc, with_text=True), path=path, stamp=stamp))
        hurry = False
        for entry in self._intake.collect(timeout if self._intake.wanted else 0):
            self._accept(entry)
            hurry |= entry.path in self._urgent
        interval = _COMMIT_INTERVAL if self.writer.snapshot.count else _FIRST_COMMIT
        overdue = time.monotonic() - self._batch_started > interval
        if not self.remaining and self._added and self.done > _MANY_FILES:
            self._intake.stop()  # learning comes next, and needs the readers' memory
        if hurry or overdue or not self.remaining or self._batch_bytes >= _BATCH_BYTES:
            self._intake.dispatch()
            self.commit()

    def commit(self) -> None:
        if not self._added and not self._removed:
            return
        added = [entry for members in self._added.values() for entry in members.values()]
        self.writer.update(added, list(self._removed))
        self._urgent &= self._intake.wanted.keys()
        self._added, self._removed, self._batch_bytes = {}, set(), 0
        while parts := next_merge(self.writer.snapshot.parts):
            self.writer.merge(parts)
            give_back_memory()

    def _is_new(self, path: str, stamp: Stamp) -> bool:
        job = self._intake.wanted.get(path)
        known = job.stamp if job else self._catalog.get(path)
        return known is None or not known.same_version(stamp)

    def _recognise_moves(self, gone: set[str], changed: dict[str, Stamp]) -> None:
        """Takes the files that were only renamed out of `changed`, and reuses their text."""
        sources = {
            _identity(path, stamp): path for path in gone if (stamp := self._catalog.get(path))
        }
        targets = {
            source: path
            for path, stamp in changed.items()
            if sources and (source := sources.get(_identity(path, stamp)))
        }
        if not targets:
            return
        self.commit()
        snapshot = self.writer.snapshot
        docs = snapshot.docs_of(list(targets))
        is_member = snapshot.column("is_member")[docs]
        confirmed = {}
        for entry in map(snapshot.entry, docs[~is_member].tolist()):
            path = targets[entry.path]
            # A problem may have been with the name, or with where the file was.
            if not entry.problem and 0 != entry.fingerprint == fingerprint(path):
                self._intake.cancel(path)
                confirmed[entry.path] = (path, changed.pop(path))
        for doc in docs[np.argsort(~is_member, kind="stable")].tolist():
            segment, local = snapshot.place(doc)
            if target := confirmed.get(segment.paths[local]):
                self._moved.append(_Move(segment, local, *target))

    def _finish_moves(self) -> None:
        while self._moved:
            self.work(0)

    def _accept(self, entry: Entry) -> None:
        self._start_batch()
        self._added.setdefault(entry.path, {})[entry.member] = entry
        self._batch_bytes += entry.cost
        if not entry.member:
            self._catalog.put(entry.path, entry.stamp)
            self.done += 1

    def _start_batch(self) -> None:
        if not self._added and not self._removed:
            self._batch_started = time.monotonic()


def _identity(path: str, stamp: Stamp) -> tuple[int, int, int, str]:
    # Another extension may mean another format.
    return stamp.inode, stamp.size, stamp.modified_ns, os.path.splitext(path)[1].lower()
