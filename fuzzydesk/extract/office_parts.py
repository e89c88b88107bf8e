"""Text of DOCX, XLSX, XLSB and PPTX files that office-oxide passes over or garbles."""

import re
import struct
from collections.abc import Iterator
from io import BytesIO
from zipfile import ZipFile

from fuzzydesk.document import Section
from fuzzydesk.extract import opc
from fuzzydesk.extract.office_records import PRINT_CODE
from fuzzydesk.extract.xml import parse_tree

_PRINTED_PAGES = re.compile(r"ppt/(?:notesSlides|handoutMasters)/[^/]+\.xml")
_HAS_DRAWINGS = re.compile(r"\w+/(?:diagrams|charts)/|xl/drawings/drawing")
_DRAWINGS = ("drawing", "diagramData", "chart", "chartUserShapes")
_MENDS = (
    # A word with its reading above it is lost whole, so only the word is left.
    (
        re.compile(r"word/[^/]+\.xml"),
        b"<w:ruby>",
        re.compile(
            rb"<w:ruby>(?:(?!<w:ruby>).)*?<w:rubyBase>|</w:rubyBase>\s*</w:ruby>", re.DOTALL
        ),
        lambda found: b"<w:r>" if found[0].startswith(b"</") else b"</w:r>",
    ),
    # The runs of a sheet's text box come out glued, so they are read here and not there.
    (
        re.compile(r"xl/drawings/[^/]+\.xml"),
        b"<a:t",
        re.compile(rb"<a:t\b[^<>/]*>[^<]*"),
        lambda _: b"<a:t>",
    ),
)
# Records of [MS-XLSB].
_SHEET, _HEADER_AND_FOOTER, _COMMENT_TEXT, _END_OF_CELLS = 156, 479, 637, b"\x92\x01\x00"
_NO_STRING = 0xFFFFFFFF


def mended(data: bytes) -> bytes:
    """The file as office-oxide should get it."""
    with ZipFile(BytesIO(data)) as package:
        changed = {
            name: pattern.sub(replacement, markup)
            for names, mark, pattern, replacement in _MENDS
            for name in filter(names.fullmatch, package.namelist())
            if mark in (markup := package.read(name))
        }
    if not changed:
        return data
    with ZipFile(copy := BytesIO(data), "a") as package:  # so the other parts are not packed again
        for name, markup in changed.items():
            package.filelist.remove(package.NameToInfo.pop(name))
            package.writestr(name, markup)
    return copy.getvalue()


def extras(package: ZipFile) -> Iterator[Section]:
    names = package.namelist()
    is_binary = "xl/workbook.bin" in names
    if is_binary or any(map(_HAS_DRAWINGS.match, names)):
        seen: set[str] = set()
        for number, part in _pages(package):
            for text in _drawn(package, part, seen):
                yield Section(text, number)
            if is_binary:
                yield from (Section(text, number) for text in _around_cells(package, part))
    yield from map(Section, _printed_margins(package))


def _pages(package: ZipFile) -> Iterator[tuple[int, str]]:
    """The part of each sheet or slide, with its number."""
    for main, tag in (
        ("xl/workbook.xml", "sheet"),
        ("ppt/presentation.xml", "sldId"),
        ("xl/workbook.bin", ""),
    ):
        if main in package.NameToInfo:
            if tag:
                ids = [it.get("r:id", "") for it in parse_tree(package, main)[0].iter(tag)]
            else:
                ids = [
                    _strings(it[8:], 1)[0]
                    for kind, it in _records(package.read(main))
                    if kind == _SHEET
                ]
            links = opc.links(package, main)
            yield from (
                (n, links[it][1]) for n, it in enumerate(dict.fromkeys(ids), 1) if it in links
            )
    if "word/document.xml" in package.NameToInfo:
        yield 0, "word/document.xml"


def _drawn(package: ZipFile, part: str, seen: set[str]) -> Iterator[str]:
    """The paragraphs of text boxes, SmartArt and charts."""
    for kind, target in opc.links(package, part).values():
        if kind in _DRAWINGS and target not in seen:
            seen.add(target)
            for paragraph in parse_tree(package, target)[0].iter("p"):
                yield "".join(
                    "\n" if it.tag == "br" else it.text or ""
                    for it in paragraph.iter()
                    if it.tag in ("t", "br")
                )
            yield from _drawn(package, target, seen)


def _around_cells(package: ZipFile, sheet: str) -> Iterator[str]:
    """The headers, footers and comments of a binary sheet."""
    data = package.read(sheet)
    for kind, record in _records(data[max(0, data.rfind(_END_OF_CELLS)) :]):
        if kind == _HEADER_AND_FOOTER:
            yield from (PRINT_CODE.sub(" ", text).strip() for text in _strings(record[2:], 6))
    for link, target in opc.links(package, sheet).values():
        for kind, record in _records(package.read(target)) if link == "comments" else ():
            if kind == _COMMENT_TEXT:
                yield from _strings(record[1:], 1)


def _records(data: bytes) -> Iterator[tuple[int, bytes]]:
    stream = BytesIO(data)

    def number(most: int) -> int:
        value = 0
        for shift in range(0, 7 * most, 7):
            byte = int.from_bytes(stream.read(1))
            value |= (byte & 0x7F) << shift
            if byte < 0x80:
                break
        return value

    while stream.tell() < len(data):
        yield number(2), stream.read(number(4))


def _strings(data: bytes, count: int) -> list[str]:
    stream = BytesIO(data + bytes(4 * count))
    lengths = (struct.unpack("<I", stream.read(4).ljust(4, b"\0"))[0] for _ in range(count))
    return [
        stream.read(0 if it == _NO_STRING else 2 * it).decode("utf-16-le", "replace")
        for it in lengths
    ]


def _printed_margins(package: ZipFile) -> Iterator[str]:
    """The headers and footers of notes and handouts."""
    for name in filter(_PRINTED_PAGES.fullmatch, package.namelist()):
        page, _ = parse_tree(package, name)
        for shape in page.iterfind(".//sp"):
            if any(role.get("type") in ("hdr", "ftr") for role in shape.iterfind(".//ph")):
                yield "".join(run.text or "" for run in shape.iterfind(".//t"))
