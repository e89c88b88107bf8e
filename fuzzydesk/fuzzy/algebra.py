"""Complement, product and algebraic sum: the steps that all models share.

They work on logarithms, so that a product of a thousand memberships still has a rank.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from fuzzydesk.fuzzy.arrays import Floats, Ints


@dataclass(frozen=True, slots=True)
class Factor:
    """A term, by its number, in one component."""

    term: int
    negated: bool = False
    repeats: int = 1


Product = Sequence[Factor]


class Memberships(Protocol):
    def logs(self, product: Product, docs: Ints | None) -> Iterable[Floats]:
        """The logarithm of each factor, for these documents or all; negated ones complemented."""


def log(values: Floats) -> Floats:
    with np.errstate(divide="ignore"):
        return np.log(values)


def log_complement(values: Floats) -> Floats:
    with np.errstate(divide="ignore"):
        return np.log1p(-values)


def algebraic_sum(one: Floats, other: Floats) -> Floats:
    return one + other * (1 - one)  # exactly 1 where either is


def log_product(logs: Iterable[Floats], size: int) -> Floats:
    total = np.zeros(size)
    for factor in logs:
        total += factor
    return total


def log_sum(log_products: Iterable[Floats], size: int) -> Floats:
    """The logarithm of 1 − Π(1 − component)."""
    components = iter(log_products)
    best = next(components, np.full(size, -np.inf))
    total = None
    for component in components:
        total = algebraic_sum(np.exp(best) if total is None else total, np.exp(component))
        best = np.maximum(best, component)
    # Where the sum is too small for a float, its largest part stands for it.
    return best if total is None else np.clip(log(total), best, 0)


def log_scores(products: Iterable[Product], model: Memberships, size: int) -> Floats:
    return log_sum((log_product(model.logs(product, None), size) for product in products), size)
