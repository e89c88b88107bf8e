"""The one-line editor for queries. `QLineEdit` cannot colour its text."""

from PySide6.QtCore import QEvent, QMimeData, QStringListModel, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPaintEvent, QTextCursor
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

    def __init__(self) -> None:
        super().__init__(placeholderText="Search your files", tabChangesFocus=True)
        self.setAccessibleName("Search")
        self.setFont(scaled_font(self.font(), 1.3))
        self.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFixedHeight(self.fontMetrics().lineSpacing() + 10)
        self.setAcceptDrops(False)  # a dropped file is for the window
        self.text = ""
        self.highlighter = QueryHighlighter(self.document())
        self._completions = QStringListModel(self)
        self._completer = QCompleter(self._completions, self)
        self._completer.setWidget(self)
        self._completer.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        self._completer.activated.connect(self.set_text)
        self.textChanged.connect(self._on_change)

    def set_text(self, text: str) -> None:
        """So that it can be undone."""
        cursor = self.textCursor()
        cursor.select(QTextCursor.SelectionType.Document)
        cursor.insertText(" ".join(text.splitlines()))
        self.setTextCursor(cursor)
        self.offer([])

    def offer(self, queries: list[str]) -> None:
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
        longer = (it for it in self._completions.stringList() if it.startswith(self.text))
        return next(longer, "")[len(self.text) :]

    def event(self, event: QEvent) -> bool:
        pressed = isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress
        if (
            isinstance(event, QKeyEvent)
            and pressed
            and event.key() in (Key.Key_Tab, Key.Key_Right)
            and self.ghost
        ):
            self.set_text(self.text + self.ghost)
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
        elif (key == Key.Key_Space and event.modifiers() & control) or (
            key == Key.Key_Down and not self.text
        ):
            self._completer.complete()
        elif key in (Key.Key_Down, Key.Key_Up):
            self.offer([])
            self.stepped.emit(1 if key == Key.Key_Down else -1)
        elif key == Key.Key_Escape:
            self.set_text("")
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

    def _on_change(self) -> None:
        if self.toPlainText() != self.text:  # colouring counts as a change too
            self.text = self.toPlainText()
            self.edited.emit(self.text)
