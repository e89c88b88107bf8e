"""Microsoft Office files. The only module that uses office-oxide."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from io import BytesIO
from typing import Any, Literal
from zipfile import ZipFile

import office_oxide
from olefile import OleFileIO

from fuzzydesk.document import Document, Section
from fuzzydesk.extract import embedded, office_parts, office_records, opc, workbooks
from fuzzydesk.extract.archives import zip_member
from fuzzydesk.extract.code_pages import codec
from fuzzydesk.extract.errors import locked, unsupported
from fuzzydesk.extract.formats import OFFICE_STREAMS
from fuzzydesk.extract.limits import MAX_LOADED, Budget
from fuzzydesk.extract.members import parts_in
from fuzzydesk.extract.source import Member, Parts, Source
from fuzzydesk.extract.xml import parse_tree
from fuzzydesk.schema import AUTHOR, TAGS, TITLE

FileType = Literal["docx", "xlsx", "pptx", "doc", "xls", "ppt"]

_ZIPPED: dict[str, FileType] = {"ppt": "pptx", "word": "docx", "xl": "xlsx"}
_EXTRAS = {
    "doc": office_records.words_with_furigana,
    "xls": office_records.workbook_extras,
    "ppt": office_records.slide_extras,
}
_COMMENT_LABEL = re.compile(r"^Comment \((.*?)\): ", re.MULTILINE)
_EMBEDDED = re.compile(r"\w+/embeddings/[^/]+")
_WORD_97 = b"\xec\xa5"


def read_zipped(source: Source, package: ZipFile) -> Parts:
    names, sheets = package.namelist(), None
    kind = _ZIPPED[min({name.partition("/")[0] for name in names} & _ZIPPED.keys())]
    if "xl/workbook.xml" in names:
        workbook, _ = parse_tree(package, "xl/workbook.xml")
        sheets = [sheet.get("name", "") for sheet in workbook.iterfind(".//sheets/sheet")]
    if sheets and workbooks.is_huge(package):
        document = Document(_huge_workbook(package, sheets, source))
    else:
        source.stream.seek(0)
        document = Document(_sections(office_parts.mended(source.stream.read()), kind, sheets))
    imported = list(_imported(document, package, source))
    _add_new(document, office_parts.extras(package))
    opc.add_properties(document, package)
    yield document
    yield from imported
    for part in package.infolist():
        if _EMBEDDED.fullmatch(part.filename):
            stem, extension = posixpath.splitext(name := posixpath.basename(part.filename))
            if extension == ".bin":
                yield from embedded.in_object(stem, package.read(part))
            else:
                yield replace(zip_member(package, part, name), is_object=True)


def read_compound(source: Source, data: bytes, file: OleFileIO) -> Parts:
    stream, kind = next(it for it in OFFICE_STREAMS.items() if file.exists(it[0]))
    try:
        document = Document(_sections(data, kind))
    except office_oxide.OfficeOxideError:
        if what := _older_version(file):
            raise unsupported(what) from None
        raise
    if not document.text.strip() and (what := _older_version(file)):
        raise unsupported(what)
    records = file.openstream(stream).read() if stream != "Book" else b""  # Excel 5 has other ones
    _add_new(document, _EXTRAS[kind](records))
    summary = file.get_metadata()
    title, author, keywords, subject, comments = (
        _summary_text(getattr(summary, name), (summary.codepage or 1252) % 65536)
        for name in ("title", "author", "keywords", "subject", "comments")
    )
    document.fields |= {TITLE: title, AUTHOR: author, TAGS: keywords}
    document.sections += (Section(text.strip("\0")) for text in (subject, comments))
    yield document
    yield from embedded.in_document(file)
    if kind == "ppt":
        for number, content in enumerate(office_records.slide_objects(records, source.budget), 1):
            yield from embedded.in_object(f"object {number}", content)


def _older_version(file: OleFileIO) -> str | None:
    if file.exists("WordDocument"):
        start = file.openstream("WordDocument").read(2)
        return "a Word 6 or 95 document" if start[1:] == b"\xa5" and start != _WORD_97 else None
    is_old = file.exists("PersistentStorage Directory") or file.exists("Header")
    return "a PowerPoint 95 presentation" if is_old else None


def _add_new(document: Document, extras: Iterable[Section]) -> None:
    if distinct := dict.fromkeys(extras):
        known = set(document.text.split("\n"))
        document.sections += (it for it in distinct if not known.issuperset(it.text.split("\n")))


def _imported(document: Document, package: ZipFile, source: Source) -> Iterator[Member]:
    """Programs that make Word files often put the body in as a web page, for Word to convert.

    Its text is added to the document, and the files in it are returned.
    """
    links = opc.links(package, "word/document.xml").values()
    names = dict.fromkeys(target for kind, target in links if kind == "aFChunk")
    known = set(document.text.split()) if names else set()  # office-oxide takes HTML and plain text
    for name in names:
        member = zip_member(package, package.getinfo(name), posixpath.basename(name))
        if source.is_imported:  # as a member, its depth is counted
            yield member
            continue
        source.budget.spend(member.size or 0)
        try:
            stream = BytesIO(data := package.read(name))
            chunk = replace(source, name=name, stream=stream, size=len(data), is_imported=True)
            for part in parts_in(chunk):
                if isinstance(part, Member):
                    yield _in_memory(part, source.budget)
                elif not known.issuperset(part.text.split()):
                    document.sections.append(Section(part.text))
        except Exception:  # its own reading names the fault
            yield member


def _in_memory(member: Member, budget: Budget) -> Member:
    with member.open() as stream:
        data = stream.read(MAX_LOADED + 1)
    budget.spend(len(data))
    return Member.of(member.name, data)


def _sections(data: bytes, kind: FileType, sheets: list[str] | None = None) -> list[Section]:
    try:
        file = office_oxide.Document.from_bytes(data, kind)
    except office_oxide.OfficeOxideError as error:
        if "encrypted" in str(error):
            raise locked() from None
        if "out of memory" in str(error):
            raise MemoryError from None
        raise
    if kind.startswith("ppt"):  # only this form has the notes
        slides = enumerate(file.to_ir()["sections"], 1)
        sections = [Section("".join(_slide_text(slide)), number) for number, slide in slides]
    elif kind.startswith("xls"):  # that form stops at 10,000 rows
        sections = _sheets(
            file.plain_text(), sheets or [it.get("title") or "" for it in file.to_ir()["sections"]]
        )
    else:
        sections = [Section(file.plain_text())]
    return [Section(_COMMENT_LABEL.sub(r"\1: ", part.text), part.page) for part in sections]


def _huge_workbook(package: ZipFile, names: list[str], source: Source) -> list[Section]:
    sections = [Section(name, number) for number, name in enumerate(names, 1)]
    for data in workbooks.smaller_workbooks(package):
        source.options.progress()
        for part in _sections(office_parts.mended(data), "xlsx", names):
            sections.append(Section(part.text.removeprefix(names[part.page - 1]), part.page))
    return sorted(sections, key=lambda section: section.page)


def _sheets(text: str, names: list[str]) -> list[Section]:
    """Each sheet's text starts with its name, after an empty line."""
    text, starts = f"\n\n{text}\n", [0]
    for name in names[1:]:
        if (start := text.find(f"\n\n{name}\n", starts[-1] + 1)) > 0:
            starts.append(start)
    spans = zip(starts, [*starts[1:], None], strict=True)
    return [Section(text[start:stop].strip(), n) for n, (start, stop) in enumerate(spans, 1)]


def _slide_text(node: Any) -> Iterator[str]:
    if isinstance(node, list):
        for item in node:
            yield from _slide_text(item)
    elif isinstance(node, dict):
        if node.get("type") == "text":
            yield node["text"]
            return
        yield from (
            f"{node[key]}\n" for key in ("text", "alt_text") if isinstance(node.get(key), str)
        )
        children = [
            value for key, value in node.items() if isinstance(value, list | dict) and key != "data"
        ]
        yield from _slide_text(children)
        if "content" in node or node.get("type") == "line_break":
            yield "\n"


def _summary_text(value: bytes | str | None, code_page: int) -> str:
    if not isinstance(value, bytes):
        return value or ""
    return value.decode(codec(code_page), "replace")
