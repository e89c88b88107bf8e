"""Gathers the counts for the textbook model from the index, and scores with it."""

import numpy as np

from fuzzydesk.fuzzy.algebra import Product, log_complement, log_scores
from fuzzydesk.fuzzy.arrays import Bools, Floats, Ints, bounds_of, locate
from fuzzydesk.fuzzy.membership import Role
from fuzzydesk.fuzzy.textbook import Textbook, correlations
from fuzzydesk.index.snapshot import Snapshot
from fuzzydesk.search.matches import Matches
from fuzzydesk.search.plan import Plan
from fuzzydesk.search.results import Grading

_STAND_INS = 200


class TextbookScoring:
    def __init__(self, snapshot: Snapshot, plan: Plan, matches: list[Matches]) -> None:
        self._snapshot, self._plan, self._matches = snapshot, plan, matches
        stems = [part.segment.text.stems for part in snapshot.parts]
        self._vocabulary = np.unique(np.concatenate([np.empty(0, np.uint64), *stems]))
        self._columns = [locate(self._vocabulary, own)[0] for own in stems]
        self._holders = snapshot.holders(self._vocabulary)
        self.memberships = Textbook([self._log_complement(n) for n in range(len(plan.terms))])
        self.log_scores = log_scores(plan.products, self.memberships, snapshot.size)

    def listed(self, exact: Bools) -> Bools:
        return exact | (np.isfinite(self.log_scores) & self._snapshot.live)

    def stand_ins(self, term: int, negated: bool, docs: Ints) -> tuple[Ints, Floats]:
        row = self._row(term)
        row[np.isin(self._vocabulary, self._plan.terms[term].stems)] = 0
        best = np.argsort(-row)[: min(_STAND_INS, np.count_nonzero(row))]
        sizes, holders, _ = self._snapshot.postings(self._vocabulary[best])
        which = np.repeat(np.arange(len(best)), sizes)
        rows, found = locate(docs, holders)
        table = np.zeros((len(docs), len(best)))
        table[rows[found], which[found]] = row[best][which[found]]
        return self._vocabulary[best], table

    def gradings(self, product: Product, docs: Ints) -> list[list[Grading] | None]:
        return [None] * len(product)

    def _row(self, term: int) -> Floats:
        together = np.zeros(len(self._vocabulary), np.int64)
        docs = self._matches[term].docs
        if self._plan.terms[term].role in (Role.WORD, Role.STOP_WORD):
            holds = np.zeros(self._snapshot.size, np.uint8)
            holds[docs] = 1
            for (base, part), columns in zip(
                self._snapshot.numbered_parts(), self._columns, strict=True
            ):
                text = part.segment.text
                together[columns] += np.diff(bounds_of(holds[base:][text.docs])[text.stem_postings])
        return correlations(together, self._holders, len(docs))

    def _log_complement(self, term: int) -> Floats:
        result = np.zeros(self._snapshot.size)
        row = log_complement(self._row(term))
        if row.any():
            for (base, part), columns in zip(
                self._snapshot.numbered_parts(), self._columns, strict=True
            ):
                text, size = part.segment.text, part.segment.size
                by_posting = np.repeat(row[columns], np.diff(text.stem_postings))
                result[base : base + size] = np.bincount(text.docs, by_posting, size)
        result[self._matches[term].docs] = -np.inf
        return result
