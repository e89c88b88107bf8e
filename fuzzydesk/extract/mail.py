"""One mail message in MIME, with its headers and attachments."""

import binascii
import mimetypes
import re
from collections.abc import Iterator
from contextlib import suppress
from email import feedparser
from email.message import Message
from email.parser import BytesFeedParser
from email.utils import parsedate_to_datetime
from io import BytesIO
from typing import IO

from fuzzydesk.document import Problem, Reason
from fuzzydesk.extract import formats
from fuzzydesk.extract.errors import ExtractionError
from fuzzydesk.extract.html import parse_html
from fuzzydesk.extract.messages import HEADERS, message_document, message_name
from fuzzydesk.extract.source import Member, Parts, Source
from fuzzydesk.extract.text import decode, decode_as

_APPLE_MAIL = re.compile(rb"(\d{1,12}) *\n")
_SECURED = ("application/pkcs7-mime", "application/x-pkcs7-mime")
_FORWARDED = ("message/rfc822", "message/global")
_CODINGS = ("base64", "quoted-printable")
_ENCRYPTED = Problem(Reason.ENCRYPTED, "The message is encrypted.")
_PGP_MESSAGE = "-----BEGIN PGP MESSAGE"
_WORD = re.compile(r"\w+")
# Neighbours in one character set are taken together: a letter may be cut between them.
_ENCODED_WORDS = re.compile(
    r"=\?([^?\s*]+)[^?\s]*\?[bq]\?[^?]*\?=(?: ?=\?\1\?[bq]\?[^?]*\?=)*(?: (?==\?))?", re.I
)
_ENCODED_TEXT = re.compile(r"=\?[^?]+\?([bq])\?([^?]*)\?=", re.I)
_PIECE = 1 << 16
_STEP = 1 << 13


class _LastLineEnd:
    """In place of a pattern with which the parser goes through all of each part to find that."""

    _PATTERN = re.compile(r"(\r\n|\r|\n)\Z")

    def search(self, text: str) -> re.Match[str] | None:
        return self._PATTERN.search(text, max(len(text) - 2, 0))


feedparser.NLCRE_eol = _LastLineEnd()  # type: ignore[attr-defined]


def read_mail(source: Source) -> Parts:
    return parts_of_mail(source.stream, source.size)


def parts_of_mail(stream: IO[bytes], size: int) -> Parts:
    message, content = _parse(stream, size), _Content()
    present = {name.lower() for name in message}
    headers = {
        field: [header(message, it) for it in names if it.lower() in present]
        for field, names in HEADERS.items()
    }
    body = "\n\n".join(content.texts(message))
    encrypted = content.is_encrypted or body.startswith(_PGP_MESSAGE)
    document = message_document(headers, "" if body.startswith(_PGP_MESSAGE) else body)
    with suppress(ValueError, TypeError, OverflowError):
        document.modified = parsedate_to_datetime(header(message, "Date")).timestamp()
    if encrypted:
        document.problem = _ENCRYPTED
    yield document
    yield from content.attachments


class _Part(Message):
    def get_content_maintype(self) -> str:
        """Some programs encode a forwarded message. The parser must not read the code as one."""
        kind = super().get_content_maintype()
        is_encoded = (
            kind == "message" and header(self, "Content-Transfer-Encoding").lower() in _CODINGS
        )
        return "application" if is_encoded else kind


def _parse(stream: IO[bytes], size: int) -> Message:
    """In pieces: given all at once, the parser takes nine times the message's size."""
    start = stream.read(_STEP)
    if length := _APPLE_MAIL.match(start):
        start, size = start[length.end() :], int(length[1])
    parser, piece = BytesFeedParser(_Part), start.removeprefix(b"\xef\xbb\xbf")
    while piece and size > 0:
        _feed(parser, piece[:size])
        piece, size = stream.read(_STEP), size - len(piece)
    return parser.close()


def _feed(parser: "BytesFeedParser[_Part]", piece: bytes) -> None:
    """The parser looks at each line in Python, so the lines of an attachment go in as one."""
    first, last = piece.find(b"\n") + 1, piece.rfind(b"\n") + 1
    if first == last or any(map(piece.__contains__, b"-: \t")):  # as boundaries and headers have
        parser.feed(piece)
        return
    parser.feed(piece[:first])
    parser._input._lines.append(piece[first:last].decode("ascii", "surrogateescape"))  # type: ignore[attr-defined]
    parser.feed(piece[last:])


def header(message: Message, name: str) -> str:
    name = name.lower()
    values = [value for key, value in message.raw_items() if key.lower() == name]
    return decoded_words(", ".join(values)) if values else ""


def decoded_words(value: str) -> str:
    if not value.isascii() and re.search("[\udc80-\udcff]", value):  # raw bytes, against the rules
        value = decode(value.encode("utf-8", "surrogateescape"))
    value = " ".join(value.split())
    return _ENCODED_WORDS.sub(_decoded_run, value) if "=?" in value else value


def _decoded_run(run: re.Match[str]) -> str:
    with suppress(ValueError, ExtractionError):
        pieces = (
            binascii.a2b_base64(f"{text}==") if kind in "bB" else binascii.a2b_qp(text, header=True)
            for kind, text in _ENCODED_TEXT.findall(run[0])
        )
        return decode_as(b"".join(pieces), run[1].lower())
    return run[0]


class _Content:
    """Sorts a message's parts into its text and its attachments."""

    def __init__(self) -> None:
        self.attachments: list[Member] = []
        self.is_encrypted = False

    def texts(self, part: Message) -> Iterator[str]:
        kind, payload = part.get_content_type(), part.get_payload()
        if not isinstance(payload, list):
            if isinstance(data := part.get_payload(decode=True), bytes) and data:
                yield from self._leaf(part, data)
            return
        children = [child for child in payload if isinstance(child, Message)]
        if kind in _FORWARDED:
            self.attachments += (_forwarded(child.as_bytes()) for child in children)
        elif kind == "multipart/encrypted":
            self.is_encrypted = True
        else:
            texts = ["\n\n".join(self.texts(child)) for child in children]
            yield from _distinct(texts) if kind == "multipart/alternative" else texts

    def _leaf(self, part: Message, data: bytes) -> Iterator[str]:
        kind, name = part.get_content_type(), _file_name(part)
        is_body = kind in ("text/plain", "text/html") or kind.startswith("multipart/")
        if is_body and not name and part.get_content_disposition() != "attachment":
            text = decode_as(data, part.get_content_charset())
            yield parse_html(text).text if kind == "text/html" else _unwrapped(text, part)
        elif kind in _FORWARDED:
            self.attachments.append(_forwarded(data))
        elif (inner := self._inside(kind, name, data)) is not None:
            yield from inner
        elif not _is_decoration(part, name):
            name = name.replace("/", "∕") or "attachment" + (mimetypes.guess_extension(kind) or "")
            self.attachments.append(Member.of(name, data))

    def _inside(self, kind: str, name: str, data: bytes) -> list[str] | None:
        """The text of a part that only wraps the message: a signature, or Outlook's winmail.dat."""
        with suppress(Exception):  # it is then attached, and its own reading names the fault
            if data.startswith(formats.START_OF_WINMAIL):
                message = formats.load("tnef.parse")(data)
                body, attachments = message.body(), list(message.members())
                self.attachments += attachments
                return [body]
            if name.lower() == "smime.p7m" or (kind in _SECURED and not name):
                signed = formats.load("smime.signed_content")(data)
                self.is_encrypted |= signed is None
                return list(self.texts(_parse(BytesIO(signed), len(signed)))) if signed else []
        return None


def _forwarded(data: bytes) -> Member:
    headers = _parse(BytesIO(data), min(len(data), _PIECE))
    return Member.of(message_name(header(headers, "Subject")), data)


def _unwrapped(text: str, part: Message) -> str:
    """Joins the lines of `format=flowed`, which may be broken inside a word (RFC 3676)."""
    if "flowed" not in header(part, "Content-Type").lower():
        return text
    deletes_space = str(part.get_param("delsp")).lower() == "yes"
    pieces, open_quote = [], None
    for line in text.replace("\r\n", "\n").split("\n"):
        marks = len(line) - len(line.lstrip(">"))
        quote, words = line[:marks], line[marks:].removeprefix(" ")
        if quote != open_quote:
            pieces.append(f"\n{quote} " if quote else "\n")
        flows = words.endswith(" ") and words != "-- "
        pieces.append(words[:-1] if flows and deletes_space else words)
        open_quote = quote if flows else None
    return "".join(pieces)[1:]


def _is_decoration(part: Message, name: str) -> bool:
    kind = part.get_content_type()
    return kind.endswith("-signature") or (not name and kind.startswith(("image/", "text/css")))


def _file_name(part: Message) -> str:
    headers = header(part, "Content-Disposition") + header(part, "Content-Type")
    if "name" not in headers.lower():  # parsing their parameters is slow
        return ""
    name = part.get_filename("")
    if "\ufffd" in name:  # raw bytes, which that call has replaced
        raw = re.search(r'name="([^"]*)"', headers)
        name = raw[1] if raw else name
    return decoded_words(name)


def _distinct(alternatives: list[str]) -> Iterator[str]:
    """The richest version, and the lines of the others that have a word it lacks."""
    seen: set[str] = set()
    for text in reversed(alternatives):
        lines = (line for line in text.split("\n") if not seen.issuperset(_WORD.findall(line)))
        yield "\n".join(lines) if seen else text
        seen.update(_WORD.findall(text))
