"""The pages of the folders dialog."""

from functools import partial

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import (
    QFileDialog,
    QPlainTextEdit,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTreeWidgetItem,
    QWidget,
)
from shiboken6 import isValid

from fuzzydesk.app.excluding import Departures, check_exclusion, forget_openings, set_exclusions
from fuzzydesk.app.indexing import Request, submit
from fuzzydesk.document import Reason
from fuzzydesk.gui.opening.handling import show_in_folder
from fuzzydesk.gui.parts import STRETCH, button, column, label, row, table, tooltip
from fuzzydesk.gui.session import Session
from fuzzydesk.results.hits import DocumentInfo
from fuzzydesk.system.paths import is_within, real_path, short_path, with_member
from fuzzydesk.system.printable import printable
from fuzzydesk.system.resources import built_in_exclusions

MARGINS = (14, 12, 14, 14)
_LISTED_PROBLEMS = 2000


def ask_for_folder(parent: QWidget, session: Session) -> bool:
    if folder := QFileDialog.getExistingDirectory(parent, "Choose a Folder to Search"):
        session.change_settings(lambda settings: settings.add_folder(real_path(folder)))
    return bool(folder)


class FoldersTab(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._shown: list[tuple[str, str, bool]] = []
        self.list = table("Folders", "Folder", "State", "Read pictures (OCR)")
        self.list.itemChanged.connect(self._choose_pictures)
        self.add = button("&Add Folder…", partial(ask_for_folder, self, session), "primary")
        self.remove = button("&Remove", self._remove)
        note = label(
            "Removing a folder takes its text out of the index. Your files are never changed.",
            "muted",
            wrap=True,
        )
        self.unwatched = label(wrap=True)
        buttons = row(self.add, self.remove, STRETCH)
        self.setLayout(column(self.list, self.unwatched, note, buttons, margins=MARGINS))
        session.changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        settings, status = self._session.overview.settings, self._session.overview.status
        offline = status.offline
        self.unwatched.setText(status.unwatched)
        self.unwatched.setVisible(bool(status.unwatched))

        def state(folder: str) -> str:
            if folder in status.missing:
                return "Missing"
            if folder in offline:
                return "Offline, still searchable"
            return "Partly offline" if any(is_within(it, folder) for it in offline) else "Watched"

        rows = [(it, state(it), it in settings.image_folders) for it in settings.folders]
        self.remove.setEnabled(bool(rows))
        if rows == self._shown:
            return
        self._shown, current = rows, max(0, self.list.currentIndex().row())
        self.list.clear()
        for folder, text, pictures in rows:
            item = QTreeWidgetItem([printable(folder), text])
            item.setCheckState(2, Qt.CheckState.Checked if pictures else Qt.CheckState.Unchecked)
            self.list.addTopLevelItem(item)
        self.list.setCurrentIndex(self.list.model().index(min(current, len(rows) - 1), 0))

    def _choose_pictures(self, item: QTreeWidgetItem) -> None:
        folder = self._shown[self.list.indexOfTopLevelItem(item)][0]
        wanted = item.checkState(2) == Qt.CheckState.Checked
        self._session.change_settings(lambda settings: settings.read_images(folder, wanted))

    def _remove(self) -> None:
        if self.list.currentIndex().isValid():
            folder = self._shown[self.list.currentIndex().row()][0]
            self._session.change_settings(lambda settings: settings.remove_folder(folder))
            self._session.request(Request.FORGET)
            self._session.change(partial(forget_openings, self._session.home))


class ExclusionsTab(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.own = QPlainTextEdit(tabChangesFocus=True)
        self._stored: list[str] = []
        session.changed.connect(self._show_stored)
        self._show_stored()
        self.own.setPlaceholderText("~/Documents/Health\n*.log\nOld projects/\n!.notes/")
        self.own.setAccessibleName("Your exclusions")
        built_in = QPlainTextEdit(built_in_exclusions(), readOnly=True, tabChangesFocus=True)
        built_in.setAccessibleName("Built-in exclusions")
        self.mistake, self.outcome = label(look="error", wrap=True), label()
        self.apply = button("&Apply", self._apply, "primary")
        lists = row(
            column(label("Your own"), self.own), column(label("Built in"), built_in), gap=14
        )
        note = label(
            "One path or gitignore pattern a line. Start one with ! to bring back what is skipped.",
            "muted",
            wrap=True,
        )
        bottom = row(self.apply, self.outcome, self.mistake)
        bottom.setStretch(2, 1)
        self.setLayout(column(lists, note, bottom, margins=MARGINS))

    def _show_stored(self) -> None:
        """Or Apply would undo what was included on another page."""
        if (stored := self._session.overview.settings.exclusions) != self._stored:
            self._stored = stored
            self.own.setPlainText("\n".join(stored))

    def _apply(self) -> None:
        typed = [line for line in self.own.toPlainText().split("\n") if line.strip()]
        home = self._session.home
        self.outcome.clear()
        self.mistake.clear()
        try:
            for line in typed:
                check_exclusion(line)
        except ValueError as error:
            self.mistake.setText(printable(str(error)))
            return

        def work() -> Departures | None:
            left = set_exclusions(home, typed)
            submit(home, Request.FORGET)
            return left

        def done(left: Departures | None) -> None:
            if isValid(self):  # the dialog may have been closed meanwhile
                self.outcome.setText(left.summary if left and left.count else "Saved.")
                self.mistake.setText(printable(" ".join(left.warnings if left else ())))

        self._session.change(work, done)


class _Sentences(QStyledItemDelegate):
    """A path is cut in its middle, but a sentence has the format's name there."""

    def initStyleOption(
        self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        super().initStyleOption(option, index)
        option.textElideMode = Qt.TextElideMode.ElideRight


class ProblemsTab(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._shown: list[tuple[str, str, str]] | None = None
        self.list = table("Files that could not be read", "File", "Why")
        self.list.header().setSectionResizeMode(1, self.list.header().ResizeMode.Stretch)
        self.list.setItemDelegateForColumn(1, _Sentences(self))
        self.list.activated.connect(
            lambda index: self._shown and show_in_folder(session, [self._shown[index.row()][0]])
        )
        self.retry = button("&Try Again", partial(session.request, Request.RETRY))
        self._note = label(look="muted", wrap=True)
        self.setLayout(column(self.list, self._note, row(self.retry, STRETCH), margins=MARGINS))
        session.index_changed.connect(self._refresh)

    def showEvent(self, _: object) -> None:
        self._refresh()

    def _refresh(self) -> None:
        if self.isVisible():
            self._session.search_lane.run("problems", self._session.searcher.problems, self._show)

    def _show(self, entries: list[DocumentInfo]) -> None:
        overview = self._session.overview
        rows = [(path, "", f"{why}.") for path, why in overview.status.unreadable.items()]
        rows += ((it.path, it.member, it.problem.detail) for it in entries if it.problem)
        if rows == self._shown:
            return
        self._shown = rows
        self.list.clear()
        for path, member, why in rows[:_LISTED_PROBLEMS]:
            place = with_member(short_path(path, overview.settings.folders), member)
            item = QTreeWidgetItem(self.list, [printable(place), printable(why)])
            item.setToolTip(0, tooltip(path))
            item.setToolTip(1, tooltip(why))
        self.retry.setEnabled(bool(rows))
        note = "These can be found by name, and are read again when they change or come free."
        if any(it.problem and it.problem.reason is Reason.SECRET for it in entries):
            note += " To search a file of secrets, add ! and its name under Exclusions."
        if len(rows) > _LISTED_PROBLEMS:
            note += f" `fuzzydesk status` lists all {len(rows):,}."
        self._note.setText(note if rows else "Every file could be read.")
