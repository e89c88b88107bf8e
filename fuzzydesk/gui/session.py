"""The window's link to the index, the worker and the user's data."""

import logging
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

from PySide6.QtCore import QObject, QTimer, Signal

from fuzzydesk.completeness import is_complete
from fuzzydesk.files import remove_tree
from fuzzydesk.gui.lane import Lane, Result
from fuzzydesk.home import Home
from fuzzydesk.index.arrayfile import DamagedIndexError
from fuzzydesk.index.storage import OutdatedIndexError
from fuzzydesk.query.tree import QueryError
from fuzzydesk.search.searcher import Searcher
from fuzzydesk.searches import Searches, edit_searches, load_searches
from fuzzydesk.settings import Settings, edit_settings, load_settings
from fuzzydesk.store import StoreError
from fuzzydesk.worker import control
from fuzzydesk.worker.control import Request, State, Status
from fuzzydesk.worker.supervisor import Supervisor

log = logging.getLogger(__name__)

_POLL_MS = 350
_POLL_WHEN_IDLE_MS = 800
_POLL_IN_TRAY_MS = 3000
_LAST_WORK = 10.0  # seconds


@dataclass(frozen=True, slots=True)
class Overview:
    settings: Settings = field(default_factory=Settings)
    status: Status = field(default_factory=Status)
    documents: int = 0
    problems: int = 0
    error: str = ""
    complete: bool = True


class Session(QObject):
    changed = Signal()  # the overview
    index_changed = Signal()  # or the corrections: results may be different now
    searches_changed = Signal()
    message = Signal(str)

    def __init__(self, home: Home) -> None:
        super().__init__()
        home.create()
        self.home = home
        self.searcher = Searcher(home)  # for the search lane alone
        self.teacher = Searcher(home)  # for the change lane alone
        self.lanes = Lane("search"), Lane("files"), Lane("changes")
        self.search_lane, self.file_lane, self._change_lane = self.lanes
        self.overview, self.searches = Overview(), Searches()
        with suppress(StoreError):  # the first poll reports it
            self.overview = Overview(load_settings(home))
        with suppress(StoreError):  # the first change reports it
            self.searches = load_searches(home)
        self._versions: tuple[object, ...] = ()
        self._asked_for_repair = self._visible = False
        self._supervisor = Supervisor(home)
        for lane in self.lanes:
            lane.failed.connect(self._report)
        self._timer = QTimer(self, interval=_POLL_MS)
        self._timer.timeout.connect(self.refresh)
        self._timer.start()
        QTimer.singleShot(0, self, self.refresh)

    def close(self) -> None:
        self._timer.stop()
        self.search_lane.close()
        self.file_lane.close()
        self._change_lane.close(finish=True)
        self._let_worker_forget()
        self._supervisor.stop()
        remove_tree(self.home.opened)

    def _let_worker_forget(self) -> None:
        """What was excluded a moment ago must not stay on disk until the next start."""
        deadline = time.monotonic() + _LAST_WORK
        with suppress(OSError):
            while Request.FORGET in control.tickets(self.home).values():
                if time.monotonic() > deadline or not control.running_status(self.home):
                    return
                time.sleep(0.05)

    def set_visible(self, visible: bool) -> None:
        self._visible = visible
        self._set_pace()

    def _set_pace(self) -> None:
        status = self.overview.status
        busy = status.total or status.state in (State.SCANNING, State.LEARNING)
        shown = _POLL_MS if busy and self.overview.settings.folders else _POLL_WHEN_IDLE_MS
        if (interval := shown if self._visible else _POLL_IN_TRAY_MS) != self._timer.interval():
            self._timer.setInterval(interval)

    def refresh(self) -> None:
        if not self._timer.isActive():
            return
        if self.overview.settings.folders:
            self._supervisor.ensure_running()
        if not self.search_lane.is_pending("poll"):
            self.search_lane.run("poll", self._look, self._take)

    def change_settings(self, edit: Callable[[Settings], object]) -> None:
        self.change(lambda: edit_settings(self.home, edit))

    def change(
        self, work: Callable[[], Result], done: Callable[[Result], object] = lambda _: None
    ) -> None:
        """For anything that alters the user's data. It waits for no search, and outlasts a quit."""

        def after(result: Result) -> None:
            done(result)
            self.search_lane.run("poll", self._look, self._take)

        self._change_lane.run(None, work, after)

    def change_searches(self, edit: Callable[[Searches], object]) -> None:
        edit(self.searches)
        self.searches_changed.emit()
        self._change_lane.run(None, lambda: edit_searches(self.home, edit))

    def request(self, request: Request) -> None:
        self.change(lambda: control.submit(self.home, request))

    def _look(self) -> tuple[Overview, tuple[object, ...]]:
        status = control.running_status(self.home) or Status()
        settings = self.overview.settings
        try:
            settings, snapshot = load_settings(self.home), self.searcher.snapshot()
            versions = (snapshot, self.searcher.taught(snapshot))
        except StoreError as error:
            return Overview(settings, status, error=str(error)), self._versions
        except (DamagedIndexError, OutdatedIndexError):
            if not self._asked_for_repair:
                control.submit(self.home, Request.CHECK)
            self._asked_for_repair = True
            return Overview(settings, status), self._versions
        self._asked_for_repair = False
        problems = len(snapshot.problem_docs) + len(status.unreadable)
        complete = is_complete(self.home.index, settings.folders)
        return Overview(
            settings, status, snapshot.count, problems, status.error, complete
        ), versions

    def _take(self, news: tuple[Overview, tuple[object, ...]]) -> None:
        (overview, versions), before = news, self.overview
        if overview != before:
            self.overview = overview
            self._set_pace()
            self.changed.emit()
        if overview.status.notice and overview.status.notice != before.status.notice:
            self.message.emit(overview.status.notice)
        if versions != self._versions:
            self._versions = versions
            self.index_changed.emit()

    def _report(self, error: Exception) -> None:
        if isinstance(error, DamagedIndexError | OutdatedIndexError):
            return  # the next poll has it repaired
        if not isinstance(error, StoreError | QueryError | OSError):
            log.error("A background task failed", exc_info=error)
        self.message.emit(str(error) or type(error).__name__)
