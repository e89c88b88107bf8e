"""What is written about a photo, in its EXIF, IPTC and XMP."""

import re
import time
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from enum import Enum, auto
from io import BytesIO
from typing import Any

from fuzzydesk.document import Document, Section
from fuzzydesk.extract.text import decode_as
from fuzzydesk.extract.xml import parse
from fuzzydesk.schema import AUTHOR, TAGS, TITLE


class Note(Enum):
    TITLE = auto()
    CAPTION = auto()
    KEYWORD = auto()
    AUTHOR = auto()
    PLACE = auto()
    TAKEN = auto()


_XMP = {
    "dc:title": Note.TITLE,
    "dc:creator": Note.AUTHOR,
    **dict.fromkeys(("dc:description", "photoshop:Headline", "exif:UserComment"), Note.CAPTION),
    **dict.fromkeys(  # the names of people whose faces are marked, too
        ("dc:subject", "Iptc4xmpExt:PersonInImage", "mwg-rs:Name", "MPReg:PersonDisplayName"),
        Note.KEYWORD,
    ),
    **dict.fromkeys(
        ("Iptc4xmpCore:Location", "photoshop:City", "photoshop:State", "photoshop:Country"),
        Note.PLACE,
    ),
    **dict.fromkeys(("exif:DateTimeOriginal", "photoshop:DateCreated"), Note.TAKEN),
}
_IPTC = {
    5: Note.TITLE,
    25: Note.KEYWORD,
    55: Note.TAKEN,
    80: Note.AUTHOR,
    **dict.fromkeys((105, 120), Note.CAPTION),
    **dict.fromkeys((92, 90, 95, 101), Note.PLACE),
}
_EXIF = {0x10E: Note.CAPTION, 0x13B: Note.AUTHOR, 0x9003: Note.TAKEN, 0x9004: Note.TAKEN}
_OF_WINDOWS = {
    0x9C9B: Note.TITLE,
    0x9C9C: Note.CAPTION,
    0x9C9D: Note.AUTHOR,
    0x9C9E: Note.KEYWORD,
    0x9C9F: Note.CAPTION,
}
_USER_COMMENT = 0x9286
_DATE = re.compile(
    r"((?:18|19|20)\d\d)[:/-]?([01]\d)[:/-]?([0-3]\d)(?:[ T](\d\d):(\d\d)(?::(\d\d))?)?"
)
# What cameras and programs write by themselves.
_BY_A_MACHINE = re.compile(
    r"[A-Z ]*(?:DIGITAL CAMERA|DSC)|default|raw|smart|dav|nor|cof|oznor\w*|DCIM.*|<[^>]*>|\W*"
    r"|(?:created with (?:the )?gimp|creator: |file written by adobe|lead technologies|lavc\d"
    r"|intel\(r\)|applemark|optimized by jpeg|compressed by jpeg|exif_jpeg|processed with vsco).*"
    r"|(?:\w+ ?[:=] *[-\d.(), ]*+;?\s*+){3}.*",
    re.IGNORECASE | re.DOTALL,
)
_BINARY = re.compile("[\0-\x08\x0e-\x1f\ufffd]")


class Captions:
    def __init__(self) -> None:
        self._notes: dict[Note, dict[str, None]] = defaultdict(dict)

    def add(self, note: Note, value: object) -> None:
        if isinstance(value, bytes):
            value = decode_as(value.rstrip(b"\0"), "utf-8")
        if not isinstance(value, str):
            return
        text = value.partition("\0")[0].replace("\r\n", "\n").strip()
        for it in text.split(";") if note is Note.KEYWORD else [text]:
            if not (_BINARY.search(it) or _BY_A_MACHINE.fullmatch(it[:300])):
                self._notes[note][it.strip()] = None

    def add_exif(self, tags: Mapping[int, Any]) -> None:
        for tag, note in _EXIF.items():
            value = tags.get(tag)  # which Pillow has read as Latin-1
            self.add(note, value.encode("latin-1", "replace") if isinstance(value, str) else value)
        for tag in filter(tags.__contains__, _OF_WINDOWS):
            self.add(_OF_WINDOWS[tag], bytes(tags[tag]).decode("utf-16-le", "replace"))
        if isinstance(comment := tags.get(_USER_COMMENT), bytes):
            coding, text = comment[:8], comment[8:]
            if coding.startswith(b"UNICODE"):  # in either byte order
                is_big = len(set(text[::2])) < len(set(text[1::2]))
                self.add(
                    Note.CAPTION, text.decode("utf-16-be" if is_big else "utf-16-le", "replace")
                )
            elif not text.strip(b"\0 ").count(0):
                self.add(Note.CAPTION, text)

    def add_iptc(self, records: Mapping[tuple[int, int], bytes | list[bytes]]) -> None:
        for number, note in _IPTC.items():
            values = records.get((2, number), [])
            for value in values if isinstance(values, list) else [values]:
                self.add(note, value)

    def add_xmp(self, packet: bytes) -> None:
        notes: list[Note | None] = [None]

        def start(tag: str, attributes: dict[str, str]) -> None:
            notes.append(_XMP.get(tag, notes[-1]))
            for key in attributes.keys() & _XMP.keys():
                self.add(_XMP[key], attributes[key])

        def characters(text: str) -> None:
            if note := notes[-1]:
                self.add(note, text)

        if any(name.encode() in packet for name in _XMP):  # most hold only settings
            parse(BytesIO(packet), start, lambda _: notes.pop(), characters)

    def document(self) -> Document:
        notes = self._notes
        # IPTC cuts a long caption, which XMP then has whole.
        texts = [*notes[Note.TITLE], *notes[Note.CAPTION]]
        texts = [
            it
            for it in dict.fromkeys(texts)
            if not any(it != other and other.startswith(it) for other in texts[:20])
        ]
        fields = {
            TITLE: next(iter(notes[Note.TITLE]), ""),
            AUTHOR: next(iter(notes[Note.AUTHOR]), ""),
            TAGS: ", ".join(notes[Note.KEYWORD]),
        }
        document = Document(
            [Section("\n".join([*texts, ", ".join(notes[Note.PLACE])]).strip())], fields
        )
        document.modified = next(filter(None, map(_time_of, notes[Note.TAKEN])), None)
        return document


def _time_of(text: str) -> float | None:
    """By the clock where it was taken, so that a search for that day finds it."""
    with suppress(ValueError, OverflowError):
        if found := _DATE.match(text):
            spelled = " ".join(found.groups("12")[:4]) + " " + " ".join(found.groups("00")[4:])
            return time.mktime(time.strptime(spelled, "%Y %m %d %H %M %S"))
    return None
