"""The writer's loop: it looks at settings, requests and folders, and lets the tasks work."""

import logging
import os
import time
from collections.abc import Callable, Mapping
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from fuzzydesk.document import OcrNeed
from fuzzydesk.index.blocks import DamagedIndexError
from fuzzydesk.index.entry import Entry, Stamp
from fuzzydesk.index.writer import IndexWriter
from fuzzydesk.meaning import model
from fuzzydesk.system.durable import remove_tree
from fuzzydesk.system.paths import is_within
from fuzzydesk.thesaurus.learning import SIDECAR_BUILDERS
from fuzzydesk.userdata.home import Home
from fuzzydesk.userdata.settings import Settings, load_settings
from fuzzydesk.userdata.store import StoreError
from fuzzydesk.worker import control
from fuzzydesk.worker.control import Request, State, Status
from fuzzydesk.worker.indexer import Indexer, withheld
from fuzzydesk.worker.readers.pool import ReaderPool
from fuzzydesk.worker.rescue import rescued
from fuzzydesk.worker.scan.scanner import Scanner
from fuzzydesk.worker.scan.scope import Scope
from fuzzydesk.worker.scan.volumes import Volumes
from fuzzydesk.worker.scheduler import Outcome, Scheduler
from fuzzydesk.worker.tasks import TICK, Turn
from fuzzydesk.worker.tasks.embedding import Embedding
from fuzzydesk.worker.tasks.learning import Learning
from fuzzydesk.worker.tasks.merging import Merging
from fuzzydesk.worker.tasks.reading import Reading
from fuzzydesk.worker.tasks.recognition import Recognition
from fuzzydesk.worker.tasks.scrubbing import Scrubbing

if TYPE_CHECKING:
    from fuzzydesk.worker.watch.follower import Follower

log = logging.getLogger(__name__)

_IDLE_TICK = 0.2


def serve(home: Home, pool: ReaderPool, follow: bool, report: Callable[[Status], None]) -> None:
    """Until all that was asked for is done, or for ever if it is to `follow`."""
    while True:
        # Damage found on the way is repaired by the next service, when it opens the index.
        with suppress(DamagedIndexError), closing(Service(home, pool, follow, report)) as service:
            while not service.step() or follow:
                pass
            return


class Service:
    """One run of the writer. After an error it is thrown away, and a new one starts from disk."""

    def __init__(
        self, home: Home, pool: ReaderPool, follow: bool, report: Callable[[Status], None]
    ) -> None:
        self._home, self._pool, self._report = home, pool, report
        self._settings = load_settings(home)
        self._scope = _scope(self._settings, home)
        self._volumes = Volumes(home)
        self._follower = _follower(self._volumes) if follow else None
        self._status = Status()
        self._tickets: dict[Path, Request] = {}
        self._last_change = time.monotonic()
        self._finishing = False  # requests wait only for tasks that new files would restart
        self._open_index()
        will_scan = follow or Request.SCAN in control.tickets(home).values()
        if self._writer.needs_scan and not will_scan:
            control.submit(home, Request.SCAN)  # whatever was asked for, the rest is rebuilt too

    def close(self) -> None:
        self._stop_readers()
        self._writer.abandon_merges(patiently=False)
        if self._follower:
            self._follower.stop()
        self._writer.remove_leftovers()  # those of the last step

    def step(self) -> bool:
        """Does a short stretch of work. Returns True if nothing that was asked for is left."""
        self._writer.check_files()
        self._read_settings()
        self._read_requests()
        self._writer.remove_leftovers()
        follower, paused = self._follower, self._settings.paused and not self._asked
        if follower and not paused and not self._finishing:
            paths, urgent = follower.changes(self._scope, self._indexer.mailboxes)
            if paths:
                self._scanner.scan(self._scope, paths, urgent)
            self._scanner.retry(self._scope)
        if not self._indexer.idle:
            self._last_change = time.monotonic()
        quiet = time.monotonic() - self._last_change
        wants_vectors = Request.EMBED in self._tickets.values()
        turn = Turn(bool(follower), bool(self._tickets), self._asked, quiet, wants_vectors)
        outcome = self._scheduler.step(turn, self._settings.paused)
        self._scanner.mark_if_complete()
        self._tell(outcome)
        if not outcome.running:
            self._close_tickets(*Request)
        elif outcome.remaining:
            self._close_tickets(Request.FORGET)  # its own part is done
        self._finishing = bool(self._tickets) and not outcome.remaining
        if follower and not outcome.running:
            time.sleep(TICK if follower.waiting and not (paused or outcome.held) else _IDLE_TICK)
        return not self._tickets

    @property
    def _asked(self) -> bool:
        return not {Request.SCAN, Request.RETRY}.isdisjoint(self._tickets.values())

    def _open_index(self) -> None:
        home, language = self._home, self._settings.language
        self._writer = writer = IndexWriter(home.index, language, SIDECAR_BUILDERS, self._rescue)
        if writer.damage:
            notice = f"The index was damaged ({writer.damage}) and is rebuilt."
            log.warning("%s", notice)
            self._status = replace(self._status, notice=notice)
        self._indexer = indexer = Indexer(writer, self._pool, self._reveals)
        self._scanner = Scanner(home, self._volumes, indexer, self._unsettled)
        self._recognition = Recognition(indexer, home.cache, self._wants_recognition)
        self._embedding = Embedding(writer, self._model_folder)
        self._scheduler = Scheduler(
            [
                Reading(indexer),
                self._recognition,
                Merging(writer),
                Learning(writer),
                self._embedding,
                Scrubbing(writer),
            ]
        )

    def _model_folder(self) -> Path | None:
        return model.folder_of(self._home) if model.is_on(self._settings) else None

    def _stop_readers(self) -> None:
        self._recognition.suspend()
        self._indexer.stop()

    def _reopen_index(self) -> None:
        self._stop_readers()
        self._writer.abandon_merges(patiently=True)
        self._open_index()
        self._scan_all()

    def _reveals(self, path: str, member: str) -> bool:
        return self._scope.reveals(path, member)

    def _rescue(self, entry: Entry, load: Callable[[], Entry], extraction: int) -> Entry | None:
        kept = rescued(entry, load, extraction)
        return kept and withheld(kept, self._reveals)

    def _read_settings(self) -> None:
        old, new = self._settings, load_settings(self._home)
        moved = set(map(os.path.realpath, new.folders)) != set(self._scope.roots)  # as by a link
        if new == old and not moved:
            return
        self._settings, self._scope = new, _scope(new, self._home)
        if new.language != old.language:
            self._tell(Outcome(State.READING))  # all at once, even while indexing is paused
            self._reopen_index()
        self._recognition.look_again()
        if moved or any(
            getattr(new, key) != getattr(old, key) for key in ("folders", "forgotten", "exclusions")
        ):
            control.submit(self._home, Request.FORGET)
            if self._follower:
                self._follower.restart()
            elif Request.SCAN in self._tickets.values():
                self._scan_all()

    def _read_requests(self) -> None:
        known, self._tickets = self._tickets, control.tickets(self._home)
        new = {request for ticket, request in self._tickets.items() if ticket not in known}
        if new:
            self._read_settings()  # they may have been changed just before the request
        if Request.CLEAR in new:
            self._writer.clear()
            self._volumes.check(self._scope.roots).forget_offline()
        if new & {Request.CLEAR, Request.CHECK}:
            self._close_tickets(Request.CLEAR, Request.CHECK)
            self._reopen_index()
        if Request.FORGET in new:
            paths = self._indexer.known_paths()
            self._indexer.remove(path for path in paths if not self._scope.includes(path, False))
            self._indexer.reconsider_secrets()
            self._indexer.commit()
            self._writer.purge()
            remove_tree(self._home.opened)
        if new & {Request.SCAN, Request.RETRY}:
            self._scanner.mark_incomplete()
            snapshot, columns = self._writer.snapshot, self._writer.snapshot.columns
            again = columns.has_problem if Request.RETRY in new else columns.unfinished
            self._indexer.mark_unread(snapshot.docs_with(again))
            self._recognition.look_again(retry=True)
            self._scan_all()
            self._indexer.hurry()

    def _wants_recognition(self, path: str, need: OcrNeed) -> bool:
        settings = self._settings
        if path and self._volumes.holds(path):
            return False
        if need is OcrNeed.SCAN:
            return settings.recognise_scans
        return any(not path or is_within(path, folder) for folder in settings.image_folders)

    def _close_tickets(self, *requests: Request) -> None:
        for ticket in [ticket for ticket, request in self._tickets.items() if request in requests]:
            ticket.unlink(missing_ok=True)
            del self._tickets[ticket]

    def _scan_all(self) -> None:
        self._scanner.scan(self._scope, [""])

    def _unsettled(self, files: Mapping[str, Stamp]) -> set[str]:
        return self._follower.unsettled(files) if self._follower and not self._asked else set()

    def _tell(self, outcome: Outcome) -> None:
        snapshot = self._writer.snapshot
        self._status = replace(
            self._status,
            state=outcome.state,
            done=outcome.done,
            total=outcome.done + outcome.remaining,
            documents=snapshot.count,
            problems=len(snapshot.problem_docs),
            no_meaning=self._embedding.problem,
            unwatched=self._follower.unwatched if self._follower else "",
            unreadable=self._scanner.unreadable,
            offline=sorted(self._volumes.offline),
            missing=sorted(self._volumes.missing),
        )
        self._report(self._status)


def _follower(volumes: Volumes) -> "Follower":
    from fuzzydesk.worker.watch.follower import Follower  # a single run needs no watchdog

    return Follower(volumes)


def _scope(settings: Settings, home: Home) -> Scope:
    try:
        return Scope(settings, home)
    except ValueError as error:
        raise StoreError(home.settings, f"has a mistake: {error}") from None
