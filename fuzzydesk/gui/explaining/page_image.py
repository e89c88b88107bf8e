"""A rendered PDF page in Qt's types."""

from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QImage

from fuzzydesk.app.pages import PagePixels


@dataclass(frozen=True, slots=True)
class PageImage:
    image: QImage
    boxes: list[list[QRectF]]  # for each of the excerpt's highlights, in pixels

    @classmethod
    def of(cls, page: PagePixels) -> "PageImage":
        image = QImage(page.data, page.width, page.height, page.stride, QImage.Format.Format_RGB32)
        boxes = [
            [QRectF(QPointF(*box[:2]), QPointF(*box[2:])).normalized() for box in own]
            for own in page.boxes
        ]
        return cls(image.copy(), boxes)
