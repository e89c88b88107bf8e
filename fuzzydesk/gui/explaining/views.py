"""The two ways in which the preview shows a part: as text, and as the page itself."""

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen, QResizeEvent, QTextCursor
from PySide6.QtWidgets import QAbstractScrollArea, QPlainTextEdit, QTextEdit

from fuzzydesk.gui.explaining.page_image import PageImage
from fuzzydesk.gui.parts import utf16_length
from fuzzydesk.gui.results.delegate import highlight_format
from fuzzydesk.gui.theme import LIGHT, colours
from fuzzydesk.results.preview import Excerpt

_AROUND = 150  # highlights on each side of the current one


class TextView(QPlainTextEdit):
    def __init__(self) -> None:
        super().__init__(readOnly=True, tabChangesFocus=True)
        self.setProperty("look", "bare")
        self.setAccessibleName("The file's text")
        self.document().setDocumentMargin(12)
        self._marks: list[tuple[int, int, bool]] = []

    def show_part(self, part: Excerpt) -> None:
        self.setExtraSelections([])
        self.setPlainText(part.text)
        self._marks, offset, position = [], 0, 0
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
                self.setTextCursor(cursor)
                self.centerCursor()
                style.setBackground(QColor(colours().related if related else "#ffc933"))
                style.setForeground(QColor(colours().base if related else LIGHT.text))
            cursor.setPosition(stop, QTextCursor.MoveMode.KeepAnchor)
            selection.cursor, selection.format = cursor, style
            selections.append(selection)
        self.setExtraSelections(selections)


class PageView(QAbstractScrollArea):
    widened = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("The page")
        self.setFrameShape(QAbstractScrollArea.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.verticalScrollBar().setSingleStep(24)
        self.page: PageImage | None = None
        self._related: list[bool] = []
        self._current: int | None = None

    def show_page(self, page: PageImage, part: Excerpt) -> None:
        self.page, self._related = page, [mark.related for mark in part.highlights]

    def go_to(self, current: int | None) -> None:
        self._current = current
        if self.page:
            height, scrollbar = self.viewport().height(), self.verticalScrollBar()
            scrollbar.setRange(0, max(0, round(self.page.image.height() * self._scale) - height))
            scrollbar.setPageStep(height)
            boxes = [] if current is None else self.page.boxes[current]
            scrollbar.setValue(round(boxes[0].y() * self._scale - height / 3) if boxes else 0)
        self.viewport().update()

    @property
    def _scale(self) -> float:
        return self.viewport().width() / self.page.image.width() if self.page else 1

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.go_to(self._current)
        if self._scale * self.devicePixelRatioF() > 1.1:
            self.widened.emit()

    def paintEvent(self, _: QPaintEvent) -> None:
        if not self.page:
            return
        with QPainter(self.viewport()) as painter:
            painter.setRenderHints(
                QPainter.RenderHint.SmoothPixmapTransform | QPainter.RenderHint.Antialiasing
            )
            painter.translate(0, -self.verticalScrollBar().value())
            painter.scale(self._scale, self._scale)
            painter.drawImage(QRectF(self.page.image.rect()), self.page.image)
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Multiply)
            for number, (boxes, related) in enumerate(
                zip(self.page.boxes, self._related, strict=True)
            ):
                painter.setBrush(
                    QColor("#a5ebdd" if related else "#ffe07a")
                )  # paper is white in the dark too
                painter.setPen(
                    QPen(QColor(LIGHT.accent), 1.5)
                    if number == self._current
                    else QPen(Qt.PenStyle.NoPen)
                )
                for box in boxes:
                    painter.drawRoundedRect(box.adjusted(-2, -2, 2, 2), 2, 2)
