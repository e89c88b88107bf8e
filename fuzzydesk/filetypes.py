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
    FileType.DOCUMENT: "docx doc odt rtf docm",
    FileType.SHEET: "xlsx xls ods csv tsv xlsm xlsb",
    FileType.SLIDES: "pptx ppt odp ppsx pps",
    FileType.TEXT: "txt md markdown rst org tex log text",
    FileType.WEB: "html htm xhtml mht mhtml",
    FileType.MAIL: "eml msg mbox emlx",
    FileType.BOOK: "epub",
    FileType.CODE: "py js ts c h cpp cs java go rs rb php sh sql css json xml yaml yml toml ipynb",
    FileType.PICTURE: "jpg jpeg png gif tif tiff bmp webp heic svg",
    FileType.MEDIA: "mp3 flac ogg wav m4a mp4 mkv mov avi webm",
    FileType.ARCHIVE: "zip tar tar.gz tar.bz2 tar.xz tgz gz bz2 xz 7z rar",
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
    return "" if " " in last else ("tar" + last if stem.endswith(".tar") else last).lstrip(".")


def file_type(extension: str) -> FileType:
    return _BY_EXTENSION.get(extension, FileType.OTHER)
