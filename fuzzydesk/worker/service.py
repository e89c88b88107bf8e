"""The writer's loop: it looks at settings, requests and folders, and hands out the work."""

import logging
import os
import time
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from fuzzydesk.document import Recognition
from fuzzydesk.files import is_within, remove_tree
from fuzzydesk.home import Home
from fuzzydesk.index.arrayfile import DamagedIndexError
from fuzzydesk.index.entry import Entry, Stamp
from fuzzydesk.index.segment import Segment
from fuzzydesk.index.writer import IndexWriter
from fuzzydesk.settings import Settings, load_settings
from fuzzydesk.store import StoreError
from fuzzydesk.worker import control
from fuzzydesk.worker.battery import Battery
from fuzzydesk.worker.control import Request, State, Status
from fuzzydesk.worker.indexer import Indexer, withheld
from fuzzydesk.worker.intake import Intake
from fuzzydesk.worker.keeping import if_out_of_reach, screened_again
from fuzzydesk.worker.recognition import Recogniser
from fuzzydesk.worker.scanner import Scanner
from fuzzydesk.worker.scope import Scope
from fuzzydesk.worker.upkeep import Upkeep
from fuzzydesk.worker.volumes import Volumes

if TYPE_CHECKING:
    from fuzzydesk.worker.follower import Follower

log = logging.getLogger(__name__)

_BUSY_TICK = 0.05
_IDLE_TICK = 0.2
_HEAVY_WORK = 50  # files


def serve(home: Home, intake: Intake, follow: bool, report: Callable[[Status], None]) -> None:
    """Until all that was asked for is done, or for ever if it is to `follow`."""
    while True:
        # Damage found on the way is repaired by the next service, when it opens the index.
        with suppress(DamagedIndexError), closing(Service(home, intake, follow, report)) as service:
            while not service.step() or follow:
                pass
            return


class Service:
    """One run of the writer. After an error it is thrown away, and a new one starts from disk."""

    def __init__(
        self, home: Home, intake: Intake, follow: bool, report: Callable[[Status], None]
    ) -> None:
        self._home, self._intake, self._report = home, intake, report
        self._settings = load_settings(home)
        self._scope = _scope(self._settings, home)
        self._volumes = Volumes(home)
        self._follower = _follower(self._volumes) if follow else None
        self._status = Status()
        self._tickets: dict[Path, Request] = {}
        self._last_change = time.monotonic()
        self._battery = Battery()
        self._recogniser = Recogniser(home.cache)
        self._finishing = False  # requests wait only for the upkeep, which new work would restart
        self._open_index()
        if self._indexer.writer.is_new and not (
            follow or Request.SCAN in control.tickets(home).values()
        ):
            control.submit(home, Request.SCAN)  # whatever was asked for, the rest is rebuilt too

    def close(self) -> None:
        self._recogniser.stop()
        self._indexer.stop()
        if self._follower:
            self._follower.stop()

    def step(self) -> bool:
        """Does a short stretch of work. Returns True if nothing that was asked for is left."""
        self._indexer.writer.check_files()
        self._read_settings()
        self._read_requests()
        self._indexer.writer.remove_leftovers()
        if self._follower and self._hold() is not State.PAUSED and not self._finishing:
            paths, urgent = self._follower.changes(self._scope, self._indexer.mailboxes)
            if paths:
                self._scanner.scan(self._scope, paths, urgent)
            self._scanner.retry(self._scope)
        held = self._hold()
        if not self._indexer.idle:
            self._last_change = time.monotonic()
        if held:
            self._indexer.stop()
            self._indexer.commit()
        else:
            self._indexer.work(_BUSY_TICK)
        reading = not held and not self._indexer.idle
        self._scanner.mark_if_complete()
        recognising = self._recognise(reading, held)
        self._upkeep.purge_overdue()
        self._upkeep.collect(0 if reading else _BUSY_TICK)
        self._answer_requests(reading or not self._indexer.idle, recognising, held)
        if held or reading:
            self._tell(held or State.READING)
        elif self._upkeep.learning:
            self._tell(State.LEARNING)
        else:
            self._tell(State.RECOGNISING if recognising else State.IDLE)
        if self._follower and not (reading or recognising or self._tickets):
            time.sleep(_BUSY_TICK if self._follower.waiting and not held else _IDLE_TICK)
        return not self._tickets

    @property
    def _asked(self) -> bool:
        """Whether someone waits to hear that everything is up to date."""
        return not {Request.SCAN, Request.RETRY}.isdisjoint(self._tickets.values())

    def _open_index(self) -> None:
        writer = IndexWriter(self._home.index, self._settings.language, self._rescue)
        if writer.damage:
            notice = f"The index was damaged ({writer.damage}) and is rebuilt from your files."
            log.warning("%s", notice)
            self._status = replace(self._status, notice=notice)
        self._indexer, self._upkeep = Indexer(writer, self._intake, self._reveals), Upkeep(writer)
        self._scanner = Scanner(self._home, self._volumes, self._indexer, self._unsettled)
        self._recogniser.look_again(retry=True)

    def _reveals(self, path: str, member: str) -> bool:
        return self._scope.reveals(path, member)

    def _rescue(self, segment: Segment, doc: int) -> Entry | None:
        entry = if_out_of_reach(segment, doc)
        return entry and withheld(screened_again(entry), self._reveals)

    def _reopen_index(self) -> None:
        self._indexer.stop()
        self._open_index()
        self._scan_all()

    def _read_settings(self) -> None:
        old, new = self._settings, load_settings(self._home)
        moved = set(map(os.path.realpath, new.folders)) != set(self._scope.roots)  # as by a link
        if new == old and not moved:
            return
        self._settings, self._scope = new, _scope(new, self._home)
        if new.language != old.language:
            self._reopen_index()
        self._recogniser.look_again()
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
            self._indexer.writer.clear()
            self._volumes.check(self._scope.roots).forget_offline()
        if new & {Request.CLEAR, Request.CHECK}:
            self._close_tickets(Request.CLEAR, Request.CHECK)
            self._reopen_index()
        if Request.FORGET in new:
            paths = self._indexer.known_paths()
            self._indexer.remove(path for path in paths if not self._scope.includes(path, False))
            self._indexer.reconsider_secrets()
            self._indexer.commit()
            self._indexer.writer.purge()
            remove_tree(self._home.opened)
        if new & {Request.SCAN, Request.RETRY}:
            self._scanner.mark_incomplete()
            column = "has_problem" if Request.RETRY in new else "unfinished"
            self._indexer.distrust(self._indexer.writer.snapshot.flagged(column))
            self._recogniser.look_again(retry=True)
            self._scan_all()
            self._indexer.hurry()

    def _recognise(self, reading: bool, held: State | None) -> bool:
        """Returns whether scans or pictures are left to read."""
        recogniser = self._recogniser
        if held or not (self._asked or (self._follower and not self._battery.is_low())):
            recogniser.stop()
            return False
        if reading:
            recogniser.look_again()
        else:
            recogniser.plan(self._indexer.writer.snapshot, self._wants_recognition, not self._asked)
        self._indexer.improve(
            recogniser.work(self._indexer, 0 if reading else _BUSY_TICK, not reading)
        )
        if not reading:
            self._indexer.commit()
        return recogniser.remaining > 0

    def _wants_recognition(self, path: str, kind: Recognition) -> bool:
        """For an empty path: whether it is wanted anywhere."""
        settings = self._settings
        if path and self._volumes.holds(path):
            return False
        if kind is Recognition.SCAN:
            return settings.recognise_scans
        return any(not path or is_within(path, folder) for folder in settings.image_folders)

    def _answer_requests(self, reading: bool, recognising: bool, held: State | None) -> None:
        self._finishing = bool(self._tickets) and not (reading or recognising or held)
        if reading or recognising or held:
            self._close_tickets(Request.FORGET)
        if reading or held:
            return
        quiet = 0 if self._battery.is_low() else time.monotonic() - self._last_change
        if (
            self._upkeep.step(quiet, now=bool(self._tickets) and not recognising)
            and not recognising
        ):
            self._tell(State.IDLE)
            self._close_tickets(*Request)
            self._finishing = False

    def _close_tickets(self, *requests: Request) -> None:
        for ticket in [ticket for ticket, request in self._tickets.items() if request in requests]:
            ticket.unlink(missing_ok=True)
            del self._tickets[ticket]

    def _scan_all(self) -> None:
        self._scanner.scan(self._scope, [""])

    def _unsettled(self, files: dict[str, Stamp]) -> set[str]:
        return self._follower.unsettled(files) if self._follower and not self._asked else set()

    def _hold(self) -> State | None:
        """Why nothing is read just now. Whoever asks outright is served all the same."""
        if not self._follower or self._asked:
            return None
        if self._settings.paused:
            return State.PAUSED
        if self._indexer.remaining > _HEAVY_WORK and self._battery.is_low():
            return State.ON_BATTERY
        return None

    def _tell(self, state: State) -> None:
        done, remaining = self._indexer.done, self._indexer.remaining
        if state is State.RECOGNISING:
            done, remaining = 0, self._recogniser.remaining
        done, total = (done, done + remaining) if remaining else (0, 0)
        snapshot = self._indexer.writer.snapshot
        self._status = replace(
            self._status,
            state=state,
            done=done,
            total=total,
            documents=snapshot.count,
            problems=len(snapshot.problem_docs),
            unwatched=self._follower.unwatched if self._follower else "",
            unreadable=self._scanner.unreadable,
            offline=sorted(self._volumes.offline),
            missing=sorted(self._volumes.missing),
        )
        self._report(self._status)


def _follower(volumes: Volumes) -> "Follower":
    from fuzzydesk.worker.follower import Follower  # a single run need not wait for watchdog

    return Follower(volumes)


def _scope(settings: Settings, home: Home) -> Scope:
    try:
        return Scope(settings, home)
    except ValueError as error:
        raise StoreError(home.settings, f"has a mistake: {error}") from None
