"""Brings the index into line with what a scan has found."""

import time
from collections import Counter, deque
from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np

from fuzzydesk.arrays import Ints
from fuzzydesk.document import Problem, Reason
from fuzzydesk.index.entry import Entry, Stamp
from fuzzydesk.index.writer import BATCH_BYTES, IndexWriter
from fuzzydesk.thesaurus.learning import warm_up
from fuzzydesk.worker.backoff import Backoff
from fuzzydesk.worker.catalog import UNREAD, Catalog
from fuzzydesk.worker.keeping import earlier_mail, with_earlier_text
from fuzzydesk.worker.moves import Move, confirmed_moves, likely_targets
from fuzzydesk.worker.readers.pool import ReaderPool

_FEW_FILES = 100
_MANY_FILES = 200
_FIRST_COMMIT = 0.2  # seconds until an empty index has something to search
_COMMIT_INTERVAL = 5.0

# Whether the user wants the secrets of this path and member indexed.
Reveals = Callable[[str, str], bool]


def withheld(entry: Entry, reveals: Reveals) -> Entry:
    """The entry without its text, if that holds secrets which the user has not asked for."""
    if not entry.secret or reveals(entry.path, entry.member):
        return entry
    detail = f"It holds {entry.secret}, so only its name is indexed."
    return entry.by_name_only(Problem(Reason.SECRET, detail))


class Indexer:
    def __init__(self, writer: IndexWriter, pool: ReaderPool, reveals: Reveals) -> None:
        self.writer, snapshot = writer, writer.snapshot
        self.done = 0  # files since it was last idle
        self.catalog = Catalog.of(snapshot)
        mail = snapshot.docs_with(snapshot.columns.message)
        firsts = np.unique(snapshot.columns.path_id[mail], return_index=True)[1]
        self.mailboxes = set(snapshot.paths(np.sort(mail[firsts])))
        self._pool, self._reveals = pool, reveals
        pool.cancel_all()  # jobs left by an earlier indexer
        self._backoff = Backoff()
        self._read_bytes: Counter[str] = Counter()  # of the containers that are being read
        self._redo: set[int] = set()  # keys of messages that are to be read again
        self._moved: deque[Move] = deque()
        self._added: dict[str, dict[str, Entry]] = {}  # by path and member
        self._removed: set[str] = set()
        self._batch_bytes = 0
        self._batch_started = 0.0
        self._urgent: set[str] = set()

    @property
    def remaining(self) -> int:
        return len(self._pool) + len(self._moved)

    @property
    def idle(self) -> bool:
        return not (self.remaining or self._added or self._removed)

    def stop(self) -> None:
        self._pool.stop()

    def differences(self, paths: list[str], found: Catalog) -> tuple[Catalog, set[str]]:
        """The files that are new or changed, and those that are missing.

        `found` is all there is at or below `paths`. An empty path stands for everywhere.
        """
        self._finish_moves()
        # A file that waits to be read may since have gone back to the version that the index has.
        changed = found.changes(self.catalog, self._is_new, ask_about_all=bool(self._pool))
        return changed, {it for path in paths for it in self.catalog.missing_from(found, path)}

    def reconcile(self, changed: Catalog, gone: set[str], urgent: bool) -> None:
        """`urgent` changes were made just now, and someone may be about to search for them."""
        if self.idle:
            self.done = 0
        self._recognise_moves(gone, changed)
        self.remove(gone)
        # Starting over at each change, a file that changes often would never be read to its end.
        waiting = self._pool.being_read | self._backoff.held.keys()
        if urgent and len(changed) < _FEW_FILES:
            waiting |= {path for path in changed if path in self.catalog}
        self.catalog.add_unread(changed)
        for path in filter(changed.__contains__, waiting):
            self._backoff.hold(path, changed[path])
            changed.remove(path)
        self._read(changed, urgent)

    def hurry(self) -> None:
        """Stops holding back the files that keep changing."""
        self._backoff.reset()

    def known_paths(self) -> list[str]:
        self._finish_moves()
        return list(self.catalog)

    def mark_unread(self, docs: Ints) -> list[str]:
        """Has the next scan read these ascending documents again. Returns their files."""
        snapshot = self.writer.snapshot
        self._redo.update(snapshot.columns.message[docs].tolist())
        paths = list(filter(self.catalog.get, dict.fromkeys(snapshot.paths(docs))))
        self.catalog.update((path, UNREAD) for path in paths)
        return paths

    def reconsider_secrets(self) -> None:
        """After a `!pattern` has come or gone. Taking the text out needs no reading."""
        self._finish_moves()
        self.commit()
        snapshot, wanted = self.writer.snapshot, []
        for doc in snapshot.docs_with(snapshot.columns.has_secret).tolist():
            entry = snapshot.entry(doc)
            reveals = self._reveals(entry.path, entry.member)
            if reveals and not entry.text_size:
                wanted.append(doc)
            elif not reveals and entry.text_size:
                self._accept(entry)
        self.mark_unread(np.array(wanted, np.int64))

    def remove(self, paths: Iterable[str]) -> None:
        for path in paths:
            self._pool.cancel(path)
            self._backoff.held.pop(path, None)
            self._read_bytes.pop(path, None)
            self.mailboxes.discard(path)
            self.catalog.remove(path)
            self._start_batch()
            self._added.pop(path, None)
            self._removed.add(path)

    def improve(self, entries: Iterable[Entry]) -> None:
        """Takes a better reading of files, unless they have changed since."""
        for entry in entries:
            if entry.path in self.mailboxes:  # new mail does not change the old
                self._improve_mail(entry)
            elif self.catalog.get(entry.path) == entry.stamp and not self._pool.stamp_of(
                entry.path
            ):
                self._accept(entry)

    def work(self, timeout: float) -> None:
        """Does a short stretch of work, waiting up to `timeout` for the readers."""
        self._release()
        if many := len(self._pool) > _MANY_FILES:
            self._pool.start()
        self._pool.dispatch()
        if many:
            warm_up()  # loads SciPy while the readers are busy
        while self._moved and self._batch_bytes < BATCH_BYTES:
            reader, doc, path, stamp = self._moved.popleft()
            self._accept(replace(reader.full_entry(doc), path=path, stamp=stamp))
        hurry = False
        for entry in self._pool.collect(timeout if self._pool else 0):
            self._accept(entry)
            self._note_reading(entry)
            hurry |= entry.path in self._urgent
        interval = _COMMIT_INTERVAL if self.writer.snapshot.count else _FIRST_COMMIT
        overdue = time.monotonic() - self._batch_started > interval
        large = self.done > _MANY_FILES or self._batch_bytes > 2 * BATCH_BYTES
        if not self.remaining and self._added and large:
            self._pool.stop()  # what comes next needs the readers' memory
        if hurry or overdue or not self.remaining or self._batch_bytes >= BATCH_BYTES:
            self._pool.dispatch()
            self.commit()
        self._release()

    def commit(self) -> None:
        if not self._added and not self._removed:
            return
        snapshot = self.writer.snapshot
        # A path that was removed and then added has no earlier text to keep.
        fresh = [it for path in self._removed for it in self._added.pop(path, {}).values()]
        others = [entry for members in self._added.values() for entry in members.values()]
        self.writer.update([*fresh, *with_earlier_text(snapshot, others)], list(self._removed))
        del snapshot, fresh, others
        self._urgent = set(filter(self._pool.stamp_of, self._urgent))
        self._added, self._removed, self._batch_bytes = {}, set(), 0
        self.writer.merge_quickly()

    def _read(self, files: Catalog, urgent: bool) -> None:
        mailboxes = [path for path in self.mailboxes if path in files] if files else []
        earlier = {}
        if mailboxes:
            self.commit()
            distrusted = any(self.catalog.get(path) == UNREAD for path in mailboxes)
            earlier = earlier_mail(
                self.writer.snapshot, mailboxes, self._redo, urgent and not distrusted
            )
            self._redo -= {key for it in earlier.values() for key in self._redo & it.names.keys()}
        if urgent and len(files) < _FEW_FILES:
            self._urgent.update(files)
        self._pool.add(files, urgent, earlier)

    def _release(self) -> None:
        if due := self._backoff.release(self._pool.being_read):
            (files := Catalog()).update(due.items())
            self._read(files, urgent=True)

    def _note_reading(self, entry: Entry) -> None:
        if entry.member:
            self._read_bytes[entry.path] += entry.text_size
        else:
            text_size = entry.text_size + self._read_bytes.pop(entry.path, 0)
            if entry.path not in self.mailboxes:  # of which only the new mail is read
                self._backoff.note_reading(entry.path, text_size)

    def _improve_mail(self, entry: Entry) -> None:
        snapshot = self.writer.snapshot
        for old in map(snapshot.entry, snapshot.docs_replaced_by([entry]).values()):
            if old.message and old.fingerprint == entry.fingerprint:
                self._accept(replace(entry, stamp=old.stamp))

    def _is_new(self, path: str, stamp: Stamp) -> bool:
        known = self._backoff.held.get(path) or self._pool.stamp_of(path) or self.catalog.get(path)
        return known is None or not known.same_version(stamp)

    def _recognise_moves(self, gone: set[str], changed: Catalog) -> None:
        """Takes the files that were only renamed out of `changed`, and reuses their text."""
        known = {path: stamp for path in gone if (stamp := self.catalog.get(path))}
        if not changed or not (targets := likely_targets(known, changed)):
            return
        self.commit()
        moves = list(confirmed_moves(self.writer.snapshot, targets, changed))
        replaced = {move.path for move in moves}
        self.remove(filter(self.catalog.get, replaced))
        for path in replaced:
            changed.remove(path)
        self._moved += moves

    def _finish_moves(self) -> None:
        while self._moved:
            self.work(0)

    def _accept(self, entry: Entry) -> None:
        self._start_batch()
        entry = self._added.setdefault(entry.path, {})[entry.member] = withheld(
            entry, self._reveals
        )
        self._batch_bytes += entry.cost
        if entry.message:
            self.mailboxes.add(entry.path)
        if not entry.member:
            self.catalog.put(entry.path, entry.stamp)
            self.done += 1

    def _start_batch(self) -> None:
        if not self._added and not self._removed:
            self._batch_started = time.monotonic()
