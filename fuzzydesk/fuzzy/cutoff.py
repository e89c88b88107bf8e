"""Where the tail of weakly related files ends.

A score cannot say: it shrinks with each word of the query, and floors keep it above 0 for a file
with no evidence. So each file also gets a grade, its mean membership above the floor.
"""

import math
from collections.abc import Iterator

import numpy as np

from fuzzydesk.fuzzy.algebra import Product, log_product, log_sum
from fuzzydesk.fuzzy.arrays import Bools, Floats
from fuzzydesk.fuzzy.membership import STOP_WEIGHT, Graded, Role

SHARE_OF_BEST = 0.1
CHANCE = 1.1
STRICTEST = 0.22
_GOOD = 0.7  # a best file that is better still does not make the others worse
_ROUNDING = 1e-9


def grades(products: list[Product], model: Graded, live: Bools) -> tuple[Floats, Floats]:
    """Each document's log score, and its grade in its best component."""
    size = len(live)
    best = np.zeros(size)

    def log_products() -> Iterator[Floats]:
        for product in products:
            shape = model.shape(product)
            words, others, total_weight = np.zeros(size), [], 0.0
            for weight, logs in zip(shape.weights, model.logs(product, None), strict=True):
                if weight and weight != STOP_WEIGHT:
                    words += logs
                    total_weight += weight
                else:
                    others.append(logs)
            rest = log_product(others, size)
            if total_weight:
                floor = shape.floor(Role.WORD)
                grade = (np.exp(words / total_weight) - floor) / (1 - floor)
                np.maximum(best, grade * np.exp(rest) if others else grade, out=best)
            yield words + rest

    logs = log_sum(log_products(), size)
    logs[~live] = -np.inf
    return logs, best * (live & (best > _ROUNDING))


def worth_listing(grade: Floats, documents: int) -> Bools:
    # Among few files, words meet by chance more often, so a link must be stronger to count.
    share = min(max(CHANCE / math.sqrt(documents), SHARE_OF_BEST), STRICTEST)
    return (grade > 0) & (grade >= share * min(grade.max(initial=0), _GOOD))
