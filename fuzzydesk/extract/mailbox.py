"""MBOX files, a message at a time. The standard `mailbox` would open them for writing."""

import email
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from io import BytesIO
from typing import IO

from fuzzydesk.extract.limits import MAX_LOADED, too_large
from fuzzydesk.extract.mail import header, message_name
from fuzzydesk.extract.source import Member, Source

_SEPARATOR = re.compile(rb"(?:\xef\xbb\xbf)?From (?:.*\d\d?:\d\d.*|-? *\r?)$")
_QUOTED_SEPARATOR = re.compile(rb"\n>(?=>*From )")
_END_OF_HEADERS = re.compile(rb"\n\r?\n")
_DELETED_IN_THUNDERBIRD = re.compile(rb"^X-Mozilla-Status: ...[89a-f]", re.I | re.M)
_MAX_LINE = 1 << 20


def read_mailbox(source: Source) -> Iterator[Member]:
    for data in _messages(source.stream):
        end = _END_OF_HEADERS.search(data)
        headers = data[: end.start()] if end else data
        if data.strip() and not _DELETED_IN_THUNDERBIRD.search(headers):
            subject = ""
            with suppress(Exception):  # reading the message will tell, and cost only itself
                subject = header(email.message_from_bytes(headers), "Subject")
            yield Member.of(message_name(subject), _QUOTED_SEPARATOR.sub(b"\n", data))


def _messages(stream: IO[bytes]) -> Iterator[bytes]:
    message = BytesIO()
    for line in iter(partial(stream.readline, _MAX_LINE), b""):
        if b"From " in line[:8] and _SEPARATOR.match(line):
            yield message.getvalue()
            message = BytesIO()
        elif message.write(line) + message.tell() > MAX_LOADED:
            raise too_large("One of its messages has", MAX_LOADED)
    yield message.getvalue()
