"""File name extensions, and groups of file types as people think of them."""

import os
import re
from enum import StrEnum


class FileType(StrEnum):
    PDF = "PDFs"
    DOCUMENT = "Documents"
    SHEET = "Spreadsheets"
    SLIDES = "Presentations"
    TEXT = "Notes and text"
    WEB = "Web pages"
    MAIL = "Mail"
    BOOK = "E-books"
    CODE = "Code and data"
    PICTURE = "Pictures"
    MEDIA = "Music and video"
    ARCHIVE = "Archives"
    FOLDER = "Folders"
    OTHER = "Other"


EXTENSIONS = {
    FileType.PDF: "pdf",
    FileType.DOCUMENT: "docx doc odt rtf docm pages xps oxps vsdx vsdm wpd wps",
    FileType.SHEET: "xlsx xls ods csv tsv xlsm xlsb numbers",
    FileType.SLIDES: "pptx ppt odp ppsx pps key",
    FileType.TEXT: "txt md markdown rst org tex log text",
    FileType.WEB: "html htm xhtml mht mhtml webarchive",
    FileType.MAIL: "eml msg mbox emlx pst ost",
    FileType.BOOK: "epub mobi azw azw3 fb2 djvu djv",
    FileType.CODE: "py js ts c h cpp cs java go rs rb php sh sql css json xml yaml yml toml ipynb",
    FileType.PICTURE: "jpg jpeg png gif tif tiff bmp webp heic heif avif svg dng cr2 nef arw",
    FileType.MEDIA: "mp3 flac ogg opus wav aif aiff wma m4a m4b mp4 m4v mkv mka mov avi wmv webm",
    FileType.ARCHIVE: "zip tar tar.gz tar.bz2 tar.xz tar.zst tgz gz bz2 xz zst 7z rar",
}
# For `type:`. The first name of each is the one that is offered; plurals work too.
TYPE_NAMES = {
    FileType.PDF: "pdf",
    FileType.DOCUMENT: "document doc",
    FileType.SHEET: "spreadsheet sheet",
    FileType.SLIDES: "presentation slide",
    FileType.TEXT: "text note",
    FileType.WEB: "web page",
    FileType.MAIL: "mail email e-mail message",
    FileType.BOOK: "book ebook e-book",
    FileType.CODE: "code data",
    FileType.PICTURE: "picture image photo",
    FileType.MEDIA: "media music audio video",
    FileType.ARCHIVE: "archive",
    FileType.FOLDER: "folder directory dir",
    FileType.OTHER: "other",
}
_BY_EXTENSION = {name: kind for kind, names in EXTENSIONS.items() for name in names.split()}
_SHORT_EXTENSION = re.compile(r"\.(?!\d+$)(?:[a-z\d]{1,4}|[A-Z\d]{1,4})")
# A message's name in a Maildir: the time, what makes it unique, and a host such as example.org.
_IN_MAILDIR = re.compile(
    r"\d{9,10}\.(?:[a-z][\da-f]+p\d+|v[\da-f]+i|r[\da-f]{6}|\d+_\d+\.|.*[:;!]2,)"
)


def split_name(name: str) -> tuple[str, str]:
    """Like `splitext`, but the dots of "Dr. Smith", "St.Albans" and "v1.2" start no extension."""
    stem, last = os.path.splitext(name)
    if last[1:].lower() in _BY_EXTENSION or _SHORT_EXTENSION.fullmatch(last):
        return stem, last
    return name, ""


def extension(name: str) -> str:
    """For filters and types, so also an unknown one: in lower case, and without its dot.

    `tar.gz` is one extension.
    """
    stem, last = os.path.splitext(name.lower())
    if stem[:1] == "1" and _IN_MAILDIR.match(stem + last):
        return "eml"
    return "" if " " in last else ("tar" + last if stem.endswith(".tar") else last).lstrip(".")


def file_type(extension: str) -> FileType:
    return _BY_EXTENSION.get(extension, FileType.OTHER)
