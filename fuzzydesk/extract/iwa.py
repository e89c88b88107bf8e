"""iWork since 2013: numbered objects in Protocol Buffers, packed with Snappy.

Apple publishes no schema. The numbers here are those that the numbers-parser and keynote-parser
projects have worked out.
"""

import re
import struct
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple
from zipfile import ZipFile

from cramjam import snappy

from fuzzydesk.document import Document, Section
from fuzzydesk.extract.cells import date_text, number_text
from fuzzydesk.extract.limits import MAX_LOADED, too_large
from fuzzydesk.extract.source import Source

_SHEET_OR_SHOW, _SLIDE_NODE, _TEXTS, _COMMENT, _CHART = 2, 4, (2001, 2005), 3056, 5021
_TABLE, _FRAMES = 6001, range(1, 7)  # the latter: the document, its slides and its sheets
_LOOKS = re.compile(
    r"__MACOSX|Index/(?:MasterSlide|TemplateSlide|\w*Stylesheet|ViewState|Metadata)"
)
_BREAKS = re.compile("[\x04\x05\x0b\x0c\u2028\u2029]")
_NOT_TEXT = re.compile("[\x00-\x08\x0e-\x1f\ufffc]")  # which stand for pictures and footnotes
_DEFAULT_NAME = re.compile(r"(?:Table|Sheet) \d+|Caption")
_NUMBER_CELLS, _TEXT_CELL, _DATE_CELL = (2, 10), 3, 5
_Layout = tuple[tuple[int, str, str], ...]  # flag, meaning and form
_CELL: _Layout = (
    (0x1, "number", "16s"),
    (0x2, "number", "<d"),
    (0x4, "date", "<d"),
    (0x8, "text", "<I"),
)
_OLD_CELL = ((0x10, "text", "<I"), (0x20, "number", "<d"), (0x40, "date", "<d"))
_EXPONENT_BIAS = 6176
_FIXED = {1: 8, 5: 4}  # bytes, by a field's wire type


class _Message:
    """A message of Protocol Buffers, read without its schema."""

    def __init__(self, data: bytes) -> None:
        self._fields: dict[int, list[bytes | int]] = defaultdict(list)
        position = 0
        while position < len(data):
            key, position = _varint(data, position)
            value: bytes | int
            if key & 7 == 0:
                value, position = _varint(data, position)
            else:
                size, position = (
                    _varint(data, position) if key & 7 == 2 else (_FIXED[key & 7], position)
                )
                value, position = data[position : position + size], position + size
            self._fields[key >> 3].append(value)

    def number(self, field: int) -> int:
        return next((it for it in self._fields[field] if isinstance(it, int)), 0)

    def all_data(self, field: int) -> list[bytes]:
        return [it for it in self._fields[field] if isinstance(it, bytes)]

    def data(self, field: int) -> bytes:
        return b"".join(self.all_data(field))

    def text(self, field: int) -> str:
        return self.data(field).decode(errors="replace")

    def child(self, field: int) -> "_Message":
        return _Message(self.data(field))

    def children(self, field: int) -> Iterator["_Message"]:
        return map(_Message, self.all_data(field))

    def links(self, field: int) -> list[int]:
        """The numbers of the objects that it refers to."""
        return [link.number(1) for link in self.children(field)]


class _Object(NamedTuple):
    kind: int
    data: bytes
    uses: bytes  # the numbers of the objects that it refers to, packed


def read_iwa(source: Source, package: ZipFile) -> Document:
    objects: dict[int, _Object] = {}
    room = MAX_LOADED
    for entry in package.infolist():
        if entry.filename.endswith(".iwa") and not _LOOKS.search(entry.filename):
            source.options.progress()
            with package.open(entry) as part:
                data = _unpacked(part.read(room + 1), room)
            room -= len(data)
            objects.update(_objects(data))
    return _Reader(objects, source).document()


def _unpacked(data: bytes, room: int) -> bytes:
    chunks, position, total = [], 0, 0
    while position < len(data) and data[position] == 0:  # other parts hold the history of edits
        end = position + 4 + int.from_bytes(data[position + 1 : position + 4], "little")
        chunks.append(memoryview(data)[position + 4 : end])
        position, total = end, total + snappy.decompress_raw_len(chunks[-1])
    if max(total, len(data)) > room:
        raise too_large("It unpacks to", MAX_LOADED)
    return b"".join(bytes(snappy.decompress_raw(chunk)) for chunk in chunks)


def _objects(data: bytes) -> Iterator[tuple[int, _Object]]:
    position = 0
    while position < len(data):
        size, position = _varint(data, position)
        if not size:
            raise ValueError("an object without a header")
        header, position = _Message(data[position : position + size]), position + size
        for index, info in enumerate(header.children(2)):
            end = position + info.number(3)
            if not index:  # any others are changes for older versions of the program
                yield header.number(1), _Object(info.number(1), data[position:end], info.data(5))
            position = end


class _Reader:
    def __init__(self, objects: dict[int, _Object], source: Source) -> None:
        self._objects, self._source = objects, source
        self._pages: dict[int, int] = {}  # by object: its slide or sheet

    def document(self) -> Document:
        texts: dict[int, list[str]] = defaultdict(list)
        for page, (top, name) in enumerate(self._slides_or_sheets(), 1):
            self._claim(top, page)
            texts[page].append(name)
        for number, it in self._objects.items():
            texts[self._pages.get(number, 0)].append(self._text_of(it))
        pages = sorted(texts, key=lambda page: (page == 0, page))
        return Document([Section("\n".join(filter(None, texts[it])), it) for it in pages])

    def _slides_or_sheets(self) -> Iterator[tuple[int, str]]:
        root = self._get(1)
        if self._kind(1) != 1:  # Pages, whose page breaks are not stored
            return
        for sheet in root.links(1):
            yield sheet, _unless_default(self._get(sheet).text(1))
        if self._kind(show := root.child(2).number(1)) == _SHEET_OR_SHOW:
            tree = self._get(show).child(3)
            nodes, seen = (tree.links(2) or tree.links(1))[::-1], set()
            while nodes:
                if (node := nodes.pop()) not in seen and self._kind(node) == _SLIDE_NODE:
                    seen.add(node)
                    yield from ((slide, "") for slide in self._get(node).links(2))
                    nodes += self._get(node).links(1)[::-1]

    def _claim(self, top: int, page: int) -> None:
        """All that a slide or sheet leads to is on it, unless an earlier one has it."""
        waiting = [top]
        while waiting:
            number = waiting.pop()
            is_inside = number == top or self._kind(number) not in _FRAMES
            if is_inside and number in self._objects and number not in self._pages:
                self._pages[number] = page
                uses, position = self._objects[number].uses, 0
                while position < len(uses):
                    used, position = _varint(uses, position)
                    waiting.append(used)

    def _text_of(self, it: _Object) -> str:
        if it.kind in _TEXTS:
            return _unless_default(
                _NOT_TEXT.sub(" ", _BREAKS.sub("\n", _Message(it.data).text(3))).strip()
            )
        if it.kind == _COMMENT:
            return _Message(it.data).text(1)
        if it.kind == _CHART:
            grid = _Message(it.data).child(10000).child(7)
            return "\n".join(
                name.decode(errors="replace") for name in grid.all_data(1) + grid.all_data(2)
            )
        return "\n".join(self._rows(_Message(it.data))) if it.kind == _TABLE else ""

    def _rows(self, table: _Message) -> Iterator[str]:
        yield _unless_default(table.text(8))
        store = table.child(4)
        listed = self._get(store.child(4).number(1))
        lists = [listed, *(self._get(segment) for segment in listed.links(4))]
        strings = {it.number(1): it.text(3) for each in lists for it in each.children(3)}
        for tile in store.child(3).children(1):
            self._source.options.progress()
            for row in self._get(tile.child(2).number(1)).children(5):
                cells = row.data(6) or row.data(3)
                offsets = row.data(7) if row.data(6) else row.data(4)
                starts = (
                    it * (4 if row.number(8) else 1)
                    for (it,) in struct.iter_unpack("<h", offsets)
                    if it >= 0
                )
                text = "\t".join(_cell(cells, start, strings) for start in starts).strip()
                self._source.budget.spend(len(text) + len(offsets))  # cells can share a long text
                if text:
                    yield text

    def _get(self, number: int) -> _Message:
        return _Message(self._objects[number].data if number in self._objects else b"")

    def _kind(self, number: int) -> int:
        return self._objects[number].kind if number in self._objects else 0


def _cell(data: bytes, start: int, strings: dict[int, str]) -> str:
    """Flags say which values follow, in a fixed order."""
    version = data[start]
    kind = data[start + (1 if version >= 4 else 2)]
    if version >= 5:
        flags, position, layout = data[start + 8], start + 12, _CELL
    else:
        flags, layout = int.from_bytes(data[start + 4 : start + 6], "little"), _OLD_CELL
        others = (flags & (0x3F8E if version > 1 else 0x138E)).bit_count()
        position = start + (12 if version > 1 else 8) + 4 * others
    for flag, meaning, form in layout:
        if flags & flag:
            (value,) = struct.unpack_from(form, data, position)
            position += struct.calcsize(form)
            if meaning == "text" and kind == _TEXT_CELL:
                return strings.get(value, "")
            if meaning == "date" and kind == _DATE_CELL:
                return date_text(value)
            if meaning == "number" and kind in _NUMBER_CELLS:
                return number_text(_decimal(value) if isinstance(value, bytes) else value)
    return ""


def _decimal(data: bytes) -> float:
    """IEEE's decimal128."""
    bits = int.from_bytes(data, "little")
    digits, exponent = bits & (2**113 - 1), (bits >> 113 & 0x3FFF) - _EXPONENT_BIAS
    return float(f"{'-' if bits >> 127 else ''}{digits}e{exponent}")


def _unless_default(name: str) -> str:
    """Empty if the program made it up."""
    return "" if _DEFAULT_NAME.fullmatch(name) else name


def _varint(data: bytes, position: int) -> tuple[int, int]:
    value = 0
    for shift in range(0, 70, 7):
        byte, position = data[position], position + 1
        value |= (byte & 0x7F) << shift
        if byte < 0x80:
            return value, position
    raise ValueError("not a number")
