"""Turns the scorer's trace into each hit's components, terms and causes."""

import math
from collections.abc import Iterator

import numpy as np

from fuzzydesk.analysis.variants import Distance
from fuzzydesk.arrays import NO_INTS, Ints, locate
from fuzzydesk.index.snapshot import Snapshot
from fuzzydesk.index.spellings import spelling_in
from fuzzydesk.ranking.evidence import Slot
from fuzzydesk.ranking.explanation import Explanation, explain
from fuzzydesk.ranking.matches import Matches
from fuzzydesk.ranking.plan import Plan
from fuzzydesk.ranking.scorer import FactorTrace, MembershipModel, score
from fuzzydesk.ranking.selection import Selection
from fuzzydesk.results.hits import ComponentScore, TermScore, Via

MAX_VIA = 6

# The fields of a `TermScore` from `evidence` on.
_Cause = tuple[dict[str, float], bool, int, tuple[str, ...], bool, tuple[Via, ...], float, bool]


class Breakdowns:
    """For some documents, given in ascending order."""

    def __init__(self, snapshot: Snapshot, plan: Plan, matches: list[Matches], docs: Ints) -> None:
        self._snapshot, self._plan, self._matches, self._docs = snapshot, plan, matches, docs
        self._asked = {stem for term in plan.terms for stem in term.stems.tolist()}
        self._causes: dict[Slot, list[_Cause]] = {}
        self._spellings: dict[tuple[int, int], str] = {}

    def by_document(self, model: MembershipModel) -> list[tuple[ComponentScore, ...]]:
        trace: list[list[FactorTrace]] = []
        score(self._plan.components, model, Selection.of(self._docs), trace)
        columns = [list(self._component(factors)) for factors in trace]
        return list(zip(*columns, strict=True)) if columns else [()] * len(self._docs)

    def _component(self, factors: list[FactorTrace]) -> Iterator[ComponentScore]:
        for terms in zip(*map(self._terms, factors), strict=True):
            yield ComponentScore(math.prod(term.membership for term in terms), terms)

    def _terms(self, factor: FactorTrace) -> list[TermScore]:
        slot, term = factor.slot, self._plan.terms[factor.slot.term]
        if slot not in self._causes:
            self._causes[slot] = list(self._cause(factor))
        return [
            TermScore(term.text, term.role, slot.negated, membership, factor.weight, *cause)
            for membership, cause in zip(
                np.exp(factor.logs).tolist(), self._causes[slot], strict=True
            )
        ]

    def _cause(self, factor: FactorTrace) -> Iterator[_Cause]:
        found, docs = self._matches[factor.slot.term], self._docs
        explanation = explain(factor.evidence, len(docs), MAX_VIA)
        sources = {name: degrees.tolist() for name, degrees in explanation.by_source.items()}
        fields = {it.name: locate(spans.docs, docs)[1] for it, spans in found.in_fields.items()}
        fields["folder"] = locate(found.in_folder.docs, docs)[1]
        rows, is_unfinished = range(len(docs)), self._plan.terms[factor.slot.term].is_unfinished
        longer = found.docs[found.distances >= Distance.SPELLING] if is_unfinished else NO_INTS
        return zip(
            ({name: it[row] for name, it in sources.items() if it[row]} for row in rows),
            locate(found.docs, docs)[1].tolist(),
            found.term_freqs.at(docs).astype(int).tolist(),
            (tuple(name for name, has in fields.items() if has[row]) for row in rows),
            locate(found.in_opening, docs)[1].tolist(),
            self._via(explanation),
            explanation.rest.tolist(),
            locate(longer, docs)[1].tolist(),
            strict=True,
        )

    def _via(self, explanation: Explanation) -> Iterator[tuple[Via, ...]]:
        columns = (self._docs, explanation.stems.T, explanation.by_stem.T)
        for doc, stems, strengths in zip(*(it.tolist() for it in columns), strict=True):
            yield tuple(
                Via(
                    self._spell(stem, doc) or explanation.words[stem],
                    strength,
                    stem,
                    stem in self._asked,
                    explanation.sources[stem],
                )
                for stem, strength in zip(stems, strengths, strict=True)
                if strength
            )

    def _spell(self, stem: int, doc: int) -> str:
        if (stem, doc) not in self._spellings:
            self._spellings[stem, doc] = spelling_in(self._snapshot, stem, doc)
        return self._spellings[stem, doc]
