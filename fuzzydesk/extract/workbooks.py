"""Cuts a huge XLSX file into smaller ones, as its parser takes 200 bytes for each cell."""

import re
from collections.abc import Iterator
from io import BytesIO
from zipfile import ZipFile

PIECE = 30_000_000  # bytes of a sheet's XML
_SHEET = re.compile(r"xl/worksheets/[^/]+\.xml")
_NEEDED = re.compile(r"[^/]+|_rels/.*|xl/_rels/.*|xl/(?!comments|calcChain)[^/]+")
_START_OF_ROWS = re.compile(rb"<(\w+:|)sheetData>")
_EMPTY = b'<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"/>'


def is_huge(package: ZipFile) -> bool:
    return (
        sum(it.file_size for it in package.infolist() if _SHEET.fullmatch(it.filename)) > 2 * PIECE
    )


def smaller_workbooks(package: ZipFile) -> Iterator[bytes]:
    """Each has some rows of one sheet, and all other sheets empty."""
    names = package.namelist()
    sheets = list(filter(_SHEET.fullmatch, names))
    # Comments and drawings hang on a sheet's relationships, which only one piece gets.
    others = [name for name in names if not name.startswith(("xl/worksheets/", "xl/media/"))]
    for sheet in sheets:
        links = sheet.replace("sheets/", "sheets/_rels/") + ".rels"
        for markup, is_last in _pieces(package, sheet):
            wanted = (
                [*others, links]
                if is_last and links in names
                else filter(_NEEDED.fullmatch, others)
            )
            with ZipFile(data := BytesIO(), "w") as smaller:
                for name in wanted:
                    smaller.writestr(name, package.read(name))
                for name in sheets:
                    smaller.writestr(name, markup if name == sheet else _EMPTY)
            yield data.getvalue()


def _pieces(package: ZipFile, sheet: str) -> Iterator[tuple[bytes, bool]]:
    with package.open(sheet) as stream:
        markup = stream.read(PIECE)
        start = _START_OF_ROWS.search(markup)
        while more := stream.read(PIECE):
            row_end = b"</%brow>" % start[1] if start else b""
            if start and (cut := markup.rfind(row_end) + len(row_end)) > start.end():
                yield markup[:cut] + b"</%bsheetData></%bworksheet>" % (start[1], start[1]), False
                markup = markup[: start.end()] + markup[cut:]
            markup += more
    yield markup, True
