"""Groups of file types, as people think of them."""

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


def kind_of(extension: str) -> Kind:
    return _BY_EXTENSION.get(extension, Kind.OTHER)
