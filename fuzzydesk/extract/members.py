"""Names the files inside a file, and gets one of them out."""

import os
import shutil
import tempfile
from collections import Counter
from itertools import groupby
from pathlib import Path
from typing import IO

from fuzzydesk.document import Document, Earlier
from fuzzydesk.extract import formats
from fuzzydesk.extract.limits import MAX_STREAMED, Budget, too_large
from fuzzydesk.extract.source import Member, Options, Parts, Source
from fuzzydesk.system.bundles import IN_A_BUNDLE
from fuzzydesk.system.file_access import open_shared, system_path

_IN_MEMORY = 32_000_000
_CHUNK = 1 << 20


class Names:
    """Gives each member of one container a name of its own."""

    def __init__(self, container: str, earlier: Earlier | None) -> None:
        self._prefix = f"{container}/" if container else ""
        self._given = earlier.names if earlier else {}  # a message keeps its name
        self._uses = Counter(self._given.values())

    def add(self, member: Member) -> str:
        if member.key in self._given:
            return self._given[member.key]
        steps = member.name.encode("utf-8", "replace").decode().replace("\0", "").split("/")
        name = wanted = "/".join(step for step in steps if step not in ("", ".", "..")) or "unnamed"
        stem, extension = os.path.splitext(wanted)
        while self._uses[name]:
            self._uses[wanted] += 1
            name = f"{stem} ({self._uses[wanted]}){extension}"
        self._uses[name] = 1
        return self._prefix + name


def parts_of(kind: formats.Format, source: Source) -> Parts:
    found = kind.reader()(source)
    if isinstance(found, Document):
        return iter([found])
    return _with_bundles_whole(found, source) if kind in formats.ARCHIVES else found


def _with_bundles_whole(parts: Parts, source: Source) -> Parts:
    """An archive has a document that is kept as a folder in many entries."""
    for folder, group in groupby(parts, _bundle_of):
        if folder:
            yield from formats.load("bundles.from_entries")(folder, group, source)
        else:
            yield from group


def _bundle_of(part: Document | Member) -> str:
    found = IN_A_BUNDLE.match(part.name) if isinstance(part, Member) else None
    return found[0] if found else ""


def spooled(
    head: bytes, rest: IO[bytes], limit: int, options: Options, budget: Budget
) -> IO[bytes]:
    """A seekable copy. On disk it has no name, so nothing is left behind after a kill."""
    folder = str(options.scratch) if options.scratch else None
    copy = tempfile.SpooledTemporaryFile(_IN_MEMORY, dir=folder)  # noqa: SIM115
    try:
        while head:
            budget.spend(len(head))
            copy.write(head)
            if copy.tell() > limit:
                raise too_large("It unpacks to", limit)
            options.progress()
            head = rest.read(_CHUNK)
    except BaseException:
        copy.close()
        raise
    copy.seek(0)
    return copy


def copy_member(path: str, member: str, target: Path, message: int = 0) -> None:
    """Raises LookupError if the file no longer holds it. `message` is its key in a mailbox."""
    size = os.stat(system_path(path)).st_size
    earlier = Earlier({message: member.partition("/")[0]}, only=message) if message else None
    with open_shared(path) as stream:
        source = Source(
            os.path.basename(path), stream, size, Options(target.parent), Budget(size), earlier
        )
        if not _copy_from(parts_in(source), Names("", earlier), source, member, target):
            raise LookupError(member)


def parts_in(source: Source) -> Parts:
    kind = formats.identify(source.name, source.stream.read(formats.HEAD))
    source.stream.seek(0)
    return parts_of(kind, source) if kind else iter(())


def _copy_from(parts: Parts, names: Names, file: Source, wanted: str, target: Path) -> bool:
    for part in parts:
        if not isinstance(part, Member):
            continue
        name = names.add(part)
        if name == wanted:
            with part.open() as stream, target.open("wb") as copy:
                shutil.copyfileobj(stream, copy)
            return True
        if wanted.startswith(f"{name}/"):
            if part.parts:
                return _copy_from(part.parts(), Names(name, None), file, wanted, target)
            options, budget = file.options, file.budget
            with (
                part.open() as stream,
                spooled(stream.read(_CHUNK), stream, MAX_STREAMED, options, budget) as whole,
            ):
                size = whole.seek(0, os.SEEK_END)
                whole.seek(0)
                inner = parts_in(Source(part.name, whole, size, options, budget))
                return _copy_from(inner, Names(name, None), file, wanted, target)
    return False
