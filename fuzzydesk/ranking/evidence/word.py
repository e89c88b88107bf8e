"""The term itself: how often the document has it, and how prominently."""

import numpy as np

from fuzzydesk.arrays import NO_FLOATS, NO_INTS, Floats, Ints, Sparse, ranges, run_lengths, sums
from fuzzydesk.index import bm25
from fuzzydesk.index.snapshot import Snapshot
from fuzzydesk.ranking.algebra import algebraic_sum
from fuzzydesk.ranking.evidence import Evidence, Slot
from fuzzydesk.ranking.matches import Matches
from fuzzydesk.ranking.parameters import Parameters
from fuzzydesk.ranking.plan import Plan, Role
from fuzzydesk.ranking.selection import Selection
from fuzzydesk.schema import Field


class Word:
    def __init__(
        self, snapshot: Snapshot, plan: Plan, matches: list[Matches], parameters: Parameters
    ) -> None:
        self._snapshot, self._plan, self._matches = snapshot, plan, matches
        self._parameters = parameters
        near, far = parameters.near_form_penalty, parameters.far_form_penalty
        # Among many words, each one's exact form says less about what is wanted.
        scale = min(1, 2 / max(len(plan.words), 1) ** 2)
        penalties = [0, scale * near, scale * far, scale * near, parameters.part_penalty]
        self._factors = 1 - np.array(penalties)  # by `Distance`
        self._strengths: dict[int, Sparse] = {}
        self._coverages: dict[Field, Sparse] = {}

    def evidence(self, slot: Slot, selection: Selection) -> Evidence:
        if slot.negated or self._plan.terms[slot.term].role is Role.FILTER:
            return Evidence("word", 1.0, selection.places_of(self._matches[slot.term].docs))
        if slot.term not in self._strengths:
            self._strengths[slot.term] = self._strength(self._matches[slot.term])
        places, strengths = selection.restrict(self._strengths[slot.term])
        if (distances := self._matches[slot.term].distances).any():
            if selection.docs is not None:
                distances = distances[
                    self._matches[slot.term].docs.searchsorted(selection.docs[places])
                ]
            strengths = strengths * self._factors.astype(selection.dtype)[distances]
        least = self._mention(slot) / slot.major_terms
        return Evidence("word", least + (1 - least) * strengths, places)

    def _mention(self, slot: Slot) -> float:
        it = self._parameters
        if not slot.topic or slot.term not in slot.topic.known:
            return it.mention
        return it.rare_mention if slot.term in slot.topic.rare else it.mention_with_meaning

    def _strength(self, found: Matches) -> Sparse:
        """Saturated tf ⊕ the highest prominence."""
        docs = found.docs
        prominence = np.zeros(len(docs))
        prominence[docs.searchsorted(found.in_opening)] = self._parameters.opening_prominence
        for field, spans in found.in_fields.items():
            in_base = spans.first < self._snapshot.base_lengths(field)[spans.docs]
            own = field.prominence + (1 - field.prominence) * self._coverage(field, spans.docs) ** 2
            own[~in_base] = self._parameters.extension_prominence
            np.maximum.at(prominence, docs.searchsorted(spans.docs), own)
        if len(found.in_folder.docs):
            least, most = (
                self._parameters.folder_prominence,
                self._parameters.whole_folder_prominence,
            )
            own = least + (most - least) * found.in_folder.values**2
            np.maximum.at(prominence, docs.searchsorted(found.in_folder.docs), own)
        tfs = bm25.saturated_tf(found.term_freqs.at(docs), self._snapshot.length_norms[docs])
        return Sparse(docs, algebraic_sum(tfs, prominence))

    def _coverage(self, field: Field, docs: Ints) -> Floats:
        """The share of the field's tokens that the wanted terms match, in whole or part."""
        if field not in self._coverages:
            lengths, covered, shares = self._snapshot.base_lengths(field), [NO_INTS], [NO_FLOATS]
            for found in (self._matches[number] for number in self._plan.wanted):
                if spans := found.in_fields.get(field):
                    last = np.minimum(spans.last, lengths[spans.docs].astype(np.int64) - 1)
                    sizes = np.maximum(last - spans.first + 1, 0)
                    covered.append(ranges((spans.docs << 32) + spans.first, sizes))
                    shares.append(np.repeat(found.shares.get(field, np.ones(len(sizes))), sizes))
            tokens = Sparse.highest(np.concatenate(covered), np.concatenate(shares))
            own, places = np.unique(tokens.docs >> 32, return_inverse=True)
            self._coverages[field] = Sparse(own, sums(places, tokens.values) / lengths[own])
        distinct, repeats = run_lengths(docs)
        return np.repeat(self._coverages[field].at(distinct), repeats)
