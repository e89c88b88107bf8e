"""Reads any file into documents, each of which says why if it has no text."""

import errno
import os
from collections.abc import Iterator
from dataclasses import replace
from typing import IO

from fuzzydesk.document import NO_MEMORY, Document, Earlier, OcrNeed, Problem, Reason
from fuzzydesk.extract import formats
from fuzzydesk.extract.errors import ExtractionError, NotTextError
from fuzzydesk.extract.finishing import finished
from fuzzydesk.extract.formats import Format
from fuzzydesk.extract.limits import MAX_DEPTH, Budget, BudgetError, too_large
from fuzzydesk.extract.members import Names, parts_of, spooled
from fuzzydesk.extract.source import Member, Options, Source
from fuzzydesk.system.file_access import is_placeholder, open_shared, system_path


def read_file(path: str, options: Options, earlier: Earlier | None = None) -> Iterator[Document]:
    """The members first, if it has any, and last the file itself."""
    try:
        status = os.lstat(system_path(path))
        if is_placeholder(path, status):
            raise ExtractionError(
                Reason.CLOUD_ONLY, "It is in the cloud, and not on this computer."
            )
        stream = open_shared(path)
    except (OSError, ExtractionError) as error:
        yield Document(problem=_problem(error, "file"))
        return
    with stream:
        member = Member(os.path.basename(path), lambda: stream, status.st_size)
        yield from _read(member, "", 0, options, Budget(status.st_size), earlier)


def _read(
    member: Member,
    place: str,
    depth: int,
    options: Options,
    budget: Budget,
    earlier: Earlier | None = None,
) -> Iterator[Document]:
    own, kind, size = Document(), formats.promised(member.name), member.size
    try:
        with member.open() as stream:
            head = stream.read(formats.HEAD)
            kind = formats.identify(member.name, head)
            if not head:
                own.problem = None if depth else Problem(Reason.NO_TEXT, "It is empty.")
            elif kind is formats.IMAGE and not options.recognise_images:
                own.awaits = OcrNeed.IMAGE
            elif kind:
                with _seekable(member, head, stream, kind, depth, options, budget) as whole:
                    size = whole.seek(0, os.SEEK_END)
                    whole.seek(0)
                    names = Names(place, earlier)
                    source = Source(member.name, whole, size, options, budget, earlier)
                    for part in parts_of(kind, source):
                        if isinstance(part, Document):
                            own = finished(part, kind, member.name)
                            continue
                        budget.count_member()
                        date = part.modified or own.modified or member.modified
                        inner = replace(part, modified=date)
                        name = names.add(part)
                        documents = _read(inner, name, depth + 1, options, budget)
                        if part.key and not depth:
                            documents = _of_message(part, name, documents, options, earlier)
                        yield from documents
    except NotTextError as error:
        own.problem = _broken_promise(member.name, error)
    except Exception as error:  # parsers raise all kinds on damaged input
        if isinstance(error, BudgetError) and depth:
            raise
        own.problem = _problem(error, kind.label if kind else "file")
    if depth:
        own.member, own.size, own.modified = place, size or 0, own.modified or member.modified
        own.bookmark = None  # a mailbox inside another file is read whole
    yield own


def _of_message(
    message: Member,
    name: str,
    documents: Iterator[Document],
    options: Options,
    earlier: Earlier | None,
) -> Iterator[Document]:
    """Marks them with its key. A message that has ended a reader costs only itself."""
    options.at_message(message.key)
    if problem := earlier and earlier.fatal.get(message.key):
        documents = iter([Document(problem=problem, member=name, size=message.size)])
    for document in documents:
        document.message, document.message_digest = message.key, message.digest
        yield document
    options.at_message(0)


def _seekable(
    member: Member,
    head: bytes,
    stream: IO[bytes],
    kind: Format,
    depth: int,
    options: Options,
    budget: Budget,
) -> IO[bytes]:
    if depth > MAX_DEPTH:
        raise ExtractionError(Reason.TOO_LARGE, f"It is nested more than {MAX_DEPTH} levels deep.")
    if (member.size or 0) > kind.limit:
        raise too_large(f"As {_a(kind.label)}, it has", kind.limit)
    return spooled(head, stream, kind.limit, options, budget) if depth else stream


def _broken_promise(name: str, error: NotTextError) -> Problem | None:
    """Binary data is no problem in a file that nobody expects text in."""
    kind = formats.promised(name)
    if kind is None:
        return None
    return _invalid(kind.label) if kind in formats.BINARY else error.problem


def _problem(error: Exception, label: str) -> Problem:
    if isinstance(error, ExtractionError):
        return error.problem
    if isinstance(error, FileNotFoundError):
        return Problem(Reason.UNREADABLE, "It was gone before it could be read.", passing=True)
    if isinstance(error, OSError) and error.strerror and error.errno != errno.EINVAL:
        return Problem(Reason.UNREADABLE, f"{error.strerror.rstrip('.')}.", passing=True)
    if isinstance(error, ImportError):
        return Problem(Reason.UNREADABLE, f"A library that reads it does not load: {error}", True)
    if isinstance(error, MemoryError):
        return NO_MEMORY
    return _invalid(label)


def _invalid(label: str) -> Problem:
    return Problem(
        Reason.DAMAGED, f"It is not a valid {label}: it is damaged, cut off or misnamed."
    )


def _a(label: str) -> str:
    return f"an {label}" if label[0] in "aeiouORX" else f"a {label}"
