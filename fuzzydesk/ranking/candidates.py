"""Which documents of a large index are scored: all literal matches, and *promising* others.

A document's promise is a quick estimate of its log score, from the postings of the query's words.
Where few documents have a word, its expansion terms count too. If the scores then show that promise
was a poor guide, the search is *widened*: all expansion terms count, and more documents are taken.
"""

from functools import cached_property
from itertools import pairwise

import numpy as np

from fuzzydesk.arrays import NO_INTS, Bools, Floats, Ints, cuts, largest, offsets_of
from fuzzydesk.index import bm25
from fuzzydesk.index.snapshot import Snapshot
from fuzzydesk.ranking.graded import Graded
from fuzzydesk.ranking.parameters import Parameters
from fuzzydesk.ranking.plan import Plan
from fuzzydesk.ranking.scorer import Scores, Weighted
from fuzzydesk.ranking.selection import Selection
from fuzzydesk.thesaurus.correlation import Links

_LINK_GAIN = 2  # about the slope of a missing term's log membership in its expansion terms
_AT_ONCE = 500_000  # postings
_SAMPLED = 64  # of the best, which tell the least promise that is taken


class Candidates:
    def __init__(
        self, snapshot: Snapshot, plan: Plan, model: Graded, parameters: Parameters
    ) -> None:
        self._snapshot, self._plan, self._model = snapshot, plan, model
        self._parameters = parameters
        self._is_small = snapshot.size <= parameters.all_scored
        self._is_wide = False
        self._taken: Ints = NO_INTS  # for their promise, the last time
        self._unasked: Bools = np.empty(0, bool)  # taken that time whatever their promise
        self._first: Selection | None = None  # if it will do for the final pass too

    @cached_property
    def sample(self) -> Ints:
        """Documents that stand for all which pass the filters. They are scored for the feedback."""
        size, count = self._snapshot.size, self._parameters.sampled
        if self._is_small:
            return np.arange(size)
        if self._passing is self._snapshot.files:
            return np.arange(count) * size // count
        docs = self._passing.nonzero()[0]
        return docs[np.arange(count) * len(docs) // count] if len(docs) > count else docs

    def for_feedback(self) -> Selection:
        if self._is_small:
            return Selection(None, self._snapshot.size)
        with_sure = int(np.count_nonzero(self._sure)) <= self._count
        selection = self._selection(with_sure, self.sample)
        self._first = selection if with_sure else None
        return selection

    def final(self) -> Selection:
        """Once the model has its context."""
        if self._is_small:
            return Selection(None, self._snapshot.size)
        context = [(it.weight, self._model.context.get(it.slot.term)) for it in self._expanded]
        has_gained = self._add_links(context, self._promise)
        if self._first and not has_gained and not self._model.opened:
            return self._first
        return self._selection(with_sure=True, more=NO_INTS)

    def widen_if_misled(self, scores: Scores) -> bool:
        """As when one of the best documents was only just taken."""
        if self._is_small or self._is_wide or not len(self._taken):
            return False
        it, promises = self._parameters, self._promise[self._taken]
        safe = int(len(promises) * (1 - it.safe_share))
        least = np.partition(promises, safe)[safe] if len(promises) > it.promising / 2 else 0
        worth = np.where(scores.grades > 0, scores.logs, -np.inf)
        best = np.argpartition(-worth, min(it.feedback_docs, len(worth) - 1))[: it.feedback_docs]
        docs = scores.selection.numbers[best[np.isfinite(worth[best])]]
        if (self._promise[docs[~self._unasked[docs]]] <= least).any():
            self._is_wide, self._first = True, None
            del self._promise
        return self._is_wide

    @property
    def _count(self) -> int:
        return self._parameters.promising * (self._parameters.widening if self._is_wide else 1)

    def _selection(self, with_sure: bool, more: Ints) -> Selection:
        self._unasked = self._sure.copy() if with_sure else np.zeros(self._snapshot.size, bool)
        for docs in (
            *(it.nearest.docs for it in self._model.topics.values()),
            self._model.taught(),
        ):
            self._unasked[docs] = True
        is_whole = self._passing is self._snapshot.files and not self._snapshot.has_folders
        promise = self._promise if is_whole else self._promise * self._passing
        self._taken, chosen = _about_largest(promise, self._count), self._unasked.copy()
        chosen[self._taken] = chosen[more] = True
        return Selection.of(chosen.nonzero()[0])

    @cached_property
    def _sure(self) -> Bools:
        return self._model.literal | self._model.as_good_as_literal

    @cached_property
    def _terms(self) -> list[Weighted]:
        """Each major term where it weighs most."""
        found: dict[int, Weighted] = {}
        for component in self._plan.components:
            for it in self._model.weigh(component)[0]:
                if it.major and (
                    it.slot.term not in found or it.weight > found[it.slot.term].weight
                ):
                    found[it.slot.term] = it
        return list(found.values())

    @cached_property
    def _passing(self) -> Bools:
        return self._model.passing()

    @cached_property
    def _counts(self) -> list[int]:
        """By term, the passing documents that have it."""
        passing, having = self._passing, (self._model.having[it.slot.term] for it in self._terms)
        if passing is self._snapshot.files:
            return list(map(len, having))
        return [int(np.count_nonzero(passing.take(docs))) for docs in having]

    @property
    def _takes_all_links(self) -> bool:
        """Also where documents with none of the terms are needed to make up the number."""
        return self._is_wide or sum(self._counts) < self._parameters.promising

    @property
    def _expanded(self) -> list[Weighted]:
        """The terms for which documents without them may be among the results."""
        if self._takes_all_links:
            return self._terms
        pairs = zip(self._terms, self._counts, strict=True)
        return [it for it, count in pairs if count < self._parameters.scarce_docs]

    @cached_property
    def _promise(self) -> Floats:
        """Each term's log membership over that of the floor, times its weight."""
        size, model = self._snapshot.size, self._model
        promise, everything = np.zeros(size, np.float32), Selection(None, size, np.float32)
        for slot, weight, _ in self._terms:
            for found in model.mentions(slot, everything):
                gains = np.log(1 + np.asarray(found.degrees) * (1 / self._parameters.floor - 1))
                gains *= weight
                np.add.at(promise, found.places, gains)  # type: ignore[arg-type]
        links = [(it.weight, model.links.get((it.slot.term, False))) for it in self._expanded]
        self._add_links(links, promise)
        return promise

    def _add_links(self, weighted: list[tuple[float, Links | None]], promise: Floats) -> bool:
        """Returns whether any document has gained."""
        snapshot, strengths = self._snapshot, dict[int, float]()
        for weight, links in weighted:
            for stem, strength in links.as_dict().items() if links else ():
                strengths[stem] = strengths.get(stem, 0) + weight * strength
        if not strengths:
            return False
        stems = np.fromiter(strengths, np.uint64, len(strengths))
        share = 1 if self._takes_all_links else self._parameters.rare_share
        sizes = snapshot.posting_counts(stems)
        chosen = np.flatnonzero((sizes > 0) & (sizes <= share * snapshot.size))
        slopes = _LINK_GAIN * np.fromiter(strengths.values(), np.float32, len(strengths))
        for start, stop in pairwise(cuts(offsets_of(sizes[chosen]), _AT_ONCE)):
            rows, docs, counts = snapshot.postings(stems[own := chosen[start:stop]])
            gains = bm25.saturated_tf(
                counts.astype(np.float32), snapshot.length_norms_f32.take(docs)
            )
            np.add.at(promise, docs, gains * slopes[own].take(rows))
        return len(chosen) > 0


def _about_largest(values: Floats, count: int) -> Ints:
    """The indices of about so many of the largest positive values."""
    sample = values[:: max(count // _SAMPLED, 1)]
    least = np.partition(sample, -_SAMPLED)[-_SAMPLED] if len(sample) > _SAMPLED else 0
    chosen = (values >= least if least else values > 0).nonzero()[0]
    has_misled = len(chosen) > 2 * count or (least and len(chosen) < count / 2)
    return largest(values, count) if has_misled else chosen
