"""The default memberships: graded evidence for a term, joined by algebraic sum."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from fuzzydesk.fuzzy.algebra import Product, algebraic_sum, log
from fuzzydesk.fuzzy.arrays import Floats, Ints, Sparse

LINK_WEIGHT = 0.7
RELATED_CEILING = 0.45  # related words never give as much as the word itself
FLOOR = 0.15
STOP_WEIGHT = 0.01

_CACHED_CELLS = 4_000_000

Precision = type[np.float32] | type[np.float64]


class Role(Enum):
    WORD = auto()
    STOP_WORD = auto()
    REQUIRED = auto()  # graded where it is present, 0 elsewhere
    FILTER = auto()  # 0 or 1


@dataclass(frozen=True, slots=True)
class Evidence:
    """All that is known of one term."""

    role: Role
    presence: Sparse  # in the documents that have it
    importance: float = 1.0
    # 1 − r for every document; None where nothing is related.
    unlinked: Floats | None = None  # without context, used under NOT
    unrelated: Floats | None = None


@dataclass(frozen=True, slots=True)
class Shape:
    """What a component makes of its terms."""

    words: int  # m
    weights: tuple[float, ...]  # g, by factor; 0 for filters and negated terms
    only_stop_words: bool

    def floor(self, role: Role) -> float:
        """One missing word of several lowers a component, and does not zero it."""
        incidental = role is Role.STOP_WORD and not self.only_stop_words
        return FLOOR if self.words > 1 or incidental else 0.0

    def direct(self, presence: Floats) -> Floats:
        least = RELATED_CEILING / self.words
        return (least + (1 - least) * presence) * (presence > 0)


def related_part(
    unrelated: Floats | None, docs: Ints | None, size: int, precision: Precision = np.float64
) -> Floats:
    """What related words give to a membership, in these documents or all."""
    if unrelated is None:
        return np.zeros(size if docs is None else len(docs), precision)
    part: Floats = np.asarray(1 - (unrelated if docs is None else unrelated[docs]), precision)
    part *= RELATED_CEILING
    return part


class Graded:
    def __init__(
        self, evidence: list[Evidence], size: int, precision: Precision = np.float64
    ) -> None:
        self.evidence, self.precision = evidence, precision
        self._size = size
        self._cache: dict[Hashable, Floats] = {}

    def shape(self, product: Product) -> Shape:
        terms = [self.evidence[factor.term] for factor in product]
        graded = [
            not factor.negated and term.role is not Role.FILTER
            for factor, term in zip(product, terms, strict=True)
        ]
        major = [ok and t.role is not Role.STOP_WORD for ok, t in zip(graded, terms, strict=True)]
        only_stop_words = not any(major)
        major = graded if only_stop_words else major
        raw = [it.importance * factor.repeats for factor, it in zip(product, terms, strict=True)]
        top = max((value for value, ok in zip(raw, major, strict=True) if ok), default=1)
        weights = (
            value / top if is_major else STOP_WEIGHT * is_graded
            for value, is_major, is_graded in zip(raw, major, graded, strict=True)
        )
        return Shape(sum(major), tuple(weights), only_stop_words)

    def logs(self, product: Product, docs: Ints | None) -> Iterator[Floats]:
        shape = self.shape(product)
        for factor, weight in zip(product, shape.weights, strict=True):
            if factor.negated:
                yield self._cached(factor.term, None, docs)
            else:
                logs = self._cached(factor.term, shape, docs)
                yield logs if weight in (0, 1) else logs * weight

    def _cached(self, number: int, shape: Shape | None, docs: Ints | None) -> Floats:
        """Many components share a term, and differ only in its weight."""
        key = (number, shape and (shape.words, shape.only_stop_words))
        if docs is None and key in self._cache:
            return self._cache[key]
        result = log(self._membership(self.evidence[number], shape, docs))
        if docs is None and len(self._cache) * self._size < _CACHED_CELLS:
            self._cache[key] = result
        return result

    def _membership(self, term: Evidence, shape: Shape | None, docs: Ints | None) -> Floats:
        """Before the weight is applied. Without a shape: the complement, for NOT."""
        if docs is None:
            places, present = term.presence.docs, term.presence.values
        else:
            present = term.presence.at(docs)
            places = np.flatnonzero(present)
            present = present[places]
        if shape is None:
            complement = 1 - related_part(term.unlinked, docs, self._size, self.precision)
            complement[places] = 0
            return complement
        membership = related_part(term.unrelated, docs, self._size, self.precision)
        if term.role is Role.FILTER:
            membership[places] = 1
            return membership
        floor = shape.floor(term.role)
        if floor and term.role is not Role.REQUIRED:
            membership *= 1 - floor
            membership += floor
        elif floor:
            membership[places] = floor
        direct = shape.direct(present.astype(self.precision, copy=False))
        membership[places] = algebraic_sum(membership[places], direct)
        return membership
