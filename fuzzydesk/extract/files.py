"""Reads any file into documents, each of which says why if it has no text."""

import os
import stat
from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import replace
from io import BytesIO
from typing import IO

from fuzzydesk.document import NO_MEMORY, Document, Earlier, Problem, Reason
from fuzzydesk.extract import formats
from fuzzydesk.extract.errors import (
    ExtractionError,
    NotTextError,
    in_the_cloud,
    is_from_the_system,
    unsupported,
)
from fuzzydesk.extract.fingerprints import fingerprint_of
from fuzzydesk.extract.finishing import NO_TEXT, finished
from fuzzydesk.extract.formats import Format
from fuzzydesk.extract.limits import MAX_DEPTH, Budget, BudgetError, too_large
from fuzzydesk.extract.members import Names, parts_of, spooled
from fuzzydesk.extract.source import Member, Options, Parts, Source
from fuzzydesk.extract.unread_formats import named_as_part, named_by_extension
from fuzzydesk.system.file_access import is_placeholder, open_shared, system_path

_ANY = "file"
_EMPTY = Problem(Reason.NO_TEXT, "It is empty.")


def read_file(path: str, options: Options, earlier: Earlier | None = None) -> Iterator[Document]:
    """The members first, if it has any, and last the file itself."""
    try:
        status = os.lstat(system_path(path))
        if is_placeholder(path, status):
            raise in_the_cloud()
        is_bundle = stat.S_ISDIR(status.st_mode)
        stream = formats.load("bundles.packed")(path) if is_bundle else open_shared(path)
    except (OSError, ExtractionError) as error:
        yield Document(problem=_problem(error, _ANY))
        return
    with stream:
        member = Member(os.path.basename(path), lambda: stream, status.st_size)
        fingerprint = 0 if is_bundle else fingerprint_of(stream)
        for document in _read(member, "", 0, options, Budget(status.st_size), earlier):
            if not document.member:
                document.fingerprint = fingerprint
            yield document


def _read(
    member: Member,
    place: str,
    depth: int,
    options: Options,
    budget: Budget,
    earlier: Earlier | None = None,
) -> Iterator[Document]:
    own, names = Document(), None
    reading = _Reading(member, depth, options, budget, earlier)
    try:
        with closing(reading.parts()) as parts:
            for part in parts:
                if isinstance(part, Document):
                    own = part
                    continue
                budget.count_member()
                inner = replace(part, modified=part.modified or own.modified or member.modified)
                names = names or Names(place, earlier)  # most files have no members
                name = names.add(part)
                documents = _read(inner, name, depth + 1, options, budget)
                if part.key and not depth:
                    documents = _of_message(part, name, documents, options, earlier)
                yield from documents
    except (GeneratorExit, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # parsers raise all kinds, and Rust's panic is no `Exception`
        if isinstance(error, BudgetError) and depth:
            raise
        own.problem = reading.problem(error)
    if member.is_object and own.problem == NO_TEXT:
        own.problem = None
    if depth:
        own.member, own.size = place, reading.size or 0
        own.modified = own.modified or member.modified
        own.bookmark = None  # a mailbox inside another file is read whole
    yield own


class _Reading:
    """Gives one file or member to its reader. What it has learned by then outlasts an error."""

    def __init__(
        self, member: Member, depth: int, options: Options, budget: Budget, earlier: Earlier | None
    ) -> None:
        self._member, self._depth = member, depth
        self._options, self._budget, self._earlier = options, budget, earlier
        self._kind = formats.promised(member.name)
        self.size = member.size

    def parts(self) -> Generator[Document | Member, None, None]:
        member = self._member
        if member.parts:
            self._check(formats.MAIL)
            yield from self._finished(member.parts(), formats.MAIL)
            return
        with member.open() as stream:
            if not (head := stream.read(formats.HEAD)):
                yield Document(problem=None if self._depth else _EMPTY)
            elif kind := formats.identify(member.name, head):
                self._check(kind)
                with self._seekable(head, stream, kind) as whole:
                    size = whole.seek(0, os.SEEK_END)
                    whole.seek(0)
                    self.size = (kind.tags_within and member.size) or size
                    context = (self._options, self._budget, self._earlier)
                    source = Source(member.name, whole, size, *context)
                    yield from self._finished(parts_of(kind, source), kind)

    def problem(self, error: BaseException) -> Problem | None:
        if not isinstance(error, NotTextError):
            problem = _problem(error, self._kind.label if self._kind else _ANY)
            what = problem.reason is Reason.DAMAGED and named_as_part(self._member.name)
            return unsupported(what).problem if what else problem
        # Binary data is no problem in a file that nobody expects text in.
        if promised := formats.promised(self._member.name):
            return _invalid(promised.label) if promised in formats.BINARY else error.problem
        what = named_by_extension(self._member.name)
        return unsupported(what).problem if what else None

    def _check(self, kind: Format) -> None:
        self._kind = kind
        if self._depth > MAX_DEPTH:
            detail = f"It is nested more than {MAX_DEPTH} levels deep."
            raise ExtractionError(Reason.TOO_LARGE, detail)
        if (self._member.size or 0) > kind.limit:
            raise too_large(f"As {_a(kind.label)}, it has", kind.limit)

    def _seekable(self, head: bytes, stream: IO[bytes], kind: Format) -> IO[bytes]:
        if not self._depth:
            return stream
        if kind.tags_within and not (kind is formats.IMAGE and self._options.recognise_images):
            start = head + stream.read(kind.tags_within)
            self._budget.spend(len(start))
            return BytesIO(start)
        return spooled(head, stream, kind.limit, self._options, self._budget)

    def _finished(self, parts: Parts, kind: Format) -> Parts:
        name = self._member.name
        return (finished(it, kind, name) if isinstance(it, Document) else it for it in parts)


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
        document.message, document.fingerprint = message.key, message.digest
        yield document
    options.at_message(0)


def _problem(error: BaseException, label: str) -> Problem:
    if isinstance(error, ExtractionError):
        return error.problem
    if isinstance(error, FileNotFoundError):
        return Problem(Reason.UNREADABLE, "It was gone before it could be read.", passing=True)
    if isinstance(error, OSError) and is_from_the_system(error):
        return Problem(Reason.UNREADABLE, f"{str(error.strerror).rstrip('.')}.", passing=True)
    if isinstance(error, ImportError):
        return Problem(Reason.UNREADABLE, f"A library that reads it does not load: {error}", True)
    if isinstance(error, MemoryError):
        return NO_MEMORY
    return _invalid(label)


def _invalid(label: str) -> Problem:
    if label == _ANY:
        return Problem(Reason.DAMAGED, "It is damaged or cut off.")
    return Problem(
        Reason.DAMAGED, f"It is not a valid {label}: it is damaged, cut off or misnamed."
    )


def _a(label: str) -> str:
    return f"an {label}" if label.startswith((*"aeiouOX", "RTF")) else f"a {label}"
