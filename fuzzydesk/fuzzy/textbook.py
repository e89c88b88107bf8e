"""The memberships of Ogawa, Morita and Kobayashi (1991), with nothing graded or pruned."""

from collections.abc import Iterator

import numpy as np

from fuzzydesk.fuzzy.algebra import Product, log
from fuzzydesk.fuzzy.arrays import Floats, Ints


def correlations(together: Ints, holders: Ints, own_holders: int) -> Floats:
    """c = n_ik / (n_i + n_k − n_ik), for each word k."""
    return together / np.maximum(own_holders + holders - together, 1)


class Textbook:
    def __init__(self, log_complements: list[Floats]) -> None:
        """By term, Σ log(1 − c) over each document's words. As a sum it keeps 1 − μ exact."""
        self._log_complements = log_complements

    def logs(self, product: Product, docs: Ints | None) -> Iterator[Floats]:
        for factor in product:
            missing = self._log_complements[factor.term]
            missing = missing if docs is None else missing[docs]
            yield missing if factor.negated else log(-np.expm1(missing))
