"""What reading a file gives: the vocabulary that extraction and the index share."""

from dataclasses import dataclass, field
from enum import IntEnum, StrEnum
from typing import NamedTuple

from fuzzydesk.schema import TITLE, Field

# Raise it when extractors give better text or fill a new field. Files are then read again.
EXTRACTION_VERSION = 3
# What Tesseract read under an earlier version than this is recognised again, too.
RECOGNITION_SINCE = 3

# Stands in the text for a hyphen at a line's end, which may or may not belong to the word.
LINE_END_HYPHEN = "\ufffe"


class Reason(StrEnum):
    ENCRYPTED = "encrypted"
    NO_TEXT = "no_text"
    DAMAGED = "damaged"
    TOO_LARGE = "too_large"
    UNREADABLE = "unreadable"
    CLOUD_ONLY = "cloud_only"
    SECRET = "secret"
    UNSUPPORTED = "unsupported"


class OcrNeed(IntEnum):
    """What a document still needs Tesseract for."""

    NOTHING = 0
    SCAN = 1
    IMAGE = 2


@dataclass(frozen=True, slots=True)
class Problem:
    reason: Reason
    detail: str
    passing: bool = False  # its cause is not in the file, so reading it again may work


IN_THE_CLOUD = "It is in the cloud, and not on this computer"
NO_MEMORY = Problem(Reason.TOO_LARGE, "There was not enough memory for it.", passing=True)


@dataclass(frozen=True, slots=True)
class Section:
    text: str
    page: int = 0  # counted from 1; 0 where the format has no pages


class Bookmark(NamedTuple):
    """Where the reading of a mailbox ended."""

    size: int
    checksums: list[int]  # of its blocks
    offset: int  # this and the next are the last message's, which may have been half written
    message: int
    verified: bool  # false if the blocks far before the end were taken to be unchanged


@dataclass(frozen=True, slots=True)
class Earlier:
    """What the index already has of a mailbox. Each dict goes by a message's key."""

    names: dict[int, str] = field(default_factory=dict)
    digests: dict[int, int] = field(default_factory=dict)  # of those that need no second reading
    bookmark: Bookmark | None = None
    hurry: bool = False  # new mail now matters more than old mail that may have changed
    fatal: dict[int, Problem] = field(
        default_factory=dict
    )  # messages that crashed or hung a reader
    only: int = 0  # the one message that is wanted; a reader may pass over the others


@dataclass(slots=True)
class Document:
    sections: list[Section] = field(default_factory=list)
    fields: dict[Field, str] = field(default_factory=dict)
    problem: Problem | None = None
    awaits: OcrNeed = OcrNeed.NOTHING
    # For a message, attachment or archive entry: its names from the outside in, joined by "/".
    member: str = ""
    size: int | None = None  # this and the next only where they are not the file's
    modified: float | None = None
    structure: str = ""  # its start as JSON or a table, in which screening can see fields' names
    secret: str = ""  # what it holds that must not be indexed unasked, such as "passwords"
    message: int = 0  # in a mailbox, the key of the message that it is, or is attached to
    fingerprint: int = 0  # of that message, or else of the file
    bookmark: Bookmark | None = None  # this and the next are a mailbox's own
    unchanged: set[int] = field(default_factory=set)  # messages that were not read again

    @property
    def title(self) -> str:
        return self.fields.get(TITLE, "")

    @property
    def text(self) -> str:
        return "\n".join(section.text for section in self.sections)
