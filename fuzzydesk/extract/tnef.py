"""winmail.dat, in which Outlook sends a message's properties, as in Microsoft's [MS-OXTNEF]."""

import struct
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from functools import partial
from io import BytesIO

from fuzzydesk.extract import mapi
from fuzzydesk.extract.formats import START_OF_WINMAIL

_OF_ATTACHMENT = 2
_NEW_ATTACHMENT, _PROPERTIES, _RECIPIENTS, _SENT = 0x9002, (0x9003, 0x9005), 0x9004, 0x8005
_CODE_PAGE, _DATA, _FROM = 0x9007, 0x800F, 0x8000
# Attributes of the first mail programs for Windows, and the properties that replaced them.
_TEXTS = {
    0x8004: mapi.SUBJECT_LINE,
    0x8008: mapi.CLASS,
    0x800C: mapi.BODY,
    0x8010: mapi.SHORT_FILE_NAME,
}
_SIZES = {2: 4, 3: 4, 4: 4, 5: 8, 6: 8, 7: 8, 0xA: 4, 0xB: 4, 0x14: 8, 0x40: 8, 0x48: 16}
_LIST, _GUID = 0x1000, 16


def parse(data: bytes) -> mapi.Message:
    own: mapi.Properties = {}
    files: list[mapi.Properties] = []
    recipients: list[mapi.Properties] = []
    attributes, is_whole = _attributes(data)
    for level, kind, value in attributes:
        if kind == _NEW_ATTACHMENT:
            files.append({})
        target, stream = files[-1] if level == _OF_ATTACHMENT and files else own, BytesIO(value)
        if kind in _PROPERTIES:
            target.update(_properties(stream))
        elif kind in _TEXTS:
            target.setdefault(_TEXTS[kind], mapi.Narrow(value))
        elif kind == _DATA:
            target[mapi.ATTACHED] = value
        elif kind == _RECIPIENTS:
            recipients += (dict(_properties(stream)) for _ in range(_number(stream)))
        elif kind == _CODE_PAGE:
            own[mapi.CODE_PAGE] = _number(stream)
        elif kind == _FROM:
            name, _, address = value[8:].partition(b"\0")
            own.setdefault(mapi.SENDER_NAME, mapi.Narrow(name))
            own.setdefault(mapi.SENDER_ADDRESS, mapi.Narrow(address.partition(b":")[2]))
        elif kind == _SENT:
            with suppress(ValueError, OverflowError, OSError):
                sent = datetime(*struct.unpack_from("<6H", value))
                own.setdefault(mapi.SENT, mapi.ticks_of(sent.timestamp()))
    attachments = [mapi.Attachment(it, partial(_content, it)) for it in files]
    if not is_whole:
        attachments.append(mapi.Attachment({mapi.NAME: "winmail.dat"}, _cut_off))
    return mapi.Message(own, recipients, attachments)


def _attributes(data: bytes) -> tuple[list[tuple[int, int, bytes]], bool]:
    """And whether that is all of them."""
    stream, found = BytesIO(data), list[tuple[int, int, bytes]]()
    stream.seek(len(START_OF_WINMAIL) + 2)
    while len(header := stream.read(9)) == 9:  # mail programs leave a line end after the last
        level, kind, _, size = struct.unpack("<BHHI", header)
        if stream.tell() + size + 2 > len(data):
            return found, False
        found.append((level, kind, stream.read(size + 2)[:-2]))
    return found, True


def _cut_off() -> bytes:
    raise ValueError("cut off")


def _properties(stream: BytesIO) -> Iterator[tuple[int, str | bytes | int]]:
    for _ in range(_number(stream)):
        kind, key = struct.unpack("<HH", _exactly(stream, 4))
        if key >= mapi.FIRST_NAMED:  # it is known by a name, or by a lasting number
            _exactly(stream, _GUID)
            lasting = _counted(stream) if _number(stream) else _number(stream)
            key = lasting if isinstance(lasting, int) and lasting >= mapi.FIRST_NAMED else 0
        size = _SIZES.get(kind & ~_LIST)
        for _ in range(_number(stream) if kind & _LIST or not size else 1):
            data = _exactly(stream, size) if size else _counted(stream)
            yield key, mapi.value_of(kind & ~_LIST, data[_GUID:] if kind == mapi.OBJECT else data)


def _content(attachment: mapi.Properties) -> bytes | mapi.Message:
    data = attachment.get(mapi.ATTACHED)
    if not isinstance(data, bytes):
        return b""
    return parse(data) if data.startswith(START_OF_WINMAIL) else data


def _counted(stream: BytesIO) -> bytes:
    data = _exactly(stream, _number(stream))
    stream.read(-len(data) % 4)
    return data


def _number(stream: BytesIO) -> int:
    return int.from_bytes(_exactly(stream, 4), "little")


def _exactly(stream: BytesIO, size: int) -> bytes:
    if len(data := stream.read(size)) < size:
        raise ValueError("cut off")
    return data
