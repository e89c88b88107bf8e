"""Gathers the evidence for the default model from the index, and scores with it."""

from dataclasses import replace
from functools import reduce

import numpy as np

from fuzzydesk.fuzzy import weights
from fuzzydesk.fuzzy.algebra import Product, algebraic_sum
from fuzzydesk.fuzzy.arrays import Bools, Floats, Ints, Sparse
from fuzzydesk.fuzzy.correlation import Links
from fuzzydesk.fuzzy.cutoff import grades, worth_listing
from fuzzydesk.fuzzy.membership import (
    LINK_WEIGHT,
    Evidence,
    Graded,
    Role,
    related_part,
)
from fuzzydesk.index.snapshot import Snapshot
from fuzzydesk.index.thesaurus import Thesaurus
from fuzzydesk.search.context import find_context
from fuzzydesk.search.matches import Matches
from fuzzydesk.search.names import name_presence
from fuzzydesk.search.plan import Plan
from fuzzydesk.search.presences import Presences
from fuzzydesk.search.results import Grading
from fuzzydesk.search.taught import Taught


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
        self._add_context(evidence)
        self.memberships = Graded(evidence, snapshot.size)
        self.log_scores, self._grades = grades(plan.products, self.memberships, snapshot.live)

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
        importance = rarity * weights.emphasis(found.counts.values)
        return Evidence(role, presence, importance, unlinked, unlinked)

    def _add_context(self, evidence: list[Evidence]) -> None:
        terms = {
            number: evidence[number]
            for number in self._plan.wanted
            if evidence[number].role is Role.WORD and len(self._matches[number].counts.docs)
        }
        if not terms:
            return
        # These scores only choose the best documents, so single precision does.
        rough = Graded(evidence, self._snapshot.size, np.float32)
        logs, grade = grades(self._plan.products, rough, self._snapshot.live)
        found = find_context(self._snapshot, self._plan, self._matches, terms, logs, grade > 0)
        for number, links in found.items():
            self._context[number] = self._lessons[number].context(links)
        # The terms have nearly the same context, so its common part is worked out once.
        contexts = [self._context[number].as_dict() for number in terms]
        common = {w: v for w, v in contexts[0].items() if all(it.get(w) == v for it in contexts)}
        by_all = self._presences.unrelated(Links.of(common))
        for (number, term), own in zip(terms.items(), contexts, strict=True):
            rest = Links.of({word: value for word, value in own.items() if word not in common})
            known = [it for it in (term.unlinked, by_all) if it is not None]
            so_far = reduce(np.multiply, known) if known else None
            evidence[number] = replace(term, unrelated=self._presences.unrelated(rest, so_far))
