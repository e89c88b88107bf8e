"""Tells the pages of a PDF whose text is in a picture."""

from collections.abc import Iterator
from contextlib import closing
from typing import TYPE_CHECKING, NamedTuple

import pypdfium2 as pdfium
from pypdfium2 import raw

from fuzzydesk.extract.garbling import is_garbled
from fuzzydesk.extract.ocr import DOTS_PER_INCH, MAX_PIXELS, Sign

if TYPE_CHECKING:
    from PIL.Image import Image

# In characters. Scanners, courts and signing services put a line or two on each page.
_MOST_IN_STAMPS, _MOST_IN_BODY, _NEXT_TO_NOTHING = 600, 200, 40
_MARGIN = 0.1
_WHOLE_PAGE, _PART_OF_PAGE = 0.6, 0.25
_OUTLINES = 150  # shapes, on a page whose letters were turned into them


class Suspect(NamedTuple):
    sign: Sign
    background: int = 0  # a hash of its pictures, if those could be the slides' background


def suspicion(page: pdfium.PdfPage, text_page: pdfium.PdfTextPage, text: str) -> Suspect | None:
    if is_garbled(text):
        return Suspect(Sign.GARBLED)
    if (size := len(text.strip())) > _MOST_IN_STAMPS:
        return None
    pictures = list(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    if not (size or pictures):
        return Suspect(Sign.SHAPES) if raw.FPDFPage_CountObjects(page) > _OUTLINES else None
    covered = sum(map(_area, pictures)) / (page.get_width() * page.get_height())
    if not size or (covered > _WHOLE_PAGE and size < _NEXT_TO_NOTHING):
        return Suspect(Sign.PICTURE)
    if covered < _PART_OF_PAGE or _is_recognised(page):
        return None
    in_body = sum(_in_body(page, text_page))
    if in_body > (_MOST_IN_BODY if covered > _WHOLE_PAGE else 0) or not _is_paper(page):
        return None
    return Suspect(Sign.PICTURE, hash(bytes(max(pictures, key=_area).get_data())) if in_body else 0)


def picture_of(page: pdfium.PdfPage, dots_per_inch: int = DOTS_PER_INCH) -> "Image":
    scale = min(dots_per_inch / 72, MAX_PIXELS / max(page.get_size()))
    with closing(page.render(scale, grayscale=True)) as bitmap:
        return bitmap.to_pil().convert("L")


def _area(picture: pdfium.PdfObject) -> float:
    """On the page: each form object around it has a scale of its own."""
    area, part = 1.0, picture
    while part:
        a, b, c, d, _, _ = part.get_matrix().get()
        area, part = area * abs(a * d - b * c), part.container
    return area


def _is_recognised(page: pdfium.PdfPage) -> bool:
    """A scanner's own OCR lays invisible text over the picture."""
    modes = map(raw.FPDFTextObj_GetTextRenderMode, page.get_objects([raw.FPDF_PAGEOBJ_TEXT]))
    return raw.FPDF_TEXTRENDERMODE_INVISIBLE in modes


def _in_body(page: pdfium.PdfPage, text_page: pdfium.PdfTextPage) -> Iterator[bool]:
    left, bottom, right, top = page.get_bbox()
    for index in range(text_page.count_chars()):
        x, y, _, _ = text_page.get_charbox(index)
        across, up = (x - left) / (right - left), (y - bottom) / (top - bottom)
        yield _MARGIN / 2 < across < 1 - _MARGIN / 2 and _MARGIN < up < 1 - _MARGIN


def _is_paper(page: pdfium.PdfPage) -> bool:
    """Mostly light, unlike a photo with a caption."""
    shades = picture_of(page, 12).histogram()
    return sum(shades[160:]) > 0.75 * sum(shades)
