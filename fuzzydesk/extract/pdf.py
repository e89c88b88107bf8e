"""PDF, through PDFium."""

from pathlib import Path

import pypdfium2 as pdfium

from fuzzydesk.document import Document, Reason, Section
from fuzzydesk.extract.errors import ExtractionError, locked


def read_pdf(path: Path) -> Document:
    try:
        pdf = pdfium.PdfDocument(path)
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise locked() from None
        raise ExtractionError(Reason.DAMAGED, "It is not a valid PDF.") from None
    with pdf:
        document = Document([], pdf.get_metadata_value("Title"), pdf.get_metadata_value("Author"))
        for number, page in enumerate(pdf, 1):
            document.sections.append(Section(page.get_textpage().get_text_range(), number))
            page.close()
    return document
