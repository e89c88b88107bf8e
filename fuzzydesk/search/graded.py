"""Gathers the evidence for the default model from the index, and scores with it."""

from dataclasses import replace
from functools import reduce
from itertools import pairwise

import numpy as np

from fuzzydesk.fuzzy import context, nearness, weights
from fuzzydesk.fuzzy.algebra import Product, algebraic_sum, log_scores
from fuzzydesk.fuzzy.arrays import Bools, Floats, Ints, Sparse, largest, locate, sums
from fuzzydesk.fuzzy.correlation import Links
from fuzzydesk.fuzzy.cutoff import grades, worth_listing
from fuzzydesk.fuzzy.membership import (
    LINK_WEIGHT,
    Evidence,
    Graded,
    Role,
    related_part,
)
from fuzzydesk.index.segment import TEXT
from fuzzydesk.index.snapshot import Snapshot
from fuzzydesk.index.thesaurus import Thesaurus
from fuzzydesk.search.matches import Matches
from fuzzydesk.search.names import name_presence
from fuzzydesk.search.plan import Plan
from fuzzydesk.search.presences import Presences
from fuzzydesk.search.results import Grading
from fuzzydesk.search.taught import Taught

_MAX_NEAR_PAIRS = 100


class GradedScoring:
    def __init__(
        self, snapshot: Snapshot, plan: Plan, matches: list[Matches], taught: Taught
    ) -> None:
        self._snapshot, self._plan, self._matches = snapshot, plan, matches
        self._thesaurus = Thesaurus(snapshot)
        self._presences = Presences(snapshot)
        self._lessons = [taught.lesson(term.pattern) for term in plan.terms]
        self._links = [self._links_of(number) for number in range(len(plan.terms))]
        self._context = [Links.none()] * len(plan.terms)
        in_names = name_presence(snapshot, matches, plan.wanted)
        evidence = [self._evidence(number, found) for number, found in enumerate(in_names)]
        self.memberships = Graded(evidence, snapshot.size)
        self._add_context()
        self.log_scores, self._grades = self._score()
        self._add_nearness()

    def listed(self, exact: Bools) -> Bools:
        listed = exact | worth_listing(self._grades, self._snapshot.with_text)
        # A word that the user has linked is never too weak to list.
        fixed = (self._lessons[number].fixed for number in self._plan.wanted)
        if linked := [stem for links in fixed for stem, strength in links.items() if strength]:
            docs = self._snapshot.postings(np.array(linked, np.uint64))[1]
            listed[docs] |= self._grades[docs] > 0
        return listed

    def stand_ins(self, term: int, negated: bool, docs: Ints) -> tuple[Ints, Floats]:
        """The words that can stand in for a term, and what each adds in each document."""
        sources = [self._links[term]] + [self._context[term]] * (not negated)
        stems = np.unique(np.concatenate([links.words for links in sources]))
        present = self._presences.table(stems, docs)
        table = np.zeros_like(present)
        for links in sources:
            columns = stems.searchsorted(links.words)
            table[:, columns] = algebraic_sum(
                table[:, columns], present[:, columns] * links.strengths
            )
        return stems, table

    def gradings(self, product: Product, docs: Ints) -> list[list[Grading] | None]:
        """By factor, the parts of its membership in each document."""
        shape = self.memberships.shape(product)
        result: list[list[Grading] | None] = []
        for factor, weight in zip(product, shape.weights, strict=True):
            if not weight:
                result.append(None)
                continue
            term = self.memberships.evidence[factor.term]
            direct = shape.direct(term.presence.at(docs)).tolist()
            related = related_part(term.unrelated, docs, 0).tolist()
            floor = shape.floor(term.role)
            lacking = 0.0 if term.role is Role.REQUIRED else floor
            parts = zip(direct, related, strict=True)
            result.append([Grading(floor if d else lacking, d, r, weight) for d, r in parts])
        return result

    def _links_of(self, number: int) -> Links:
        term, counts = self._plan.terms[number], self._matches[number].counts
        if term.role is not Role.WORD or not term.pattern:
            return Links.none()
        learned = self._thesaurus.links(term.pattern, counts) if len(counts.docs) else Links.none()
        links = self._lessons[number].links(learned)
        return Links(links.words, LINK_WEIGHT * links.strengths.astype(float))

    def _evidence(self, number: int, in_names: Sparse) -> Evidence:
        snapshot, role, found = self._snapshot, self._plan.terms[number].role, self._matches[number]
        if role is Role.FILTER:
            return Evidence(role, Sparse(found.docs, np.ones(len(found.docs))))
        present = weights.presence(found.counts.at(found.docs), snapshot.half_counts[found.docs])
        opening = Sparse(found.in_opening, np.full(len(found.in_opening), weights.IN_OPENING))
        prominence = np.maximum(opening.at(found.docs), in_names.at(found.docs))
        presence = Sparse(found.docs, algebraic_sum(present, prominence))
        rarity = float(weights.rarity(np.array(max(len(found.docs), 1)), snapshot.with_text))
        unlinked = self._presences.unrelated(self._links[number])
        return Evidence(role, presence, rarity, unlinked, unlinked)

    def _score(self) -> tuple[Floats, Floats]:
        return grades(self._plan.products, self.memberships, self._snapshot.live)

    def _add_context(self) -> None:
        evidence = self.memberships.evidence
        terms = [
            number
            for number in self._plan.wanted
            if evidence[number].role is Role.WORD and len(self._matches[number].counts.docs)
        ]
        if not terms:
            return
        logs, grade = self._score()
        if not grade.any():
            return
        if sum(evidence[n].role in (Role.WORD, Role.REQUIRED) for n in self._plan.wanted) == 1:
            standing = np.exp(logs)
        else:
            finite = np.sort(logs[np.isfinite(logs)])  # with so many ties, faster than `median`
            standing = logs - (finite[len(finite) // 2] + finite[(len(finite) - 1) // 2]) / 2
        best = np.sort(largest(np.where(grade > 0, standing, 0), context.BEST_DOCUMENTS))
        if len(best) < 2:
            return
        keys = self._thesaurus.key_words(best)
        shared, has = context.shared_words(
            keys.owners, keys.stems, keys.shares * keys.rarities, context.votes(standing[best])
        )
        holds = {number: evidence[number].presence.at(best) > 0 for number in terms}
        # In `hadoop OR flour`, what the Hadoop notes share says nothing about flour.
        speaks_for = {number: np.zeros(len(best), bool) for number in terms}
        for product in self._plan.products:
            own = [f.term for f in product if not f.negated and f.term in holds]
            holds_any = np.any([holds[number] for number in own], axis=0)
            for number in own:
                speaks_for[number] |= holds_any
        for number in terms:
            pattern = self._plan.terms[number].pattern
            assert pattern
            usable = has[speaks_for[number]].any(axis=0)
            usable &= ~np.isin(shared.words, self._thesaurus.own_stems(pattern))
            links = Links(shared.words[usable], shared.strengths[usable])
            self._context[number] = self._lessons[number].context(links)
        # The terms have nearly the same context, so its common part is worked out once.
        contexts = [self._context[number].as_dict() for number in terms]
        common = {w: v for w, v in contexts[0].items() if all(it.get(w) == v for it in contexts)}
        by_all = self._presences.unrelated(Links.of(common))
        for number, own in zip(terms, contexts, strict=True):
            term, rest = evidence[number], {w: v for w, v in own.items() if w not in common}
            known = [it for it in (term.unlinked, by_all) if it is not None]
            so_far = reduce(np.multiply, known) if known else None
            evidence[number] = replace(
                term, unrelated=self._presences.unrelated(Links.of(rest), so_far)
            )
        self.memberships = Graded(evidence, self._snapshot.size)

    def _add_nearness(self) -> None:
        evidence = self.memberships.evidence
        pairs = self._neighbouring_terms()
        best = np.sort(largest(self.log_scores + 1e4, nearness.BEST_DOCUMENTS))
        if not pairs or not len(best):
            return
        # One line of positions for all documents, far enough apart never to be near.
        places: dict[int, Ints] = {}
        for number in {number for pair in pairs for number in pair}:
            pattern = self._plan.terms[number].pattern
            assert pattern
            found = self._snapshot.spans(pattern, TEXT, best)
            places[number] = (best.searchsorted(found.docs) << 32) + found.first
        bonuses = {number: np.zeros(len(best)) for number in places}
        for pair in pairs:
            one, other = (places[number] for number in pair)
            total = sums(one >> 32, nearness.closeness(one, other), len(best))
            bonus = nearness.bonus(total, self._snapshot.half_counts[best])
            for number in pair:
                bonuses[number] = algebraic_sum(bonuses[number], bonus)
        for number, bonus in bonuses.items():
            docs, values = evidence[number].presence.docs, evidence[number].presence.values
            at, found = locate(docs, best)
            values[at[found]] = algebraic_sum(values[at[found]], bonus[found])
        self.memberships = Graded(evidence, self._snapshot.size)
        self.log_scores[best] = log_scores(self._plan.products, self.memberships, 0, best)

    def _neighbouring_terms(self) -> list[tuple[int, int]]:
        pairs: dict[tuple[int, int], None] = {}
        for product in self._plan.products:
            words = (
                factor.term
                for factor in product
                if not factor.negated
                and self._plan.terms[factor.term].role in (Role.WORD, Role.REQUIRED)
            )
            pairs.update(dict.fromkeys(pairwise(words)))
        return list(pairs)[:_MAX_NEAR_PAIRS]
