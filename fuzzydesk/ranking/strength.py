"""Which results are strong, and which are only guesses. `docs/ranking.md` has the rules.

A score cannot tell: the best of many poor matches is still the best.
"""

import numpy as np

from fuzzydesk.arrays import NO_INTS, Bools, Floats, Ints, largest, locate
from fuzzydesk.ranking.corpus import Corpus
from fuzzydesk.ranking.evidence import Slot
from fuzzydesk.ranking.graded import Graded
from fuzzydesk.ranking.matches import Matches
from fuzzydesk.ranking.near_words import NearWordFinder
from fuzzydesk.ranking.parameters import Parameters
from fuzzydesk.ranking.plan import Component, Plan, Role
from fuzzydesk.ranking.scorer import Scores
from fuzzydesk.ranking.selection import Selection
from fuzzydesk.ranking.topics import Topic
from fuzzydesk.thesaurus.correlation import support_of

# These bound the time. Whatever is past them stays a guess.
_JUDGED = 50  # documents: for each topic the nearest, and of all others the best
_READ = 16  # documents whose best chunk is read, for each topic
_JUDGED_COMPONENTS = 64

_SHORT = 4  # words; a longer query is prose, of which a good match may lack any word
_FEW_WORDS = 2  # so few have no majority, and each must be met


class Strength:
    def __init__(
        self,
        corpus: Corpus,
        plan: Plan,
        matches: list[Matches],
        model: Graded,
        finder: NearWordFinder,
        parameters: Parameters,
    ) -> None:
        self._snapshot, self._plan, self._matches = corpus.snapshot, plan, matches
        self._model, self._finder, self._parameters = model, finder, parameters
        self._chunk_counts = corpus.chunk_vectors.counts if model.topics else NO_INTS
        self._having = model.having

    def strong(self, scores: Scores, inexact: Bools) -> Bools:
        """Among the listed documents that are no literal matches."""
        model, it, selection = self._model, self._parameters, scores.selection
        strong = model.as_good_as_literal.copy()
        strong[model.marks.docs(it.strong_mark)] = True
        strong[model.opened] = True
        undecided = inexact & ~strong
        for topic in model.topics.values():
            strong[self._by_meaning(topic, undecided)] = True
        if len(self._plan.components) <= _JUDGED_COMPONENTS:
            best = (scores.grades * selection.take(self._snapshot.files)).max()
            good = selection.take(undecided) & (scores.grades >= it.strong_grade_share * best)
            docs = selection.numbers[np.sort(largest(scores.grades * good, _JUDGED))]
            judged = Selection.of(docs)
            for component in self._plan.components if len(docs) else ():
                strong[self._by_words(component, judged)] = True
        strong[model.marks.rejected] = False
        return strong & inexact

    def _by_meaning(self, topic: Topic, undecided: Bools) -> Ints:
        """Close to the query, not far behind the closest, and with words near those it lacks."""
        nearest, it = topic.nearest, self._parameters
        lengths = np.maximum(self._snapshot.lengths[nearest.docs] / it.short_length, 1)
        cosines = nearest.cosines - np.minimum(it.length_penalty * np.log(lengths), it.length_loss)
        best = cosines.max(initial=0)
        least = max(
            best - it.strong_gap * (best - it.strong_gap_from),
            it.strong_cosine - it.support_weight * it.full_support,
        )
        usable = undecided[nearest.docs] & (cosines >= least)
        major = {own.slot.term for own in self._model.weigh(topic.component)[0] if own.major}
        for term in major if len(major) <= _SHORT else ():
            if term not in topic.known or self._is_typed_as_name(term):
                usable &= locate(self._having[term], nearest.docs)[1]
        places = largest(cosines * usable, _JUDGED)
        docs, cosines = nearest.docs[places], cosines[places]
        doubtful = np.flatnonzero(cosines < it.strong_cosine)[:_READ]
        supports = self._supports(topic, docs[doubtful])
        cosines[doubtful] += it.support_weight * np.minimum(supports, it.full_support)
        return docs[cosines >= it.strong_cosine]

    def _is_typed_as_name(self, term: int) -> bool:
        """As in `flight to Paris`, where another city will not do."""
        return self._plan.terms[term].prose.istitle() and self._plan.terms[0].prose.islower()

    def _supports(self, topic: Topic, docs: Ints) -> Floats:
        """How well each document's best chunk has words for the terms: for a few, the worst met."""
        supports = []
        for doc, words in zip(docs.tolist(), self._finder.of(topic, docs.tolist()), strict=True):
            by_term = [
                1 if locate(self._having[term], np.array([doc]))[1][0] else own.max(initial=0)
                for term, own in words.to_terms.items()
            ] or [words.to_topic.max(initial=0)]
            supports.append(min(by_term) if len(by_term) <= _FEW_WORDS else np.mean(by_term))
        return np.array(supports, float)

    def _by_words(self, component: Component, selection: Selection) -> Ints:
        """With most of a long query's weight, or with close relations for all that it lacks."""
        it, docs = self._parameters, selection.numbers
        weighted = self._model.weigh(component)[0]
        weights = [own.weight for own in weighted if own.major]
        passes, is_related = (
            np.ones(len(docs), bool),
            np.full(len(docs), 0 < len(weights) <= _SHORT),
        )
        met = np.zeros(len(docs))
        for slot, weight, is_major in weighted:
            found = self._matches[slot.term]
            has = locate(found.docs if slot.negated else self._having[slot.term], docs)[1]
            if not is_major or self._plan.terms[slot.term].role is Role.REQUIRED:
                passes &= (has != slot.negated) | slot.incidental
            elif (is_related & ~has).any():
                is_related &= has | self._is_closely_related(slot, selection)
            if is_major:  # a long document has most words somewhere
                counts = np.maximum(found.term_freqs(docs), has)
                met += weight * support_of(counts, self._snapshot.lengths[docs])
        if topic := self._model.topics.get(component):
            cosines = topic.cosines_at(docs)
            passes &= (cosines >= it.plausible_cosine) | (self._chunk_counts[docs] == 0)
        needed = min(it.strong_share * sum(weights), it.strong_weight * sum(weights) ** 0.5)
        return docs[passes & (is_related | (len(weights) > _FEW_WORDS) & (met >= needed))]

    def _is_closely_related(self, slot: Slot, selection: Selection) -> Bools:
        it, related = self._parameters, self._model.related(slot, selection, with_context=False)
        # Among few files, links stay faint. Among many, context is at its ceiling far too often.
        if self._snapshot.docs_with_text <= it.few_files:
            together = self._model.related(slot, selection, with_context=True)
            return (related >= it.strong_relation) | (related > 0) & (together >= it.strong_context)
        return related >= it.strong_relation
