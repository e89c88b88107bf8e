"""What a search gives back. Plain data, safe to hand to another thread."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from fuzzydesk.document import Problem
from fuzzydesk.filetypes import FileType, extension, file_type
from fuzzydesk.index.columns import place_id
from fuzzydesk.index.entry import Entry
from fuzzydesk.ranking.plan import Role
from fuzzydesk.system.paths import with_member


class Model(StrEnum):
    DEFAULT = "default"
    TEXTBOOK = "textbook"


class Via(NamedTuple):
    """An expansion term: a word of the file that stands in for a term of the query."""

    word: str
    strength: float  # what it gives to the term's evidence, by algebraic sum
    stem: int
    in_query: bool  # it is part of another of the terms
    source: str  # of evidence; "context" if the word stands in only for this query


class TermScore(NamedTuple):
    """membership = (⊕ evidence) ^ weight. Under NOT, membership = 1 − ⊕ evidence."""

    term: str
    role: Role
    negated: bool
    membership: float
    weight: float
    evidence: dict[str, float]  # degrees by source, without those of 0
    present: bool
    frequency: int  # in the text
    fields: tuple[str, ...]  # the names of the prominent fields that have it, and "folder"
    in_opening: bool
    via: tuple[Via, ...]  # the strongest
    via_rest: float  # what all further expansion terms give
    begun: bool  # it is being typed, and the document has only longer words that begin so

    @property
    def text(self) -> str:
        return f"NOT {self.term}" if self.negated else self.term

    @property
    def is_true(self) -> bool:
        """In Boolean logic."""
        return self.present != self.negated

    @property
    def can_be_linked(self) -> bool:
        return self.role is Role.WORD


class ComponentScore(NamedTuple):
    score: float
    terms: tuple[TermScore, ...]

    @property
    def text(self) -> str:
        return " AND ".join(term.text for term in self.terms)

    @property
    def telling_terms(self) -> Sequence[TermScore]:
        """Without stop words, unless there is nothing else."""
        return [term for term in self.terms if term.role is not Role.STOP_WORD] or self.terms


class Highlight(NamedTuple):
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
class DocumentInfo:
    """A document of the index, as a front shows or opens it."""

    path: str
    member: str
    message: int  # its key in a mailbox
    name: str
    title: str
    author: str
    size: int
    modified: float
    problem: Problem | None
    is_folder: bool

    @staticmethod
    def fields_of(
        entry: Entry,
    ) -> tuple[str, str, int, str, str, str, int, float, Problem | None, bool]:
        names = (entry.path, entry.member, entry.message, entry.name, entry.title, entry.author)
        return *names, entry.size, entry.modified_ns / 1e9, entry.problem, entry.is_folder

    @staticmethod
    def of(entry: Entry) -> "DocumentInfo":
        return DocumentInfo(*DocumentInfo.fields_of(entry))

    @property
    def place(self) -> str:
        return with_member(self.path, self.member)

    @property
    def id(self) -> int:
        """The same in every snapshot."""
        return place_id(self.path, self.member)

    @property
    def is_picture(self) -> bool:
        return not self.is_folder and file_type(extension(self.name)) is FileType.PICTURE

    @property
    def heading(self) -> str:
        return self.title or self.name


@dataclass(frozen=True, slots=True)
class Hit(DocumentInfo):
    doc: int  # in the snapshot that was searched
    score: float
    exact: bool
    weak: bool
    verdict: bool | None  # whether the user has marked it as relevant to this query
    opened: bool  # for this query
    # If it came up by meaning, the words that carry that, which may be none.
    close_words: tuple[str, ...] | None
    components: tuple[ComponentScore, ...]
    snippet: Snippet

    @property
    def best_component(self) -> ComponentScore | None:
        """For a literal match, the best of those that make it one."""
        true = [c for c in self.components if all(term.is_true for term in c.terms)]
        return max(true or self.components, key=lambda component: component.score, default=None)

    def standing_in(self, source: str) -> list[str]:
        """The strongest words from one source that stand in for terms the file lacks."""
        found = [] if self.exact else expansion_terms(self.components)
        return list(dict.fromkeys(via.word for via in found if via.source == source))


def expansion_terms(components: tuple[ComponentScore, ...]) -> list[Via]:
    """For the missing terms of the best component, strongest first; context only if that is all."""
    best = max(components, key=lambda component: component.score, default=ComponentScore(0, ()))
    missing = (term for term in best.terms if not term.present and not term.negated)
    found = sorted((via for term in missing for via in term.via), key=lambda via: -via.strength)
    found = [via for via in found if not via.in_query] or found
    return [via for via in found if via.source != "context"] or found
