"""ZIP and OLE files, whose format shows only in the parts that they hold."""

from zipfile import ZipFile

import olefile

from fuzzydesk.extract import archives, epub, formats, office, opendocument, outlook
from fuzzydesk.extract.errors import NotTextError, locked
from fuzzydesk.extract.limits import MAX_LOADED, too_large
from fuzzydesk.extract.source import Parts, Source
from fuzzydesk.filetypes import split_name

_ZIPPED_OFFICE: dict[str, office.FileType] = {"word": "docx", "xl": "xlsx", "ppt": "pptx"}
_COMPOUND_OFFICE: dict[str, office.FileType] = {
    "WordDocument": "doc",
    "Workbook": "xls",
    "Book": "xls",
    "PowerPoint Document": "ppt",
}


def read_zipped(source: Source) -> Parts:
    with ZipFile(source.stream) as package:
        names = set(package.namelist())
        tops = {name.partition("/")[0] for name in names} & _ZIPPED_OFFICE.keys()
        if tops and "[Content_Types].xml" in names:
            _check_size(package, source)
            yield from office.read_zipped(source, package, _ZIPPED_OFFICE[min(tops)])
        elif "META-INF/manifest.xml" in names and names & {"content.xml", "encrypted-package"}:
            _check_size(package, source)
            yield opendocument.read_package(package)
        elif {"META-INF/container.xml", "mimetype"} <= names:
            _check_size(package, source)
            yield epub.read_epub(package)
        elif formats.promised(source.name) or not split_name(source.name)[1]:
            yield from archives.zip_members(package, source)  # not a program's `.jar` or `.apk`


def read_compound(source: Source) -> Parts:
    data = source.stream.read()
    with olefile.OleFileIO(data) as file:
        kind = next((kind for name, kind in _COMPOUND_OFFICE.items() if file.exists(name)), None)
        if file.exists("EncryptedPackage"):
            raise locked()
        if file.exists(outlook.PROPERTIES):
            yield from outlook.read_message(file)
        elif kind:
            yield office.read_compound(data, file, kind)
        else:
            raise NotTextError


def _check_size(package: ZipFile, source: Source) -> None:
    if source.size > MAX_LOADED:
        raise too_large("As a document, it has", MAX_LOADED)
    parts = (part for part in package.infolist() if part.filename.endswith(("ml", ".htm", ".bin")))
    if sum(part.file_size for part in parts) > MAX_LOADED:
        raise too_large("It unpacks to", MAX_LOADED)
