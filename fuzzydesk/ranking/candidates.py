"""Which documents of a large index are scored: all literal matches, and *promising* others.

A document's promise is a quick estimate of its log score, from the postings of the query's words
and of those expansion terms that are rare. No score depends on it.
"""

from functools import cached_property

import numpy as np

from fuzzydesk.arrays import Bools, Floats, Ints, largest
from fuzzydesk.index import bm25
from fuzzydesk.index.snapshot import Snapshot
from fuzzydesk.ranking.evidence import Evidence
from fuzzydesk.ranking.graded import Graded
from fuzzydesk.ranking.parameters import Parameters
from fuzzydesk.ranking.plan import Plan
from fuzzydesk.ranking.scorer import Weighted
from fuzzydesk.ranking.selection import Selection
from fuzzydesk.thesaurus.correlation import Links

_SAMPLED = 64  # of the wanted number, to estimate the least promise that is taken


class Candidates:
    def __init__(
        self, snapshot: Snapshot, plan: Plan, model: Graded, parameters: Parameters
    ) -> None:
        self._snapshot, self._plan, self._model = snapshot, plan, model
        self._parameters = parameters
        self._is_small = snapshot.size <= parameters.all_scored

    def for_feedback(self) -> tuple[Selection, Ints]:
        """Also returns the documents among them that are a fair sample of all."""
        size, it = self._snapshot.size, self._parameters
        if self._is_small:
            return Selection(None, size), np.arange(size)
        sample = np.arange(it.sampled) * size // it.sampled
        best = self._promise.best(it.promising_for_feedback)
        return self._with_favoured(np.zeros(size, bool), best, sample), sample

    def final(self) -> Selection:
        """Once the model has its context."""
        model = self._model
        if self._is_small:
            return Selection(None, self._snapshot.size)
        self._promise.add_links(
            [(it, model.context[n]) for n, it in self._weights if n in model.context]
        )
        best = self._promise.best(self._parameters.promising)
        return self._with_favoured(model.literal | model.as_good_as_literal, best)

    def _with_favoured(self, chosen: Bools, *more: Ints) -> Selection:
        nearest = (topic.nearest.docs for topic in self._model.topics.values())
        for docs in (*more, *nearest, self._model.taught()):
            chosen[docs] = True
        return Selection.of(chosen.nonzero()[0])

    @cached_property
    def _slots(self) -> dict[int, Weighted]:
        """Each major term where it weighs most."""
        found: dict[int, Weighted] = {}
        for component in self._plan.components:
            for it in self._model.weigh(component)[0]:
                if it.major and it.weight > found.get(it.slot.term, Weighted(it.slot, 0)).weight:
                    found[it.slot.term] = it
        return found

    @property
    def _weights(self) -> list[tuple[int, float]]:
        return [(term, it.weight) for term, it in self._slots.items()]

    @cached_property
    def _promise(self) -> "_Promise":
        model, snapshot = self._model, self._snapshot
        promise = _Promise(snapshot, model.passing(), self._parameters)
        everything = Selection(None, snapshot.size, np.float32)
        for slot, weight, _ in self._slots.values():
            promise.add_term(weight, model.mentions(slot, everything))
        links = ((weight, model.links.get((term, False))) for term, weight in self._weights)
        promise.add_links([(weight, own) for weight, own in links if own])
        return promise


class _Promise:
    def __init__(self, snapshot: Snapshot, allowed: Bools, parameters: Parameters) -> None:
        self._snapshot, self._allowed, self._parameters = snapshot, allowed, parameters
        self._by_words, self._by_links = np.zeros((2, snapshot.size), np.float32)
        self._weight = 0.0

    def add_term(self, weight: float, evidence: list[Evidence]) -> None:
        """What it has over the floor."""
        self._weight += weight
        for found in evidence:
            assert found.places is not None
            gains = np.log(1 + found.degrees * np.float32(1 / self._parameters.floor - 1))
            np.add.at(self._by_words, found.places, gains * np.float32(weight))

    def add_links(self, weighted: list[tuple[float, Links]]) -> None:
        snapshot, strengths = self._snapshot, dict[int, float]()
        for weight, links in weighted:
            for stem, strength in links.as_dict().items():
                strengths[stem] = strengths.get(stem, 0) + weight * strength
        if not strengths:
            return
        stems = np.fromiter(strengths, np.uint64, len(strengths))
        rare = snapshot.posting_counts(stems) < self._parameters.rare_share * snapshot.size
        rows, docs, counts = snapshot.postings(stems[rare])
        tfs = bm25.saturated_tf(counts.astype(np.float32), snapshot.length_norms_f32.take(docs))
        tfs *= np.fromiter(strengths.values(), np.float32, len(strengths))[rare].take(rows)
        np.add.at(self._by_links, docs, tfs)

    def best(self, count: int) -> Ints:
        """About so many of the allowed documents, ascending."""
        promise = np.minimum(self._by_links, np.float32(self._weight * CAP))
        promise *= GAIN
        promise += self._by_words
        promise *= self._allowed
        return _about_largest(promise, count)


CAP = 1
GAIN = 1.0


def _about_largest(values: Floats, count: int) -> Ints:
    step = max(count // _SAMPLED, 1)
    sample = values[::step]
    least = np.partition(sample, -_SAMPLED)[-_SAMPLED] if len(sample) > _SAMPLED else 0
    chosen = (values >= least if least else values > 0).nonzero()[0]
    if not count / 2 <= len(chosen) <= 2 * count:  # few have a value, or the sample has misled
        chosen = np.sort(largest(values, count)) if least or len(chosen) > count else chosen
    return chosen
