"""The one scorer: memberships to products to their algebraic sum, for any set of documents."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from typing import NamedTuple, Protocol

import numpy as np

from fuzzydesk.arrays import Bools, Floats
from fuzzydesk.ranking.algebra import log_sum
from fuzzydesk.ranking.evidence import Evidence, Slot
from fuzzydesk.ranking.plan import Component
from fuzzydesk.ranking.selection import Selection

_CACHED_CELLS = 4_000_000


class Weighted(NamedTuple):
    slot: Slot
    weight: float = 1.0  # the membership's exponent
    major: bool = False  # it counts toward the grade


@dataclass(frozen=True, slots=True)
class Scores:
    selection: Selection
    logs: Floats
    # In the best component: the major terms' geometric mean, from 0 at the floor to 1, times the
    # other factors. Unlike a score, it does not shrink with each word of the query.
    grades: Floats


@dataclass(frozen=True, slots=True)
class FactorTrace:
    """One factor's intermediate values, which are the explanation."""

    slot: Slot
    weight: float
    logs: Floats  # as it enters the product
    evidence: list[Evidence]


class MembershipModel(Protocol):
    """One query's memberships. The default and the textbook model differ only in these."""

    def weigh(self, component: Component) -> tuple[list[Weighted], float]:
        """Its factors, and the floor of the major ones."""

    def membership(self, slot: Slot, selection: Selection) -> tuple[Floats, list[Evidence]]:
        """The logarithm of the evidence's algebraic sum, or under NOT that of its complement."""

    def listed(self, scores: Scores) -> Bools:
        """Of those that were scored, the ones worth listing without a literal match."""


def score(
    components: list[Component],
    model: MembershipModel,
    selection: Selection,
    trace: list[list[FactorTrace]] | None = None,
) -> Scores:
    """With `trace`, each component's intermediate values are appended to it."""
    grades = np.zeros(selection.size, selection.dtype)
    means: dict[float, Floats] = {}  # by floor, the highest mean log where there is no other factor
    cache: dict[Slot, tuple[Floats, list[Evidence]]] = {}

    def factor(slot: Slot, weight: float) -> FactorTrace:
        logs, evidence = cache.get(slot) or model.membership(slot, selection)
        if len(cache) * selection.size < _CACHED_CELLS:
            cache[slot] = (logs, [] if trace is None else evidence)
        return FactorTrace(slot, weight, logs if weight == 1 else logs * weight, evidence)

    def log_products() -> Iterator[Floats]:
        for component in components:
            weighted, floor = model.weigh(component)
            major, major_weight, others, kept = np.zeros(len(grades), grades.dtype), 0.0, [], []
            for slot, weight, is_major in weighted:
                found = factor(slot, weight)
                if trace is not None:
                    kept.append(found)
                if is_major:
                    major += found.logs
                    major_weight += weight
                else:
                    others.append(found.logs)
            if trace is not None:
                trace.append(kept)
            rest = reduce(np.add, others) if others else None
            if major_weight:
                mean = major * (1 / major_weight)
                if rest is not None:
                    np.maximum(grades, _above(floor, mean) * np.exp(rest), out=grades)
                else:
                    means[floor] = np.maximum(means.get(floor, mean), mean, out=mean)
            yield major if rest is None else major + rest

    logs = log_sum(log_products(), selection.size)
    for floor, mean in means.items():
        np.maximum(grades, _above(floor, mean), out=grades)
    grades *= grades > (1e-6 if selection.dtype is np.float32 else 1e-9)  # rounding at the floor
    return Scores(selection, logs, grades)


def _above(floor: float, logs: Floats) -> Floats:
    """From 0 at the floor to 1. It overwrites `logs`."""
    grade = np.exp(logs, out=logs)
    if floor:
        grade -= floor
        grade *= 1 / (1 - floor)
    return grade
