"""Complement, product and algebraic sum: the fuzzy operators.

Products are sums of logarithms, so that one of a thousand memberships still has a rank.
"""

from collections.abc import Iterable

import numpy as np

from fuzzydesk.arrays import Floats


def log(values: Floats) -> Floats:
    if np.count_nonzero(is_zero := values == 0):  # for which NumPy takes a far slower path
        return np.log(values + is_zero) + np.array([0, -np.inf], values.dtype).take(is_zero)
    return np.log(values)


def log_complement(values: Floats) -> Floats:
    with np.errstate(divide="ignore"):
        return np.log1p(-values)


def algebraic_sum(one: Floats, other: Floats | float) -> Floats:
    """a ⊕ b = 1 − (1 − a)(1 − b)"""
    return one + other * (1 - one)  # exactly 1 where either is


def column_sums(degrees: Floats) -> Floats:
    """The algebraic sum of each column."""
    return 0 - np.expm1(log_complement(degrees).sum(axis=0))


def log_sum(log_products: Iterable[Floats], size: int) -> Floats:
    """The logarithm of the components' algebraic sum."""
    components = iter(log_products)
    best = next(components, None)
    if best is None:
        return np.full(size, -np.inf)
    total = None
    for component in components:
        total = algebraic_sum(np.exp(best) if total is None else total, np.exp(component))
        best = np.maximum(best, component)
    # Where the sum is too small for a float, its largest part stands for it.
    return best if total is None else np.clip(log(total), best, 0)


def apportion(total: Floats, parts: Floats) -> Floats:
    """Scales each column of degrees, all below 1, so that its algebraic sum is `total`.

    An algebraic sum is a plain sum of −log(1 − degree), so that is what is scaled.
    """
    logs = log_complement(parts)
    sums = logs.sum(axis=0)
    scale = np.divide(log_complement(total), sums, out=np.zeros_like(sums), where=sums != 0)
    return -np.expm1(logs * scale)
