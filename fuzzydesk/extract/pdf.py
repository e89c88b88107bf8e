"""PDF, through PDFium."""

import ctypes
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from io import BytesIO
from typing import TYPE_CHECKING

import pypdfium2 as pdfium
from pypdfium2 import raw

from fuzzydesk.document import Document, Problem, Reason, Section
from fuzzydesk.extract import formats
from fuzzydesk.extract.errors import locked
from fuzzydesk.extract.pdf_scans import Suspect, picture_of, suspicion
from fuzzydesk.extract.pdf_text import PageText
from fuzzydesk.extract.source import Member, Parts, Source
from fuzzydesk.schema import AUTHOR, TAGS, TITLE

if TYPE_CHECKING:
    from PIL.Image import Image

_READ_WHOLE = 64_000_000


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
    texts: dict[int, str] = {}
    remarks: dict[int, list[str]] = {}
    suspects: dict[int, Suspect] = {}
    for index in range(len(pdf)):
        source.options.progress()
        try:
            page = pdf[index]
        except pdfium.PdfiumError:
            continue
        with closing(page):
            text_page = page.get_textpage()
            texts[index] = text = PageText(text_page).text.replace("\r\n", "\n")
            if suspect := suspicion(page, text_page, text):
                suspects[index] = suspect
            remarks[index] = [
                it for it in dict.fromkeys(_annotations(pdf, page, attachments)) if it
            ]
    if broken := len(pdf) - len(texts):
        detail = f"It has damaged pages ({broken} of {len(pdf)})."
        document.problem = Problem(Reason.DAMAGED, detail)
    if suspects:
        scans = formats.load("scans.Scans")(source.options)
        uses = Counter(it.background for it in suspects.values())
        for index, (sign, background) in suspects.items():
            if not background or uses[background] == 1:
                texts[index] = scans.read(texts[index], partial(_picture, pdf, index), sign)
        scans.report(document, len(pdf))
    document.sections += (Section("\n".join([it, *remarks[n]]), n + 1) for n, it in texts.items())
    if (subject := _metadata(pdf, b"Subject")) != "unspecified":  # as one library leaves it
        document.sections.append(Section(subject))
    if raw.FPDF_GetXFAPacketCount(pdf) > 0:
        document.sections.append(Section(formats.load("xfa.form_text")(pdf, document.text)))
    return document


def _picture(pdf: pdfium.PdfDocument, index: int) -> "Image":
    with closing(pdf[index]) as page:
        return picture_of(page)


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
