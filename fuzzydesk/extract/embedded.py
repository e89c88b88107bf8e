"""Files that were put into a document as objects, as in Microsoft's [MS-OLEDS]."""

import ntpath
import struct
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from io import BytesIO
from itertools import groupby

from olefile import OleFileIO

from fuzzydesk.extract import unread_formats
from fuzzydesk.extract.source import Member
from fuzzydesk.extract.text import decode_as

SIGNATURE = b"\xd0\xcf\x11\xe0"
_NATIVE = "\x01Ole10Native"
_WHOLE_FILES = ("CONTENTS", "Contents", "Package", "package_stream", "EmbeddedOdf")
_DOCUMENTS = {
    "WordDocument": ".doc",
    "Workbook": ".xls",
    "Book": ".xls",
    "PowerPoint Document": ".ppt",
    "__properties_version1.0": ".msg",
    "VisioDocument": ".vsd",
}
_ZIPPED = {b"word/": ".docx", b"xl/": ".xlsx", b"ppt/": ".pptx", b"visio/": ".vsdx"}
_ZIPPED |= {b"opendocument.text": ".odt", b"opendocument.spreadsheet": ".ods"}
_CHILD, _FIRST_OF_DIRECTORY = 76, 48  # places in a directory's entry, and in the file's header


def in_object(name: str, data: bytes) -> Iterator[Member]:
    """Nothing for an object that is no file, such as a formula or a button."""
    try:
        if not data.startswith(SIGNATURE):
            found = _packaged(data)
        else:
            with OleFileIO(BytesIO(data)) as file:
                found = _in_storage(name, data, file, ())
    except (OSError, ValueError, struct.error) as error:
        found = Member.failing(name, ValueError(error))
    if found:
        yield found


def in_document(data: bytes, file: OleFileIO) -> Iterator[Member]:
    """Old Word and Excel files keep each object in a storage."""
    places = (
        path[:2] if path[0] == "ObjectPool" else path[:1]
        for path in file.listdir()
        if len(path) > 1
    )
    storages = (place for place, _ in groupby(places) if place[0].startswith(("ObjectPool", "MBD")))
    for number, place in enumerate(storages, 1):
        try:
            found = _in_storage(f"object {number}", data, file, tuple(place))
        except (OSError, ValueError, struct.error) as error:
            found = Member.failing(f"object {number}", ValueError(error))
        if found:
            yield found


def _in_storage(name: str, data: bytes, file: OleFileIO, place: tuple[str, ...]) -> Member | None:
    entry = file.direntries[file._find(list(place))] if place else file.root
    streams = {kid.name for kid in entry.kids}
    for stream in streams.intersection(_WHOLE_FILES):
        content = file.openstream([*place, stream]).read()
        if content.startswith(b"%PDF"):
            return Member.of(f"{name}.pdf", content)
        if content.startswith(b"PK"):
            return Member.of(
                name + next((it for mark, it in _ZIPPED.items() if mark in content), ""), content
            )
    if _NATIVE in streams:
        return _packaged(file.openstream([*place, _NATIVE]).read()[4:])
    extension = next((it for stream, it in _DOCUMENTS.items() if stream in streams), "")
    if extension or unread_formats.named_by_streams(streams):
        return Member(name + extension, partial(_rooted_at, data, file.sectorsize, entry.sid_child))
    return None


def _rooted_at(data: bytes, sector_size: int, child: int) -> BytesIO:
    """A storage as a file: a copy of the whole, whose root has that storage's content."""
    (directory,) = struct.unpack_from("<I", data, _FIRST_OF_DIRECTORY)
    copy = BytesIO(data)
    copy.seek((directory + 1) * sector_size + _CHILD)
    copy.write(struct.pack("<I", child))
    copy.seek(0)
    return copy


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
