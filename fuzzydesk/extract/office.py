"""Microsoft Office files. The only module that uses office-oxide."""

import re
from collections.abc import Iterator
from typing import Any, Literal
from zipfile import ZipFile

import office_oxide
from olefile import OleFileIO

from fuzzydesk.document import Document, Section
from fuzzydesk.extract import office_records, workbooks
from fuzzydesk.extract.archives import zip_member
from fuzzydesk.extract.errors import locked
from fuzzydesk.extract.source import Parts, Source
from fuzzydesk.extract.xml import parse_tree
from fuzzydesk.schema import AUTHOR, TAGS, TITLE

FileType = Literal["docx", "xlsx", "pptx", "doc", "xls", "ppt"]

_COMMENT_LABEL = re.compile(r"^Comment \((.*?)\): ", re.MULTILINE)
_EMBEDDED = re.compile(r"\w+/embeddings/([^/]+\.(?:docx|xlsx|pptx|doc|xls|ppt|pdf))")
_PRINTED_PAGES = re.compile(r"ppt/(?:notesSlides|handoutMasters)/[^/]+\.xml")


def read_zipped(source: Source, package: ZipFile, kind: FileType) -> Parts:
    sheets = None
    if "xl/workbook.xml" in package.namelist():
        workbook, _ = parse_tree(package, "xl/workbook.xml")
        sheets = [sheet.get("name", "") for sheet in workbook.iterfind(".//sheets/sheet")]
    if sheets and workbooks.is_huge(package):
        document = Document(_huge_workbook(package, sheets, source))
    else:
        source.stream.seek(0)
        document = Document(_sections(source.stream.read(), kind, sheets))
    document.sections += map(Section, dict.fromkeys(_printed_margins(package)))
    if "docProps/core.xml" in package.namelist():
        core, _ = parse_tree(package, "docProps/core.xml")
        document.fields[TITLE] = core.findtext(".//title", "")
        document.fields[AUTHOR] = core.findtext(".//creator", "")
        document.fields[TAGS] = core.findtext(".//keywords", "")
    yield document
    for part in package.infolist():
        if embedded := _EMBEDDED.fullmatch(part.filename):
            yield zip_member(package, part, embedded[1])


def read_compound(data: bytes, file: OleFileIO, kind: FileType) -> Document:
    document = Document(_sections(data, kind))
    if kind == "xls" and file.exists("Workbook"):
        extras = list(office_records.workbook_extras(file.openstream("Workbook").read()))
    elif kind == "ppt":
        extras = list(office_records.slide_extras(file.openstream("PowerPoint Document").read()))
    else:
        extras = []
    known = document.text if extras else ""
    document.sections += (extra for extra in dict.fromkeys(extras) if extra.text not in known)
    summary = file.get_metadata()
    code_page = (summary.codepage or 1252) % 65536
    document.fields[TITLE] = _summary_text(summary.title, code_page)
    document.fields[AUTHOR] = _summary_text(summary.author, code_page)
    document.fields[TAGS] = _summary_text(summary.keywords, code_page)
    return document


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
        for part in _sections(data, "xlsx", names):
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


def _printed_margins(package: ZipFile) -> Iterator[str]:
    """The headers and footers of notes and handouts."""
    for name in filter(_PRINTED_PAGES.fullmatch, package.namelist()):
        page, _ = parse_tree(package, name)
        for shape in page.iterfind(".//sp"):
            if any(role.get("type") in ("hdr", "ftr") for role in shape.iterfind(".//ph")):
                yield "".join(run.text or "" for run in shape.iterfind(".//t"))


def _summary_text(value: bytes | str | None, code_page: int) -> str:
    if not isinstance(value, bytes):
        return value or ""
    return value.decode(office_records.codec(code_page), "replace")
