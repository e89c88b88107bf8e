"""XPS and OpenXPS, the printed pages of Windows."""

import re
from collections import defaultdict
from collections.abc import Iterator
from io import BytesIO
from typing import NamedTuple
from urllib.parse import unquote
from xml.etree.ElementTree import Element
from zipfile import ZipFile

from fuzzydesk.document import Document, Problem, Reason, Section
from fuzzydesk.extract import opc
from fuzzydesk.extract.source import Source
from fuzzydesk.extract.xml import PARTLY_READ, tree_of

_PIECE = re.compile(r"(.*?)(?:/\[(\d+)\](?:\.last)?\.piece)?", re.IGNORECASE | re.DOTALL)
_ADVANCE = re.compile(r"[^,]*,([\d.]+)")
_USUAL_ADVANCE = 50  # in hundredths of the font's size, for a glyph that leaves it to the font
_GAP = 0.2  # of the font's size: more is a space


class _Run(NamedTuple):
    text: str
    start: float
    end: float
    doubt: float  # how far `end` may be off
    line: float
    size: float


def read_xps(source: Source, package: ZipFile) -> Document:
    parts, document = _Parts(package), Document()
    for number, name in enumerate(parts.pages(), 1):
        source.options.progress()
        page, intact = parts.tree(name)
        document.sections.append(Section("".join(_text(page)), number))
        if not intact:
            document.problem = PARTLY_READ
    if not (document.problem or document.text.strip()):
        document.problem = Problem(Reason.NO_TEXT, "Its pages hold only pictures.")
    opc.add_properties(document, package)
    return document


class _Parts:
    """Their names ignore letter case, and a printer may store one in pieces."""

    def __init__(self, package: ZipFile) -> None:
        self._package = package
        self._pieces: dict[str, list[tuple[int, str]]] = defaultdict(list)
        for piece in filter(None, map(_PIECE.fullmatch, package.namelist())):
            self._pieces[unquote(piece[1]).lower()].append((int(piece[2] or 0), piece[0]))

    def tree(self, name: str) -> tuple[Element, bool]:
        pieces = sorted(self._pieces.get(name.lower(), ()))
        return tree_of(BytesIO(b"".join(self._package.read(it) for _, it in pieces) or b"<"))

    def pages(self) -> list[str]:
        names = [name for name in self._pieces if name.endswith(".fdseq")]
        for tag in ("DocumentReference", "PageContent"):
            names = [
                opc.resolved(name, link.get("Source", ""))
                for name in dict.fromkeys(names)
                for link in self.tree(name)[0].iter(tag)
            ]
        return list(dict.fromkeys(names)) or [it for it in self._pieces if it.endswith(".fpage")]


def _text(page: Element) -> Iterator[str]:
    """A run may end inside a word, so only their places tell where the spaces are."""
    last = None
    for run in (_run(glyphs) for glyphs in page.iter("Glyphs") if glyphs.get("UnicodeString")):
        if last and abs(run.line - last.line) > 0.1 * last.size:
            yield "\n"
        elif last and not last.start < run.start < last.end + last.doubt + _GAP * last.size:
            yield " "
        yield run.text
        last = run


def _run(glyphs: Element) -> _Run:
    text = glyphs.attrib["UnicodeString"].removeprefix("{}")
    start, line, size = (
        float(glyphs.get(key, 0)) for key in ("OriginX", "OriginY", "FontRenderingEmSize")
    )
    indices = glyphs.get("Indices", "").split(";")
    advances = [float(it[1]) for it in map(_ADVANCE.match, indices) if it]
    unknown = max(0, len(text) - len(advances))
    width = (sum(advances) + unknown * _USUAL_ADVANCE) * size / 100
    return _Run(text, start, start + width, min(unknown, 1) * 0.05 * size, line, size)
