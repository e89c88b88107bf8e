"""A document made ready for the index. Reader processes build these, so NumPy stays out."""

import os
import re
import sys
from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby
from operator import attrgetter, itemgetter
from typing import TYPE_CHECKING, NamedTuple

import zstandard
from xxhash import xxh3_64

from fuzzydesk.document import Bookmark, Document, Problem, Section
from fuzzydesk.schema import (
    AUTHOR,
    FIELDS,
    FOOTER_FIELDS,
    HEADER_FIELDS,
    NAME,
    SENDER,
    TITLE,
    Field,
)
from fuzzydesk.system.file_access import is_dataless

if TYPE_CHECKING:
    from fuzzydesk.index.sidecars import Origin

# Text is stored in pieces, so that a snippet from a huge file costs no more than from a small one.
PASSAGE = 4000
_LONGEST_WORD = 60_000  # an unbroken run of hex or base64 is cut here, which bounds a passage
COST_OF_A_DOCUMENT = 500  # as much memory as so many bytes of text
ALL_MEMBERS = range(2**64)  # for `Entry.unchanged`: every key, and the 0 of other members
_INT64 = 2**63
_COMPRESSOR = zstandard.ZstdCompressor(level=1)  # not thread-safe; only main threads make entries
_SPACE = re.compile(r"\s")

# A stamp as a plain tuple, which is several times quicker to make for every file of a scan.
BareStamp = tuple[int, int, int, int]

if sys.platform == "linux":
    bare_stamp: Callable[[os.stat_result], BareStamp]
    bare_stamp = attrgetter("st_size", "st_mtime_ns", "st_ctime_ns", "st_ino")
else:

    def bare_stamp(stat: os.stat_result) -> BareStamp:
        # A download must count as a change, and Windows has no time for that.
        changed = -1 if is_dataless(stat) else stat.st_ctime_ns
        inode = 0 if sys.platform == "win32" else stat.st_ino  # a folder's listing has none
        return stat.st_size, stat.st_mtime_ns, changed, inode


class Stamp(NamedTuple):
    """A file's state when it was read."""

    size: int
    modified_ns: int
    changed_ns: int
    inode: int

    @classmethod
    def of(cls, stat: os.stat_result) -> "Stamp":
        return cls.storable(*bare_stamp(stat))

    @classmethod
    def storable(cls, size: int, modified_ns: int, changed_ns: int, inode: int) -> "Stamp":
        return cls(size, _int64(modified_ns), _int64(changed_ns), inode % _INT64)

    def same_version(self, other: "Stamp") -> bool:
        # Not the inode: FAT and some network shares make up new ones at each mount.
        return self[:3] == other[:3]


@dataclass(slots=True)
class Entry:
    """All that is stored of one document: a file, or a member of one such as a message."""

    path: str
    stamp: Stamp
    member: str = ""
    size: int = 0  # this and the next are a member's own
    modified_ns: int = 0
    fields: dict[str, str] = field(default_factory=dict)  # by the field's name
    problem: Problem | None = None
    passages: list[bytes] = field(default_factory=list)  # the body, as compressed UTF-8
    pages: list[int] = field(default_factory=list)  # of each passage
    awaits: int = 0  # a `OcrNeed`
    text_size: int = 0
    digest: int = 0  # of the body, and the fields that are copied into `TEXT`
    fingerprint: int = 0  # of the file, or of the message in a mailbox
    secret: str = ""  # this and the next two are as in `Document`
    message: int = 0
    bookmark: Bookmark | None = None
    is_folder: bool = False  # only in memory: see `results/folders.py`
    # Not stored. These messages stay although an earlier version of the mailbox gave them.
    unchanged: Container[int] | None = None
    # Not stored. The segment and number that it was copied from, whose sidecar rows follow it.
    origin: "tuple[Origin, int] | None" = field(default=None, compare=False)

    def __reduce__(self) -> tuple[type["Entry"], tuple[object, ...]]:
        return Entry, _VALUES(self)  # several times as quick to send as by default

    @property
    def unfinished(self) -> bool:
        """Whether it is to be read again although the file has not changed."""
        passing = self.problem and self.problem.passing
        return bool(passing or (self.bookmark and not self.bookmark.verified))

    def by_name_only(self, problem: Problem) -> "Entry":
        return replace(
            self,
            fields={},
            problem=problem,
            passages=[],
            pages=[],
            awaits=0,
            text_size=0,
            digest=0,
            origin=None,
        )

    @property
    def cost(self) -> int:
        """A measure of the memory that indexing it takes, in bytes of text."""
        return self.text_size + COST_OF_A_DOCUMENT

    @property
    def name(self) -> str:
        return self.member.rpartition("/")[2] or os.path.basename(self.path)

    @property
    def title(self) -> str:
        return self.value(TITLE)

    @property
    def author(self) -> str:
        return self.value(AUTHOR) or self.value(SENDER)

    def value(self, of: Field) -> str:
        return self.name if of is NAME else self.fields.get(of.name, "")

    def lines(self, of: tuple[Field, ...]) -> list[str]:
        """The values that it has of these fields, as they stand in the `TEXT` field."""
        return [f"{self.fields[it.name]}\n" for it in of if it.name in self.fields]

    def text(self) -> Document:
        """Its sections and fields, as `set_text` was given them."""
        pages = groupby(zip(self.pages, self.passages, strict=True), itemgetter(0))
        sections = [
            Section("".join(zstandard.decompress(data).decode() for _, data in passages), page)
            for page, passages in pages
        ]
        return Document(
            sections, {it: self.fields[it.name] for it in FIELDS if it.name in self.fields}
        )

    def set_text(self, document: Document) -> None:
        self.fields = {it.name: value for it, value in document.fields.items() if value}
        self.passages, self.pages, self.text_size, self.origin = [], [], 0, None
        digest = xxh3_64()

        def counted(text: str) -> bytes:
            data = text.encode("utf-8", "replace")
            digest.update(data)
            self.text_size += len(data)
            return data

        if header := self.lines(HEADER_FIELDS):
            counted("".join(header) + "\n")
        for section in document.sections:
            for passage in _passages(section.text):
                self.passages.append(_COMPRESSOR.compress(counted(passage)))
                self.pages.append(section.page)
        counted("".join(self.lines(FOOTER_FIELDS)))
        self.digest = digest.intdigest()


_VALUES = attrgetter(*Entry.__dataclass_fields__)


def make_entry(path: str, stamp: Stamp, document: Document) -> Entry:
    size = stamp.size if document.size is None else document.size
    modified = stamp.modified_ns if document.modified is None else _int64(document.modified * 1e9)
    entry = Entry(path, stamp, document.member, size, modified, problem=document.problem)
    entry.awaits, entry.secret = int(document.awaits), document.secret
    entry.message, entry.fingerprint = document.message, document.fingerprint
    entry.bookmark, entry.unchanged = document.bookmark, document.unchanged or None
    entry.set_text(document)
    return entry


def _int64(number: float) -> int:
    return int(number) if abs(number) < _INT64 else 0


def _passages(text: str) -> Iterator[str]:
    """Pieces that end between words. A section's last one ends with a line break."""
    if not text or text.isspace():
        return
    start = 0
    while len(text) - start > PASSAGE * 1.25:
        space = _SPACE.search(text, start + PASSAGE, start + PASSAGE + 500)
        stop = space.end() if space else _cut_without_space(text, start + PASSAGE)
        cuts_a_word = stop == start + PASSAGE + _LONGEST_WORD
        yield f"{text[start:stop]}\n" if cuts_a_word else text[start:stop]
        start = stop
    yield text[start:] if text.endswith("\n") else text[start:] + "\n"


def _cut_without_space(text: str, start: int) -> int:
    from fuzzydesk.analysis.tokens import next_boundary  # slow to import, and few texts need it

    return start + next_boundary(text[start - 1 : start + _LONGEST_WORD], 1) - 1
