"""Where a query's terms occur literally."""

from dataclasses import dataclass, field

import numpy as np

from fuzzydesk.fuzzy.algebra import Product
from fuzzydesk.fuzzy.arrays import NO_INTS, Bools, Ints, Sparse, run_lengths
from fuzzydesk.fuzzy.membership import Role
from fuzzydesk.index.segment import NAME, TITLE
from fuzzydesk.index.snapshot import Located, Snapshot
from fuzzydesk.search.filters import passing
from fuzzydesk.search.plan import Term

_NOWHERE = Located(NO_INTS, NO_INTS, NO_INTS)


@dataclass(frozen=True, slots=True)
class Matches:
    docs: Ints  # that have the term anywhere, or pass it if it is a filter
    counts: Sparse  # in the text
    in_name: Located = _NOWHERE
    in_title: Located = _NOWHERE
    in_opening: Ints = field(default_factory=lambda: NO_INTS)


def find_matches(snapshot: Snapshot, term: Term, text_only: bool) -> Matches:
    if term.filter:
        return Matches(np.flatnonzero(passing(snapshot, term.filter)), Sparse.empty())
    assert term.pattern
    if term.role is Role.FILTER:
        in_name = snapshot.spans(term.pattern, NAME)
        return Matches(run_lengths(in_name.docs)[0], Sparse.empty(), in_name)
    counts, in_opening = snapshot.counts_and_openings(term.pattern)
    if text_only:
        return Matches(counts.docs, counts)
    in_name, in_title = snapshot.spans(term.pattern, NAME), snapshot.spans(term.pattern, TITLE)
    docs = counts.docs
    if len(in_name.docs) or len(in_title.docs):
        docs = run_lengths(np.sort(np.concatenate([docs, in_name.docs, in_title.docs])))[0]
    return Matches(docs, counts, in_name, in_title, in_opening)


def satisfying(products: list[Product], matches: list[Matches], live: Bools) -> Bools:
    """The documents for which the query is true in plain Boolean logic."""
    result = np.zeros(len(live), bool)
    holds: dict[int, Bools] = {}
    for product in products:
        true = live.copy()
        for factor in product:
            if factor.term not in holds:
                if len(holds) * len(live) > 20_000_000:
                    holds.clear()
                holds[factor.term] = np.zeros(len(live), bool)
                holds[factor.term][matches[factor.term].docs] = True
            true &= holds[factor.term] != factor.negated
        result |= true
    return result
