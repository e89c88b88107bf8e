"""Files that were put into a document as objects, as in Microsoft's [MS-OLEDS]."""

import ntpath
import struct
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from io import BytesIO
from typing import Any

from olefile import OleFileIO

from fuzzydesk.extract import unread_formats
from fuzzydesk.extract.formats import MESSAGE_STREAM, OFFICE_STREAMS
from fuzzydesk.extract.ole_writing import SIGNATURE, compound, content_of
from fuzzydesk.extract.source import Member
from fuzzydesk.extract.text import decode_as

_NATIVE = "\x01Ole10Native"
_WHOLE_FILES = ("CONTENTS", "Contents", "Package", "package_stream", "EmbeddedOdf")
_DOCUMENTS = {**OFFICE_STREAMS, MESSAGE_STREAM: "msg", "VisioDocument": "vsd"}
_ZIPPED = {b"word/": ".docx", b"xl/": ".xlsx", b"ppt/": ".pptx", b"visio/": ".vsdx"}
_ZIPPED |= {b"opendocument.text": ".odt", b"opendocument.spreadsheet": ".ods"}
_DAMAGE = (OSError, ValueError, struct.error)


def in_object(name: str, data: bytes) -> Iterator[Member]:
    """Nothing for an object that is no file, such as a formula or a button."""

    def find() -> Member | None:
        if not data.startswith(SIGNATURE):
            return _packaged(data)
        with OleFileIO(BytesIO(data)) as file:
            return _in_storage(name, file, file.root, [])

    return _found(name, find)


def in_document(file: OleFileIO) -> Iterator[Member]:
    """Old Word and Excel files keep each object in a storage."""
    places = [(it, [it.name]) for it in file.root.kids if it.name.startswith("MBD")]
    for pool in (it for it in file.root.kids if it.name == "ObjectPool"):
        places += ((it, [pool.name, it.name]) for it in pool.kids)
    for number, place in enumerate(places, 1):
        name = f"object {number}"
        yield from _found(name, partial(_in_storage, name, file, *place))


def _found(name: str, find: Callable[[], Member | None]) -> Iterator[Member]:
    try:
        member = find()
    except _DAMAGE as error:
        member = Member.failing(name, ValueError(error))
    if member:
        yield replace(member, is_object=True)


def _in_storage(name: str, file: OleFileIO, storage: Any, path: list[str]) -> Member | None:
    streams = {kid.name for kid in storage.kids}
    for stream in streams.intersection(_WHOLE_FILES):
        content = file.openstream([*path, stream]).read()
        if content.startswith(b"%PDF"):
            return Member.of(f"{name}.pdf", content)
        if content.startswith(b"PK"):
            extension = next((it for mark, it in _ZIPPED.items() if mark in content), "")
            return Member.of(name + extension, content)
    if _NATIVE in streams:
        return _packaged(file.openstream([*path, _NATIVE]).read()[4:])
    extension = next((f".{it}" for stream, it in _DOCUMENTS.items() if stream in streams), "")
    if extension or unread_formats.named_by_streams(streams):
        return Member.of(name + extension, compound(content_of(file, path)))
    return None


def _packaged(data: bytes) -> Member | None:
    """Any file that was dragged into a document: its name, two paths, and its content."""
    if not data.startswith(b"\2\0"):
        return None
    with suppress(ValueError, struct.error):
        label, path, rest = data[2:].split(b"\0", 2)
        kind, skipped = struct.unpack_from("<2xHI", rest)
        if kind == 3:  # and not only a link
            (size,) = struct.unpack_from("<I", rest, 8 + skipped)
            name = ntpath.basename(decode_as(path or label, "latin1")).replace("/", "∕")
            return Member.of(name, rest[12 + skipped :][:size])
    return None
