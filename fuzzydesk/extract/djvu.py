"""DjVu: scanned books, most of which carry their text."""

from functools import partial

import djvu_rs
from PIL import Image

from fuzzydesk.document import Document, Problem, Reason, Section
from fuzzydesk.extract.errors import unsupported
from fuzzydesk.extract.ocr import DOTS_PER_INCH, MAX_PIXELS
from fuzzydesk.extract.scans import Scans
from fuzzydesk.extract.source import Source
from fuzzydesk.schema import AUTHOR, TAGS, TITLE

_BREAKS = dict.fromkeys(b"\x0b\x0c\x1d\x1f", "\n")  # after a column, a page, a region, a paragraph


def read_djvu(source: Source) -> Document:
    data = source.stream.read()
    if data[12:20] == b"DJVMDIRM" and not data[24] & 0x80:
        raise unsupported("only the list of a DjVu book's page files")
    book = djvu_rs.Document.from_bytes(data)
    document, scans, count = Document(), Scans(source.options), book.page_count()
    if about := book.metadata():
        document.fields = {
            TITLE: about["title"] or "",
            AUTHOR: about["author"] or "",
            TAGS: about["keywords"] or "",
        }
    texts: dict[int, str] = {}
    for index in range(count):
        source.options.progress()
        try:
            texts[index] = (book.page(index).text() or "").translate(_BREAKS)
        except djvu_rs.Error:
            document.problem = Problem(Reason.DAMAGED, "It has damaged pages.")
    # In a book that was recognised, the pages without text are blank ones and plates.
    is_recognised = 2 * sum(bool(text.strip()) for text in texts.values()) > count
    for index, text in texts.items():
        is_scan = not (is_recognised or text.strip())
        read = scans.read(text, partial(_picture, book, index)) if is_scan else text
        document.sections.append(Section(read, index + 1))
    scans.report(document, count)
    return document


def _picture(book: djvu_rs.Document, index: int) -> Image.Image:
    page = book.page(index)
    pixmap = page.render(min(DOTS_PER_INCH, page.dpi * MAX_PIXELS / max(page.width, page.height)))
    return Image.frombytes("RGBA", (pixmap.width, pixmap.height), pixmap.data()).convert("L")
