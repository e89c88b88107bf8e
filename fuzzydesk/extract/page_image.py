"""Renders a PDF's page, and finds where given words stand on it."""

import sys
from collections.abc import Iterable
from contextlib import closing, suppress
from typing import NamedTuple

from fuzzydesk.analysis import tokens
from fuzzydesk.system.file_access import open_shared

_MAX_PIXELS = 4000
_MAX_CHARACTERS = 30_000

Box = tuple[int, int, int, int]  # two opposite corners, in pixels
_Rect = tuple[float, float, float, float]  # left, bottom, right and top, on the page


class PagePixels(NamedTuple):
    data: bytes  # four bytes a pixel: blue, green, red, and one unused
    width: int
    height: int
    stride: int
    boxes: list[list[Box]]  # for each run of words asked for
    characters: list[tuple[str, Box]]  # in reading order


def _by_line(rects: Iterable[_Rect]) -> list[_Rect]:
    """A word that is drawn in pieces, as with TeX's accents, gets one frame."""
    lines: list[_Rect] = []
    for left, bottom, right, top in rects:
        line = lines[-1] if lines else None
        if (
            line
            and bottom < line[3] + (line[3] - line[1]) / 2
            and top > line[1]
            and left >= line[0]
        ):
            lines[-1] = line[0], min(line[1], bottom), max(line[2], right), max(line[3], top)
        else:
            lines.append((left, bottom, right, top))
    return lines


def render(path: str, number: int, width: int, words: list[tuple[int, int]]) -> PagePixels | None:
    """`words` are runs of tokens, by the first and last. None if the page cannot be read."""
    import pypdfium2 as pdfium  # never in the process that only sends the requests

    from fuzzydesk.extract.pdf_text import PageText

    with (
        suppress(OSError, pdfium.PdfiumError),
        open_shared(path) as file,
        closing(pdfium.PdfDocument(file)) as pdf,
    ):
        pdf.init_forms()
        page = pdf[number - 1]
        scale = min(width / page.get_width(), _MAX_PIXELS / page.get_height())
        bitmap, text_page = page.render(scale, prefer_bgrx=True), page.get_textpage()
        read, place = PageText(text_page), bitmap.get_posconv(page).to_bitmap
        spans, drawn = tokens.spans(read.text), read.characters()

        def character(offset: int) -> int:
            return read.index(drawn[offset])

        boxes: list[list[Box]] = []
        for first, last in words:
            boxes.append([])
            if last < len(spans):  # or it is in a comment, or was recognised in a scan
                start, stop = character(spans[first][0]), character(spans[last][1] - 1)
                rects = map(
                    text_page.get_rect, range(text_page.count_rects(start, stop - start + 1))
                )
                for left, bottom, right, top in _by_line(rects):
                    boxes[-1].append((*place(left, top), *place(right, bottom)))
        characters = []
        for index in range(min(text_page.count_chars(), _MAX_CHARACTERS)):
            left, bottom, right, top = text_page.get_charbox(index, loose=True)
            code = min(pdfium.raw.FPDFText_GetUnicode(text_page, index), sys.maxunicode)
            characters.append((chr(code), (*place(left, top), *place(right, bottom))))
        size = (bitmap.width, bitmap.height, bitmap.stride)
        return PagePixels(bytes(bitmap.buffer), *size, boxes, characters)
    return None
