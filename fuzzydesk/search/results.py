"""What a search gives back. Plain data, safe to hand to another thread."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from fuzzydesk.document import Problem
from fuzzydesk.files import with_member
from fuzzydesk.fuzzy.membership import Role


class Model(StrEnum):
    DEFAULT = "default"
    TEXTBOOK = "textbook"


@dataclass(frozen=True, slots=True)
class Via:
    """A word of the file that stands in for a term."""

    word: str
    strength: float  # what it adds to the term's related degree, by algebraic sum
    stem: int
    in_query: bool  # it is part of another of the terms


@dataclass(frozen=True, slots=True)
class Grading:
    """membership = (1 − (1 − floor)(1 − direct)(1 − related)) ^ weight"""

    floor: float
    direct: float
    related: float
    weight: float


@dataclass(frozen=True, slots=True)
class TermScore:
    term: str
    role: Role
    negated: bool
    membership: float  # as it enters the product: under NOT, already the complement
    grading: Grading | None
    present: bool
    count: int  # in the text
    in_name: bool
    in_title: bool
    in_opening: bool
    via: tuple[Via, ...]


@dataclass(frozen=True, slots=True)
class ComponentScore:
    score: float
    terms: tuple[TermScore, ...]

    @property
    def text(self) -> str:
        return " AND ".join("NOT " * term.negated + term.term for term in self.terms)


@dataclass(frozen=True, slots=True)
class Highlight:
    start: int
    stop: int
    related: bool = False


@dataclass(frozen=True, slots=True)
class Snippet:
    text: str = ""
    highlights: tuple[Highlight, ...] = ()
    page: int | None = None

    def pieces(self) -> Iterator[tuple[str, bool | None]]:
        """The text in order. Highlighted pieces say whether they are related words."""
        start = 0
        for mark in self.highlights:
            yield self.text[start : mark.start], None
            yield self.text[mark.start : mark.stop], mark.related
            start = mark.stop
        yield self.text[start:], None


@dataclass(frozen=True, slots=True)
class Hit:
    doc: int  # in the snapshot that was searched
    path: str
    member: str
    message: int  # its key in a mailbox
    name: str
    title: str
    author: str
    size: int
    modified: float
    problem: Problem | None
    score: float
    exact: bool
    components: tuple[ComponentScore, ...]
    snippet: Snippet

    @property
    def place(self) -> str:
        return with_member(self.path, self.member)

    @property
    def heading(self) -> str:
        return self.title or self.name

    @property
    def best_component(self) -> ComponentScore | None:
        """For a literal match, the best of those that make it one."""
        true = [c for c in self.components if all(t.present != t.negated for t in c.terms)]
        return max(true or self.components, key=lambda component: component.score, default=None)

    @property
    def related_through(self) -> list[str]:
        """The strongest words that stand in for terms the file lacks."""
        return [] if self.exact else list(dict.fromkeys(v.word for v in stand_ins(self.components)))


def stand_ins(components: tuple[ComponentScore, ...]) -> list[Via]:
    """For the missing terms of the best component, strongest first."""
    best = max(components, key=lambda component: component.score, default=ComponentScore(0, ()))
    missing = (term for term in best.terms if not term.present and not term.negated)
    found = sorted((via for term in missing for via in term.via), key=lambda via: -via.strength)
    return [via for via in found if not via.in_query] or found
