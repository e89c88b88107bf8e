"""The window's link to the index, the worker and the user's data."""

import gc
import logging
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from fuzzydesk.app.indexing import Request, State, let_worker_forget, submit
from fuzzydesk.app.overview import Monitor, Overview
from fuzzydesk.app.pages import PageRenderer
from fuzzydesk.app.searcher import Searcher, UnusableIndexError
from fuzzydesk.app.supervisor import Supervisor
from fuzzydesk.gui.lane import Lane, Result
from fuzzydesk.gui.pictures.loading import Pictures
from fuzzydesk.query.tree import QueryError
from fuzzydesk.system.durable import remove_tree
from fuzzydesk.userdata.home import Home
from fuzzydesk.userdata.preferences import Preferences, load_preferences, save_preferences
from fuzzydesk.userdata.searches import Searches, edit_searches, load_searches
from fuzzydesk.userdata.settings import Settings, edit_settings, load_settings
from fuzzydesk.userdata.store import StoreError

log = logging.getLogger(__name__)

_POLL_MS = 350
_POLL_WHEN_IDLE_MS = 800
_POLL_IN_TRAY_MS = 3000
_REST_AFTER_MS = 1000


class Session(QObject):
    changed = Signal()  # the overview
    index_changed = Signal()  # or the corrections: results may be different now
    searches_changed = Signal()
    preferences_changed = Signal()
    message = Signal(str)
    closing = Signal()

    def __init__(self, home: Home) -> None:
        super().__init__()
        home.create()
        self.home = home
        self.searcher = Searcher(home)  # for the search lane alone
        self.teacher = Searcher(home)  # for the change lane alone
        self.pages = PageRenderer()  # for the file lane alone
        self.lanes = [*map(Lane, ("search", "files", "pictures", "slow", "download", "changes"))]
        self.search_lane, self.file_lane, picture_lane, self.slow_lane, *others = self.lanes
        self.download_lane, self._change_lane = others
        self.pictures = Pictures(home, picture_lane)
        self.overview, self.searches, self.preferences = Overview(), Searches(), Preferences()
        with suppress(StoreError):  # the first change reports it
            self.preferences = load_preferences(home)
        with suppress(StoreError):  # the first poll reports it
            self.overview = Overview(load_settings(home))
        with suppress(StoreError):  # the first change reports it
            self.searches = load_searches(home)
        self._stored_searches: Searches | None = None
        self._versions: tuple[object, ...] = ()
        self._monitor = Monitor(self.searcher, self.overview.settings)
        self._visible = False
        self._supervisor = Supervisor(home)
        for lane in self.lanes:
            lane.failed.connect(self._report)
        self._timer = QTimer(self, interval=_POLL_MS)
        self._timer.timeout.connect(self.refresh)
        self._timer.start()
        self._rest = QTimer(self, interval=_REST_AFTER_MS, singleShot=True)
        self._rest.timeout.connect(lambda: self.search_lane.run("rest", self.searcher.rest))
        if sys.platform == "win32":  # it deletes no mapped file, and cycles hold on to old indexes
            collection = QTimer(self, interval=_REST_AFTER_MS, singleShot=True)
            collection.timeout.connect(gc.collect)
            self.index_changed.connect(collection.start)
        QTimer.singleShot(0, self, self.refresh)

    def close(self) -> None:
        self._timer.stop()
        self._rest.stop()
        self.closing.emit()
        for lane in self.lanes:
            lane.close(finish=lane is self._change_lane)
        let_worker_forget(self.home)
        self.pages.close()
        self.pictures.close()
        self._supervisor.stop()
        remove_tree(self.home.opened)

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
            self.search_lane.run("poll", self._monitor.look, self._take)
            self.search_lane.run("searches", self.searcher.searches, self._take_searches)

    def search(
        self, key: str, work: Callable[[], Result], done: Callable[[Result], object]
    ) -> None:
        """For what the user is waiting to see, so it goes before all else."""
        if not self._rest.isActive():  # also while the typing goes on, which bounds memory
            self._rest.start()
        self.search_lane.run(key, work, done, urgent=True)

    def prefer(self, **changes: Any) -> None:
        if (new := replace(self.preferences, **changes)) != self.preferences:
            self.preferences = new
            self.preferences_changed.emit()
            self._change_lane.run(None, lambda: save_preferences(self.home, new))

    def change_settings(self, edit: Callable[[Settings], object]) -> None:
        self.change(lambda: edit_settings(self.home, edit))

    def change(
        self, work: Callable[[], Result], done: Callable[[Result], object] = lambda _: None
    ) -> None:
        """For anything that alters the user's data. It waits for no search, and outlasts a quit."""

        def after(result: Result) -> None:
            done(result)
            self.search_lane.run("poll", self._monitor.look, self._take)

        self._change_lane.run(None, work, after)

    def change_searches(self, edit: Callable[[Searches], object]) -> None:
        edit(self.searches)
        self.searches_changed.emit()
        self._change_lane.run(None, lambda: edit_searches(self.home, edit))

    def request(self, request: Request) -> None:
        self.change(lambda: submit(self.home, request))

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

    def _take_searches(self, stored: Searches) -> None:
        """The desktop's search and the commands change them too."""
        if stored is not self._stored_searches and self._change_lane.idle:
            self._stored_searches = stored
            if stored != self.searches:
                self.searches = replace(stored)
                self.searches_changed.emit()

    def _report(self, error: Exception) -> None:
        if isinstance(error, UnusableIndexError):
            return  # the next poll has it repaired
        if not isinstance(error, StoreError | QueryError | OSError):
            log.error("A background task failed", exc_info=error)
        self.message.emit(str(error) or type(error).__name__)
