"""Outlook's data files, PST and OST, a message at a time, through libpff."""

from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from typing import IO, Any

import pypff
from xxhash import xxh3_64_intdigest

from fuzzydesk.document import Document, Earlier, Problem, Reason
from fuzzydesk.extract import mapi
from fuzzydesk.extract.errors import is_from_the_system, unsupported
from fuzzydesk.extract.limits import MAX_LOADED, too_large
from fuzzydesk.extract.messages import message_name
from fuzzydesk.extract.source import Member, Parts, Source

_ATTACHED_MESSAGE, _ATTACHED_BY_VALUE, _ATTACHED_OBJECT = 5, 1, 6
_TOP_IN_OST, _BESIDE_THE_MAIL = "IPM_SUBTREE", "NON_IPM_SUBTREE"
_SETTINGS = ("IPM.Configuration", "IPM.Microsoft.", "IPC.", "IPM.AbchPerson")  # no one's mail


class _File:
    """libpff reports a failing disk or share as damage, for which stored mail would be dropped."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream, self.seek, self.tell = stream, stream.seek, stream.tell
        self._failure: OSError | None = None

    def read(self, size: int) -> bytes:
        try:
            return self._stream.read(size)
        except OSError as error:
            self._failure = error
            raise

    def check(self) -> None:
        if self._failure and is_from_the_system(self._failure):
            raise self._failure


def read_pst(source: Source) -> Parts:
    file, store = _File(source.stream), pypff.file()
    earlier = source.earlier or Earlier()
    # Until all is read, all old mail stays: a copy that is still being made must not cost it.
    yield (own := Document(unchanged=set(earlier.names)))
    try:
        store.open_file_object(file)
        with closing(store):
            for part in _messages(store, source, earlier, own):
                file.check()
                own.unchanged.discard(part.key)
                yield part
    finally:
        file.check()


def _messages(store: Any, source: Source, earlier: Earlier, own: Document) -> Iterator[Member]:
    """Leaves out those that the index has."""
    numbers, unchanged = _lasting_numbers(store), set[int]()
    damaged: list[str] = []
    for folder, item in _items(store.root_folder, (), damaged, source):
        key = item.identifier
        if earlier.only not in (0, key):
            continue
        if key in earlier.fatal:  # not to be touched again
            yield replace(Member.of(message_name(""), b""), key=key)
            continue
        source.options.at_message(key)
        try:
            changed = item.get_modification_time_as_integer()
            digest = xxh3_64_intdigest(f"{folder} {changed}".encode(errors="replace"))
            if earlier.digests.get(key) == digest:
                unchanged.add(key)
            elif message := _message(item, folder, numbers):
                yield replace(message.as_member(), key=key, digest=digest)
        except (OSError, ValueError) as error:
            yield replace(Member.failing(message_name(""), error), key=key)
        source.options.at_message(0)
    if damaged:
        where = ", ".join(f"“{name}”" for name in dict.fromkeys(damaged[:3]) if name)
        detail = f"It is damaged, so mail is missing{f' from {where}' if where else ''}."
        own.problem = Problem(Reason.DAMAGED, detail)
    else:
        own.unchanged = unchanged


def _lasting_numbers(store: Any) -> dict[int, int]:
    with suppress(OSError, AttributeError):  # mail needs none
        return mapi.lasting_numbers(
            store.name_to_id_map.get_record_set(0).get_entry_by_type(3).data
        )
    return {}


def _items(
    folder: Any, path: tuple[str, ...], damaged: list[str], source: Source
) -> Iterator[tuple[str, Any]]:
    """With their folder's path, below the top one that holds all mail."""
    name = "/".join(step for step in path[1:] if step != _TOP_IN_OST)
    for kind in ("message", "folder"):
        try:
            count = getattr(folder, f"number_of_sub_{kind}s")
        except OSError:
            damaged.append(name)
            continue
        for number in range(count):
            source.options.progress()
            try:
                item = getattr(folder, f"get_sub_{kind}")(number)
                below = (*path, item.name or "") if kind == "folder" else None
            except OSError:
                damaged.append(name)
                continue
            if below and below[-1] == _BESIDE_THE_MAIL:
                continue
            yield from _items(item, below, damaged, source) if below else [(name, item)]


def _message(item: Any, folder: str, numbers: dict[int, int]) -> mapi.Message | None:
    own, people = mapi.renumbered(_properties(item.get_record_set(0)), numbers), item.recipients
    recipients = map(_properties, people.record_sets if people else ())
    attachments = []
    for attached in item.attachments:
        properties = _properties(attached.get_record_set(0))
        attachments.append(mapi.Attachment(properties, partial(_content, attached, properties)))
    message = mapi.Message(own, recipients, attachments, folder=folder)
    return None if message.kind.startswith(_SETTINGS) else message


def _properties(records: Any) -> mapi.Properties:
    return {
        entry.entry_type: mapi.value_of(entry.value_type, entry.data or b"")
        for entry in records.entries
        if entry.entry_type != mapi.ATTACHED
    }


def _content(attached: Any, properties: mapi.Properties) -> bytes:
    method = properties.get(mapi.METHOD)
    if method == _ATTACHED_MESSAGE:  # libpff reads these, but does not offer that to Python
        raise unsupported("a message attached to another in an Outlook data file")
    if method not in (_ATTACHED_BY_VALUE, _ATTACHED_OBJECT) or not (size := attached.size):
        return b""  # only a link to a file
    if size > MAX_LOADED:
        raise too_large("It has", MAX_LOADED)
    attached.seek_offset(0)
    return attached.read_buffer(size)
