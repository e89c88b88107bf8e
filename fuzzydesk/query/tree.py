"""The immutable syntax tree of a query."""

from dataclasses import dataclass, field
from datetime import date

from fuzzydesk.filetypes import FileType


class QueryError(ValueError):
    """A mistake in a query, at a character offset counted from 0."""

    def __init__(self, message: str, position: int = 0, length: int = 1) -> None:
        super().__init__(message)
        self.message = message
        self.position = position
        self.length = length

    def shifted(self, by: int) -> "QueryError":
        return QueryError(self.message, self.position + by, self.length)


@dataclass(frozen=True, slots=True)
class Word:
    """Text without spaces. The analyser may find several words in it, as in `e-mail`."""

    text: str


@dataclass(frozen=True, slots=True)
class Prefix:
    text: str


@dataclass(frozen=True, slots=True)
class Phrase:
    text: str


@dataclass(frozen=True, slots=True)
class Wildcard:
    """With its stars, of which at least one is not at the end."""

    text: str


Text = Word | Prefix | Phrase | Wildcard


@dataclass(frozen=True, slots=True)
class Near:
    left: Text
    right: Text
    distance: int


@dataclass(frozen=True, slots=True)
class Required:
    """Must be in the file literally."""

    term: Text | Near


@dataclass(frozen=True, slots=True)
class InField:
    """Must be in the field that has this prefix in the schema."""

    term: Text | Near
    prefix: str = "name"


@dataclass(frozen=True, slots=True)
class Extension:
    values: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Folder:
    path: str


@dataclass(frozen=True, slots=True)
class Size:
    """From `start` bytes up to, but not including, `stop`."""

    start: int | None
    stop: int | None
    text: str = field(compare=False)


@dataclass(frozen=True, slots=True)
class Modified:
    """From the day `start` up to, but not including, the day `stop`."""

    start: date | None
    stop: date | None
    text: str = field(compare=False)


@dataclass(frozen=True, slots=True)
class OfType:
    types: tuple[FileType, ...]


Filter = OfType | Extension | Folder | Size | Modified
Term = Text | Near | Required | InField | Filter


@dataclass(frozen=True, slots=True)
class Not:
    child: "Node"


@dataclass(frozen=True, slots=True)
class And:
    children: tuple["Node", ...]


@dataclass(frozen=True, slots=True)
class Or:
    children: tuple["Node", ...]


Node = Term | Not | And | Or
