"""Which reader a file needs. Its first bytes count for more than its name."""

import os
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from importlib import import_module
from typing import Any, Literal

from fuzzydesk.extract import unread_formats
from fuzzydesk.extract.errors import unsupported
from fuzzydesk.extract.limits import MAX_LOADED, MAX_STORE, MAX_STREAMED, MAX_TEXT
from fuzzydesk.extract.source import Reader
from fuzzydesk.extract.text import is_text

HEAD = 16_384
# The stream by which an old Office file is known, and the extension that it then has.
OFFICE_STREAMS: dict[str, Literal["doc", "xls", "ppt"]] = {
    "WordDocument": "doc",
    "Workbook": "xls",
    "Book": "xls",
    "PowerPoint Document": "ppt",
}
MESSAGE_STREAM = "__properties_version1.0"
START_OF_WINMAIL = b"\x78\x9f\x3e\x22"


@dataclass(frozen=True, slots=True)
class Format:
    label: str
    reader_name: str
    limit: int
    extensions: str = ""
    may_be_empty: bool = False  # having no text is no problem
    tags_within: int = 0  # inside another file, only so many of its first bytes are unpacked

    def reader(self) -> Reader:
        return load(self.reader_name)


def load(name: str) -> Callable[..., Any]:
    """A process that meets only text never loads PDFium. `packaging/` collects these modules."""
    module, function = name.split(".")
    return getattr(import_module(f"{__package__}.{module}"), function)


TEXT = Format("text file", "text.read_text", MAX_TEXT, "txt text log tsv rst org srt")
TABLE = Format("text file", "text.read_table", MAX_TEXT, "csv")
MAIL = Format("message", "mail.read_mail", MAX_LOADED, "eml emlx mht mhtml")
MAILBOX = Format("mailbox", "mailbox.read_mailbox", MAX_STREAMED, "mbox mbx", may_be_empty=True)
OUTLOOK = Format("Outlook data file", "pst.read_pst", MAX_STORE, "pst ost", may_be_empty=True)
WINMAIL = Format("message", "outlook.read_winmail", MAX_LOADED)
SIGNED = Format("signed file", "smime.read_signed", MAX_LOADED)
HTML = Format("web page", "html.read_html", MAX_TEXT, "html htm xhtml")
WEB_ARCHIVE = Format("web archive", "webarchive.read_webarchive", MAX_LOADED, "webarchive")
XML = Format("XML file", "xml_text.read_xml", MAX_TEXT, "xml svg rss atom kml gpx fb2 opml xsl")
RTF = Format("RTF file", "rtf.read_rtf", MAX_LOADED, "rtf")
PDF = Format("PDF", "pdf.read_pdf", MAX_STREAMED, "pdf")
DJVU = Format("DjVu file", "djvu.read_djvu", MAX_LOADED, "djvu djv")
KINDLE = Format("Kindle book", "mobi.read_mobi", MAX_LOADED, "mobi azw azw3")
IMAGE = Format("image", "pictures.read_picture", MAX_STREAMED, "", True, tags_within=1 << 20)
MEDIA = Format("recording", "media.read_media", sys.maxsize, "", True, tags_within=32 << 20)
ZIP = Format(
    "ZIP-based file",
    "packages.read_zipped",
    MAX_STREAMED,
    "zip zipx epub docx docm dotx xlsx xlsm xlsb xltx pptx pptm ppsx potx odt ods odp odg ott "
    "pages numbers xps oxps vsdx vsdm kmz",
)
COMPOUND = Format("Office file", "packages.read_compound", MAX_LOADED, "doc xls ppt pps msg")
PACKED = Format("archive", "archives.read_packed", MAX_STREAMED, "tar gz tgz bz2 tbz2 xz txz zst")
SEVEN_ZIP = Format("7z archive", "sevenzip.read_7z", MAX_STREAMED, "7z")
RAR = Format("RAR archive", "rar.read_rar", MAX_STREAMED, "rar")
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
ARCHIVES = (ZIP, PACKED, SEVEN_ZIP, RAR)
NEVER_TEXT = (*ARCHIVES, PDF, OUTLOOK, DJVU, KINDLE)
BINARY = (*NEVER_TEXT, COMPOUND, WEB_ARCHIVE)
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
        (rb"\x1f\x8b\x08|BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|.{257}ustar(?:\0|  \0)", PACKED),
        (rb"7z\xbc\xaf\x27\x1c", SEVEN_ZIP),
        (rb"Rar!\x1a\x07", RAR),
        (rb"!BDN.{4}S[MO]", OUTLOOK),
        (re.escape(START_OF_WINMAIL), WINMAIL),
        (rb"AT&TFORM.{4}DJV[UM]", DJVU),
        (rb".{31}\0.{28}(?:BOOKMOBI|TEXtREAd)", KINDLE),
        (rb"bplist00.{1,40}Web(?:MainResource|Subresources|SubframeArchives)", WEB_ARCHIVE),
        (
            rb"\x89PNG|\xff\xd8\xff|II\*\0|MM\0\*|GIF8[79]a.{0,7}[^ -~\s]|BM.{4}\0{4}|RIFF.{4}WEBP"
            rb"|\0.{3}ftyp(?:hei[cxms]|m[is]f1|avi[fs])",
            IMAGE,
        ),
        (
            rb"ID3[\2-\4]\0|\xff[\xfb\xfa\xf3\xf2\xe3].{0,40}\0|fLaC[\0\x80]|OggS\0"
            rb"|RIFF.{4}(?:WAVE|AVI )|FORM.{4}AIF[FC]|\0.{3}(?:ftyp|moov|wide)"
            rb"|\x30\x26\xb2\x75\x8e\x66|\x1a\x45\xdf\xa3",
            MEDIA,
        ),
    )
]
_HTML_START = re.compile(rb"[\s\xef\xbb\xbf]*(?:<[?!][^>]*>\s*)*<(?:html|table|head|body)\b", re.I)
_MAIL_START = re.compile(rb"(From .*\n)?((?:[!-9;-~]+:.*\n(?:[ \t].*\n)*){3,})")
_MAIL_HEADERS = re.compile(rb"^(from|date|subject|message-id|received|mime-version):", re.I | re.M)
_LIKE_MAILDIR = re.compile(r"(?:.*/)?\d{9,}\.[^./]*\d[^./]*\.[^/]+")  # it ends in a host's name


@lru_cache(maxsize=8)  # it is asked several times for each file
def promised(name: str) -> Format | None:
    """The format that the extension names."""
    return _BY_EXTENSION.get(os.path.splitext(name)[1].lower())


def identify(name: str, head: bytes) -> Format | None:
    """None for a file that can be found by its name alone. Refuses formats that have no reader."""
    named = promised(name)
    unread_formats.refuse_by_start(head)
    for signature, known in _SIGNATURES:
        if signature.match(head):
            return known
    if named in _TEXTUAL and not _LIKE_MAILDIR.fullmatch(name):
        return named
    if named is PDF and b"%PDF-" in head[:1024]:
        return PDF
    if mail := _mail_format(head):
        return mail
    if named in _TEXTUAL or named is WEB_ARCHIVE:
        return named
    if name.lower().endswith(".p7m"):
        return SIGNED
    if _HTML_START.match(head):
        return HTML
    if head.startswith(b"<?xml"):
        return XML
    # A log that was emptied while in use starts with NULs. So does a disk image, by another name.
    if not any(head) and re.search(r"^[^.]*$|\.(?:log|out|err)\b|\.\d\d?$", name, re.I):
        return named or TEXT
    # A short file is decoded whole anyway, which tells the same.
    if len(head) < HEAD or is_text(head):
        return TEXT
    if not named and (what := unread_formats.named_by_extension(name)):
        raise unsupported(what)
    return named


def _mail_format(head: bytes) -> Format | None:
    """Maildir messages and Thunderbird's mailboxes have no extension."""
    start = _MAIL_START.match(head)
    if start and len(set(_MAIL_HEADERS.findall(start[2].lower()))) >= 2:
        return MAILBOX if start[1] else MAIL
    return None
