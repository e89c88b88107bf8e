"""Meaning: how close a document's best chunk is to all the wanted words of a component.

It is evidence itself, and it vouches for other evidence, which may be a passing mention.
"""

import numpy as np

from fuzzydesk.ranking.corpus import Corpus
from fuzzydesk.ranking.evidence import Evidence, EvidenceSource, Slot
from fuzzydesk.ranking.matches import Matches
from fuzzydesk.ranking.parameters import Parameters
from fuzzydesk.ranking.plan import Plan, Role
from fuzzydesk.ranking.selection import Selection


class Meaning:
    def __init__(self, plan: Plan, matches: list[Matches], parameters: Parameters) -> None:
        self._plan, self._matches, self._weight = plan, matches, parameters.meaning_weight
        self._p = parameters

    def evidence(self, slot: Slot, selection: Selection) -> Evidence | None:
        if not slot.topic or self._plan.terms[slot.term].role is not Role.WORD:
            return None
        places, closeness = selection.restrict(slot.topic.closeness)
        if (
            slot.term not in slot.topic.known and self._p.x
        ):  # nothing stands in for a rare name or a code
            present = np.isin(places, selection.places_of(self._matches[slot.term].docs))
            places, closeness = places[present], closeness[present]
        return Evidence("meaning", self._weight * closeness, places)


class Vouched:
    """Another source, of which a document that is not about the topic keeps only a share."""

    def __init__(self, source: EvidenceSource, corpus: Corpus, share: float, full: float) -> None:
        """From a closeness of `full`, it keeps all. So does one that the model has not read."""
        self._source, self._corpus, self._share, self._full = source, corpus, share, full

    def evidence(self, slot: Slot, selection: Selection) -> Evidence | None:
        found = self._source.evidence(slot, selection)
        if not found or not slot.topic or slot.term not in slot.topic.known:
            return found
        key = (slot.topic, self._share, self._full)
        if key not in selection.memo:
            is_read = selection.take(self._corpus.chunk_vectors.counts) > 0
            factors = np.where(is_read, selection.dtype(self._share), selection.dtype(1))
            places, closeness = selection.restrict(slot.topic.closeness)
            factors[places] += (1 - self._share) * np.minimum(closeness / self._full, 1)
            selection.memo[key] = factors
        return found.scaled(selection.memo[key])
