"""Text of old Excel and PowerPoint files that office-oxide passes over.

The record layouts are those of Microsoft's [MS-XLS] and [MS-PPT].
"""

import re
import struct
import zlib
from collections.abc import Iterator

from fuzzydesk.document import Section
from fuzzydesk.extract.limits import MAX_LOADED, Budget
from fuzzydesk.extract.ole_writing import SIGNATURE

_BEGIN, _END, _HEADER, _FOOTER, _TEXT_OBJECT, _CONTINUE = 0x809, 0x0A, 0x14, 0x15, 0x1B6, 0x3C
PRINT_CODE = re.compile(r'&(?:"[^"]*"|K[0-9A-F]{6}|\d+|[A-Za-z])')
_HEADERS_FOOTERS, _COMMENT, _STRING, _BINARY_TAG = 4057, 12000, 4026, 5003
_NOTES, _HANDOUT, _TEXT_ROLE, _WIDE_TEXT, _NARROW_TEXT = 1008, 4041, 3999, 4000, 4008
_OTHER_ROLE = b"\4"  # neither a title nor a body
_FURIGANA = re.compile(r"\\o ?\\a[cdlr] ?\(\\s\\up ?\d+ ?\([^()]{,99}\)[,;]([^()]{1,99})\)")
_OVERSTRIKE = "(\\s\\up".encode("utf-16-le")
_OBJECT, _PACKED = 4113, 0x10


def words_with_furigana(stream: bytes) -> Iterator[Section]:
    """Old Word files keep such a word in the formula of a field, whose text is passed over."""
    if _OVERSTRIKE in stream:
        text = stream[stream.index(_OVERSTRIKE) % 2 :].decode("utf-16-le", "replace")
        yield from map(Section, _FURIGANA.findall(text))


def workbook_extras(stream: bytes) -> Iterator[Section]:
    """Print headers and footers, and the text of boxes and comments."""
    position, depth, sheet = 0, 0, -1  # the first part is no sheet
    text, missing = "", 0
    while position + 4 <= len(stream):
        kind, size = struct.unpack_from("<HH", stream, position)
        body = stream[position + 4 : position + 4 + size]
        position += 4 + size
        if kind == _BEGIN:
            sheet, depth = sheet + (depth == 0), depth + 1
        elif kind == _END:
            depth -= 1
        elif kind in (_HEADER, _FOOTER) and size > 3:
            yield Section(PRINT_CODE.sub(" ", _characters(body[2:])), max(sheet, 0))
        elif kind == _TEXT_OBJECT and size >= 12:
            text, missing = "", struct.unpack_from("<H", body, 10)[0]
        elif kind == _CONTINUE and missing > len(text):
            text += _characters(body)
            if len(text) >= missing:
                yield Section(text, max(sheet, 0))


def _characters(data: bytes) -> str:
    return data[1:].decode("utf-16-le" if data[:1] == b"\1" else "latin-1", "replace")


def slide_extras(stream: bytes) -> Iterator[Section]:
    """Headers, footers and comments."""
    position = wanted_until = 0
    role = b""
    while position + 8 <= len(stream):
        version, kind, size = struct.unpack_from("<HHI", stream, position)
        position += 8
        is_text = kind == _STRING or (kind in (_WIDE_TEXT, _NARROW_TEXT) and role == _OTHER_ROLE)
        if kind in (_HEADERS_FOOTERS, _COMMENT, _NOTES, _HANDOUT):
            wanted_until = max(wanted_until, position + size)
        elif kind == _TEXT_ROLE:
            role = stream[position : position + 1]
        elif is_text and position < wanted_until:
            encoding = "latin-1" if kind == _NARROW_TEXT else "utf-16-le"
            text = stream[position : position + size].decode(encoding, "replace")
            if not text.startswith("___PPT"):  # the name of a tag
                yield Section(text)
        if version & 0xF != 0xF and kind != _BINARY_TAG:  # those two hold further records
            position += size


def slide_objects(stream: bytes, budget: Budget) -> Iterator[bytes]:
    """Each embedded object, as an OLE file."""
    position = 0
    while position + 8 <= len(stream):
        version, kind, size = struct.unpack_from("<HHI", stream, position)
        position += 8 + size
        if kind == _OBJECT:
            data = stream[position - size : position]
            if version & _PACKED:
                try:
                    data = zlib.decompressobj().decompress(data[4:], MAX_LOADED // 4)
                except zlib.error:
                    data = SIGNATURE  # which is then listed as damaged
            budget.spend(len(data))
            yield data
