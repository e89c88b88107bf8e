"""The term itself: how often the document has it, and how prominently."""

import numpy as np

from fuzzydesk.arrays import (
    NO_FLOATS,
    NO_INTS,
    Floats,
    Ints,
    Sparse,
    intersect,
    ranges,
    row_ids,
    run_lengths,
    run_offsets,
    sums,
)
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
        self._prominences: dict[int, Sparse] = {}
        self._coverages: dict[Field, Sparse] = {}

    def evidence(self, slot: Slot, selection: Selection) -> Evidence:
        if slot.negated or self._plan.terms[slot.term].role is Role.FILTER:
            return Evidence("word", 1.0, selection.places_of(self._matches[slot.term].docs))
        found = self._matches[slot.term].anywhere
        places, rows = selection.meet(found.docs)
        docs, real = found.docs[rows], selection.dtype
        # Saturated tf ⊕ the highest prominence, less for another form.
        norms = (
            self._snapshot.length_norms if real is np.float64 else self._snapshot.length_norms_f32
        )
        prominence = found.opens[rows] * real(self._parameters.opening_prominence)
        if len((named := self._named(slot.term)).docs):
            here, there = intersect(docs, named.docs)
            prominence[here] = np.maximum(prominence[here], named.values[there])
        counts = found.counts[rows].astype(real)
        strengths = algebraic_sum(bm25.saturated_tf(counts, norms.take(docs)), prominence)
        strengths *= self._factors.astype(real).take(found.distances[rows])
        least = self._mention(slot) / slot.major_terms
        return Evidence("word", least + (1 - least) * strengths, places)

    def _mention(self, slot: Slot) -> float:
        it = self._parameters
        if not slot.topic or slot.term not in slot.topic.known:
            return it.mention
        return it.rare_mention if slot.term in slot.topic.rare else it.mention_with_meaning

    def _named(self, term: int) -> Sparse:
        """Its prominence in names, titles and folders."""
        if term in self._prominences:
            return self._prominences[term]
        found, it, docs, values = self._matches[term], self._parameters, [], []
        for field, spans in found.in_fields.items():
            in_base = spans.first < self._snapshot.base_lengths(field)[spans.docs]
            own = field.prominence + (1 - field.prominence) * self._coverage(field, spans.docs) ** 2
            docs.append(spans.docs)
            values.append(np.where(in_base, own, it.extension_prominence))
        if len(found.in_folder.docs):
            gain = it.whole_folder_prominence - it.folder_prominence
            docs.append(found.in_folder.docs)
            values.append(it.folder_prominence + gain * found.in_folder.values**2)
        self._prominences[term] = (
            Sparse.highest(np.concatenate(docs), np.concatenate(values)) if docs else Sparse.empty()
        )
        return self._prominences[term]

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
            offsets = run_offsets(tokens.docs >> 32)
            own, totals = tokens.docs[offsets[:-1]] >> 32, sums(row_ids(offsets), tokens.values)
            self._coverages[field] = Sparse(own, totals / lengths[own])
        distinct, repeats = run_lengths(docs)
        return np.repeat(self._coverages[field].at(distinct), repeats)
