"""A picture, as large as fits."""

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

_MARGIN = 12


class PictureView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("The picture")
        self.image = QImage()

    def show_image(self, image: QImage) -> None:
        self.image = image
        self.update()

    def paintEvent(self, _: QPaintEvent) -> None:
        room = QRectF(self.rect()).adjusted(_MARGIN, 4, -_MARGIN, -_MARGIN)
        size = QSizeF(self.image.size())
        size = size.scaled(room.size().boundedTo(size), Qt.AspectRatioMode.KeepAspectRatio)
        place = QRectF(QPointF(room.center().x() - size.width() / 2, room.top()), size)
        pixels, modes = (size * self.devicePixelRatioF()).toSize(), Qt.TransformationMode
        fitted = self.image.scaled(pixels, mode=modes.SmoothTransformation)
        with QPainter(self) as painter:
            painter.fillRect(place, QColor("white"))  # or black lines would vanish in the dark
            painter.drawImage(place, fitted)
