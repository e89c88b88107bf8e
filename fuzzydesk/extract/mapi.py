"""Outlook's messages: sets of numbered properties, in `.msg`, PST and winmail.dat alike.

The numbers are those of Microsoft's [MS-OXPROPS].
"""

import mimetypes
import re
import struct
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from email.header import Header
from email.message import EmailMessage
from email.utils import formatdate
from io import BytesIO

import compressed_rtf

from fuzzydesk.document import Document
from fuzzydesk.extract.code_pages import code_page_of, codec
from fuzzydesk.extract.errors import ExtractionError
from fuzzydesk.extract.html import parse_html
from fuzzydesk.extract.messages import HEADERS, message_document, message_name
from fuzzydesk.extract.rtf import parse_rtf
from fuzzydesk.extract.source import Member, Parts
from fuzzydesk.extract.text import decode
from fuzzydesk.schema import RECIPIENTS, SENDER, SUBJECT, TAGS, Field

CLASS, SUBJECT_LINE, SENT, BODY, SENDER_NAME, SENDER_ADDRESS = (
    0x1A,
    0x37,
    0x39,
    0x1000,
    0xC1A,
    0xC1F,
)
NAME, ATTACHED, SHORT_FILE_NAME, METHOD, CODE_PAGE = 0x3001, 0x3701, 0x3704, 0x3705, 0x3FFD
NARROW, WIDE, BINARY, OBJECT = 0x1E, 0x1F, 0x102, 0xD  # types
_RTF, _HTML, _FILE_NAME, _LOCALE, _SIZE = 0x1009, 0x1013, 0x3707, 0x3FF1, 0xE08
_CONTENT_ID, _TRANSPORT_HEADERS, _SHOWN_RECIPIENTS = 0x3712, 0x7D, (0xE04, 0xE03)
_DATES = (SENT, 0xE06, 0x3007)  # or else delivered, or created
_SENDER_NAMES = (0x42, SENDER_NAME)  # for whom it was sent, and by whom
_SENDER_ADDRESSES = (0x5D02, 0x65, 0x5D01, SENDER_ADDRESS)
_ADDRESSES = (0x39FE, 0x3003)
FIRST_NAMED = 0x8000  # from here on, each file gives out the numbers itself
# A contact's names, numbers and places; its postal and mail addresses; an appointment's place.
_DETAILS = (*range(0x3A02, 0x3A70), 0x801A, 0x801B, 0x801C, 0x8083, 0x8093, 0x80A3, 0x8062, 0x8208)
_HAS_DETAILS = re.compile(r"IPM\.(?:Contact|Appointment|Task|Schedule)", re.IGNORECASE)
_FROM_HEADER = re.compile(r"^From:(?:.|\n[ \t])*?([\w.+-]+@[\w.-]+)", re.IGNORECASE | re.MULTILINE)
_SECONDS_FROM_1601 = 11_644_473_600


class Narrow(bytes):
    """Text in the message's own encoding."""


Properties = dict[int, str | bytes | int]


def value_of(kind: int, data: bytes) -> str | bytes | int:
    if kind == WIDE:
        return data.decode("utf-16-le", "replace")
    if kind == NARROW:
        return Narrow(data)
    return data if kind in (BINARY, OBJECT) or len(data) > 8 else int.from_bytes(data, "little")


@dataclass(slots=True)
class Attachment:
    properties: Properties
    content: Callable[[], "bytes | Message"]


class Message:
    def __init__(
        self,
        properties: Properties,
        recipients: Iterable[Properties],
        attachments: Sequence[Attachment],
        outer_code_page: int = 1252,
        folder: str = "",
    ) -> None:
        self._own, self._recipients, self._attachments = properties, list(recipients), attachments
        self._folder = folder
        self._encoding = codec(code_page(properties, outer_code_page))

    @property
    def kind(self) -> str:
        """Its message class, such as "IPM.Note" or "IPM.Contact"."""
        return self._text(CLASS)

    @property
    def is_secured(self) -> bool:
        """Signed or encrypted. Its one attachment is then its whole content, in MIME."""
        return len(self._attachments) == 1 and ".smime" in self.kind.lower()

    def parts(self) -> Parts:
        yield self._document(self.body())
        yield from self.members()

    def as_member(self) -> Member:
        """It is no file of its own, so one is written when it is opened."""
        name, parts = message_name(self._subject()), None if self.is_secured else self.parts
        size = self._number(_SIZE) & 0xFFFFFFFF
        return Member(name, lambda: BytesIO(self.as_mail()), size, self._date(), parts=parts)

    def body(self) -> str:
        text = self._text(BODY)
        if not text.strip() and (html := self._html()):
            text = parse_html(html).text
        elif not text.strip() and isinstance(packed := self._own.get(_RTF), bytes) and packed:
            text = parse_rtf(compressed_rtf.decompress(packed)).text
        return "\n".join([*self._details(), text])

    def members(self) -> Iterator[Member]:
        for attachment in self._attachments:
            name = self._name_of(attachment)
            try:
                content = attachment.content()
            except (ExtractionError, OSError, ValueError) as error:
                yield Member.failing(name, error)
                continue
            yield content.as_member() if isinstance(content, Message) else Member.of(name, content)

    def as_mail(self) -> bytes:
        mail, fields = EmailMessage(), self._document("").fields
        for field, (name, *_) in HEADERS.items():
            if value := fields.get(field, "").replace("\n", ", "):
                mail.set_raw(name, _header(value, name))
        if date := self._date():
            mail["Date"] = formatdate(date)
        if self.is_secured and isinstance(content := self._attachments[0].content(), bytes):
            mail.set_content(content, "application", "pkcs7-mime", filename="smime.p7m")
            return mail.as_bytes()
        mail.set_content(self.body())
        if html := self._html():
            mail.add_alternative(html, "html")
        for attachment, member in zip(self._attachments, self.members(), strict=True):
            with suppress(ExtractionError, OSError, ValueError):
                kind = mimetypes.guess_type(member.name)[0] or ""
                kind = kind if kind.startswith("image/") else "application/octet-stream"
                link = self._text(_CONTENT_ID, attachment.properties)
                data, cid = (
                    member.open().read(),
                    f"<{link}>" if link.isprintable() and link else None,
                )
                mail.add_attachment(data, *kind.split("/"), filename=member.name, cid=cid)
        return mail.as_bytes()

    def _document(self, body: str) -> Document:
        people = [self._person(it, (NAME,), _ADDRESSES) for it in self._recipients]
        headers: dict[Field, list[str]] = {
            SUBJECT: [self._subject()],
            SENDER: [self._person(self._own, _SENDER_NAMES, _SENDER_ADDRESSES)],
            RECIPIENTS: people or [self._text(key) for key in _SHOWN_RECIPIENTS],
            TAGS: [self._folder],
        }
        document = message_document(headers, body)
        document.modified = self._date()
        return document

    def _person(self, of: Properties, names: Sequence[int], addresses: Sequence[int]) -> str:
        name = next(filter(None, (self._text(key, of) for key in names)), "")
        found = [self._text(key, of) for key in addresses]
        found += _FROM_HEADER.findall(self._text(_TRANSPORT_HEADERS, of))
        address = next((it for it in found if "@" in it and not it.startswith("/")), "")
        return (
            f"{name} <{address}>"
            if address and name.strip("'") not in ("", address)
            else name or address
        )

    def _details(self) -> Iterable[str]:
        """A contact's numbers and addresses, or the place of an appointment."""
        if not _HAS_DETAILS.match(self.kind):
            return []
        return dict.fromkeys(it for it in map(self._text, _DETAILS) if it[:1] not in ("", "/"))

    def _subject(self) -> str:
        stored = self._text(SUBJECT_LINE) or self._text(NAME)
        skipped = 2 if stored.startswith("\1") else 0  # a PST puts the length of "Re: " first
        return " ".join(stored[skipped:].split())

    def _html(self) -> str:
        html = self._own.get(_HTML)
        return decode(html) if type(html) is bytes and html else self._text(_HTML)

    def _date(self) -> float | None:
        ticks = next(filter(None, map(self._number, _DATES)), 0)
        return ticks / 1e7 - _SECONDS_FROM_1601 if 0 < ticks < 2e17 else None

    def _name_of(self, attachment: Attachment) -> str:
        names = (
            self._text(key, attachment.properties) for key in (_FILE_NAME, SHORT_FILE_NAME, NAME)
        )
        return " ".join(next(filter(None, names), "attachment").replace("/", "∕").split())

    def _number(self, key: int) -> int:
        return value if isinstance(value := self._own.get(key), int) else 0

    def _text(self, key: int, of: Properties | None = None) -> str:
        value = (self._own if of is None else of).get(key)
        if isinstance(value, Narrow):
            value = value.decode(self._encoding, "replace")
        return value.rstrip("\0") if isinstance(value, str) else ""


def lasting_numbers(table: bytes) -> dict[int, int]:
    """From the numbers that a file has given to named properties, to Microsoft's for them."""
    rows = struct.iter_unpack("<IHH", table[: len(table) // 8 * 8])
    return {
        FIRST_NAMED + own: lasting
        for lasting, flags, own in rows
        if not flags & 1 and lasting >= FIRST_NAMED
    }


def renumbered(properties: Properties, numbers: dict[int, int]) -> Properties:
    return {
        numbers.get(key, key): it
        for key, it in properties.items()
        if key < FIRST_NAMED or key in numbers
    }


def code_page(message: Properties, default: int) -> int:
    number, place = message.get(CODE_PAGE), message.get(_LOCALE)
    if isinstance(number, int) and number & 0xFFFF:
        return number & 0xFFFF
    return code_page_of(place) if isinstance(place, int) else default


def ticks_of(timestamp: float) -> int:
    return int((timestamp + _SECONDS_FROM_1601) * 1e7)


def _header(value: str, name: str) -> str:
    """Word by word, so that a mail program still finds the addresses in it."""
    header = Header(header_name=name)
    for word in value.split():
        header.append(word, "us-ascii" if word.isascii() and word.isprintable() else "utf-8")
    return header.encode()
