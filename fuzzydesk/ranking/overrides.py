"""Applies the user's corrections to the links of a term."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache

from fuzzydesk.analysis.analyser import Analyser
from fuzzydesk.index.patterns import Pattern
from fuzzydesk.query.parser import parse
from fuzzydesk.query.tree import QueryError
from fuzzydesk.ranking.plan import make_plan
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


class Overrides:
    def __init__(self, corrections: Iterable[Correction], analyser: Analyser) -> None:
        self._by_term: defaultdict[Pattern, TermOverrides] = defaultdict(TermOverrides)
        self.spellings: dict[int, str] = {}  # for words that no file has

        @cache
        def pattern(text: str) -> Pattern | None:
            return pattern_of(text, analyser)

        for correction in corrections:
            learned = isinstance(correction, Judgement)
            for link in correction.steps if isinstance(correction, Judgement) else [correction]:
                term, word = pattern(link.term), pattern(link.word)
                if term and (stem := only_stem(word)):
                    self.spellings[stem] = link.word
                    if learned:
                        self._by_term[term].steps[stem] += link.strength
                    else:
                        self._by_term[term].fixed[stem] = link.strength
                if word and not learned and (stem := only_stem(term)):
                    self.spellings[stem] = link.term
                    self._by_term[word].fixed[stem] = link.strength

    def of(self, pattern: Pattern | None) -> TermOverrides:
        return (self._by_term.get(pattern) if pattern else None) or TermOverrides()


def pattern_of(text: str, analyser: Analyser) -> Pattern | None:
    with suppress(QueryError):
        terms = make_plan(parse(text), analyser).terms
        return terms[0].pattern if len(terms) == 1 else None
    return None


def only_stem(pattern: Pattern | None) -> int | None:
    return pattern.only_stem if pattern else None


def same_pair(one: Correction, other: Link, analyser: Analyser) -> bool:
    def ends(link: Link) -> set[Pattern | None]:
        return {pattern_of(link.term, analyser), pattern_of(link.word, analyser)}

    return isinstance(one, Link) and ends(one) == ends(other)
