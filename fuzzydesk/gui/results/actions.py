"""What can be done with the selected results, or with all of them."""

import sys
from collections.abc import Iterator
from functools import partial
from itertools import chain
from pathlib import Path

from PySide6.QtCore import QMimeData, QObject, QPoint, Qt, Signal
from PySide6.QtGui import QAction, QDrag, QKeySequence
from PySide6.QtWidgets import QFileDialog, QMenu, QMessageBox

from fuzzydesk.desktop.gio import Program
from fuzzydesk.gui.opening import handling
from fuzzydesk.gui.opening.programs import programs_for
from fuzzydesk.gui.opening.urls import as_files
from fuzzydesk.gui.parts import action, without_mnemonics
from fuzzydesk.gui.results.pane import ResultsPane
from fuzzydesk.gui.searching.controller import SearchController
from fuzzydesk.gui.session import Session
from fuzzydesk.results.export import write_csv
from fuzzydesk.results.hits import DocumentInfo

_LISTED_COPIES = 30
_UNASKED = 10  # more windows at once are more likely a slip


class ResultActions(QObject):
    query_wanted = Signal(str)

    def __init__(self, session: Session, controller: SearchController, pane: ResultsPane) -> None:
        super().__init__(pane)
        self._session, self._controller, self._pane = session, controller, pane
        self._open_when_answered = False
        self._page: tuple[int, int] | None = None  # a document's id, and the page in its preview
        self.open = action(self, "&Open", self._open, "Ctrl+O")
        self.open_with = QMenu("Open &With", pane)
        self.open_with.aboutToShow.connect(self._list_programs)
        self.show = action(self, "Show in &Folder", self._show, "Ctrl+Shift+O")
        self.copy_file = action(self, "Cop&y", self._copy_files, QKeySequence.StandardKey.Copy)
        self.copy_file.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)  # text has it too
        pane.view.addAction(self.copy_file)
        self.copy = action(self, "&Copy Path", self._copy_paths, "Ctrl+Shift+C")
        self.similar = action(self, "&More Like This", self._similar, "Ctrl+M")
        self.export = action(self, "&Export Results…", self._choose_target, "Ctrl+E")
        self.for_selected: list[QAction] = [self.open, self.open_with.menuAction(), self.show]
        self.for_selected += [self.copy_file, self.copy, self.similar]
        pane.selected.connect(self._enable)
        pane.view.selectionModel().selectionChanged.connect(self._enable)
        pane.view.entered_row.connect(self._open)
        pane.view.drag_wanted.connect(self._drag)
        pane.view.customContextMenuRequested.connect(self._pop_up)
        controller.answered.connect(self._after_answer)
        controller.mistaken.connect(self._forget_enter)
        self._enable()

    def submit(self) -> None:
        """Enter in the search box opens the result of what was typed, not of what came before."""
        answer = self._controller.answer
        self._open_when_answered = self._controller.busy
        if not self._controller.busy and answer and answer.question.text == self._controller.text:
            self._open()

    def note_page(self, document: DocumentInfo, page: int) -> None:
        self._page = (document.id, page)

    def export_to(self, target: str) -> None:
        if answer := self._controller.answer:
            rows = chain(*self._pane.view.selected_runs) if self._count > 1 else None
            work = partial(write_csv, answer.listing, Path(target), rows)
            self._session.file_lane.run(
                None, work, lambda _: self._session.message.emit(f"Saved {target}")
            )

    def menu(self) -> QMenu:
        menu, answer = QMenu(self._pane), self._controller.answer
        menu.addActions(self.for_selected)
        row = self._pane.view.currentIndex().row()
        if self._count > 1:
            menu.addAction(self.export)
        elif documents := answer.listing.identical_to(row, _LISTED_COPIES) if answer else []:
            copies = menu.addMenu("Open an Identical Copy")
            for document in documents:
                opener = partial(handling.open_document, self._session, document)
                copies.addAction(action(copies, without_mnemonics(document.place), opener))
        return menu

    def dragged(self) -> QMimeData:
        """Raises OSError for a file that is not there."""
        return as_files(handling.files_of(self._session, self._documents(), _UNASKED))

    @property
    def _count(self) -> int:
        return sum(map(len, self._pane.view.selected_runs))

    def _documents(self) -> Iterator[DocumentInfo]:
        """Those selected now. Any thread may go through them."""
        answer, rows = self._pane.model.answer, chain(*self._pane.view.selected_runs)
        return map(answer.listing.document, rows) if answer else iter(())

    def _confirmed(self) -> list[DocumentInfo]:
        count, documents = self._count, self._documents()
        agreed = count <= _UNASKED or QMessageBox.StandardButton.Yes == QMessageBox.question(
            self._pane, "fuzzydesk", f"Open all {count:,} files?"
        )
        return list(documents) if agreed else []

    @property
    def _query(self) -> str:
        """Opening several says nothing about which was wanted."""
        answer = self._controller.answer
        return answer.query if answer and self._count == 1 else ""

    def _pop_up(self, place: QPoint) -> None:
        if self._count:
            menu = self.menu()
            menu.aboutToHide.connect(menu.deleteLater)
            menu.popup(self._pane.view.viewport().mapToGlobal(place))

    def _enable(self) -> None:
        count, answer = self._count, self._controller.answer
        for each in self.for_selected:
            each.setEnabled(count == 1 if each is self.similar else count > 0)
        self.export.setText(f"&Export {count:,} Selected…" if count > 1 else "&Export Results…")
        self.export.setEnabled(bool(answer and (answer.listing.strong_rows or count > 1)))

    def _after_answer(self) -> None:
        self._page = None if self._open_when_answered else self._page
        self._enable()
        is_due, answer = self._open_when_answered, self._controller.answer
        self._forget_enter()
        if is_due and answer and answer.listing.strong_rows:  # nobody has seen a guess yet
            self._open()

    def _forget_enter(self) -> None:
        self._open_when_answered = False

    def _open(self) -> None:
        pages = {hit.id: hit.snippet.page for _, hit in self._pane.model.fetched()}
        pages |= dict([self._page] if self._page else [])
        for document in self._confirmed():
            handling.open_document(self._session, document, self._query, pages.get(document.id))

    def _list_programs(self) -> None:
        self.open_with.clear()
        first = next(self._documents(), None)
        for program in programs_for(first) if first else ():
            opener = partial(self._open_with, program)
            self.open_with.addAction(
                action(self.open_with, without_mnemonics(program.name), opener)
            )
        self.open_with.addSeparator()
        self.open_with.addAction(action(self.open_with, "&Another Program…", self._choose_program))

    def _choose_program(self) -> None:
        start = "/Applications" if sys.platform == "darwin" else "/usr/bin"
        if sys.platform == "win32":
            self._open_with("")
        elif program := QFileDialog.getOpenFileName(self._pane, "Choose a Program", start)[0]:
            self._open_with(program)

    def _open_with(self, program: Program | str) -> None:
        if documents := self._confirmed():
            handling.open_with(self._session, documents, program)
            handling.remember(self._session, documents[0], self._query)

    def _show(self) -> None:
        if paths := list(dict.fromkeys(it.path for it in self._confirmed())):
            handling.show_in_folder(self._session, paths)

    def _copy_files(self) -> None:
        handling.copy_files(self._session, self._documents())

    def _copy_paths(self) -> None:
        handling.copy_paths(self._session, self._documents())

    def _drag(self) -> None:
        try:
            data = self.dragged()
        except OSError as error:
            self._session.message.emit(str(error))
            return
        drag = QDrag(self._pane.view)
        drag.setMimeData(data)
        drag.exec(Qt.DropAction.CopyAction)  # a move would change the user's files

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
