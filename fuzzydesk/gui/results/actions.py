"""What can be done with the selected result, or with all of them."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QPoint, Signal
from PySide6.QtGui import QAction, QGuiApplication
from PySide6.QtWidgets import QFileDialog, QMenu

from fuzzydesk.gui.parts import action, without_mnemonics
from fuzzydesk.gui.results.opening import open_result, show_in_folder
from fuzzydesk.gui.results.pane import ResultsPane
from fuzzydesk.gui.searching.controller import SearchController
from fuzzydesk.gui.session import Session
from fuzzydesk.results.export import write_csv
from fuzzydesk.results.hits import Hit
from fuzzydesk.system.printable import printable

_LISTED_COPIES = 30


class ResultActions(QObject):
    query_wanted = Signal(str)

    def __init__(self, session: Session, controller: SearchController, pane: ResultsPane) -> None:
        super().__init__(pane)
        self._session, self._controller, self._pane = session, controller, pane
        self._open_when_answered = False
        self.open = action(self, "&Open", self._open, "Ctrl+O")
        self.show = action(self, "Show in &Folder", self._show, "Ctrl+Shift+O")
        self.copy = action(self, "&Copy Path", self._copy, "Ctrl+Shift+C")
        self.similar = action(self, "&More Like This", self._similar, "Ctrl+M")
        self.export = action(self, "&Export Results…", self._choose_target, "Ctrl+E")
        self.for_one: list[QAction] = [self.open, self.show, self.copy, self.similar]
        pane.selected.connect(self._enable)
        pane.view.entered_row.connect(self._open)
        pane.view.customContextMenuRequested.connect(self._pop_up)
        controller.answered.connect(self._after_answer)
        controller.mistaken.connect(self._forget_enter)
        self._enable(None)

    def submit(self) -> None:
        """Enter in the search box opens the result of what was typed, not of what came before."""
        answer = self._controller.answer
        self._open_when_answered = self._controller.busy
        if not self._controller.busy and answer and answer.question.text == self._controller.text:
            self._open()

    def export_to(self, target: str) -> None:
        if answer := self._controller.answer:
            work = partial(write_csv, answer.listing, Path(target))
            self._session.file_lane.run(
                None, work, lambda _: self._session.message.emit(f"Saved {target}")
            )

    def menu(self) -> QMenu:
        menu, answer = QMenu(self._pane), self._controller.answer
        menu.addActions(self.for_one)
        row = self._pane.view.currentIndex().row()
        if documents := answer.listing.identical_to(row, _LISTED_COPIES) if answer else []:
            copies = menu.addMenu("Open an Identical Copy")
            for document in documents:
                opener = partial(open_result, self._session, document)
                copies.addAction(action(copies, without_mnemonics(document.place), opener))
        return menu

    def _pop_up(self, place: QPoint) -> None:
        if self._pane.current:
            menu = self.menu()
            menu.aboutToHide.connect(menu.deleteLater)
            menu.popup(self._pane.view.viewport().mapToGlobal(place))

    def _enable(self, hit: Hit | None) -> None:
        for each in self.for_one:
            each.setEnabled(hit is not None)
        answer = self._controller.answer
        self.export.setEnabled(bool(hit and answer and answer.listing.strong_rows))

    def _after_answer(self) -> None:
        if self._open_when_answered:
            self._forget_enter()
            self._open()

    def _forget_enter(self) -> None:
        self._open_when_answered = False

    def _open(self) -> None:
        if (hit := self._pane.current) and (answer := self._controller.answer):
            self._session.change_searches(lambda searches: searches.remember(answer.query))
            open_result(self._session, hit)

    def _show(self) -> None:
        if hit := self._pane.current:
            show_in_folder(hit.path)

    def _copy(self) -> None:
        if hit := self._pane.current:
            QGuiApplication.clipboard().setText(printable(hit.path))

    def _similar(self) -> None:
        def done(query: str) -> None:
            if query:
                self.query_wanted.emit(query)
                self._controller.fold()  # here, guesses are what is wanted
            else:
                self._session.message.emit("This file shares no telling words with others.")

        if (hit := self._pane.current) and (answer := self._controller.answer):
            work = partial(answer.listing.ranking.more_like, hit)
            self._session.search_lane.run("similar", work, done)

    def _choose_target(self) -> None:
        suggested = str(Path.home() / "results.csv")
        target, _ = QFileDialog.getSaveFileName(
            self._pane, "Export Results", suggested, "CSV (*.csv)"
        )
        if target:
            self.export_to(target)
