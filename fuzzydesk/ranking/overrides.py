"""Applies the user's corrections to the links of a term."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import product
from typing import NamedTuple

from fuzzydesk.index.patterns import AnyOf, Pattern, Word
from fuzzydesk.query.parser import parse
from fuzzydesk.query.tree import Node, QueryError
from fuzzydesk.ranking.plan import Component, Plan, Role, Term, make_plan
from fuzzydesk.ranking.query_analyser import QueryAnalyser
from fuzzydesk.thesaurus.correlation import Links
from fuzzydesk.userdata.corrections import Correction, Judgement, Link


@dataclass(slots=True)
class TermOverrides:
    """For one term, by the stem of the other word."""

    fixed: dict[int, float] = field(default_factory=dict)  # strengths that the user has set
    # Changes of strength, from results that were marked as relevant or not.
    steps: defaultdict[int, float] = field(default_factory=lambda: defaultdict(float))

    def links(self, learned: Links) -> Links:
        if not self.fixed and not self.steps:
            return learned
        strengths = learned.as_dict()
        for stem, step in self.steps.items():
            strengths[stem] = min(1, strengths.get(stem, 0) + step)
        return Links.of(strengths | self.fixed)

    def context(self, shared: Links) -> Links:
        """What was cut or weakened does not come back by way of context."""
        if not self.fixed and not self.steps:
            return shared
        kept = {s: value for s, value in shared.as_dict().items() if self.fixed.get(s) != 0}
        return Links.of({s: value + min(0, self.steps.get(s, 0)) for s, value in kept.items()})


class Mark(NamedTuple):
    """A judgement, with three views of its query."""

    judgement: Judgement
    shape: frozenset[object]
    gist: frozenset[object]
    prose: str


def key_of(term: Term) -> object:
    """The same for all endings of a word, with or without a `+`."""
    return _keys(term.pattern)[0] if term.pattern and term.role is not Role.FILTER else term


def shape_of(query: Node, analyser: QueryAnalyser) -> frozenset[object]:
    """Equal for queries that differ only in order, endings and stop words beside other words."""
    return _shape(make_plan(query, analyser))


def _shape(plan: Plan) -> frozenset[object]:
    def literals(component: Component) -> frozenset[object]:
        major = [it for it in component if plan.terms[it.term].role is not Role.STOP_WORD]
        return frozenset((key_of(plan.terms[it.term]), it.negated) for it in major or component)

    return frozenset(map(literals, plan.components))


def gist_of(plan: Plan) -> frozenset[object]:
    """Its wanted words."""
    wanted = (plan.terms[number] for number in plan.wanted)
    return frozenset(key_of(it) for it in wanted if it.role in (Role.WORD, Role.REQUIRED))


class Overrides:
    def __init__(self, corrections: Iterable[Correction], analyser: QueryAnalyser) -> None:
        # A word's go by each of its stems, so that they hold for all its forms in any language.
        self._by_term: defaultdict[Pattern | int, TermOverrides] = defaultdict(TermOverrides)
        self.spellings: dict[int, str] = {}  # for words that no file has
        pattern = cache(partial(pattern_of, analyser=analyser))
        self.marks: list[Mark] = []  # oldest first
        for correction in corrections:
            if isinstance(correction, Judgement):
                if plan := _plan_of(correction.query, analyser):
                    wanted = map(plan.terms.__getitem__, plan.wanted)
                    prose = " ".join(it.prose for it in wanted if it.role is not Role.FILTER)
                    self.marks.append(Mark(correction, _shape(plan), gist_of(plan), prose.strip()))
                for link in correction.steps:
                    self._add(
                        pattern(link.term), link.word, pattern(link.word), link.strength, step=True
                    )
            else:
                term, word = pattern(correction.term), pattern(correction.word)
                self._add(term, correction.word, word, correction.strength, step=False)
                self._add(word, correction.term, term, correction.strength, step=False)

    def _add(
        self, term: Pattern | None, text: str, word: Pattern | None, strength: float, step: bool
    ) -> None:
        if term and (other := linkable_word(word)):
            for key, stem in product(_keys(term), other.stems):
                self.spellings[stem] = text
                if step:
                    self._by_term[key].steps[stem] += strength
                else:
                    self._by_term[key].fixed[stem] = strength

    def of(self, pattern: Pattern | None) -> TermOverrides:
        found = TermOverrides()
        for key in _keys(pattern) if pattern else ():
            if own := self._by_term.get(key):
                found.fixed |= own.fixed
                found.steps |= own.steps
        return found


def linkable_word(pattern: Pattern | None) -> Word | None:
    """One word, whatever other ways there are to write it: `wi-fi` is the word `wifi`."""
    options = pattern.options if isinstance(pattern, AnyOf) else [pattern]
    return next((it for it in options if isinstance(it, Word) and not it.glob), None)


def _keys(pattern: Pattern) -> tuple[Pattern | int, ...]:
    return word.stems if (word := linkable_word(pattern)) else (pattern,)


def _plan_of(text: str, analyser: QueryAnalyser) -> Plan | None:
    with suppress(QueryError):
        return make_plan(parse(text), analyser)
    return None


def term_of(text: str, analyser: QueryAnalyser) -> Term | None:
    plan = _plan_of(text, analyser)
    return plan.terms[0] if plan and len(plan.terms) == 1 else None


def pattern_of(text: str, analyser: QueryAnalyser) -> Pattern | None:
    term = term_of(text, analyser)
    return term.pattern if term else None


def same_pair(one: Correction, other: Link, analyser: QueryAnalyser) -> bool:
    def ends(link: Link) -> set[Pattern | None]:
        return {pattern_of(link.term, analyser), pattern_of(link.word, analyser)}

    return isinstance(one, Link) and ends(one) == ends(other)
