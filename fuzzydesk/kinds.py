"""File name extensions, and groups of file types as people think of them."""

import os
import re
from enum import StrEnum


class Kind(StrEnum):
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
    OTHER = "Other"


EXTENSIONS = {
    Kind.PDF: "pdf",
    Kind.DOCUMENT: "docx doc odt rtf docm",
    Kind.SHEET: "xlsx xls ods csv tsv xlsm xlsb",
    Kind.SLIDES: "pptx ppt odp ppsx pps",
    Kind.TEXT: "txt md markdown rst org tex log text",
    Kind.WEB: "html htm xhtml mht mhtml",
    Kind.MAIL: "eml msg mbox emlx",
    Kind.BOOK: "epub",
    Kind.CODE: "py js ts c h cpp cs java go rs rb php sh sql css json xml yaml yml toml ipynb",
    Kind.PICTURE: "jpg jpeg png gif tif tiff bmp webp heic svg",
    Kind.MEDIA: "mp3 flac ogg wav m4a mp4 mkv mov avi webm",
    Kind.ARCHIVE: "zip tar tar.gz tar.bz2 tar.xz tgz gz bz2 xz 7z rar",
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


def kind_of(extension: str) -> Kind:
    return _BY_EXTENSION.get(extension, Kind.OTHER)
