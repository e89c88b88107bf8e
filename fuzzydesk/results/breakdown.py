"""Turns the scorer's trace into each hit's components, terms and causes."""

from collections.abc import Iterator
from functools import reduce

import numpy as np

from fuzzydesk.analysis.variants import Distance
from fuzzydesk.arrays import Ints, concatenate, locate
from fuzzydesk.index.snapshot import Snapshot
from fuzzydesk.index.spellings import spellings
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

    def __init__(
        self,
        snapshot: Snapshot,
        plan: Plan,
        matches: list[Matches],
        model: MembershipModel,
        docs: Ints,
    ) -> None:
        self._plan, self._matches, self._docs = plan, matches, docs
        self._asked = {stem for term in plan.terms for stem in term.stems.tolist()}
        self._trace: list[list[FactorTrace]] = []
        score(plan.components, model, Selection.of(docs), self._trace)
        evidence = {it.slot: it.evidence for factors in self._trace for it in factors}
        explained = {slot: explain(it, len(docs), MAX_VIA) for slot, it in evidence.items()}
        named = concatenate([it.stems[it.by_stem > 0] for it in explained.values()], np.uint64)
        self._spellings = spellings(snapshot, docs, named)
        self._causes = {slot: list(self._cause(slot, it)) for slot, it in explained.items()}
        self._term_scores: dict[tuple[Slot, float], list[TermScore]] = {}

    def by_document(self) -> list[tuple[ComponentScore, ...]]:
        columns = list(map(self._component, self._trace))
        return list(zip(*columns, strict=True)) if columns else [()] * len(self._docs)

    def _component(self, factors: list[FactorTrace]) -> list[ComponentScore]:
        scores = np.exp(reduce(np.add, (it.logs for it in factors))).tolist() if factors else []
        return list(map(ComponentScore, scores, zip(*map(self._terms, factors), strict=True)))

    def _terms(self, factor: FactorTrace) -> list[TermScore]:
        slot, weight, term = factor.slot, factor.weight, self._plan.terms[factor.slot.term]
        if (slot, weight) not in self._term_scores:
            causes = zip(np.exp(factor.logs).tolist(), self._causes[slot], strict=True)
            self._term_scores[slot, weight] = [
                TermScore(term.text, term.role, slot.negated, membership, weight, *cause)
                for membership, cause in causes
            ]
        return self._term_scores[slot, weight]

    def _cause(self, slot: Slot, explanation: Explanation) -> Iterator[_Cause]:
        found, docs = self._matches[slot.term], self._docs
        sources = [(name, degrees.tolist()) for name, degrees in explanation.by_source.items()]
        places = {it.name: spans.docs for it, spans in found.in_fields.items()}
        places["folder"] = found.in_folder.docs
        fields = [(name, locate(own, docs)[1].tolist()) for name, own in places.items() if len(own)]
        rows, present = locate(found.docs, docs)
        counts, opens, distances = (
            column[rows] * present if len(column) else present for column in found.anywhere[1:]
        )
        begun = (distances >= int(Distance.SPELLING)) & self._plan.terms[slot.term].is_unfinished
        each = range(len(docs))
        return zip(
            [{name: it[row] for name, it in sources if it[row]} for row in each],
            present.tolist(),
            counts.astype(int).tolist(),
            [tuple(name for name, has in fields if has[row]) if fields else () for row in each],
            opens.tolist(),
            self._via(explanation),
            explanation.rest.tolist(),
            begun.tolist(),
            strict=True,
        )

    def _via(self, explanation: Explanation) -> Iterator[tuple[Via, ...]]:
        asked, words, sources = self._asked, explanation.words, explanation.sources
        columns = explanation.stems.T.tolist(), explanation.by_stem.T.tolist(), self._spellings
        for stems, strengths, spelled in zip(*columns, strict=True):
            yield tuple(
                [
                    Via(
                        spelled.get(stem) or words[stem],
                        strength,
                        stem,
                        stem in asked,
                        sources[stem],
                    )
                    for stem, strength in zip(stems, strengths, strict=True)
                    if strength
                ]
            )
