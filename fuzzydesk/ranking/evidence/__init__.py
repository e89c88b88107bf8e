"""Sources of evidence that a document belongs to a term. Its membership is their algebraic sum."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple, Protocol

from fuzzydesk.arrays import Floats, Ints
from fuzzydesk.ranking.selection import Selection
from fuzzydesk.ranking.topics import Topic


class Slot(NamedTuple):
    """A term as one component uses it. Components with equal slots share the membership."""

    term: int  # an index into `Plan.terms`, and into the list of `Matches`
    negated: bool = False  # sources still give evidence *for* it; the model takes the complement
    major_terms: int = 1  # the component's wanted terms, without filters and incidental stop words
    incidental: bool = False  # a stop word beside other words
    topic: Topic | None = None  # what the component is about, if meaning has a say


class Expansions(NamedTuple):
    """Evidence that comes through other words, as an explanation shows it."""

    source: str
    total: Floats  # by selected document
    stems: Ints
    degrees: Floats  # a row for each stem; a column's ⊕ is `total`, or less if words are left out
    words: dict[int, str] | None = None  # by stem, for documents whose text lacks it


@dataclass(frozen=True, slots=True)
class Evidence:
    source: str  # its name in breakdowns and JSON
    degrees: Floats | float  # from 0 to 1: one for each of `places`, or the same for all
    places: Ints | None = None  # in the selection; None for all of it
    # If it comes through other words, this splits the degrees that it is given among them.
    expansions: Callable[[Floats], list[Expansions]] | None = None

    def scaled(self, factors: Floats) -> "Evidence":
        """`factors` go by place in the selection."""
        own = factors if self.places is None else factors[self.places]
        return replace(self, degrees=self.degrees * own)


class EvidenceSource(Protocol):
    """One is made for each query. The scorer never changes the arrays that it gives."""

    def evidence(self, slot: Slot, selection: Selection) -> Evidence | None:
        """None if it has nothing to say. A document's degree must not depend on the selection,
        or on when it is asked: breakdowns ask again.
        """
