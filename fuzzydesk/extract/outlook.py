"""Single messages of Outlook: `.msg` files, as in Microsoft's [MS-OXMSG], and winmail.dat."""

import re
import struct
from collections import defaultdict
from functools import partial
from io import BytesIO

from olefile import OleFileIO

from fuzzydesk.extract import mapi, tnef
from fuzzydesk.extract.formats import MESSAGE_STREAM
from fuzzydesk.extract.mail import parts_of_mail
from fuzzydesk.extract.ole_writing import compound, content_of
from fuzzydesk.extract.source import Parts, Source

_NAMES = ("__nameid_version1.0",), "__substg1.0_00030102"
_VALUE = re.compile(r"__substg1\.0_([0-9A-F]{4})([0-9A-F]{4})")
_INNER_MESSAGE = f"__substg1.0_{mapi.ATTACHED:04X}{mapi.OBJECT:04X}"

_Path = tuple[str, ...]


def read_message(_: Source, __: bytes, file: OleFileIO) -> Parts:
    return _parts(_Storages(file).message((), header_size=32))


def read_winmail(source: Source) -> Parts:
    return _parts(tnef.parse(source.stream.read()))


def _parts(message: mapi.Message) -> Parts:
    if message.is_secured:
        data = message.as_mail()
        return parts_of_mail(BytesIO(data), len(data))
    return message.parts()


class _Storages:
    """A storage holds a message, or one of its recipients or attachments."""

    def __init__(self, file: OleFileIO) -> None:
        self._file = file
        self._children: dict[_Path, list[str]] = defaultdict(list)
        for *above, name in file.listdir(streams=True, storages=True):
            self._children[tuple(above)].append(name)
        self._numbers = mapi.lasting_numbers(self._stream(*_NAMES))

    def message(self, path: _Path, header_size: int, code_page: int = 1252) -> mapi.Message:
        own = mapi.renumbered(self._properties(path, header_size), self._numbers)
        code_page = mapi.code_page(own, code_page)
        below = [(name, (*path, name)) for name in self._children[path]]
        recipients = [self._properties(it, 8) for name, it in below if name.startswith("__recip")]
        attachments = [
            mapi.Attachment(self._properties(it, 8), partial(self._content, it, code_page))
            for name, it in below
            if name.startswith("__attach")
        ]
        return mapi.Message(own, recipients, attachments, code_page)

    def _content(self, path: _Path, code_page: int) -> bytes | mapi.Message:
        if MESSAGE_STREAM in self._children[inner := (*path, _INNER_MESSAGE)]:
            return self.message(inner, 24, code_page)
        if self._children[inner]:  # an object
            return compound(content_of(self._file, inner))
        return self._stream(path, f"__substg1.0_{mapi.ATTACHED:04X}{mapi.BINARY:04X}")

    def _properties(self, path: _Path, header_size: int) -> mapi.Properties:
        table = self._stream(path, MESSAGE_STREAM)[header_size:]
        rows = struct.iter_unpack("<HHIQ", table[: len(table) // 16 * 16])
        found: mapi.Properties = {key: value for _, key, _, value in rows}
        for named in filter(None, map(_VALUE.fullmatch, self._children[path])):
            key, kind = int(named[1], 16), int(named[2], 16)
            if key != mapi.ATTACHED and kind in (mapi.NARROW, mapi.WIDE, mapi.BINARY):
                found[key] = mapi.value_of(kind, self._stream(path, named[0]))
        return found

    def _stream(self, path: _Path, name: str) -> bytes:
        return self._file.openstream([*path, name]).read() if name in self._children[path] else b""
