"""Icons that are drawn when they are shown, so they are sharp and fit the colours of the moment."""

from functools import cache

from PySide6.QtCore import QPoint, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QIcon, QIconEngine, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from fuzzydesk.filetypes import FileType, file_type
from fuzzydesk.gui.theme import colours
from fuzzydesk.system.resources import resource

_BADGES = {
    FileType.PDF: "#d0473f",
    FileType.DOCUMENT: "#3672d9",
    FileType.SHEET: "#278a52",
    FileType.SLIDES: "#cf6a1f",
    FileType.WEB: "#8a5ad0",
    FileType.MAIL: "#1d87a8",
    FileType.BOOK: "#a06a3c",
    FileType.PICTURE: "#c24b92",
    FileType.MEDIA: "#c24b92",
}
_FOLDER = "#e3a52d"
_PLAIN_BADGE = "#717b8c"


def app_icon() -> QIcon:
    return QIcon(str(resource("icons", "fuzzydesk.svg")))


@cache
def icon(name: str) -> QIcon:
    return QIcon(_Tinted(name))


def paint_file_icon(painter: QPainter, box: QRectF, extension: str) -> None:
    """A sheet with a folded corner, in its type's colour."""
    fold, colour = box.width() * 0.3, QColor(_BADGES.get(file_type(extension), _PLAIN_BADGE))
    painter.save()
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour)
    painter.drawRoundedRect(box, 4, 4)
    painter.setBrush(QColor(255, 255, 255, 90))
    painter.drawRoundedRect(QRectF(box.right() - fold, box.top(), fold, fold), 3, 3)
    font = QFont(painter.font())
    font.setPixelSize(round(box.width() * 0.29))
    font.setBold(True)
    painter.setFont(font)
    painter.setPen(QColor("white"))
    text = extension.rpartition(".")[2].upper() if len(extension) <= 4 and box.width() > 20 else ""
    painter.drawText(box.adjusted(0, fold, 0, 0), Qt.AlignmentFlag.AlignCenter, text)
    painter.restore()


def paint_folder_icon(painter: QPainter, box: QRectF) -> None:
    body = box.adjusted(-1, box.height() * 0.24, 1, -box.height() * 0.1)
    painter.save()
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(_FOLDER).darker(120))
    painter.drawRoundedRect(QRectF(body.x(), body.y() - 4, body.width() * 0.46, 12), 3, 3)
    painter.setBrush(QColor(_FOLDER))
    painter.drawRoundedRect(body, 3, 3)
    painter.restore()


class _Tinted(QIconEngine):
    def __init__(self, name: str) -> None:
        super().__init__()
        self._name = name
        self._drawing = resource("icons", f"{name}.svg").read_text("utf-8")

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        scheme = colours()
        colour = scheme.accent if state == QIcon.State.On else scheme.muted
        colour = scheme.line if mode == QIcon.Mode.Disabled else colour
        QSvgRenderer(self._drawing.replace("currentColor", colour).encode()).render(painter, rect)

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        pixmap = QPixmap(size)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            self.paint(painter, QRect(QPoint(), size), mode, state)
        return pixmap

    def clone(self) -> QIconEngine:
        return _Tinted(self._name)
