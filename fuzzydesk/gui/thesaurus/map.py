"""A word among its neighbours: the stronger the link, the nearer and bolder."""

import math

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFontMetrics, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from fuzzydesk.gui.parts import scaled_font
from fuzzydesk.gui.theme import colours
from fuzzydesk.results.related import RelatedWord
from fuzzydesk.system.printable import printable

_SHOWN = 12


class WordMap(QWidget):
    """The list beside it offers the same by keyboard."""

    clicked = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Map of related words")
        self.setMinimumSize(380, 270)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMouseTracking(True)
        self._word, self._chosen = "", ""
        self._related: list[RelatedWord] = []

    def show_words(self, word: str, related: list[RelatedWord]) -> None:
        self._word, self._related = word, related[:_SHOWN]
        self.update()

    def choose(self, word: str) -> None:
        self._chosen = word
        self.update()

    def boxes(self) -> dict[str, QRectF]:
        boxes: dict[str, QRectF] = {}
        middle, count = QRectF(self.rect()).center(), len(self._related)
        for rank, related in enumerate(self._related):
            # Steps of nearly half a turn keep the strong ones, which are near, apart.
            place = rank // 2 + (rank % 2) * math.ceil(count / 2)
            angle = 2 * math.pi * (place + 0.5) / count - math.pi / 2
            reach = 1 - 0.45 * related.strength / self._related[0].strength
            for _ in range(12):
                offset = QPointF(
                    math.cos(angle) * (middle.x() - 60), math.sin(angle) * (middle.y() - 22)
                )
                box = self._box(related.word, middle + offset * reach)
                if not any(
                    box.adjusted(-3, -3, 3, 3).intersects(it)
                    for it in [*boxes.values(), self._box(self._word, middle)]
                ):
                    break
                reach = reach + 0.1 if reach < 0.95 else 0.55
            boxes[related.word] = box
        return boxes

    def paintEvent(self, _: QPaintEvent) -> None:
        scheme, middle, boxes = colours(), QRectF(self.rect()).center(), self.boxes()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(scheme.line))
            painter.setBrush(QColor(scheme.base))
            painter.drawRect(self.rect())
            for related in self._related:
                share = related.strength / self._related[0].strength
                colour = QColor(scheme.accent if related.taught else scheme.related)
                colour.setAlphaF(0.25 + 0.5 * share)
                painter.setPen(QPen(colour, 1 + 3 * share))
                painter.drawLine(middle, boxes[related.word].center())
            for word, box in boxes.items():
                edge = scheme.related if word == self._chosen else scheme.related_ground
                _pill(painter, box, word, edge, scheme.related_ground, scheme.text)
            if self._word:
                painter.setFont(scaled_font(self.font(), 1, bold=True))
                box = self._box(self._word, middle).adjusted(-6, -3, 6, 3)
                _pill(painter, box, self._word, scheme.accent, scheme.accent, scheme.on_accent)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        over = self._word_at(event.position())
        self.setCursor(Qt.CursorShape.PointingHandCursor if over else Qt.CursorShape.ArrowCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if word := self._word_at(event.position()):
            self.clicked.emit(word)

    def _word_at(self, place: QPointF) -> str | None:
        return next((word for word, box in self.boxes().items() if box.contains(place)), None)

    def _box(self, word: str, centre: QPointF) -> QRectF:
        metrics = QFontMetrics(self.font())
        box = QRectF(0, 0, metrics.horizontalAdvance(word) + 20, metrics.height() + 8)
        box.moveCenter(centre)
        return box


def _pill(painter: QPainter, box: QRectF, word: str, edge: str, ground: str, ink: str) -> None:
    painter.setPen(QPen(QColor(edge), 1.5))
    painter.setBrush(QColor(ground))
    painter.drawRoundedRect(box, box.height() / 2, box.height() / 2)
    painter.setPen(QColor(ink))
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, printable(word))
