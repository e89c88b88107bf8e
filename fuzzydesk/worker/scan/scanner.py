"""Turns scans into work for the indexer, and records when that has left nothing out."""

import time
from collections.abc import Callable, Mapping
from itertools import filterfalse

from fuzzydesk.index.completeness import mark_complete, mark_incomplete
from fuzzydesk.index.entry import Stamp
from fuzzydesk.system.file_access import evicted_file, icloud_stub
from fuzzydesk.system.paths import is_within
from fuzzydesk.userdata.home import Home
from fuzzydesk.worker.backoff import Retries
from fuzzydesk.worker.indexer import Indexer
from fuzzydesk.worker.scan.scope import Scope
from fuzzydesk.worker.scan.volumes import Volumes
from fuzzydesk.worker.scan.walk import scan

FIRST_RETRY = 3.0
VERIFY_MAILBOX_AFTER = 30.0
_MANY_FILES = 50  # fewer changes are read too quickly to call the index incomplete

# Of these changed files, those that are still being written.
Unsettled = Callable[[Mapping[str, Stamp]], set[str]]


class Scanner:
    def __init__(
        self, home: Home, volumes: Volumes, indexer: Indexer, unsettled: Unsettled
    ) -> None:
        self.unreadable: dict[str, str] = {}  # folders, with the reason
        self._home, self._volumes, self._indexer = home, volumes, indexer
        self._unsettled = unsettled
        volumes.recognises = indexer.catalog.is_on_disk
        self._failed, self._unverified = (
            Retries[str](FIRST_RETRY),
            Retries[str](VERIFY_MAILBOX_AFTER),
        )
        self._next_retry_check = 0.0
        self._scanned: list[str] = []  # the roots of the last full scan
        self._marked_complete = False

    def scan(self, scope: Scope, paths: list[str], urgent: bool = False) -> None:
        """An empty path stands for all folders."""
        everywhere, volumes = "" in paths, self._volumes.check(scope.roots)
        scope.refresh()
        if everywhere:
            self._indexer.reconsider_secrets()
        else:
            paths = _concerned(paths, scope)
        known = self._indexer.catalog
        found = scan(scope.roots if everywhere else paths, scope, volumes.offline, known=known)
        # A drive that left during the scan must not look as if its files had been deleted.
        away = volumes.offline | volumes.check(scope.roots).offline | found.unreadable.keys()
        volumes.save()
        changed, missing = self._indexer.differences(paths, found.files)

        def only_hidden(path: str) -> bool:
            hidden = any(is_within(path, it) for it in away) or found.files.get(icloud_stub(path))
            return bool(hidden) and scope.includes(path, False)

        def stands_for_kept_file(path: str) -> bool:
            file = evicted_file(path)
            return bool(file and file not in gone and file in known)

        gone = set(filterfalse(only_hidden, missing))
        for path in {*self._unsettled(changed), *filter(stands_for_kept_file, changed)}:
            changed.remove(path)
        if len(changed) > _MANY_FILES or (changed and everywhere and not self._scanned):
            self.mark_incomplete()
        if everywhere and self._scanned != scope.roots:
            self._scanned, self._marked_complete = scope.roots, False
        self._indexer.reconcile(changed, gone, urgent)
        self.unreadable = found.unreadable | {
            folder: reason
            for folder, reason in self.unreadable.items()
            if not everywhere and not any(is_within(folder, path) for path in paths)
        }

    def retry(self, scope: Scope) -> None:
        """Reads again, ever more rarely, what was locked, out of reach or only skimmed."""
        if time.monotonic() < self._next_retry_check:
            return
        self._next_retry_check = time.monotonic() + FIRST_RETRY / 2
        snapshot = self._indexer.writer.snapshot
        unfinished = snapshot.docs_with(snapshot.columns.unfinished)
        failed = snapshot.columns.has_problem[unfinished].astype(bool)
        for retries, chosen in ((self._failed, failed), (self._unverified, ~failed)):
            docs = unfinished[chosen]
            paths = snapshot.paths(docs)
            if due := retries.due(set(paths)):
                self.scan(scope, self._indexer.mark_unread(docs[[path in due for path in paths]]))

    def mark_incomplete(self) -> None:
        mark_incomplete(self._home.index)
        self._marked_complete = False

    def mark_if_complete(self) -> None:
        if self._scanned and self._indexer.idle and not self._marked_complete:
            mark_complete(self._home.index, self._scanned)
            self._marked_complete = True


def _concerned(paths: list[str], scope: Scope) -> list[str]:
    """With what else events at these paths may have changed."""
    others = [evicted_file(path) or icloud_stub(path) for path in paths]
    # A new marker file, such as CACHEDIR.TAG, takes its whole folder out.
    others += (skip.path for path in paths if (skip := scope.skip_of(path, False)))
    return list(dict.fromkeys([*paths, *others]))
