"""Where the tail of weakly related files ends.

A score cannot say: it shrinks with each word of the query, and floors keep it above 0 for a file
with no evidence. So each file also gets a grade, its mean membership above the floor.
"""

import math
from collections.abc import Iterator
from functools import reduce

import numpy as np

from fuzzydesk.fuzzy.algebra import Product, log_sum
from fuzzydesk.fuzzy.arrays import Bools, Floats
from fuzzydesk.fuzzy.membership import STOP_WEIGHT, Graded, Role

SHARE_OF_BEST = 0.1
CHANCE = 1.1
STRICTEST = 0.22
_GOOD = 0.7  # a best file that is better still does not make the others worse
_ROUNDING = {np.float32: 1e-6, np.float64: 1e-9}


def grades(products: list[Product], model: Graded, live: Bools) -> tuple[Floats, Floats]:
    """Each document's log score, and its grade in its best component."""
    size = len(live)
    best = np.zeros(size, model.precision)

    def log_products() -> Iterator[Floats]:
        for product in products:
            shape = model.shape(product)
            total, others, total_weight = np.zeros_like(best), [], 0.0
            for weight, logs in zip(shape.weights, model.logs(product, None), strict=True):
                if weight and weight != STOP_WEIGHT:
                    total += logs
                    total_weight += weight
                else:
                    others.append(logs)
            rest = reduce(np.add, others) if others else None
            if total_weight:
                grade = _above(shape.floor(Role.WORD), total * (1 / total_weight))
                np.maximum(best, grade if rest is None else grade * np.exp(rest), out=best)
            yield total if rest is None else total + rest

    logs = log_sum(log_products(), size)
    logs[~live] = -np.inf
    best *= live & (best > _ROUNDING[model.precision])
    return logs, best


def _above(floor: float, logs: Floats) -> Floats:
    """From 0 at the floor to 1. It takes the place of `logs`."""
    grade = np.exp(logs, out=logs)
    grade -= floor
    grade *= 1 / (1 - floor)
    return grade


def worth_listing(grade: Floats, documents: int) -> Bools:
    # Among few files, words meet by chance more often, so a link must be stronger to count.
    share = min(max(CHANCE / math.sqrt(documents), SHARE_OF_BEST), STRICTEST)
    return (grade > 0) & (grade >= share * min(grade.max(initial=0), _GOOD))
