"""The default model: graded evidence from several sources, joined by algebraic sum."""

import math
from dataclasses import replace

import numpy as np

from fuzzydesk.analysis.variants import Distance
from fuzzydesk.arrays import Bools, Floats
from fuzzydesk.index.snapshot import Snapshot
from fuzzydesk.ranking.algebra import algebraic_sum, log
from fuzzydesk.ranking.corpus import Corpus
from fuzzydesk.ranking.evidence import Evidence, EvidenceSource, Slot
from fuzzydesk.ranking.evidence.expansion import Expansion, SaturatedPostings
from fuzzydesk.ranking.evidence.floor import Floor
from fuzzydesk.ranking.evidence.piece import Piece
from fuzzydesk.ranking.evidence.spelling import Spelling
from fuzzydesk.ranking.evidence.word import Word
from fuzzydesk.ranking.feedback import feedback_terms
from fuzzydesk.ranking.matches import Matches
from fuzzydesk.ranking.overrides import Overrides
from fuzzydesk.ranking.parameters import Parameters
from fuzzydesk.ranking.plan import Component, Plan, Role
from fuzzydesk.ranking.scorer import Scores, Weighted, score
from fuzzydesk.ranking.selection import Selection
from fuzzydesk.thesaurus.correlation import Links


def graded_model(
    corpus: Corpus,
    plan: Plan,
    matches: list[Matches],
    overrides: Overrides,
    parameters: Parameters,
    everything: Selection,
) -> "Graded":
    """Scores `everything` once without feedback, to find the feedback terms."""
    snapshot, thesaurus, postings = (
        corpus.snapshot,
        corpus.thesaurus,
        SaturatedPostings(corpus.snapshot),
    )
    words = {
        n: it.pattern for n, it in enumerate(plan.terms) if it.role is Role.WORD and it.pattern
    }
    related = {}
    for number, pattern in words.items():
        found = matches[number].in_text
        learned = thesaurus.links(pattern, found) if len(found.docs) else Links.none()
        links = overrides.of(pattern).links(learned)
        related[number] = Links(links.stems, parameters.link_weight * links.strengths.astype(float))
    spelling = Spelling(corpus, plan, matches, parameters)
    # A mistyped term weighs as much as the word that was meant.
    meant = [spelling.likeliest().get(number, own) for number, own in enumerate(matches)]
    # Add a new source of evidence to this list.
    sources: list[EvidenceSource] = [
        Floor(plan, matches, parameters),
        Word(snapshot, plan, matches, parameters),
        Piece(plan, matches, parameters),
        spelling,
    ]

    def model(context: dict[int, Links]) -> Graded:
        expansion = Expansion(postings, parameters, related, context)
        return Graded(snapshot, plan, meant, overrides, parameters, [expansion, *sources])

    in_text = [n for n in plan.wanted if n in words and len(matches[n].term_freqs.docs)]
    if not in_text:
        return model({})
    # These scores only choose the best documents, so single precision does.
    first = score(plan.components, model({}), replace(everything, dtype=np.float32))
    feedback = feedback_terms(thesaurus, plan, matches, in_text, first, parameters)
    return model({n: overrides.of(words[n]).context(links) for n, links in feedback.items()})


class Graded:
    def __init__(
        self,
        snapshot: Snapshot,
        plan: Plan,
        matches: list[Matches],
        overrides: Overrides,
        parameters: Parameters,
        sources: list[EvidenceSource],
    ) -> None:
        self._snapshot, self._plan, self._matches = snapshot, plan, matches
        self._overrides, self._parameters, self._sources = overrides, parameters, sources
        self._importances: dict[int, float] = {}

    def weigh(self, component: Component) -> tuple[list[Weighted], float]:
        """The most important term gets the weight 1. Filters and negated terms are not weighted."""
        roles = {it: self._plan.terms[it.term].role for it in component}
        graded = [it for it in component if not it.negated and roles[it] is not Role.FILTER]
        major = [it for it in graded if roles[it] is not Role.STOP_WORD] or graded
        raw = {factor: self._importance(factor.term) * factor.repeats for factor in major}
        top, weighted = max(raw.values(), default=1), []
        for factor in component:
            if factor in raw:
                slot = Slot(factor.term, major_terms=len(major))
                weighted.append(Weighted(slot, raw[factor] / top, major=True))
            elif factor.negated or roles[factor] is Role.FILTER:
                weighted.append(Weighted(Slot(factor.term, factor.negated)))
            else:
                slot = Slot(factor.term, major_terms=len(major), incidental=True)
                weighted.append(Weighted(slot, self._parameters.stop_word_weight))
        return weighted, self._parameters.floor if len(major) > 1 else 0.0

    def _importance(self, term: int) -> float:
        """idf × burstiness: a subject comes up again and again, and other words in passing."""
        if term not in self._importances:
            found, it = self._matches[term], self._parameters
            whole = self._snapshot.files[found.docs] & (found.distances < Distance.PART)
            counts = np.minimum(found.term_freqs.values, it.burstiness_cap)
            prior = min(it.burstiness_prior, it.burstiness_cap) * it.burstiness_prior_docs
            burstiness = (counts.sum() + prior) / (len(counts) + it.burstiness_prior_docs)
            self._importances[term] = self._snapshot.idf(max(int(whole.sum()), 1)) * float(
                burstiness
            )
        return self._importances[term]

    def membership(self, slot: Slot, selection: Selection) -> tuple[Floats, list[Evidence]]:
        evidence = [it for source in self._sources if (it := source.evidence(slot, selection))]
        total = _algebraic_sum(evidence, selection)
        return log(1 - total if slot.negated else total), evidence

    def listed(self, scores: Scores) -> Bools:
        """Floors keep a score above 0 without any evidence, so the grade decides."""
        it, grades = self._parameters, scores.grades * self._snapshot.files
        share = it.cutoff_chance / math.sqrt(self._snapshot.docs_with_text)
        share = min(max(share, it.cutoff_min), it.cutoff_max)
        listed = (grades > 0) & (grades >= share * min(grades.max(initial=0), it.cutoff_best_grade))
        # A word that the user has linked is never too weak to list.
        fixed = (self._overrides.of(self._plan.terms[n].pattern).fixed for n in self._plan.wanted)
        if linked := [stem for links in fixed for stem, strength in links.items() if strength]:
            docs = self._snapshot.postings(np.array(linked, np.uint64))[1]
            listed[docs] |= grades[docs] > 0
        return listed


def _algebraic_sum(evidence: list[Evidence], selection: Selection) -> Floats:
    """With few passes over the arrays, which may be as long as the index."""
    starts_dense = bool(evidence) and evidence[0].places is None
    total = np.full(selection.size, evidence[0].degrees if starts_dense else 0, selection.dtype)
    for item in evidence[1:] if starts_dense else evidence:
        if item.places is not None:
            total[item.places] = algebraic_sum(total[item.places], item.degrees)
        else:
            total *= 1 - item.degrees
            total += item.degrees
    return total
