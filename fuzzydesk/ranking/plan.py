"""A parsed query, with its words analysed and its terms numbered."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

import numpy as np

from fuzzydesk.analysis.analyser import Analyser, stem_ids
from fuzzydesk.analysis.tokens import is_unspaced
from fuzzydesk.arrays import Ints
from fuzzydesk.index.patterns import Pattern, Phrase, Proximity
from fuzzydesk.query import tree
from fuzzydesk.query.normal import normal_form
from fuzzydesk.query.printer import to_text
from fuzzydesk.schema import BY_PREFIX, Field


class Role(Enum):
    WORD = auto()
    STOP_WORD = auto()
    REQUIRED = auto()  # graded where it is present, 0 elsewhere
    FILTER = auto()  # 0 or 1


class Factor(NamedTuple):
    """A term, by its number, in one component."""

    term: int
    negated: bool = False
    repeats: int = 1


Component = Sequence[Factor]  # an AND; the query is an OR of these


@dataclass(frozen=True, slots=True)
class Term:
    """Equal for all ways of writing it, such as `Tax` and `taxes`."""

    role: Role
    pattern: Pattern | None = None
    in_field: Field | None = None  # the pattern is a filter on this field
    filter: tree.Filter | None = None
    text: str = field(default="", compare=False)

    @property
    def stems(self) -> Ints:
        pattern = self.pattern
        sides = (pattern.left, pattern.right) if isinstance(pattern, Proximity) else (pattern,)
        return np.array([stem for side in sides if side for stem in side.stems], np.uint64)


@dataclass(frozen=True)
class Plan:
    terms: list[Term]
    components: list[Component]

    @cached_property
    def wanted(self) -> list[int]:
        """The terms that some component asks for, as opposed to excluding them."""
        factors = (factor for component in self.components for factor in component)
        return list(dict.fromkeys(factor.term for factor in factors if not factor.negated))

    @property
    def words(self) -> list[str]:
        """The wanted terms that related words can stand in for."""
        return [self.terms[n].text for n in self.wanted if self.terms[n].role is Role.WORD]

    def describe(self, component: Component) -> str:
        texts = ((self.terms[factor.term].text, factor.negated) for factor in component)
        return " AND ".join(f"NOT {text}" if negated else text for text, negated in texts)


def make_plan(query: tree.Node, analyser: Analyser) -> Plan:
    analysed: dict[tree.Term, Term] = {}

    def analyse(node: tree.Term) -> Term:
        if node not in analysed:
            analysed[node] = _analyse(node, analyser)
        return analysed[node]

    numbers: dict[tree.Term, int] = {}
    components: list[Component] = [
        [Factor(numbers.setdefault(it.term, len(numbers)), it.negated, it.repeats) for it in part]
        for part in normal_form(query, analyse)
    ]
    return Plan([analysed[node] for node in numbers], components)


def _analyse(node: tree.Term, analyser: Analyser) -> Term:
    text = to_text(node)
    if isinstance(node, tree.Filter):
        return Term(Role.FILTER, filter=node, text=text)
    if isinstance(node, tree.InField):
        return Term(Role.FILTER, _pattern(node.term, analyser), BY_PREFIX[node.prefix], text=text)
    if isinstance(node, tree.Required):
        return Term(Role.REQUIRED, _pattern(node.term, analyser), text=text)
    words = analyser.words(node.text) if isinstance(node, tree.Word) else []
    is_stop = bool(words) and analyser.stop_words.issuperset(words)
    return Term(Role.STOP_WORD if is_stop else Role.WORD, _pattern(node, analyser), text=text)


def _pattern(node: tree.Text | tree.Near, analyser: Analyser) -> Pattern:
    if isinstance(node, tree.Near):
        return Proximity(_phrase(node.left, analyser), _phrase(node.right, analyser), node.distance)
    return _phrase(node, analyser)


def _phrase(node: tree.Text, analyser: Analyser) -> Phrase:
    words = analyser.words(node.text)
    is_prefix = isinstance(node, tree.Prefix) and words and not is_unspaced(words[-1])
    prefix = words.pop() if is_prefix else ""
    return Phrase(tuple(stem_ids(analyser.stems(words)).tolist()), prefix)
