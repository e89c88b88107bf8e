"""PDF, through PDFium."""

import ctypes
from collections.abc import Callable, Iterator
from contextlib import closing
from io import BytesIO

import pypdfium2 as pdfium
from pypdfium2 import raw

from fuzzydesk.document import Document, OcrNeed, Problem, Reason, Section
from fuzzydesk.extract import ocr
from fuzzydesk.extract.errors import locked
from fuzzydesk.extract.source import Member, Parts, Source
from fuzzydesk.schema import AUTHOR, TAGS, TITLE

_READ_WHOLE = 64_000_000
_STAMP = 40  # characters, as in a scanner's own line on each page
_DOTS_PER_INCH = 300
_MAX_PIXELS = 5000
_FAILURES_IN_A_ROW = 3  # then the fault is Tesseract's, and the other pages can wait


def read_pdf(source: Source) -> Parts:
    try:
        pdf = pdfium.PdfDocument(
            source.stream.read() if source.size < _READ_WHOLE else source.stream
        )
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise locked() from None
        raise
    with closing(pdf):
        pdf.init_forms()
        attachments: list[pdfium.PdfAttachment] = []
        yield _read_pages(pdf, source, attachments)
        attachments += map(pdf.get_attachment, range(pdf.count_attachments()))
        for attachment in attachments:
            yield Member(attachment.get_name(), lambda it=attachment: BytesIO(it.get_data()))  # type: ignore[misc]


def _read_pages(
    pdf: pdfium.PdfDocument, source: Source, attachments: list[pdfium.PdfAttachment]
) -> Document:
    document = Document(
        [],
        {
            TITLE: _metadata(pdf, b"Title"),
            AUTHOR: _metadata(pdf, b"Author"),
            TAGS: _metadata(pdf, b"Keywords"),
        },
    )
    scans = broken = failures = 0
    remedy = ""
    for index in range(len(pdf)):
        source.options.progress()
        try:
            page = pdf[index]
        except pdfium.PdfiumError:
            broken += 1
            continue
        with closing(page):
            text = page.get_textpage().get_text_range().replace("\r\n", "\n")
            if len(text.strip()) < _STAMP and _is_scan(page, bool(text.strip())):
                scans += 1
                if source.options.recognise_scans and failures < _FAILURES_IN_A_ROW:
                    try:
                        text += "\n" + ocr.recognise(_picture(page))
                        scans, failures = scans - 1, 0
                    except ocr.RecognitionError as error:
                        remedy, failures = str(error), failures + 1
            remarks = dict.fromkeys(_annotations(pdf, page, attachments))
            document.sections.append(Section("\n".join([text, *filter(None, remarks)]), index + 1))
    if scans:
        what = (
            "It is a scan" if scans == len(pdf) else f"It has scanned pages ({scans} of {len(pdf)})"
        )
        document.problem = Problem(Reason.NO_TEXT, f"{what}. {remedy or ocr.advice()}")
        document.awaits = OcrNeed.SCAN
    elif broken:
        document.problem = Problem(
            Reason.DAMAGED, f"It has damaged pages ({broken} of {len(pdf)})."
        )
    return document


def _is_scan(page: pdfium.PdfPage, has_text: bool) -> bool:
    """Whether pictures cover much of the page, or any of a page that has nothing else to read."""
    covered = 0.0
    for picture in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]):
        left, bottom, right, top = picture.get_bounds()
        covered += (right - left) * (top - bottom)
    return covered > (0.6 * page.get_width() * page.get_height() if has_text else 0)


def _picture(page: pdfium.PdfPage) -> bytes:
    scale = min(_DOTS_PER_INCH / 72, _MAX_PIXELS / max(page.get_size()))
    with closing(page.render(scale, grayscale=True)) as bitmap:
        return b"P5 %d %d 255\n" % (bitmap.stride, bitmap.height) + bytes(bitmap.buffer)


def _annotations(
    pdf: pdfium.PdfDocument, page: pdfium.PdfPage, attachments: list[pdfium.PdfAttachment]
) -> Iterator[str]:
    """Comments and form values. Files pinned to the page are added to `attachments`."""
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        note = raw.FPDFPage_GetAnnot(page, index)
        kind = raw.FPDFAnnot_GetSubtype(note)
        if kind == raw.FPDF_ANNOT_WIDGET and pdf.formenv:
            value = _string(raw.FPDFAnnot_GetFormFieldValue, pdf.formenv, note)
            yield "" if value == "Off" else value
        elif kind != raw.FPDF_ANNOT_LINK:
            key = b"V" if kind == raw.FPDF_ANNOT_WIDGET else b"Contents"
            yield _string(raw.FPDFAnnot_GetStringValue, note, key)
        if kind == raw.FPDF_ANNOT_FILEATTACHMENT and (
            file := raw.FPDFAnnot_GetFileAttachment(note)
        ):
            attachments.append(pdfium.PdfAttachment(file, pdf))
        raw.FPDFPage_CloseAnnot(note)


def _metadata(pdf: pdfium.PdfDocument, key: bytes) -> str:
    return _string(raw.FPDF_GetMetaText, pdf, key)


def _string(function: Callable[..., int], *arguments: object) -> str:
    size = function(*arguments, None, 0)
    buffer = (ctypes.c_ushort * (size // 2 + 1))()
    function(*arguments, buffer, size)
    return bytes(buffer).decode("utf-16-le", "replace").rstrip("\0")
