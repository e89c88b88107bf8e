"""The one-line editor for queries. `QLineEdit` cannot colour its text."""

from PySide6.QtCore import QEvent, QMimeData, QStringListModel, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QKeySequence, QPainter, QPaintEvent, QTextCursor
from PySide6.QtWidgets import QCompleter, QPlainTextEdit

from fuzzydesk.gui.parts import scaled_font
from fuzzydesk.gui.searching.syntax import QueryHighlighter
from fuzzydesk.gui.theme import colours
from fuzzydesk.query.tree import QueryError

Key = Qt.Key


class QueryEdit(QPlainTextEdit):
    """The best completion shows in grey after the text. Tab takes it; Ctrl+Space lists all."""

    edited = Signal(str)
    submitted = Signal()
    stepped = Signal(int)  # rows up or down the results
    extended = Signal(object)  # the key event of the same with Shift, to select several
    replaced = Signal()  # all of the text at once; it comes before `edited`
    escaped = Signal()
    copy_wanted = Signal()  # with no text selected

    def __init__(self) -> None:
        super().__init__(placeholderText="Search your files", tabChangesFocus=True)
        self.setAccessibleName("Search")
        self.setFont(scaled_font(self.font(), 1.3))
        self.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFixedHeight(self.fontMetrics().lineSpacing() + 10)
        self.setAcceptDrops(False)  # a dropped file is for the window
        self.text = self._completed = ""
        self._is_replacing = False
        self.highlighter = QueryHighlighter(self.document())
        self._completions = QStringListModel(self)
        self._completer = QCompleter(self._completions, self)
        self._completer.setWidget(self)
        self._completer.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        self._completer.activated.connect(self.set_text)
        self.document().contentsChange.connect(self._note_extent)
        self.textChanged.connect(self._on_change)

    def set_text(self, text: str) -> None:
        """So that it can be undone."""
        cursor = self.textCursor()
        cursor.select(QTextCursor.SelectionType.Document)
        cursor.insertText(" ".join(text.splitlines()))
        self.setTextCursor(cursor)
        self.offer([])

    def offer(self, queries: list[str], completed: str = "") -> None:
        self._completed = completed
        self._completions.setStringList(queries)
        self.viewport().update()

    def show_mistake(self, mistake: QueryError | None) -> None:
        if mistake is not self.highlighter.mistake:
            self.highlighter.mistake = mistake
            self.highlighter.rehighlight()

    @property
    def ghost(self) -> str:
        cursor = self.textCursor()
        if not self.text or not cursor.atEnd() or cursor.hasSelection():
            return ""
        return self._completed[len(self.text) :] if self._completed.startswith(self.text) else ""

    def event(self, event: QEvent) -> bool:
        pressed = isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress
        if (
            isinstance(event, QKeyEvent)
            and pressed
            and event.key() in (Key.Key_Tab, Key.Key_Right)
            and self.ghost
        ):
            self.insertPlainText(self.ghost)
            return True
        if event.type() == QEvent.Type.StyleChange and self.text:
            self.highlighter.rehighlight()
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, popup = event.key(), self._completer.popup()
        control = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.MetaModifier
        if popup and popup.isVisible() and key in (Key.Key_Return, Key.Key_Enter, Key.Key_Escape):
            event.ignore()  # the completer's
        elif key in (Key.Key_Return, Key.Key_Enter):
            self.submitted.emit()
        elif key == Key.Key_Space and event.modifiers() & control:
            self._completer.complete()
        elif (
            key in (Key.Key_Down, Key.Key_Up)
            and event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        ):
            self.extended.emit(event)
        elif key in (Key.Key_Down, Key.Key_Up):
            self.offer([])
            self.stepped.emit(1 if key == Key.Key_Down else -1)
        elif key == Key.Key_Escape:
            self.escaped.emit()
        elif event.matches(QKeySequence.StandardKey.Copy) and not self.textCursor().hasSelection():
            self.copy_wanted.emit()
        else:
            super().keyPressEvent(event)

    def insertFromMimeData(self, source: QMimeData) -> None:
        self.insertPlainText(" ".join(source.text().splitlines()))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.hasFocus() and self.ghost:
            with QPainter(self.viewport()) as painter:
                painter.setPen(QColor(colours().muted))
                painter.setOpacity(0.7)
                place = self.cursorRect().adjusted(1, 0, self.width(), 0)
                painter.drawText(place, Qt.AlignmentFlag.AlignVCenter, self.ghost)

    def _note_extent(self, position: int, removed: int, _: int) -> None:
        self._is_replacing |= not position and removed >= len(self.text) and self._has_changed

    @property
    def _has_changed(self) -> bool:
        return self.toPlainText() != self.text  # to Qt, colouring is a change too

    def _on_change(self) -> None:
        if self._has_changed:
            self.text = self.toPlainText()
            if self._is_replacing:
                self._is_replacing = False
                self.replaced.emit()
            self.edited.emit(self.text)
