"""The memberships of Ogawa, Morita and Kobayashi (1991), with nothing graded or pruned."""

from functools import partial

import numpy as np

from fuzzydesk.arrays import Bools, Floats, concatenate, locate
from fuzzydesk.index.patterns import single_word
from fuzzydesk.index.snapshot import Snapshot
from fuzzydesk.ranking.algebra import log, log_complement
from fuzzydesk.ranking.evidence import Evidence, Expansions, Slot
from fuzzydesk.ranking.matches import Matches
from fuzzydesk.ranking.plan import Component, Plan, Role
from fuzzydesk.ranking.scorer import Scores, Weighted
from fuzzydesk.ranking.selection import Selection

_NAMED_WORDS = 200  # that an explanation chooses from


class Textbook:
    def __init__(self, snapshot: Snapshot, plan: Plan, matches: list[Matches]) -> None:
        self._snapshot, self._plan, self._matches = snapshot, plan, matches
        stems = [segment.text.stems for segment in snapshot.segments]
        self._vocabulary = np.unique(concatenate(stems, np.uint64))
        self._columns = [locate(self._vocabulary, own)[0] for own in stems]  # by segment
        self._doc_freqs = snapshot.doc_freqs(self._vocabulary)
        self._unrelated = [self._log_unrelated(term) for term in range(len(plan.terms))]

    def weigh(self, component: Component) -> tuple[list[Weighted], float]:
        return [Weighted(Slot(factor.term, factor.negated)) for factor in component], 0.0

    def membership(self, slot: Slot, selection: Selection) -> tuple[Floats, list[Evidence]]:
        # The complement stays a logarithm: 1 − μ is often too small to survive a subtraction.
        complement = selection.take(self._unrelated[slot.term]).copy()
        related = -np.expm1(complement)
        places = selection.places_of(self._matches[slot.term].docs)
        complement[places] = -np.inf
        evidence = [
            Evidence("related", related, expansions=partial(self._by_word, slot.term, selection)),
            Evidence("word", 1.0, places),
        ]
        return complement if slot.negated else log(-np.expm1(complement)), evidence

    def listed(self, scores: Scores) -> Bools:
        return np.isfinite(scores.logs) & scores.selection.take(self._snapshot.files)

    def _correlations(self, term: int) -> Floats:
        """c = n_ik / (n_i + n_k − n_ik), for each other word k of the vocabulary."""
        together = np.zeros(len(self._vocabulary), np.int64)
        docs, own = self._matches[term].docs, self._plan.terms[term]
        if own.pattern and own.role in (Role.WORD, Role.STOP_WORD):
            has_term = np.zeros(self._snapshot.size, bool)
            has_term[docs] = True
            for (base, reader), columns in zip(
                self._snapshot.with_bases(), self._columns, strict=True
            ):
                text = reader.segment.text
                rows = text.postings_in(has_term[base:])
                together[columns] += np.diff(rows.searchsorted(text.stem_postings))
            if single_word(own.pattern):
                together[np.isin(self._vocabulary, own.stems)] = 0
        return together / np.maximum(len(docs) + self._doc_freqs - together, 1)

    def _log_unrelated(self, term: int) -> Floats:
        """Σ log(1 − c) over each document's words."""
        result = np.zeros(self._snapshot.size)
        row = log_complement(self._correlations(term))
        if row.any():
            for (base, reader), columns in zip(
                self._snapshot.with_bases(), self._columns, strict=True
            ):
                own, size = row[columns], reader.segment.size
                for stems, docs, _ in reader.segment.text.all_postings():
                    result[base : base + size] += np.bincount(docs, own.take(stems), size)
        return result

    def _by_word(self, term: int, selection: Selection, total: Floats) -> list[Expansions]:
        assert selection.docs is not None
        row = self._correlations(term)
        row[np.isin(self._vocabulary, self._plan.terms[term].stems)] = 0
        best = np.argsort(-row)[: min(_NAMED_WORDS, np.count_nonzero(row))]
        mask = selection.mask(self._snapshot.size)
        words, docs, _ = self._snapshot.postings(self._vocabulary[best], mask)
        degrees = np.zeros((len(best), selection.size))
        degrees[words, selection.docs.searchsorted(docs)] = row[best][words]
        return [Expansions("related", total, self._vocabulary[best], degrees)]
