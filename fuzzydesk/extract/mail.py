"""One mail message, with its headers and attachments."""

import mimetypes
import re
from collections.abc import Iterator
from contextlib import suppress
from email import policy
from email.message import Message
from email.parser import BytesFeedParser
from email.utils import parsedate_to_datetime
from typing import IO

from fuzzydesk.document import Document, Problem, Reason, Section
from fuzzydesk.extract.html import parse_html
from fuzzydesk.extract.source import Member, Parts, Source
from fuzzydesk.extract.text import decode, decode_as
from fuzzydesk.schema import MAILING_LIST, RECIPIENTS, REPLY_TO, SENDER, SUBJECT, TAGS, TITLE, Field

HEADERS = {
    SUBJECT: ["Subject"],
    SENDER: ["From"],
    RECIPIENTS: ["To", "Cc", "Bcc"],
    REPLY_TO: ["Reply-To"],
    MAILING_LIST: ["List-Id"],
    TAGS: ["X-Gmail-Labels", "Keywords"],
}
_APPLE_MAIL = re.compile(rb"(\d{1,12}) *\n")
_ENCRYPTED = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")
_PGP_MESSAGE = "-----BEGIN PGP MESSAGE"
_WORD = re.compile(r"\w+")
_MAX_NAME = 120
_PIECE = 1 << 16


def read_mail(source: Source) -> Parts:
    message = _parse(source.stream, source.size)
    attachments: list[Member] = []
    present = {name.lower() for name in message}
    headers = {
        field: [header(message, it) for it in names if it.lower() in present]
        for field, names in HEADERS.items()
    }
    body = "\n\n".join(_body(message, attachments))
    encrypted = message.get_content_type() in _ENCRYPTED or body.startswith(_PGP_MESSAGE)
    document = message_document(headers, "" if encrypted else body)
    with suppress(ValueError, TypeError, OverflowError):
        document.modified = parsedate_to_datetime(header(message, "Date")).timestamp()
    if encrypted:
        document.problem = Problem(Reason.ENCRYPTED, "The message is encrypted.")
    yield document
    yield from attachments


def _parse(stream: IO[bytes], size: int) -> Message:
    """In pieces: given all at once, the parser takes nine times the message's size."""
    start = stream.read(_PIECE)
    if length := _APPLE_MAIL.match(start):
        start, size = start[length.end() :], int(length[1])
    parser, piece = BytesFeedParser(), start.removeprefix(b"\xef\xbb\xbf")
    while piece and size > 0:
        parser.feed(piece[:size])
        piece, size = stream.read(_PIECE), size - len(piece)
    return parser.close()


def message_document(headers: dict[Field, list[str]], body: str) -> Document:
    fields = {field: "\n".join(filter(None, values)) for field, values in headers.items()}
    return Document([Section(body.replace("\r\n", "\n"))], {TITLE: fields[SUBJECT], **fields})


def message_name(subject: str, extension: str = "eml") -> str:
    return f"{subject.replace('/', '∕')[:_MAX_NAME].strip(' .') or '(no subject)'}.{extension}"


def header(message: Message, name: str) -> str:
    name = name.lower()
    values = [value for key, value in message.raw_items() if key.lower() == name]
    return decoded_words(", ".join(values)) if values else ""


def decoded_words(value: str) -> str:
    if not value.isascii() and re.search("[\udc80-\udcff]", value):  # raw bytes, against the rules
        value = decode(value.encode("utf-8", "surrogateescape"))
    value = " ".join(value.split())
    # The modern header parser is thorough, and too slow for every header of a large mailbox.
    return str(policy.default.header_factory("subject", value)) if "=?" in value else value


def _body(part: Message, attachments: list[Member]) -> Iterator[str]:
    kind, payload = part.get_content_type(), part.get_payload()
    if isinstance(payload, list):
        children = [child for child in payload if isinstance(child, Message)]
        if kind == "message/rfc822":
            attachments += (
                Member.of(message_name(header(child, "Subject")), child.as_bytes())
                for child in children
            )
            return
        texts = ["\n\n".join(_body(child, attachments)) for child in children]
        yield from _distinct(texts) if kind == "multipart/alternative" else texts
        return
    data = part.get_payload(decode=True)
    if not isinstance(data, bytes) or not data:
        return
    name = _file_name(part)
    is_body = kind in ("text/plain", "text/html") or kind.startswith("multipart/")
    if is_body and not name and part.get_content_disposition() != "attachment":
        text = decode_as(data, part.get_content_charset())
        yield parse_html(text).text if kind == "text/html" else text
    elif not _is_decoration(part, name):
        name = name.replace("/", "∕") or "attachment" + (mimetypes.guess_extension(kind) or "")
        attachments.append(Member.of(name, data))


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
