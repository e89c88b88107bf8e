"""A part of a file as text."""

from PySide6.QtGui import QColor, QResizeEvent, QTextCursor
from PySide6.QtWidgets import QTextEdit

from fuzzydesk.gui.parts import utf16_length
from fuzzydesk.gui.results.painting import highlight_format
from fuzzydesk.gui.theme import LIGHT, colours
from fuzzydesk.results.preview import Excerpt

_AROUND = 150  # highlights on each side of the current one


class TextView(QTextEdit):
    """Not a `QPlainTextEdit`, which only estimates where a wrapped line is."""

    def __init__(self) -> None:
        super().__init__(readOnly=True, tabChangesFocus=True)
        self.setProperty("look", "bare")
        self.setAccessibleName("The file's text")
        self.document().setDocumentMargin(12)
        self._marks: list[tuple[int, int, bool]] = []
        self._anchor: int | None = None  # what stays in sight, until the user scrolls
        self.verticalScrollBar().actionTriggered.connect(self._let_go)

    def show_note(self, note: str) -> None:
        self._marks, self._anchor = [], None
        self.setExtraSelections([])
        self.clear()
        self.setPlaceholderText(note)

    def show_part(self, part: Excerpt) -> None:
        self.show_note("")
        self.setPlainText(part.text)
        offset = position = 0
        for mark in part.highlights:
            offset, position = offset + utf16_length(part.text[position : mark.start]), mark.start
            self._marks.append(
                (offset, offset + utf16_length(part.text[mark.start : mark.stop]), mark.related)
            )

    def go_to(self, current: int | None) -> None:
        selections = []
        first = max(0, (current or 0) - _AROUND)
        for number, (start, stop, related) in enumerate(
            self._marks[first : first + 2 * _AROUND], first
        ):
            selection, cursor = QTextEdit.ExtraSelection(), QTextCursor(self.document())
            cursor.setPosition(start)
            style = highlight_format(related)
            if number == current:
                self._anchor = start
                style.setBackground(QColor(colours().related if related else "#ffc933"))
                style.setForeground(QColor(colours().base if related else LIGHT.text))
            cursor.setPosition(stop, QTextCursor.MoveMode.KeepAnchor)
            selection.cursor, selection.format = cursor, style
            selections.append(selection)
        self.setExtraSelections(selections)
        self._show_anchor()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._show_anchor()

    def _let_go(self) -> None:
        self._anchor = None

    def _show_anchor(self) -> None:
        if self._anchor is not None:
            self.document().size()  # which finishes the layout
            cursor, scrollbar = QTextCursor(self.document()), self.verticalScrollBar()
            cursor.setPosition(self._anchor)
            top, height = (
                self.cursorRect(cursor).top() + scrollbar.value(),
                self.viewport().height(),
            )
            scrollbar.setValue(top - height // 3 if top > height * 0.7 else 0)
