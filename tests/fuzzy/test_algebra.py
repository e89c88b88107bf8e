import math

import numpy as np
import pytest

from fuzzydesk.fuzzy.algebra import Factor, log_scores
from fuzzydesk.fuzzy.textbook import Textbook
from fuzzydesk.index.analysis import Analyser
from fuzzydesk.query.parser import parse
from fuzzydesk.search.plan import make_plan


def with_memberships(values):
    return Textbook([np.log1p(-np.array([value])) for value in values])


def test_the_worked_example():
    plan = make_plan(parse("a AND (b OR NOT c)"), Analyser("english"))
    model = with_memberships({"a": 0.8, "b": 0.6, "c": 0.2}[term.text] for term in plan.terms)
    components = {
        plan.describe(product): math.exp(log_scores([product], model, 1)[0])
        for product in plan.products
    }
    assert components == pytest.approx({"a AND b": 0.48, "a AND NOT c": 0.64})
    assert math.exp(log_scores(plan.products, model, 1)[0]) == pytest.approx(0.8128, abs=1e-12)


def test_a_product_too_small_for_a_float_keeps_its_rank():
    model = Textbook([np.log1p(-np.array([0.1, 0.2]))] * 2000)
    products = [[Factor(term) for term in range(start, start + 1000)] for start in (0, 1000)]
    weaker, stronger = log_scores(products, model, 2)
    assert -np.inf < weaker < stronger
