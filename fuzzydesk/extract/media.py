"""The tags of music and films. tinytag reads most; QuickTime's, Matroska's and AVI's are here."""

import re
import struct
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import IO

from tinytag import TinyTag

from fuzzydesk.document import Document, Section
from fuzzydesk.extract import boxes
from fuzzydesk.extract.errors import ignoring_damage
from fuzzydesk.extract.source import Source
from fuzzydesk.extract.text import decode_as, encoding_of
from fuzzydesk.schema import AUTHOR, TAGS, TITLE

# In the order in which they are shown.
_WANTED = (
    "title artist album albumartist composer conductor lyricist director year work set_subtitle "
    "grouping show show_name description long_description comment synopsis summary lyrics "
    "genre keywords category"
)
_OF_A_PLAYER = re.compile(r"(?:\s*+[0-9A-F]{8,}+)++\s*|[\d\s.,:-]{5,}")  # loudness, gaps, ids
_NO_LATIN_1 = re.compile(rb"[\x80-\xff]{4}|\xc3[\x80-\xbf]")
_QUICKTIME = {
    b"\xa9nam": "title",
    b"\xa9ART": "artist",
    b"\xa9aut": "artist",
    b"\xa9alb": "album",
    b"\xa9cmt": "comment",
    b"\xa9des": "description",
    b"\xa9key": "keywords",
}
_AVI = {
    b"INAM": "title",
    b"IART": "artist",
    b"IPRD": "album",
    b"ICMT": "comment",
    b"ISBJ": "description",
    b"IGNR": "genre",
    b"IKEY": "keywords",
}
_MATROSKA_GROUPS = (0x18538067, 0x1549A966, 0x1254C367, 0x7373, 0x67C8)  # down to a single tag
_MATROSKA_TITLE, _TAG_NAME, _TAG_VALUE, _CLUSTER = 0x7BA9, 0x45A3, 0x4487, 0x1F43B675
_SEEK_GROUPS, _SEEK_POSITION = (0x114D9B74, 0x4DBB), 0x53AC
_MAX_VALUE = 1 << 20
_MAX_STEPS = 10_000

_Tags = Iterator[tuple[str, object]]


def read_media(source: Source) -> Document:
    tags: dict[str, dict[str, None]] = {name: {} for name in _WANTED.split()}
    for reader in _readers(source.stream.read(12)):
        with ignoring_damage():
            source.stream.seek(0)
            for name, value in reader(source.stream, source.size):
                text = decode_as(value, "utf-8") if isinstance(value, bytes) else str(value)
                if (
                    name in tags
                    and (text := text.strip("\0 "))
                    and not _OF_A_PLAYER.fullmatch(text[:200])
                ):
                    tags[name][text] = None
    fields = {
        TITLE: next(iter(tags["title"]), ""),
        AUTHOR: ", ".join(tags["artist"] or tags["albumartist"]),
        TAGS: ", ".join(it for name in ("genre", "keywords", "category") for it in tags.pop(name)),
    }
    lines = dict.fromkeys(value for values in tags.values() for value in values)
    *values, body = _in_own_encoding([*fields.values(), "\n".join(lines)])
    return Document([Section(body)], dict(zip(fields, values, strict=True)))


def _in_own_encoding(texts: list[str]) -> list[str]:
    """Old tags are meant to be in Latin-1, and were written in whatever the computer used."""
    with suppress(UnicodeError):
        data = [text.encode("latin-1") for text in texts]
        if _NO_LATIN_1.search(joined := b"\n".join(data)) and (encoding := encoding_of(joined)):
            return [it.decode(encoding) for it in data]
    return texts


def _readers(start: bytes) -> list[Callable[[IO[bytes], int], _Tags]]:
    if start.startswith(b"\x1a\x45"):
        return [_matroska_tags]
    if start.endswith(b"AVI "):
        return [_avi_tags]
    return [_common_tags, _quicktime_tags] if start.startswith(b"\0") else [_common_tags]


def _common_tags(stream: IO[bytes], _: int) -> _Tags:
    for name, values in TinyTag.get(file_obj=stream, duration=False).as_dict().items():  # type: ignore[arg-type]
        for value in values if isinstance(values, list) else [values]:
            yield name, str(value)[:4] if name == "year" else value


def _quicktime_tags(stream: IO[bytes], size: int) -> _Tags:
    for kind, data in boxes.children(boxes.content(stream, size, b"moov", b"udta")):
        if kind in _QUICKTIME:
            yield _QUICKTIME[kind], data[4 : 4 + int.from_bytes(data[:2])]
    # Apple's programs list the names, and then the values by their number in that list.
    held = boxes.content(stream, size, b"moov", b"meta")
    meta = dict(boxes.children(held or boxes.content(stream, size, b"moov", b"udta", b"meta")[4:]))
    names = [name for _, name in boxes.children(meta.get(b"keys", b"")[8:])]
    for number, data in boxes.children(meta.get(b"ilst", b"")):
        name = names[int.from_bytes(number) - 1].decode().rpartition(".")[2]
        yield {"author": "artist", "displayname": "title"}.get(name, name), data[16:]


def _avi_tags(stream: IO[bytes], _: int) -> _Tags:
    stream.seek(12)
    for _ in range(_MAX_STEPS):
        kind, size = struct.unpack("<4sI", stream.read(8))
        end = stream.tell() + size + size % 2
        if kind in _AVI:
            yield _AVI[kind], stream.read(min(size, _MAX_VALUE))
        if kind != b"LIST" or stream.read(4) != b"INFO":
            stream.seek(end)


def _matroska_tags(stream: IO[bytes], size: int) -> _Tags:
    """Tags after the frames are found through the table of contents."""
    segment, name, places = 0, "", list[int]()
    for _ in range(_MAX_STEPS):
        kind = _ebml_number(stream, with_marker=True)
        if kind in (0, _CLUSTER):
            if not (places := [it for it in places if stream.tell() <= it < size]):
                return
            stream.seek(min(places))
            continue
        length = _ebml_number(stream, with_marker=False)
        segment = stream.tell() if kind == _MATROSKA_GROUPS[0] else segment
        if kind in (_MATROSKA_TITLE, _TAG_NAME, _TAG_VALUE, _SEEK_POSITION) and length < _MAX_VALUE:
            value = stream.read(length)
            if kind == _SEEK_POSITION:
                places.append(segment + int.from_bytes(value))
            elif kind == _TAG_NAME:
                name = value.decode(errors="replace").lower()
            else:
                yield "title" if kind == _MATROSKA_TITLE else name, value
        elif kind not in (*_MATROSKA_GROUPS, *_SEEK_GROUPS):
            stream.seek(length, 1)


def _ebml_number(stream: IO[bytes], with_marker: bool) -> int:
    if not (first := stream.read(1).strip(b"\0")):
        return 0
    more = 8 - first[0].bit_length()
    value = int.from_bytes(first + stream.read(more))
    return value if with_marker else value - (1 << 7 * (more + 1))
