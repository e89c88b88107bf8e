"""The small window: a box, the best few results, and Enter."""

from functools import partial

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QCursor, QGuiApplication, QKeySequence
from PySide6.QtWidgets import QFrame, QSizePolicy

from fuzzydesk.app.answering import Glance, glance
from fuzzydesk.gui.focus import present
from fuzzydesk.gui.opening import handling
from fuzzydesk.gui.parts import action, column, flat_button, framed, label, row
from fuzzydesk.gui.results.shortlist import Entry, ShortList
from fuzzydesk.gui.searching.field import SearchField
from fuzzydesk.gui.session import Session
from fuzzydesk.query.tree import QueryError
from fuzzydesk.results.hits import DocumentInfo, Hit
from fuzzydesk.results.wording import no_file_has
from fuzzydesk.system.printable import counted, printable

_RESULTS, _RECENT = 7, 4
_MOST_ROWS = 9  # as high as so many results
_CARRY_ON = "Ctrl+Return"


class QuickWindow(QFrame):
    answered = Signal()
    carry_on = Signal(str, object)  # in the main window: the query, and the chosen Hit if any

    def __init__(self, session: Session) -> None:
        hints = Qt.WindowType.FramelessWindowHint | Qt.WindowType.WindowStaysOnTopHint
        super().__init__(None, Qt.WindowType.Window | hints)
        self.setWindowTitle("Quick Search")
        self.setProperty("look", "quick")
        self._session = session
        self.glance: Glance | None = None
        self._open_when_answered = False
        self._field = field = SearchField(session, [], [])
        self.edit, self.list = field.edit, ShortList(session, "Results")
        self.status = label(look="muted")
        self.status.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        more = action(self, "Carry On", self._carry_on)
        more.setShortcuts([QKeySequence(_CARRY_ON), QKeySequence("Ctrl+Enter")])
        self.addActions(
            [more, action(self, "Show in Folder", self._show_in_folder, "Ctrl+Shift+O")]
        )
        keys = QKeySequence("Ctrl+Enter").toString(QKeySequence.SequenceFormat.NativeText)
        self.more = flat_button(f"{keys}: all results and preview", self._carry_on)
        self.more.setProperty("look", "muted")
        opener = flat_button("Enter: open", self._submit)
        opener.setProperty("look", "muted")
        for widget in (self.list, opener, self.more):
            widget.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        bottom = row(self.status, opener, self.more, margins=(14, 2, 6, 2))
        bottom.setStretch(0, 1)
        top = row(field, margins=(10, 10, 10, 6))
        self.setLayout(column(top, self.list, framed(bottom, "footer"), gap=0))
        self.setFixedWidth(self.fontMetrics().averageCharWidth() * 100)
        self._fit()
        self.list.filled.connect(self._fit)
        self.edit.edited.connect(self._search)
        self.edit.stepped.connect(self.list.step)
        self.edit.submitted.connect(self._submit)
        self.edit.escaped.connect(self.hide)
        self.edit.copy_wanted.connect(self._copy)
        self.list.chosen.connect(self._take)
        session.message.connect(self._say)
        session.index_changed.connect(self._refresh)
        session.searches_changed.connect(self._refresh)
        session.preferences_changed.connect(self._refresh)

    def summon(self, token: str = "") -> None:
        if not self.isVisible():
            screen = QGuiApplication.screenAt(QCursor.pos()) or self.screen()
            area = screen.availableGeometry()
            self.move(
                area.center().x() - self.width() // 2,
                area.top() + area.height() // 6,
            )
            self._search("")
        present(self, token)
        self.edit.setFocus()

    def hideEvent(self, _: object) -> None:
        """It starts afresh each time, and is made ready for that now."""
        self.edit.set_text("")
        self.list.clearSelection()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.ActivationChange and not self.isActiveWindow():
            self.hide()
        super().changeEvent(event)

    def _fit(self) -> None:
        """The box stays where it is, and the window ends with the rows."""
        rows = sum(map(self.list.sizeHintForRow, range(self.list.count())))
        self.list.setFixedHeight(min(rows, _MOST_ROWS * self.list.hit_height) + 4)
        self.setFixedHeight(self.sizeHint().height())

    def _refresh(self) -> None:
        if self.isVisible() and not self._session.search_lane.is_pending("quick"):
            self._search(self.edit.text, again=True)
        elif self.isHidden() and not self.list.rows and self._session.preferences.quick_key:
            # The first time takes ten times as long, so it is done before the key is pressed.
            self.winId()
            self.list.show_recents(_RECENT, False, self.grab)

    def _search(self, text: str, again: bool = False) -> None:
        session, self._open_when_answered = self._session, False
        self.edit.show_mistake(None)
        if not text.strip():
            session.search_lane.cancel("quick")
            if self.glance and self.isHidden():
                self.list.show_groups({})
            self.glance = None
            self.list.clearSelection()
            self._say("")
            self.list.show_recents(_RECENT, False, partial(self.list.step, 0))
            return

        def work() -> Glance | QueryError:
            try:
                return glance(session.searcher, text, _RESULTS)
            except QueryError as error:
                return error.shifted(len(text) - len(text.lstrip()))

        self.list.cancel_recents()
        session.search("quick", work, partial(self._show, again))

    def _show(self, again: bool, found: Glance | QueryError) -> None:
        is_due, self._open_when_answered = self._open_when_answered, False
        if isinstance(found, QueryError):
            self.edit.show_mistake(found)
            self._say(found.message)
            return
        self.glance = found
        if not again:
            self.list.clearSelection()
        self.list.show_groups(
            {"" if found.strong else "Nothing matches well. The closest guesses": found.hits}
        )
        self.list.step(0)
        if found.hits:
            self._field.follow(found.text, found.hits[0])
        count = (
            counted(found.strong, "result") if found.strong else "" if found.hits else "No results"
        )
        unread = "" if self._session.overview.complete else "Not all files read yet"
        self._say(
            "  ·  ".join(filter(None, (count, no_file_has(found.missing).rstrip("."), unread)))
        )
        self.answered.emit()
        if is_due and found.strong:  # nobody has seen a guess, so nobody has chosen it
            self.list.choose()

    def _say(self, message: str) -> None:
        self.status.setText(printable(message))

    def _submit(self) -> None:
        """Enter opens the result of what was typed, not of what came before."""
        self._open_when_answered = self._session.search_lane.is_pending("quick")
        shown = self.glance.text if self.glance else ""
        if not self._open_when_answered and shown.strip() == self.edit.text.strip():
            self.list.choose()

    def _take(self, entry: Entry) -> None:
        if isinstance(entry, str):
            self.edit.set_text(entry)
            return
        query = self.glance.query if self.glance else ""
        page = entry.snippet.page if isinstance(entry, Hit) else None
        handling.open_document(self._session, entry, query, page, self.hide)

    def _carry_on(self) -> None:
        self.carry_on.emit(self.edit.text, self.list.current if self.list.currentRow() else None)
        self.hide()

    def _show_in_folder(self) -> None:
        if isinstance(document := self.list.current, DocumentInfo):
            handling.show_in_folder(self._session, [document.path])
            self.hide()

    def _copy(self) -> None:
        if isinstance(document := self.list.current, DocumentInfo):
            handling.copy_files(self._session, [document])
