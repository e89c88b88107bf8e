"""Renders a PDF page, and finds where its highlights are. PDFium allows one thread only."""

import os
from contextlib import closing
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QImage

from fuzzydesk.gui.parts import utf16_length
from fuzzydesk.index import tokens
from fuzzydesk.index.entry import Entry, Stamp
from fuzzydesk.search.preview import Part
from fuzzydesk.userfiles import is_placeholder, open_shared

_MAX_PIXELS = 4000


@dataclass(frozen=True, slots=True)
class PageImage:
    image: QImage
    boxes: list[list[QRectF]]  # for each of the part's highlights, in pixels


def has_pages(entry: Entry) -> bool:
    return not entry.member and entry.path.lower().endswith(".pdf")


def render_page(entry: Entry, part: Part, width: int) -> PageImage | None:
    """None if the file is away, or no longer the one that was indexed."""
    import pypdfium2 as pdfium

    try:
        status = os.stat(entry.path)
        if (
            not part.page
            or is_placeholder(entry.path, status)
            or not entry.stamp.same_version(Stamp.of(status))
        ):
            return None
        with open_shared(entry.path) as file, closing(pdfium.PdfDocument(file)) as pdf:
            pdf.init_forms()
            page = pdf[part.page - 1]
            scale = min(width / page.get_width(), _MAX_PIXELS / page.get_height())
            bitmap, text_page = page.render(scale, prefer_bgrx=True), page.get_textpage()
            image = QImage(
                bytes(bitmap.buffer),
                bitmap.width,
                bitmap.height,
                bitmap.stride,
                QImage.Format.Format_RGB32,
            ).copy()
            text, place = text_page.get_text_range(), bitmap.get_posconv(page).to_bitmap
            spans = tokens.spans(text)
            boxes: list[list[QRectF]] = []
            for first, last in part.words:
                boxes.append([])
                if last < len(spans):  # or it is in a comment, or was recognised in a scan
                    start, stop = (
                        pdfium.raw.FPDFText_GetCharIndexFromTextIndex(
                            text_page, utf16_length(text[:at])
                        )
                        for at in (spans[first][0], spans[last][1] - 1)
                    )
                    for number in range(text_page.count_rects(start, stop - start + 1)):
                        left, bottom, right, top = text_page.get_rect(number)
                        corners = QPointF(*place(left, top)), QPointF(*place(right, bottom))
                        boxes[-1].append(QRectF(*corners).normalized())
            return PageImage(image, boxes)
    except (OSError, pdfium.PdfiumError):
        return None
