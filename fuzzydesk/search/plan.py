"""A parsed query, with its words analysed and its terms numbered."""

from dataclasses import dataclass, field

import numpy as np

from fuzzydesk.fuzzy.algebra import Factor, Product
from fuzzydesk.fuzzy.arrays import Ints
from fuzzydesk.fuzzy.membership import Role
from fuzzydesk.index.analysis import Analyser, stem_ids
from fuzzydesk.index.patterns import Nearby, Pattern, Sequence
from fuzzydesk.index.tokens import is_unspaced
from fuzzydesk.query import tree
from fuzzydesk.query.normal import normal_form
from fuzzydesk.query.printer import to_text


@dataclass(frozen=True, slots=True)
class Term:
    """Equal for all ways of writing it, such as `Tax` and `taxes`."""

    role: Role
    pattern: Pattern | None = None  # for a filter role, it is matched in the file's name
    filter: tree.Filter | None = None
    text: str = field(default="", compare=False)

    @property
    def stems(self) -> Ints:
        pattern = self.pattern
        sides = (pattern.left, pattern.right) if isinstance(pattern, Nearby) else (pattern,)
        return np.array([stem for side in sides if side for stem in side.stems], np.uint64)


@dataclass(frozen=True, slots=True)
class Plan:
    terms: list[Term]
    products: list[Product]

    @property
    def wanted(self) -> list[int]:
        """The terms that some component asks for, as opposed to excluding them."""
        factors = (factor for product in self.products for factor in product)
        return list(dict.fromkeys(factor.term for factor in factors if not factor.negated))

    @property
    def words(self) -> list[str]:
        """The wanted terms that related words can stand in for."""
        return [self.terms[n].text for n in self.wanted if self.terms[n].role is Role.WORD]

    def describe(self, product: Product) -> str:
        return " AND ".join("NOT " * f.negated + self.terms[f.term].text for f in product)


def make_plan(query: tree.Node, analyser: Analyser) -> Plan:
    meanings: dict[tree.Term, Term] = {}

    def meaning(node: tree.Term) -> Term:
        if node not in meanings:
            meanings[node] = _meaning(node, analyser)
        return meanings[node]

    numbers: dict[tree.Term, int] = {}
    products: list[Product] = [
        [Factor(numbers.setdefault(it.term, len(numbers)), it.negated, it.repeats) for it in part]
        for part in normal_form(query, meaning)
    ]
    return Plan([meanings[node] for node in numbers], products)


def _meaning(node: tree.Term, analyser: Analyser) -> Term:
    text = to_text(node)
    if isinstance(node, tree.Filter):
        return Term(Role.FILTER, filter=node, text=text)
    if isinstance(node, tree.InName | tree.Required):
        role = Role.FILTER if isinstance(node, tree.InName) else Role.REQUIRED
        return Term(role, _pattern(node.term, analyser), text=text)
    words = analyser.words(node.text) if isinstance(node, tree.Word) else []
    is_stop = bool(words) and analyser.stop_words.issuperset(words)
    return Term(Role.STOP_WORD if is_stop else Role.WORD, _pattern(node, analyser), text=text)


def _pattern(node: tree.Text | tree.Near, analyser: Analyser) -> Pattern:
    if isinstance(node, tree.Near):
        return Nearby(
            _sequence(node.left, analyser), _sequence(node.right, analyser), node.distance
        )
    return _sequence(node, analyser)


def _sequence(node: tree.Text, analyser: Analyser) -> Sequence:
    words = analyser.words(node.text)
    is_prefix = isinstance(node, tree.Prefix) and words and not is_unspaced(words[-1])
    prefix = words.pop() if is_prefix else ""
    return Sequence(tuple(stem_ids(analyser.stems(words)).tolist()), prefix)
