"""Finds how near to each other a query's words stand in some documents."""

from itertools import pairwise

import numpy as np

from fuzzydesk.fuzzy import nearness
from fuzzydesk.fuzzy.algebra import algebraic_sum
from fuzzydesk.fuzzy.arrays import Floats, Ints, sums
from fuzzydesk.fuzzy.membership import Role
from fuzzydesk.index.segment import TEXT
from fuzzydesk.index.snapshot import Snapshot
from fuzzydesk.search.plan import Plan

_MAX_PAIRS = 100


def nearness_bonuses(snapshot: Snapshot, plan: Plan, docs: Ints) -> dict[int, Floats]:
    """By term, what to add to its presence in each of the ascending documents."""
    pairs = _neighbouring_terms(plan)
    # One line of positions for all documents, far enough apart never to be near.
    places: dict[int, Ints] = {}
    for number in {number for pair in pairs for number in pair}:
        pattern = plan.terms[number].pattern
        assert pattern
        found = snapshot.spans(pattern, TEXT, docs)
        places[number] = (docs.searchsorted(found.docs) << 32) + found.first
    bonuses: dict[int, Floats] = {number: np.zeros(len(docs)) for number in places}
    for pair in pairs:
        one, other = (places[number] for number in pair)
        total = sums(one >> 32, nearness.closeness(one, other), len(docs))
        bonus = nearness.bonus(total, snapshot.half_counts[docs])
        for number in pair:
            bonuses[number] = algebraic_sum(bonuses[number], bonus)
    return bonuses


def _neighbouring_terms(plan: Plan) -> list[tuple[int, int]]:
    pairs: dict[tuple[int, int], None] = {}
    for product in plan.products:
        wanted = (factor.term for factor in product if not factor.negated)
        words = (n for n in wanted if plan.terms[n].role in (Role.WORD, Role.REQUIRED))
        pairs.update(dict.fromkeys(pairwise(words)))
    return list(pairs)[:_MAX_PAIRS]
