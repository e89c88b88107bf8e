import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fuzzydesk.query.parser import parse
from fuzzydesk.ranking.algebra import apportion
from fuzzydesk.ranking.evidence import Slot
from fuzzydesk.ranking.plan import Factor, make_plan
from fuzzydesk.ranking.query_analyser import QueryAnalyser
from fuzzydesk.ranking.scorer import Weighted, score
from fuzzydesk.ranking.selection import Selection


class Given:
    """A model whose memberships are given, by term and document."""

    def __init__(self, memberships):
        self.memberships = np.array(memberships)

    def weigh(self, component):
        return [Weighted(Slot(factor.term, factor.negated)) for factor in component], 0

    def membership(self, slot, selection):
        values = self.memberships[slot.term]
        return np.log(1 - values if slot.negated else values), []

    def logs(self, components):
        return score(components, self, Selection(None, self.memberships.shape[1])).logs


def test_the_worked_example():
    plan = make_plan(parse("a AND (b OR NOT c)"), QueryAnalyser(["english"]))
    model = Given([[{"a": 0.8, "b": 0.6, "c": 0.2}[term.text]] for term in plan.terms])
    components = {plan.describe(it): math.exp(model.logs([it])[0]) for it in plan.components}
    assert components == pytest.approx({"a AND b": 0.48, "a AND NOT c": 0.64})
    assert math.exp(model.logs(plan.components)[0]) == pytest.approx(0.8128, abs=1e-12)


def test_a_product_too_small_for_a_float_keeps_its_rank():
    components = [[Factor(term) for term in range(start, start + 1000)] for start in (0, 1000)]
    weaker, stronger = Given([[0.1, 0.2]] * 2000).logs(components)
    assert -np.inf < weaker < stronger


@given(st.floats(0.001, 0.45), st.lists(st.floats(0.001, 0.9), min_size=1, max_size=60))
def test_shares_add_up_to_their_total_and_keep_their_order(total, parts):
    shares = apportion(np.array([total]), np.array(sorted(parts))[:, None])[:, 0].tolist()
    assert 1 - math.prod(1 - share for share in shares) == pytest.approx(total)
    assert shares == sorted(shares)
