"""Outlook's `.msg` files. The property numbers are those of Microsoft's [MS-OXPROPS]."""

import locale
import struct
from collections.abc import Iterator
from email.header import Header
from email.message import EmailMessage

import compressed_rtf
from olefile import OleFileIO

from fuzzydesk.document import Document
from fuzzydesk.extract.html import parse_html
from fuzzydesk.extract.mail import HEADERS, message_document, message_name
from fuzzydesk.extract.office_records import codec
from fuzzydesk.extract.rtf import parse_rtf
from fuzzydesk.extract.source import Member, Parts
from fuzzydesk.extract.text import decode
from fuzzydesk.schema import RECIPIENTS, SENDER, SUBJECT

PROPERTIES = "__properties_version1.0"

_SUBJECT, _SENDER, _SENDER_ADDRESS, _BODY, _RTF, _HTML = 0x37, 0xC1A, 0xC1F, 0x1000, 0x1009, 0x1013
_NAME, _ADDRESS, _MAIL_ADDRESS = 0x3001, 0x3003, 0x39FE
_ATTACHED, _SHORT_FILE_NAME, _FILE_NAME = 0x3701, 0x3704, 0x3707
_SENT, _LOCALE, _CODE_PAGE = 0x39, 0x3FF1, 0x3FFD
_NARROW, _WIDE, _BINARY, _OBJECT = 0x1E, 0x1F, 0x102, 0xD
_SECONDS_FROM_1601 = 11_644_473_600
_LANGUAGES = {
    874: "th",
    932: "ja",
    936: "zh_CN zh_SG",
    949: "ko",
    950: "zh_TW zh_HK",
    1250: "cs hr hu pl ro sk sl sq",
    1251: "be bg kk mk ru uk",
    1253: "el",
    1254: "tr",
    1255: "he",
    1256: "ar fa ur",
    1257: "et lt lv",
}


def read_message(file: OleFileIO) -> Parts:
    message = _Storage(file, "", header_size=32)
    yield message.document()
    yield from message.attachments()


class _Storage:
    """A message, or one of its recipients or attachments."""

    def __init__(self, file: OleFileIO, prefix: str, header_size: int, encoding: str = "") -> None:
        self._file, self._prefix = file, prefix
        table = self._stream(PROPERTIES)[header_size:]
        rows = struct.iter_unpack("<HHIQ", table[: len(table) // 16 * 16])
        self._numbers = {key: value for _, key, _, value in rows}
        self._encoding = encoding or self._own_encoding()

    def document(self) -> Document:
        people = (
            f"{person.text(_NAME)} {person.text(_MAIL_ADDRESS) or person.text(_ADDRESS)}"
            for person in self._children("__recip")
        )
        sender = f"{self.text(_SENDER)} {self.text(_SENDER_ADDRESS)}".strip()
        headers = {SUBJECT: [self.text(_SUBJECT)], SENDER: [sender], RECIPIENTS: list(people)}
        document = message_document(headers, self._body())
        if sent := self._numbers.get(_SENT):
            document.modified = sent / 1e7 - _SECONDS_FROM_1601
        return document

    def attachments(self) -> Iterator[Member]:
        for child in self._children("__attach"):
            inner = f"{child._prefix}{_stream_name(_ATTACHED, _OBJECT)}/"
            if self._file.exists(inner + PROPERTIES):
                yield _Storage(self._file, inner, 24, self._encoding).as_mail()
            else:
                name = child.text(_FILE_NAME) or child.text(_SHORT_FILE_NAME)
                yield Member.of(name, child._stream(_stream_name(_ATTACHED, _BINARY)))

    def as_mail(self) -> Member:
        """A message inside another is no file of its own, so it is written out as one."""
        document, mail = self.document(), EmailMessage()
        for field, (name, *_) in HEADERS.items():
            if value := " ".join(document.fields.get(field, "").split()):
                mail.set_raw(name, Header(value, "utf-8").encode())
        mail.set_content(document.text)
        for member in self.attachments():
            data = member.open().read()
            mail.add_attachment(data, "application", "octet-stream", filename=member.name)
        return Member.of(message_name(document.title), mail.as_bytes(), document.modified)

    def text(self, key: int) -> str:
        wide = self._stream(_stream_name(key, _WIDE)).decode("utf-16-le", "replace")
        narrow = self._stream(_stream_name(key, _NARROW)).decode(self._encoding, "replace")
        return (wide or narrow).rstrip("\0")

    def _body(self) -> str:
        if (plain := self.text(_BODY)).strip():
            return plain
        if html := self.text(_HTML) or decode(self._stream(_stream_name(_HTML, _BINARY))):
            return parse_html(html).text
        packed = self._stream(_stream_name(_RTF, _BINARY))
        return parse_rtf(compressed_rtf.decompress(packed)).text if packed else ""

    def _own_encoding(self) -> str:
        if code_page := self._numbers.get(_CODE_PAGE, 0) & 0xFFFF:
            return codec(code_page)
        place = locale.windows_locale.get(self._numbers.get(_LOCALE, 0) & 0xFFFF, "")
        pages = (
            page for page, names in _LANGUAGES.items() if place.startswith(tuple(names.split()))
        )
        return codec(next(pages, 1252))

    def _children(self, kind: str) -> Iterator["_Storage"]:
        for *above, name in self._file.listdir(streams=False, storages=True):
            if name.startswith(kind) and "".join(f"{step}/" for step in above) == self._prefix:
                yield _Storage(self._file, f"{self._prefix}{name}/", 8, self._encoding)

    def _stream(self, name: str) -> bytes:
        path = self._prefix + name
        return self._file.openstream(path).read() if self._file.exists(path) else b""


def _stream_name(key: int, kind: int) -> str:
    return f"__substg1.0_{key:04X}{kind:04X}"
