"""A PDF's real page, whose text can be selected."""

from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QGuiApplication,
    QImage,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QResizeEvent,
)
from PySide6.QtWidgets import QAbstractScrollArea, QMenu

from fuzzydesk.app.pages import PagePixels
from fuzzydesk.gui.parts import action
from fuzzydesk.gui.theme import LIGHT
from fuzzydesk.results.preview import Excerpt

_LINE_WEIGHT = 20  # a pointer beside a line means that line, not a nearer letter of another


@dataclass(frozen=True, slots=True)
class PageImage:
    image: QImage
    boxes: list[list[QRectF]]  # for each of the excerpt's highlights, in pixels
    pixels: PagePixels

    @classmethod
    def of(cls, page: PagePixels) -> "PageImage":
        image = QImage(page.data, page.width, page.height, page.stride, QImage.Format.Format_RGB32)
        return cls(image, [list(map(_rectangle, own)) for own in page.boxes], page)


def _rectangle(box: tuple[int, int, int, int]) -> QRectF:
    return QRectF(QPointF(*box[:2]), QPointF(*box[2:])).normalized()


class PageView(QAbstractScrollArea):
    widened = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("The page")
        self.setFrameShape(QAbstractScrollArea.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.verticalScrollBar().setSingleStep(24)
        self.viewport().setCursor(Qt.CursorShape.IBeamCursor)
        self.page: PageImage | None = None
        self._related: list[bool] = []
        self._current: int | None = None
        self._characters: list[tuple[str, tuple[int, int, int, int]]] = []
        self._pressed, self._selection = 0, slice(0)

    @property
    def selected_text(self) -> str:
        text = "".join(character for character, _ in self._characters[self._selection])
        # PDFium gives UTF-16, and a control character for a hyphen at a line's end.
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        return text.replace("\r\n", "\n").translate({0: None, 2: None, 0xFFFE: None})

    def show_page(self, page: PageImage, part: Excerpt) -> None:
        self.page, self._related = page, [mark.related for mark in part.highlights]
        self._characters, self._selection = page.pixels.characters, slice(0)
        self._current = None

    def go_to(self, current: int | None) -> None:
        self._current = current
        if self.page:
            height, scrollbar = self.viewport().height(), self.verticalScrollBar()
            scrollbar.setRange(0, max(0, round(self.page.image.height() * self._scale) - height))
            scrollbar.setPageStep(height)
            boxes = [] if current is None else self.page.boxes[current]
            scrollbar.setValue(round(boxes[0].y() * self._scale - height / 3) if boxes else 0)
        self.viewport().update()

    def copy(self) -> None:
        if text := self.selected_text:
            QGuiApplication.clipboard().setText(text)

    @property
    def _scale(self) -> float:
        return self.viewport().width() / self.page.image.width() if self.page else 1

    def _select(self, start: int, stop: int) -> None:
        self._selection = slice(*sorted((start, stop)))
        self.viewport().update()

    def _select_all(self) -> None:
        self._select(0, len(self._characters))

    def _nearest(self, event: QMouseEvent) -> tuple[int, bool]:
        """The character, and whether the pointer is past its middle."""
        x = event.position().x() / self._scale
        y = (event.position().y() + self.verticalScrollBar().value()) / self._scale

        def distance(index: int) -> float:
            character, (x1, y1, x2, y2) = self._characters[index]
            across, down = abs(2 * x - x1 - x2) - abs(x1 - x2), abs(2 * y - y1 - y2) - abs(y1 - y2)
            return max(across, 0) + _LINE_WEIGHT * max(down, 0) + 1e6 * character.isspace()

        if not self._characters:
            return 0, False
        index = min(range(len(self._characters)), key=distance)
        return index, x > _rectangle(self._characters[index][1]).center().x()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._pressed = sum(self._nearest(event))
            self._select(0, 0)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            y, scrollbar = round(event.position().y()), self.verticalScrollBar()
            scrollbar.setValue(scrollbar.value() + min(y, 0) + max(y - self.viewport().height(), 0))
            self._select(self._pressed, sum(self._nearest(event)))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        index, spaces = self._nearest(event)[0], [it.isspace() for it, _ in self._characters]
        start = next((at + 1 for at in range(index - 1, -1, -1) if spaces[at]), 0)
        self._pressed = start
        self._select(start, [*spaces, True].index(True, index))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        elif event.matches(QKeySequence.StandardKey.SelectAll):
            self._select_all()
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = QMenu(self)
        menu.addActions(
            [
                copy := action(menu, "&Copy", self.copy),
                action(menu, "Select &All", self._select_all),
            ]
        )
        copy.setEnabled(bool(self.selected_text))
        menu.aboutToHide.connect(menu.deleteLater)
        menu.popup(event.globalPos())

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
            # Paper is white in the dark too, so these colours are fixed.
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Darken)
            for number, (boxes, related) in enumerate(
                zip(self.page.boxes, self._related, strict=True)
            ):
                painter.setBrush(QColor("#a5ebdd" if related else "#ffe07a"))
                is_current = number == self._current
                painter.setPen(QPen(QColor(LIGHT.accent), 1.5) if is_current else Qt.PenStyle.NoPen)
                for box in boxes:
                    painter.drawRoundedRect(box.adjusted(-2, -2, 2, 2), 2, 2)
            for box in self._selected_lines():
                painter.fillRect(box, QColor("#b3d1ff"))

    def _selected_lines(self) -> list[QRectF]:
        lines: list[QRectF] = []
        for box in (
            _rectangle(it) for text, it in self._characters[self._selection] if not text.isspace()
        ):
            if lines and lines[-1].top() <= box.center().y() <= lines[-1].bottom():
                lines[-1] = lines[-1].united(box)
            else:
                lines.append(box)
        return lines
