"""A parsed query, with its words analysed and its terms numbered."""

from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

import numpy as np

from fuzzydesk.analysis.tokens import fold, spellings
from fuzzydesk.arrays import Ints
from fuzzydesk.index.patterns import Pattern, single_word, words_in
from fuzzydesk.query import tree
from fuzzydesk.query.normal import normal_form
from fuzzydesk.query.printer import to_text
from fuzzydesk.ranking.names import PieceTexts
from fuzzydesk.ranking.query_analyser import QueryAnalyser, pieces
from fuzzydesk.ranking.value_patterns import in_cells
from fuzzydesk.schema import BY_PREFIX, TAGS, Field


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


Component = tuple[Factor, ...]  # an AND; the query is an OR of these


@dataclass(frozen=True, slots=True)
class Term:
    """Equal for all ways of writing it, such as `Tax` and `taxes`."""

    role: Role
    pattern: Pattern | None = None
    in_field: Field | None = None  # the pattern is a filter on this field
    filter: tree.Filter | None = None
    text: str = field(default="", compare=False)
    in_text: Pattern | None = field(default=None, compare=False)  # it passes that filter too
    in_cells: Pattern | None = field(default=None, compare=False)  # also, in spreadsheets
    pieces: PieceTexts = field(default=(), compare=False)
    spelling: str = field(default="", compare=False)  # if it is one plain word
    prose: str = field(default="", compare=False)  # its words without syntax; none for a wildcard

    @property
    def is_unfinished(self) -> bool:
        return bool((word := single_word(self.pattern)) and word.unfinished)

    @property
    def stems(self) -> Ints:
        words = words_in(self.pattern) if self.pattern else []
        return np.array([stem for word in words for stem in word.stems], np.uint64)


@dataclass(frozen=True)
class Plan:
    terms: list[Term]
    components: list[Component]
    written: tree.Node | None = None  # the query before the index had a say in how it is read

    @cached_property
    def wanted(self) -> list[int]:
        """The terms that some component asks for, as opposed to excluding them."""
        factors = (factor for component in self.components for factor in component)
        return list(dict.fromkeys(factor.term for factor in factors if not factor.negated))

    @property
    def words(self) -> list[str]:
        """The wanted terms that related words can stand in for."""
        return [self.terms[n].text for n in self.wanted if self.terms[n].role is Role.WORD]

    def conditions(self, component: Component) -> Component:
        """Its filters, NOTs and `+words`: a document that fails one of them has no score."""
        literal = (Role.FILTER, Role.REQUIRED)
        return tuple(it for it in component if it.negated or self.terms[it.term].role in literal)

    def describe(self, component: Component) -> str:
        terms = ((self.terms[factor.term], factor.negated) for factor in component)
        texts = ((term.text + "…" * term.is_unfinished, negated) for term, negated in terms)
        return " AND ".join(f"NOT {text}" if negated else text for text, negated in texts)


def make_plan(query: tree.Node, analyser: QueryAnalyser, language: str = "") -> Plan:
    """`language` is the query's own, whose stop words count. By default, the index's main one."""
    analysed: dict[tree.Term, Term] = {}

    def analyse(node: tree.Term) -> Term:
        if node not in analysed:
            analysed[node] = _analyse(node, analyser, language or analyser.languages[0])
        return analysed[node]

    numbers: dict[tree.Term, int] = {}
    components: list[Component] = [
        tuple(
            Factor(numbers.setdefault(it.term, len(numbers)), it.negated, it.repeats) for it in part
        )
        for part in normal_form(query, analyse)
    ]
    return Plan([analysed[node] for node in numbers], components)


def _analyse(node: tree.Term, analyser: QueryAnalyser, language: str) -> Term:
    text = to_text(node)
    if isinstance(node, tree.Filter):
        return Term(Role.FILTER, filter=node, text=text)
    inner = node.term if isinstance(node, tree.InField | tree.Required) else node
    term = Term(
        Role.WORD, analyser.pattern(inner), text=text, pieces=pieces(inner), prose=_prose(inner)
    )
    if isinstance(node, tree.InField):
        own = BY_PREFIX[node.prefix]
        return replace(
            term,
            role=Role.FILTER,
            in_field=own,
            in_text=analyser.tag(inner) if own is TAGS else None,
        )
    if isinstance(inner, tree.Word):
        term = replace(term, in_cells=in_cells(inner.text))
    if isinstance(node, tree.Required):
        return replace(term, role=Role.REQUIRED)
    words = spellings(node.text) if isinstance(node, tree.Word) else []
    if words and all(analyser.is_stop_word(fold(word), language) for word in words):
        whole = analyser.word(words[0]) if len(words) == 1 else term.pattern  # no part of others
        return replace(term, role=Role.STOP_WORD, pattern=whole, pieces=())
    return replace(term, spelling=words[0]) if len(words) == 1 else term


def _prose(node: tree.Text | tree.Near) -> str:
    if isinstance(node, tree.Near):
        return f"{_prose(node.left)} {_prose(node.right)}".strip()
    # A prefix has it too: the window adds a star to `lease` if a file says "leasehold".
    return "" if isinstance(node, tree.Wildcard) else node.text
