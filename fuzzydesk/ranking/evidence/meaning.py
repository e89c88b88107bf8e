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
        self, source: EvidenceSource, corpus: Corpus, share: float, parameters: Parameters
    ) -> None:
        self._source, self._corpus, self._share = source, corpus, share
        self._words = parameters.vouched_words

    def evidence(self, slot: Slot, selection: Selection) -> Evidence | None:
        found = self._source.evidence(slot, selection)
        if not found or not slot.topic or slot.term not in slot.topic.known:
            return found
        key = (slot.topic, self._share)
        if key not in selection.memo:
            loss = (1 - self._share) * min(1, self._words / slot.major_terms)
            # Meaning has no say about a document that the model has not read.
            is_read = selection.take(self._corpus.chunk_vectors.counts) > 0
            factors = 1 - selection.dtype(loss) * is_read
            places, closeness = selection.restrict(slot.topic.closeness)
            factors[places] += loss * closeness
            selection.memo[key] = factors
        return found.scaled(selection.memo[key])
