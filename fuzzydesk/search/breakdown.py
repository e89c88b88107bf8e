"""Takes scores apart into components, terms and causes."""

import math
from collections.abc import Iterable
from typing import Protocol

import numpy as np

from fuzzydesk.fuzzy.algebra import Memberships, Product
from fuzzydesk.fuzzy.arrays import Bools, Floats, Ints, locate
from fuzzydesk.index.snapshot import Snapshot
from fuzzydesk.index.spellings import spelling_in
from fuzzydesk.search.matches import Matches
from fuzzydesk.search.plan import Plan
from fuzzydesk.search.results import ComponentScore, Grading, TermScore, Via

MAX_VIA = 6


class Scoring(Protocol):
    """One model's view of one query."""

    log_scores: Floats

    @property
    def memberships(self) -> Memberships: ...

    def listed(self, exact: Bools) -> Bools: ...

    def stand_ins(self, term: int, negated: bool, docs: Ints) -> tuple[Ints, Floats]: ...

    def gradings(self, product: Product, docs: Ints) -> list[list[Grading] | None]: ...


# present, count, in_name, in_title, in_opening and via, as in `TermScore`
_Cause = tuple[bool, int, bool, bool, bool, tuple[Via, ...]]


class Breakdowns:
    """For some documents, given in ascending order."""

    def __init__(
        self, snapshot: Snapshot, plan: Plan, matches: list[Matches], scoring: Scoring, docs: Ints
    ) -> None:
        self._snapshot, self._plan, self._matches = snapshot, plan, matches
        self._scoring, self._docs = scoring, docs
        self._asked = {stem for term in plan.terms for stem in term.stems.tolist()}
        self._causes: dict[tuple[int, bool], list[_Cause]] = {}
        self._spellings: dict[tuple[int, int], str] = {}

    def by_document(self) -> list[tuple[ComponentScore, ...]]:
        columns = [list(self._component(product)) for product in self._plan.products]
        return list(zip(*columns, strict=True)) if columns else [()] * len(self._docs)

    def _component(self, product: Product) -> Iterable[ComponentScore]:
        logs = self._scoring.memberships.logs(product, self._docs)
        gradings = self._scoring.gradings(product, self._docs)
        columns = []
        for factor, values, graded in zip(product, logs, gradings, strict=True):
            term, causes = self._plan.terms[factor.term], self._cause(factor.term, factor.negated)
            text, role, negated = term.text, term.role, factor.negated
            columns.append(
                [
                    TermScore(
                        text,
                        role,
                        negated,
                        membership,
                        graded[row] if graded else None,
                        *causes[row],
                    )
                    for row, membership in enumerate(np.exp(values).tolist())
                ]
            )
        for terms in zip(*columns, strict=True):
            yield ComponentScore(math.prod(term.membership for term in terms), terms)

    def _cause(self, term: int, negated: bool) -> list[_Cause]:
        if (term, negated) not in self._causes:
            found, docs = self._matches[term], self._docs
            self._causes[term, negated] = list(
                zip(
                    locate(found.docs, docs)[1].tolist(),
                    found.counts.at(docs).astype(int).tolist(),
                    locate(found.in_name.docs, docs)[1].tolist(),
                    locate(found.in_title.docs, docs)[1].tolist(),
                    locate(found.in_opening, docs)[1].tolist(),
                    self._via(term, negated),
                    strict=True,
                )
            )
        return self._causes[term, negated]

    def _via(self, term: int, negated: bool) -> Iterable[tuple[Via, ...]]:
        stems, table = self._scoring.stand_ins(term, negated, self._docs)
        best = np.argsort(-table, axis=1, kind="stable")[:, :MAX_VIA]
        strengths = np.take_along_axis(table, best, axis=1).tolist()
        for doc, ids, row in zip(self._docs.tolist(), stems[best].tolist(), strengths, strict=True):
            pairs = zip(ids, row, strict=True)
            yield tuple(
                Via(self._spell(stem, doc), value, stem, stem in self._asked)
                for stem, value in pairs
                if value
            )

    def _spell(self, stem: int, doc: int) -> str:
        if (stem, doc) not in self._spellings:
            self._spellings[stem, doc] = spelling_in(self._snapshot, stem, doc)
        return self._spellings[stem, doc]
