"""The disjunctive normal form: an OR of components, each an AND of terms or their complements."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass

from fuzzydesk.query.tree import And, Node, Not, Or, QueryError, Term

MAX_COMPONENTS = 4096
# Terms, summed over all components, that one step may write before any are dropped again.
_MAX_WORK = 1_000_000


@dataclass(frozen=True, slots=True)
class Literal:
    term: Term
    negated: bool
    repeats: int = 1  # how often the query says it within this component


Component = tuple[Literal, ...]

# While it is worked on, a component counts literals by number: 2 × term, plus 1 if negated.
_Conjunction = dict[int, int]


def normal_form(node: Node, identity: Callable[[Term], Hashable] = lambda t: t) -> list[Component]:
    """Drops repeated, contradictory and absorbed components.

    Terms with the same `identity` are one term, written as it first appears.
    """
    terms: list[Term] = []
    numbers: dict[Hashable, int] = {}

    def expand(node: Node, negated: bool) -> list[_Conjunction]:
        if isinstance(node, Not):
            return expand(node.child, not negated)
        if isinstance(node, And | Or):
            parts = (expand(child, negated) for child in node.children)
            return _conjoin(parts) if isinstance(node, And) != negated else _disjoin(parts)
        number = numbers.setdefault(identity(node), len(terms))
        if number == len(terms):
            terms.append(node)
        return [{2 * number + negated: 1}]

    return [
        tuple(Literal(terms[code // 2], bool(code % 2), count) for code, count in found.items())
        for found in expand(node, False)
    ]


def _too_large() -> QueryError:
    return QueryError(
        f"This query has too many components (alternatives, once its brackets are multiplied "
        f"out); the limit is {MAX_COMPONENTS:,}. Use fewer OR groups."
    )


def _disjoin(parts: Iterable[list[_Conjunction]]) -> list[_Conjunction]:
    result: list[_Conjunction] = []
    for part in parts:
        result += part
        if len(result) > 2 * MAX_COMPONENTS:
            result = _simplify(result)
    return _simplify(result)


def _conjoin(parts: Iterable[list[_Conjunction]]) -> list[_Conjunction]:
    # Parts without alternatives are added in place, which keeps a long sentence linear.
    result: list[_Conjunction] = [{}]
    for part in parts:
        if len(part) == len(result) == 1:
            result = result if _extend(result[0], part[0]) else []
            continue
        if len(part) * sum(map(len, result)) + len(result) * sum(map(len, part)) > _MAX_WORK:
            raise _too_large()
        pairs = ((dict(left), right) for left in result for right in part)
        result = _simplify([left for left, right in pairs if _extend(left, right)])
    return result


def _extend(conjunction: _Conjunction, more: _Conjunction) -> bool:
    """Returns False on a contradiction."""
    for code, count in more.items():
        if code ^ 1 in conjunction:
            return False
        conjunction[code] = conjunction.get(code, 0) + count
    return True


def _simplify(conjunctions: list[_Conjunction]) -> list[_Conjunction]:
    distinct: dict[frozenset[int], _Conjunction] = {}
    for conjunction in conjunctions:
        distinct.setdefault(frozenset(conjunction), conjunction)
    frequency = Counter(code for codes in distinct for code in codes)
    by_size: dict[int, list[frozenset[int]]] = defaultdict(list)
    for codes in distinct:
        by_size[len(codes)].append(codes)

    # Only a shorter component can absorb one. Filing each under its rarest literal leaves few
    # to compare.
    shorter: dict[int, list[frozenset[int]]] = defaultdict(list)
    kept: set[frozenset[int]] = set()
    for size in sorted(by_size):
        survivors = [
            codes
            for codes in by_size[size]
            if not any(other < codes for code in codes for other in shorter.get(code, ()))
        ]
        kept.update(survivors)
        if len(kept) > MAX_COMPONENTS:
            raise _too_large()
        for codes in survivors:
            shorter[min(codes, key=frequency.__getitem__)].append(codes)
    return [conjunction for codes, conjunction in distinct.items() if codes in kept]
