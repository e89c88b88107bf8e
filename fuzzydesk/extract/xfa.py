"""XFA forms, whose questions and answers are XML beside pages that may only say "Please wait"."""

import ctypes
from io import BytesIO

import pypdfium2 as pdfium
from pypdfium2 import raw

from fuzzydesk.extract.limits import MAX_TEXT, too_large
from fuzzydesk.extract.xml import local_name, parse

_HOLD_TEXT = {"datasets", "text", "exData"}
_HOLD_NONE = {"dataDescription", "image", "script", "config", "localeSet", "items", "desc"}


def form_text(pdf: pdfium.PdfDocument, on_its_pages: str) -> str:
    tags: list[str] = []
    lines: dict[str, None] = {}

    def characters(text: str) -> None:
        if _HOLD_TEXT.intersection(tags) and _HOLD_NONE.isdisjoint(tags):
            lines[text.strip()] = None

    packets = b"".join(_packet(pdf, index) for index in range(raw.FPDF_GetXFAPacketCount(pdf)))
    if packets.strip():
        parse(
            BytesIO(packets),
            lambda tag, _: tags.append(local_name(tag)),
            lambda _: tags.pop(),
            characters,
        )
    known = set(on_its_pages.split())
    return "\n".join(line for line in lines if not known.issuperset(line.split()))


def _packet(pdf: pdfium.PdfDocument, index: int) -> bytes:
    size = ctypes.c_ulong()
    raw.FPDF_GetXFAPacketContent(pdf, index, None, 0, size)
    if size.value > MAX_TEXT:
        raise too_large("Its form takes", MAX_TEXT)
    buffer = ctypes.create_string_buffer(size.value)
    raw.FPDF_GetXFAPacketContent(pdf, index, buffer, size.value, size)
    return buffer.raw
