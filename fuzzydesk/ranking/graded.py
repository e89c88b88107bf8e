"""The default model: graded evidence from several sources, joined by algebraic sum."""

import math
from functools import cached_property

import numpy as np

from fuzzydesk.analysis.variants import Distance
from fuzzydesk.arrays import Bools, Floats, Ints, run_lengths
from fuzzydesk.ranking.algebra import algebraic_sum, log
from fuzzydesk.ranking.corpus import Corpus
from fuzzydesk.ranking.evidence import Evidence, EvidenceSource, Slot
from fuzzydesk.ranking.evidence.expansion import Expansion
from fuzzydesk.ranking.evidence.floor import Floor
from fuzzydesk.ranking.evidence.marks import Marks
from fuzzydesk.ranking.evidence.meaning import Meaning, Vouched
from fuzzydesk.ranking.evidence.opened import Opened
from fuzzydesk.ranking.evidence.piece import Piece
from fuzzydesk.ranking.evidence.stand_in import linked_words, near_spellings
from fuzzydesk.ranking.evidence.word import Word
from fuzzydesk.ranking.links import row_of
from fuzzydesk.ranking.matches import Matches, satisfying
from fuzzydesk.ranking.overrides import Overrides
from fuzzydesk.ranking.parameters import Parameters
from fuzzydesk.ranking.plan import Component, Plan, Role
from fuzzydesk.ranking.saturated_postings import SaturatedPostings
from fuzzydesk.ranking.scorer import Scores, Weighted
from fuzzydesk.ranking.selection import Selection
from fuzzydesk.ranking.topics import find_topics
from fuzzydesk.thesaurus.correlation import Links

_LETTERS_BY_CHANCE = 2  # as a piece of a name


class Graded:
    def __init__(
        self,
        corpus: Corpus,
        plan: Plan,
        matches: list[Matches],
        overrides: Overrides,
        parameters: Parameters,
    ) -> None:
        self._corpus, self._snapshot, self._plan = corpus, corpus.snapshot, plan
        self._typed, self._overrides, self._parameters = matches, overrides, parameters
        self.spellings = near_spellings(corpus, plan, matches, parameters)
        self.linked = linked_words(corpus, plan, overrides, parameters)
        # A mistyped term weighs as much as the word that was meant, and means the same.
        meant = self.spellings.first()
        self._matches = [meant[n].matches if n in meant else it for n, it in enumerate(matches)]
        words = {number: it.word for number, it in meant.items()}
        self.marks = Marks(corpus, plan, matches, overrides, parameters)
        self.topics = find_topics(corpus, plan, matches, words, self.marks.rejected, parameters)
        self.marks.add_similar([*self.topics.values()])
        self.links = self._links(matches)
        self._related = SaturatedPostings(corpus.snapshot, self.links.values())
        self._importances: dict[int, float] = {}
        self._weighed: dict[Component, tuple[list[Weighted], float]] = {}
        self.opened: list[int] = []
        self.take_context({})
        self._without_context = self._expansion
        word, piece = (
            Word(corpus.snapshot, plan, matches, parameters),
            Piece(plan, matches, parameters),
        )
        self._mentions: list[EvidenceSource] = [word, piece]
        # Add a new source of evidence to this list.
        self._sources: list[EvidenceSource] = [
            Floor(plan, matches, parameters),
            Vouched(
                word,
                parameters.unvouched_word,
                corpus,
                plan,
                parameters,
                _Named(plan, self._matches, corpus.snapshot.live),
            ),
            piece,
            self.spellings,
            self.linked,
            Meaning(plan, self._matches, parameters),
            self.marks,
        ]

    def take_context(self, feedback: dict[int, Links]) -> None:
        terms, it = self._plan.terms, self._parameters
        self.context = {
            n: self._overrides.of(terms[n].pattern).context(own) for n, own in feedback.items()
        }
        postings = SaturatedPostings(self._snapshot, self.context.values())
        self._expansion = self._vouched(
            Expansion(it, self.links, self._related, self.context, postings)
        )

    def take_opened(self, opened: Opened) -> None:
        self.opened = opened.docs
        self._sources.append(opened)

    @cached_property
    def literal(self) -> Bools:
        docs = [it.docs for it in self._typed]
        return satisfying(self._plan.components, docs, self._snapshot.live)

    @cached_property
    def having(self) -> list[Ints]:
        """By term, the documents with it or with what is nearly as good, ascending."""
        return list(map(self._with_stand_ins, range(len(self._plan.terms))))

    def _with_stand_ins(self, number: int) -> Ints:
        term, found = self._plan.terms[number], self._typed[number]
        if term.role is not Role.WORD:
            return found.docs
        # A short piece of a name is what was meant only if it is no word of any file.
        is_piece = not len(found.docs) and len(term.prose) > _LETTERS_BY_CHANCE
        own = found.possible.docs if is_piece else found.docs
        others = [
            self.spellings.docs(number, 0),
            self.linked.docs(number, self._parameters.strong_link),
        ]
        return (
            run_lengths(np.sort(np.concatenate([own, *others])))[0]
            if any(map(len, others))
            else own
        )

    @cached_property
    def as_good_as_literal(self) -> Bools:
        """The query is true if stand-ins count, and stop words beside other words do not."""
        components = [
            tuple(
                factor
                for factor, own in zip(component, self.weigh(component)[0], strict=True)
                if not own.slot.incidental
            )
            for component in self._plan.components
        ]
        wanted = set(self._plan.wanted)
        docs = [self.having[n] if n in wanted else it.docs for n, it in enumerate(self._typed)]
        same = all(own is it.docs for own, it in zip(docs, self._typed, strict=True))
        if same and components == self._plan.components:
            return self.literal & self._snapshot.files
        return satisfying(components, docs, self._snapshot.files)

    def passing(self) -> Bools:
        """The files that some component's filters, NOTs and `+words` let through."""
        conditions = list(dict.fromkeys(map(self._plan.conditions, self._plan.components)))
        if () in conditions:
            return self._snapshot.files
        return satisfying(conditions, [it.docs for it in self._typed], self._snapshot.files)

    def taught(self) -> Ints:
        """What the user has linked, marked or opened, in any order."""
        linked = (self.linked.docs(n, 0) for n in self._plan.wanted)
        return np.concatenate([self.marks.docs(), np.array(self.opened, np.int64), *linked])

    def mentions(self, slot: Slot, selection: Selection) -> list[Evidence]:
        """Of the term itself, and of each word that stands in for it."""
        own = (it for source in self._mentions if (it := source.evidence(slot, selection)))
        return [
            *own,
            *self.spellings.mentions(slot, selection),
            *self.linked.mentions(slot, selection),
        ]

    def _links(self, matches: list[Matches]) -> dict[tuple[int, bool], Links]:
        """By term, and whether it is negated: general knowledge rules nothing out."""
        plan, found = self._plan, {}
        is_short = len(plan.words) <= self._parameters.general_words
        for number, negated in {it[:2] for component in plan.components for it in component}:
            if (term := plan.terms[number]).role is Role.WORD:
                row = row_of(self._corpus, term, matches[number].in_text, is_short and not negated)
                links = self._overrides.of(term.pattern).links(row.merged())
                strengths = self._parameters.link_weight * links.strengths.astype(float)
                found[number, negated] = Links(links.stems, strengths)
        return found

    def weigh(self, component: Component) -> tuple[list[Weighted], float]:
        """The most important term gets the weight 1. Filters and negated terms are not weighted."""
        if component not in self._weighed:
            self._weighed[component] = self._weigh(component)
        return self._weighed[component]

    def _weigh(self, component: Component) -> tuple[list[Weighted], float]:
        roles = {it: self._plan.terms[it.term].role for it in component}
        graded = [it for it in component if not it.negated and roles[it] is not Role.FILTER]
        major = [it for it in graded if roles[it] is not Role.STOP_WORD] or graded
        raw = {factor: self._importance(factor.term) * factor.repeats for factor in major}
        top, weighted = max(raw.values(), default=1), []
        for factor in component:
            if factor in raw:
                slot = Slot(factor.term, major_terms=len(major), topic=self.topics.get(component))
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
            whole = found.anywhere.distances < int(Distance.PART)
            if self._snapshot.has_folders:
                whole &= self._snapshot.files.take(found.docs)
            counts = np.minimum(found.in_text.counts, it.burstiness_cap)
            prior = min(it.burstiness_prior, it.burstiness_cap) * it.burstiness_prior_docs
            burstiness = (int(counts.sum()) + prior) / (len(counts) + it.burstiness_prior_docs)
            self._importances[term] = self._snapshot.idf(
                max(int(np.count_nonzero(whole)), 1)
            ) * float(burstiness)
        return self._importances[term]

    def membership(self, slot: Slot, selection: Selection) -> tuple[Floats, list[Evidence]]:
        sources = (self._expansion, *self._sources)
        evidence = [it for source in sources if (it := source.evidence(slot, selection))]
        if (
            len(self.marks.rejected)
            and not slot.negated
            and self._plan.terms[slot.term].role is not Role.FILTER
        ):
            factors = np.ones(selection.size, selection.dtype)
            factors[selection.places_of(self.marks.rejected)] = self._parameters.rejected_share
            evidence = [it.scaled(factors) for it in evidence]
        total = _algebraic_sum(evidence, selection)
        return log(1 - total if slot.negated else total), evidence

    def related(self, slot: Slot, selection: Selection, with_context: bool) -> Floats:
        """What the thesaurus gives."""
        found = (self._expansion if with_context else self._without_context).evidence(
            slot, selection
        )
        return _algebraic_sum([found] if found else [], selection)

    def _vouched(self, expansion: Expansion) -> Vouched:
        it = self._parameters
        return Vouched(expansion, it.unvouched_expansion, self._corpus, self._plan, it)

    def listed(self, scores: Scores) -> Bools:
        """Floors keep a score above 0 without any evidence, so the grade decides."""
        it, grades = self._parameters, scores.grades * scores.selection.take(self._snapshot.files)
        share = it.cutoff_chance / math.sqrt(self._snapshot.docs_with_text)
        share = min(max(share, it.cutoff_min), it.cutoff_max)
        listed = (grades > 0) & (grades >= share * min(grades.max(initial=0), it.cutoff_best_grade))
        if len(taught := self.taught()):  # they are never too weak to list
            places = scores.selection.places_of(np.unique(taught))
            listed[places] |= grades[places] > 0
        return listed


class _Named:
    """Literal matches with a term in their name, title or folder, where it is no accident.

    Not a method of the model: a reference cycle would keep each query's arrays until a collection.
    """

    def __init__(self, plan: Plan, matches: list[Matches], live: Bools) -> None:
        self._plan, self._matches, self._live = plan, matches, live

    def __call__(self, term: int) -> Ints:
        docs = self._matches[term].named()
        return docs[self._literal[docs]] if len(docs) else docs

    @cached_property
    def _literal(self) -> Bools:
        return satisfying(self._plan.components, [it.docs for it in self._matches], self._live)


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
