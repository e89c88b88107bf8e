"""Reads any file into a document, which says why if it has no text."""

from importlib import import_module
from pathlib import Path

from fuzzydesk.document import Document, Problem, Reason
from fuzzydesk.extract.errors import ExtractionError
from fuzzydesk.extract.text import NotTextError

MAX_SIZE = 128_000_000
_READERS = {
    ".txt": "text.read_text",
    ".md": "text.read_markdown",
    ".markdown": "text.read_markdown",
    ".html": "html.read_html",
    ".htm": "html.read_html",
    ".xhtml": "html.read_html",
    ".pdf": "pdf.read_pdf",
    ".docx": "office.read_office",
}


def read_file(path: Path) -> Document:
    known = _READERS.get(path.suffix.lower())
    module, function = (known or _READERS[".txt"]).split(".")
    try:
        if path.stat().st_size > MAX_SIZE:
            raise ExtractionError(Reason.TOO_LARGE, "It is larger than 128 MB.")
        document: Document = getattr(import_module(f"{__package__}.{module}"), function)(path)
    except ExtractionError as error:
        expected = not known and isinstance(error, NotTextError)
        return Document(problem=None if expected else error.problem)
    except OSError as error:
        return Document(problem=Problem(Reason.UNREADABLE, f"{error.strerror}."))
    if not any(section.text.strip() for section in document.sections):
        document.problem = Problem(Reason.NO_TEXT, "It holds no text.")
    return document
