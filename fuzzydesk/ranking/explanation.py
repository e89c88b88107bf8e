"""Takes a membership's evidence apart, by source and by word, into degrees that add up."""

from dataclasses import dataclass

import numpy as np

from fuzzydesk.arrays import Floats, Ints, run_lengths
from fuzzydesk.ranking.algebra import algebraic_sum, column_sums
from fuzzydesk.ranking.evidence import Evidence, Expansions


@dataclass(frozen=True, slots=True)
class Explanation:
    """Of one term in some documents, which are the columns of each array."""

    by_source: dict[str, Floats]  # their ⊕ is the membership, before its weight or NOT
    # Each document's strongest expansion terms, and what each gives. With `rest`, which is what
    # all other words give, their ⊕ is that of the sources that come through words.
    stems: Ints
    by_stem: Floats
    rest: Floats
    words: dict[int, str]  # see `Expansions.words`
    sources: dict[int, str]  # by stem; "context" only if it has no other


def explain(evidence: list[Evidence], size: int, named_words: int) -> Explanation:
    by_source: dict[str, Floats] = {}
    groups: list[Expansions] = []
    for item in evidence:
        if item.expansions:
            groups += item.expansions(np.asarray(item.degrees))
        else:
            by_source[item.source] = np.zeros(size)
            by_source[item.source][slice(None) if item.places is None else item.places] = (
                item.degrees
            )
    if not groups:
        nothing = np.zeros((0, size))
        return Explanation(by_source, nothing.astype(np.uint64), nothing, np.zeros(size), {}, {})
    stems = run_lengths(np.sort(np.concatenate([group.stems for group in groups])))[0]
    by_stem = np.zeros((len(stems), size))
    total: Floats = np.zeros(size)
    sources = dict.fromkeys(stems.tolist(), "context")
    for group in groups:  # several may have the same word
        by_source[group.source] = algebraic_sum(group.total, by_source.get(group.source, 0))
        total = algebraic_sum(total, group.total)
        rows = stems.searchsorted(group.stems)
        by_stem[rows] = algebraic_sum(by_stem[rows], group.degrees)
        if group.source != "context":
            sources.update(dict.fromkeys(group.stems.tolist(), group.source))
    words = {stem: word for group in groups for stem, word in (group.words or {}).items()}
    best = (-by_stem).argsort(axis=0, kind="stable")[:named_words]
    by_stem = by_stem[best, np.arange(size)]
    named = column_sums(by_stem)
    rest = np.divide(total - named, 1 - named, out=np.zeros(size), where=total - named > 1e-12)
    return Explanation(by_source, stems[best], by_stem, rest, words, sources)
