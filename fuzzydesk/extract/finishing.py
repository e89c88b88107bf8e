"""What every document goes through, whatever its format."""

import re

from fuzzydesk.document import Document, Problem, Reason, Section
from fuzzydesk.extract import formats
from fuzzydesk.extract.blobs import without_base64
from fuzzydesk.extract.limits import MAX_TEXT, too_large
from fuzzydesk.extract.screening import screen
from fuzzydesk.schema import AUTHOR, HEADER_FIELDS, SUBJECT, TITLE

NO_TEXT = Problem(Reason.NO_TEXT, "It holds no text.")
_MAX_TITLE = 300
_ALSO_TEXT = re.compile(r"\.(?:pst|ost|numbers|pages)$", re.IGNORECASE)  # for other programs
# What programs write when the author gives none.
_DEFAULT_TITLE = re.compile(
    r"\(?(?:untitled|unspecified|anonymous|unknown|title|document|sheet|slide|book|presentation)"
    r"(?: document)?[ -]?\d*\)?|microsoft (?:word|office) .*"
    r"|powerpoint presentation|openpyxl|python-docx"
    r"|.*\.(?:docx?|dvi|pdf|tex|indd|qxd|rtf|jpe?g|png|tiff?)",
    re.IGNORECASE,
)


def finished(document: Document, kind: formats.Format, name: str) -> Document:
    if sum(len(section.text) for section in document.sections) > MAX_TEXT:
        raise too_large("Its text takes", MAX_TEXT)
    screen(document, name)
    if kind not in (formats.TEXT, formats.TABLE):
        document.sections = [Section(without_base64(it.text), it.page) for it in document.sections]
    # A subject or a heading was typed by someone, however much it looks like a program's default.
    typed = SUBJECT in document.fields or kind in (formats.MARKDOWN, formats.NOTEBOOK)
    fields = {field: value.replace("\0", "").strip() for field, value in document.fields.items()}
    fields |= {field: _label(fields.get(field, ""), typed) for field in (TITLE, AUTHOR)}
    document.fields = {field: value for field, value in fields.items() if value}
    has_text = document.sections or any(map(document.fields.get, HEADER_FIELDS))
    if not (has_text or document.problem or kind.may_be_empty):
        document.problem = NO_TEXT
    # Programs do export text and HTML as `.doc` and `.xls`; other such names are mistakes.
    promised = formats.promised(name)
    if (
        kind in (formats.TEXT, formats.HTML)
        and promised in formats.NEVER_TEXT
        and not _ALSO_TEXT.search(name)
    ):
        detail = f"It is not a valid {promised.label}. It was read as the {kind.label} that it is."
        document.problem = Problem(Reason.DAMAGED, detail)
    return document


def _label(text: str, typed: bool) -> str:
    text = " ".join(text.split())[:_MAX_TITLE]
    return "" if not typed and _DEFAULT_TITLE.fullmatch(text) else text
