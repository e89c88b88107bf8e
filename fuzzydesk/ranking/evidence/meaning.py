"""Meaning: how close a document's best chunk is to all the wanted words of a component.

It is evidence itself, and it vouches for other evidence, which may be a passing mention.
"""

from collections.abc import Callable
from functools import cache

import numpy as np

from fuzzydesk.arrays import NO_INTS, Ints
from fuzzydesk.ranking.corpus import Corpus
from fuzzydesk.ranking.evidence import Evidence, EvidenceSource, Slot
from fuzzydesk.ranking.matches import Matches
from fuzzydesk.ranking.parameters import Parameters
from fuzzydesk.ranking.plan import Plan, Role
from fuzzydesk.ranking.selection import Selection


class Meaning:
    def __init__(self, plan: Plan, matches: list[Matches], parameters: Parameters) -> None:
        self._plan, self._matches, self._weight = plan, matches, parameters.meaning_weight

    def evidence(self, slot: Slot, selection: Selection) -> Evidence | None:
        if not slot.topic or self._plan.terms[slot.term].role is not Role.WORD:
            return None
        places, closeness = selection.restrict(slot.topic.closeness)
        if slot.term not in slot.topic.known:  # nothing stands in for a rare name or a code
            present = np.isin(places, selection.places_of(self._matches[slot.term].docs))
            places, closeness = places[present], closeness[present]
        return Evidence("meaning", self._weight * closeness, places)


class Vouched:
    """Another source, of which a document that is not about the topic keeps only a share."""

    def __init__(
        self,
        source: EvidenceSource,
        share: float,
        corpus: Corpus,
        plan: Plan,
        parameters: Parameters,
        exempt: Callable[[int], Ints] = lambda _: NO_INTS,
    ) -> None:
        """`exempt` gives the ascending documents that keep all for a term."""
        self._source, self._share, self._exempt = source, share, cache(exempt)
        self._corpus, self._plan, self._parameters = corpus, plan, parameters

    def evidence(self, slot: Slot, selection: Selection) -> Evidence | None:
        found, it = self._source.evidence(slot, selection), self._parameters
        if not found or not slot.topic or not slot.topic.vouches_for(slot.term):
            return found
        key = (slot.topic, self._share, np.dtype(selection.dtype))
        if key not in selection.memo:
            loss = (1 - self._share) * min(1, it.vouched_words / len(self._plan.words))
            # Meaning has no say about a document that the model has not read.
            is_read = selection.take(self._corpus.chunk_vectors.counts) > 0
            selection.memo[key] = factors = 1 - selection.dtype(loss) * is_read
            places, closeness = selection.restrict(slot.topic.closeness)
            factors[places] += loss * closeness
        factors = selection.memo[key]
        if len(exempt := self._exempt(slot.term)):
            factors = factors.copy()
            factors[selection.places_of(exempt)] = 1
        return found.scaled(factors)
