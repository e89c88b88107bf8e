"""Kindle books (MOBI, AZW, AZW3) and Palm's documents: HTML, packed in numbered records."""

import re
import struct
from collections.abc import Callable, Iterator
from io import BytesIO
from itertools import pairwise

from fuzzydesk.document import Document, Section
from fuzzydesk.extract.code_pages import codec
from fuzzydesk.extract.errors import sold_locked, unknown_method, unsupported
from fuzzydesk.extract.html import parse_html
from fuzzydesk.extract.limits import MAX_TEXT, too_large
from fuzzydesk.extract.source import Source
from fuzzydesk.extract.text import decode
from fuzzydesk.schema import AUTHOR, TAGS, TITLE

_STORED, _PALM_DOC, _HUFFMAN = 1, 2, 17480
_AUTHOR, _DESCRIPTION, _SUBJECT, _TITLE = 100, 103, 105, 503
_LONGEST_RECORD = 1 << 17  # unpacked; programs write 4,096 bytes
# In PalmDOC's packing: bytes that stand for themselves, a copy of earlier text, or a space and a
# letter. Any other byte counts the raw bytes after it.
_TOKEN = re.compile(
    rb"([\0\x09-\x7f]+)|([\x80-\xbf].)|([\xc0-\xff])|"
    + b"|".join(rb"\x%02x(.{1,%d})" % (count, count) for count in range(1, 9)),
    re.DOTALL,
)
_PAGE_BREAK = re.compile(r"<mbp:pagebreak\b[^>]*>", re.IGNORECASE)


def read_mobi(source: Source) -> Document:
    data = source.stream.read()
    (count,) = struct.unpack_from(">H", data, 76)
    starts = [start for start, _ in struct.iter_unpack(">II", data[78 : 78 + 8 * count])]
    if starts != sorted(starts) or starts[-1] > len(data):
        raise ValueError("cut off")
    records = [data[start:stop] for start, stop in pairwise([*starts, len(data)])]
    header = records[0]
    if header[16:20] != b"MOBI":
        return Document([Section(decode(_text(records, 0, source)))])
    if header[12:14] != b"\0\0":
        raise sold_locked()
    size, _, code_page, _, version = struct.unpack_from(">5I", header, 20)
    extras = struct.unpack_from(">H", header, 0xF2)[0] if size >= 0xE4 else 0
    markup = _text(records, extras, source)
    if markup.startswith(b"%MOP"):
        raise unsupported("a Kindle book in Print Replica format")
    if version >= 8 and (flows := _number(header, 0xC0)) < len(records):
        markup = markup[: _number(records[flows], 16)]  # style sheets and drawings follow the text
    encoding = codec(code_page)
    document = parse_html(_PAGE_BREAK.sub("<br>", markup.decode(encoding, "replace")))
    notes: dict[int, list[str]] = {}
    for kind, value in _notes(header[16 + size :]):
        notes.setdefault(kind, []).append(value.decode(encoding, "replace"))
    name = header[_number(header, 0x54) :][: _number(header, 0x58)].decode(encoding, "replace")
    document.fields = {
        TITLE: notes.get(_TITLE, [name])[0],
        AUTHOR: ", ".join(notes.get(_AUTHOR, ())),
        TAGS: ", ".join(notes.get(_SUBJECT, ())),
    }
    document.sections += (Section(parse_html(it).text) for it in notes.get(_DESCRIPTION, ()))
    return document


def _text(records: list[bytes], extras: int, source: Source) -> bytes:
    method, _, _, count = struct.unpack_from(">HHIH", records[0])
    unpack: Callable[[bytes], bytes] = bytes if method == _STORED else _palm_doc
    if method == _HUFFMAN:
        first = _number(records[0], 0x70)
        unpack = _Huffman(records[first : first + _number(records[0], 0x74)]).unpack
    elif method not in (_STORED, _PALM_DOC):
        raise unknown_method("an unknown method")
    text = BytesIO()
    for number in range(1, count + 1):
        source.options.progress()
        if text.write(unpack(_without_extras(records[number], extras))) + text.tell() > MAX_TEXT:
            raise too_large("Its text takes", MAX_TEXT)
    return text.getvalue()


def _without_extras(record: bytes, extras: int) -> bytes:
    """Each bit stands for an entry after the text, which ends with its own length."""
    end = len(record)
    for _ in range((extras >> 1).bit_count()):
        size = 0
        for byte in record[max(0, end - 4) : end]:
            size = (0 if byte & 0x80 else size << 7) | byte & 0x7F
        end = max(0, end - size)
    if extras & 1 and end:  # the rest of a letter that the next record starts with
        end -= (record[end - 1] & 3) + 1
    return record[: max(0, end)]


def _palm_doc(record: bytes) -> bytes:
    text = bytearray()
    for token in _TOKEN.finditer(record):
        kind = token.lastindex or 0
        if kind == 2:
            code = int.from_bytes(token[2]) & 0x3FFF
            length, earlier = (code & 7) + 3, text[-(code >> 3) :][:10]
            text += earlier[:length] if len(earlier) >= length else (earlier * length)[:length]
        elif kind == 3:
            text += bytes((32, token[3][0] ^ 0x80))
        else:
            text += token[kind]
    return bytes(text)


class _Huffman:
    """Amazon's packing: codes stand for phrases, which may themselves be packed."""

    def __init__(self, records: list[bytes]) -> None:
        table, *dictionaries = records
        self._by_first_byte = struct.unpack_from(">256I", table, _number(table, 8))
        self._ranges = struct.unpack_from(">64I", table, _number(table, 12))
        self._phrases: list[tuple[bytes, bool]] = []  # and whether it is unpacked
        for record in dictionaries:
            total, bits = struct.unpack_from(">II", record, 8)
            count = min(1 << min(bits, 16), total - len(self._phrases))
            for offset in struct.unpack_from(f">{count}H", record, 16):
                (length,) = struct.unpack_from(">H", record, 16 + offset)
                start = 18 + offset
                self._phrases.append((record[start : start + (length & 0x7FFF)], length > 0x7FFF))

    def unpack(self, data: bytes) -> bytes:
        text, position, padded = bytearray(), 0, data + bytes(5)
        while True:
            window = int.from_bytes(padded[position >> 3 : (position >> 3) + 5])
            code = window >> (8 - (position & 7)) & 0xFFFFFFFF
            entry = self._by_first_byte[code >> 24]
            length, last = entry & 0x1F, entry >> 8
            if not entry & 0x80:  # the first byte does not tell its length
                while code >> (32 - length) < self._ranges[2 * length - 2]:
                    length += 1
                last = self._ranges[2 * length - 1]
            if not length or len(text) > _LONGEST_RECORD:
                raise ValueError("not a record of text")
            if (position := position + length) > 8 * len(data):
                return bytes(text)
            text += self._phrase(last - (code >> (32 - length)))

    def _phrase(self, number: int) -> bytes:
        phrase, is_unpacked = self._phrases[number]
        if not is_unpacked:
            self._phrases[number] = (phrase := self.unpack(phrase)), True
        return phrase


def _notes(block: bytes) -> Iterator[tuple[int, bytes]]:
    position = 12
    while block.startswith(b"EXTH") and position + 8 <= min(_number(block, 4), len(block)):
        kind, size = struct.unpack_from(">II", block, position)
        yield kind, block[position + 8 : position + size]
        position += max(size, 8)


def _number(data: bytes, offset: int) -> int:
    return int.from_bytes(data[offset : offset + 4])
