"""Where a query's terms occur literally."""

from dataclasses import dataclass, field

import numpy as np

from fuzzydesk.arrays import NO_INTS, Bools, Ints, Sparse, run_lengths
from fuzzydesk.index.snapshot import Located, Snapshot
from fuzzydesk.ranking.filters import passing
from fuzzydesk.ranking.plan import Component, Term
from fuzzydesk.schema import PROMINENT_FIELDS, Field

_CACHED_CELLS = 20_000_000


@dataclass(frozen=True, slots=True)
class Matches:
    docs: Ints  # that have the term anywhere, or pass it if it is a filter
    term_freqs: Sparse = field(default_factory=Sparse.empty)  # in the text
    in_opening: Ints = field(default_factory=lambda: NO_INTS)
    in_fields: dict[Field, Located] = field(default_factory=dict)  # only those with a match


def find_matches(snapshot: Snapshot, term: Term, text_only: bool) -> Matches:
    if term.filter:
        return Matches(np.flatnonzero(passing(snapshot, term.filter)))
    assert term.pattern
    if term.in_field:
        fields, (term_freqs, in_opening) = [term.in_field], (Sparse.empty(), NO_INTS)
    else:
        fields, (term_freqs, in_opening) = [*PROMINENT_FIELDS], snapshot.term_freqs(term.pattern)
        if text_only:
            return Matches(term_freqs.docs, term_freqs)
    spans = {it: found for it in fields if len((found := snapshot.spans(term.pattern, it)).docs)}
    docs = term_freqs.docs
    if spans:
        docs = run_lengths(np.sort(np.concatenate([docs, *(it.docs for it in spans.values())])))[0]
    return Matches(docs, term_freqs, in_opening, spans)


def satisfying(components: list[Component], matches: list[Matches], live: Bools) -> Bools:
    """The documents for which the query is true in plain Boolean logic."""
    result = np.zeros(len(live), bool)
    masks: dict[int, Bools] = {}
    for component in components:
        true = live.copy()
        for factor in component:
            if factor.term not in masks:
                if len(masks) * len(live) > _CACHED_CELLS:
                    masks.clear()
                masks[factor.term] = np.zeros(len(live), bool)
                masks[factor.term][matches[factor.term].docs] = True
            true &= masks[factor.term] != factor.negated
        result |= true
    return result
