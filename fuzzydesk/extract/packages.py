"""ZIP and OLE files, whose format shows only in the parts that they hold."""

import re
from collections.abc import Collection
from io import BytesIO
from zipfile import ZipFile

import olefile

from fuzzydesk.document import Document
from fuzzydesk.extract import archives, formats, unread_formats
from fuzzydesk.extract.errors import NotTextError, locked, unsupported
from fuzzydesk.extract.limits import MAX_LOADED, too_large
from fuzzydesk.extract.source import Parts, Source
from fuzzydesk.filetypes import split_name
from fuzzydesk.system import bundles

# A reader, and the parts that must all be there. One that ends in "/" is a folder.
_ZIPPED = (
    ("office.read_zipped", "[Content_Types].xml", "word/"),
    ("office.read_zipped", "[Content_Types].xml", "xl/"),
    ("office.read_zipped", "[Content_Types].xml", "ppt/"),
    ("visio.read_visio", "[Content_Types].xml", "visio/"),
    ("opendocument.read_package", "META-INF/manifest.xml", "content.xml"),
    ("opendocument.read_package", "META-INF/manifest.xml", "encrypted-package"),
    ("epub.read_epub", "META-INF/container.xml", "mimetype"),
    ("iwork.read_iwork", "Index/Document.iwa"),
    ("iwork.read_iwork", "buildVersionHistory.plist", "index.xml"),
    ("iwork.read_iwork", "buildVersionHistory.plist", "index.apxl"),
)
_PAGE_OF_XPS = re.compile(r"\.fpage(?:/\[\d+\](?:\.last)?\.piece)?$", re.IGNORECASE)
_PARSED_PART = re.compile(r"(?:ml|\.(?:htm|bin|mht|iwa|apxl|fpage|fdoc|fdseq|piece|rels))$", re.I)
_COMPOUND = {
    formats.MESSAGE_STREAM: "outlook.read_message",
    **dict.fromkeys(formats.OFFICE_STREAMS, "office.read_compound"),
}


def read_zipped(source: Source) -> Parts:
    with ZipFile(source.stream) as package:
        names = package.namelist()
        if reader := _zipped_reader(source.name, names):
            _check_size(package, source)
            found = formats.load(reader)(source, package)
            yield from [found] if isinstance(found, Document) else found
        elif formats.promised(source.name) or not split_name(source.name)[1]:
            yield from archives.zip_members(package, source)  # not a program's `.jar` or `.apk`
        elif what := unread_formats.named_by_parts(source.name, names):
            raise unsupported(what)


def _zipped_reader(name: str, parts: Collection[str]) -> str | None:
    present = {*parts, *(part[: part.find("/") + 1] for part in parts)}
    for reader, *needed in _ZIPPED:
        if present.issuperset(needed):
            return reader
    if "_rels/" in present and any(map(_PAGE_OF_XPS.search, parts)):
        return "xps.read_xps"
    return (
        "iwork.read_iwork"
        if bundles.NAME.search(name) and bundles.main_part_in_zip(parts)
        else None
    )


def read_compound(source: Source) -> Parts:
    data = source.stream.read()
    with olefile.OleFileIO(BytesIO(data)) as file:
        if file.exists("EncryptedPackage"):
            raise locked()
        if reader := next((it for name, it in _COMPOUND.items() if file.exists(name)), None):
            yield from formats.load(reader)(source, data, file)
        elif what := unread_formats.named_by_streams({path[0] for path in file.listdir()}):
            raise unsupported(what)
        elif wrapped := list(formats.load("embedded.in_object")("object", data)):
            yield from wrapped  # as Outlook keeps a file that was put into a message's text
        else:
            raise NotTextError


def _check_size(package: ZipFile, source: Source) -> None:
    if source.size > MAX_LOADED and not bundles.NAME.search(source.name):  # read part by part
        raise too_large("As a document, it has", MAX_LOADED)
    parts = (part for part in package.infolist() if _PARSED_PART.search(part.filename))
    if sum(part.file_size for part in parts) > MAX_LOADED:
        raise too_large("It unpacks to", MAX_LOADED)
