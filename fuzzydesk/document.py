"""What reading a file gives: the vocabulary that extraction and the index share."""

from dataclasses import dataclass, field
from enum import IntEnum, StrEnum

# Stands in the text for a hyphen at a line's end, which may or may not belong to the word.
LINE_END_HYPHEN = "\ufffe"


class Reason(StrEnum):
    ENCRYPTED = "encrypted"
    NO_TEXT = "no_text"
    DAMAGED = "damaged"
    TOO_LARGE = "too_large"
    UNREADABLE = "unreadable"
    CLOUD_ONLY = "cloud_only"


class Recognition(IntEnum):
    """What a document still needs Tesseract for."""

    NOTHING = 0
    SCAN = 1
    IMAGE = 2


@dataclass(frozen=True, slots=True)
class Problem:
    reason: Reason
    detail: str


@dataclass(frozen=True, slots=True)
class Section:
    text: str
    page: int = 0  # counted from 1; 0 where the format has no pages


@dataclass(slots=True)
class Document:
    sections: list[Section] = field(default_factory=list)
    title: str = ""
    author: str = ""
    is_message: bool = False
    problem: Problem | None = None
    awaits: Recognition = Recognition.NOTHING
    # For a message, attachment or archive entry: its names from the outside in, joined by "/".
    member: str = ""
    size: int | None = None  # this and the next only where they are not the file's
    modified: float | None = None

    @property
    def text(self) -> str:
        return "\n".join(section.text for section in self.sections)
