"""Which reader a file needs. Its first bytes count for more than its name."""

import os
import re
from dataclasses import dataclass
from importlib import import_module

from fuzzydesk.extract.limits import MAX_LOADED, MAX_STREAMED, MAX_TEXT
from fuzzydesk.extract.source import Reader
from fuzzydesk.extract.text import is_text

HEAD = 16_384


@dataclass(frozen=True, slots=True)
class Format:
    label: str
    reader_name: str
    limit: int
    extensions: str = ""

    def reader(self) -> Reader:
        # A process that meets only text never loads PDFium. `packaging/` collects these modules.
        module, function = self.reader_name.split(".")
        return getattr(import_module(f"{__package__}.{module}"), function)


TEXT = Format("text file", "text.read_text", MAX_TEXT, "txt text log tsv rst org srt")
TABLE = Format("text file", "text.read_table", MAX_TEXT, "csv")
MAIL = Format("message", "mail.read_mail", MAX_LOADED, "eml emlx mht mhtml")
MAILBOX = Format("mailbox", "mailbox.read_mailbox", MAX_STREAMED, "mbox mbx")
HTML = Format("web page", "html.read_html", MAX_TEXT, "html htm xhtml")
XML = Format("XML file", "xml.read_xml", MAX_TEXT, "xml svg rss atom kml gpx fb2 opml xsl")
RTF = Format("RTF file", "rtf.read_rtf", MAX_LOADED, "rtf")
PDF = Format("PDF", "pdf.read_pdf", MAX_STREAMED, "pdf")
IMAGE = Format("image", "ocr.read_image", MAX_LOADED)
ZIP = Format(
    "ZIP-based file",
    "packages.read_zipped",
    MAX_STREAMED,
    "zip epub docx docm dotx xlsx xlsm xlsb xltx pptx pptm ppsx potx odt ods odp odg ott",
)
COMPOUND = Format("Office file", "packages.read_compound", MAX_LOADED, "doc xls ppt pps msg")
PACKED = Format("archive", "archives.read_packed", MAX_STREAMED, "tar gz tgz bz2 tbz2 xz txz")
MARKDOWN = Format("Markdown file", "text.read_markdown", MAX_TEXT, "md markdown")
NOTEBOOK = Format("notebook", "structured.read_notebook", MAX_LOADED, "ipynb")
_TEXTUAL = (
    TEXT,
    TABLE,
    Format("text file", "structured.read_tex", MAX_TEXT, "tex bib ltx"),
    MAIL,
    MAILBOX,
    HTML,
    XML,
    MARKDOWN,
    Format("JSON file", "structured.read_json", MAX_TEXT, "json jsonl geojson"),
    NOTEBOOK,
    Format("calendar or card", "structured.read_cards", MAX_TEXT, "ics vcf"),
    Format("OpenDocument file", "opendocument.read_flat", MAX_LOADED, "fodt fods fodp"),
)
BINARY = (PDF, ZIP, COMPOUND, PACKED)
_BY_EXTENSION = {
    f".{extension}": known
    for known in (*_TEXTUAL, RTF, *BINARY)
    for extension in known.extensions.split()
}
_SIGNATURES = [
    (re.compile(pattern, re.DOTALL), known)
    for pattern, known in (
        (rb"\s*%PDF-", PDF),
        (rb"PK(?:\x03\x04|\x05\x06)", ZIP),
        (rb"\xd0\xcf\x11\xe0", COMPOUND),
        (rb"(?:\xef\xbb\xbf)?\s*\{\\rtf", RTF),
        (rb"\x1f\x8b\x08|BZh\d1AY|\xfd7zXZ|.{257}ustar(?:\0|  \0)", PACKED),
        (
            rb"\x89PNG|\xff\xd8\xff|II\*\0|MM\0\*|GIF8[79]a.{0,7}[^ -~\s]|BM.{4}\0{4}|RIFF.{4}WEBP",
            IMAGE,
        ),
    )
]
_HTML_START = re.compile(rb"[\s\xef\xbb\xbf]*(?:<[?!][^>]*>\s*)*<(?:html|table|head|body)\b", re.I)
_MAIL_START = re.compile(rb"(From .*\n)?((?:[!-9;-~]+:.*\n(?:[ \t].*\n)*){3,})")
_MAIL_HEADERS = re.compile(rb"^(from|date|subject|message-id|received|mime-version):", re.I | re.M)


def promised(name: str) -> Format | None:
    """The format that the extension names."""
    return _BY_EXTENSION.get(os.path.splitext(name)[1].lower())


def identify(name: str, head: bytes) -> Format | None:
    """None for a file that can be found by its name alone."""
    named = promised(name)
    for signature, known in _SIGNATURES:
        if signature.match(head):
            return known
    if named in _TEXTUAL:
        return named
    if named is PDF and b"%PDF-" in head[:1024]:
        return PDF
    if mail := _mail_format(head):
        return mail
    if _HTML_START.match(head):
        return HTML
    if head.startswith(b"<?xml"):
        return XML
    # A log that was emptied while in use starts with NULs. So does a disk image, by another name.
    if not any(head) and re.search(r"^[^.]*$|\.(?:log|out|err)\b|\.\d\d?$", name, re.I):
        return named or TEXT
    # A short file is decoded whole anyway, which tells the same.
    return TEXT if len(head) < HEAD or is_text(head) else named


def _mail_format(head: bytes) -> Format | None:
    """Maildir messages and Thunderbird's mailboxes have no extension."""
    start = _MAIL_START.match(head)
    if start and len(set(_MAIL_HEADERS.findall(start[2].lower()))) >= 2:
        return MAILBOX if start[1] else MAIL
    return None
