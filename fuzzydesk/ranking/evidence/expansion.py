"""Expansion terms: other words that stand in for a term.

Their evidence is `ceiling · ⊕ (strength × saturated tf)`. They come from the thesaurus, shown as
"related", and from pseudo-relevance feedback, shown as "context". Both share the one ceiling.
"""

from functools import partial

import numpy as np

from fuzzydesk.arrays import Floats
from fuzzydesk.ranking.algebra import apportion, column_sums
from fuzzydesk.ranking.evidence import Evidence, Expansions, Slot
from fuzzydesk.ranking.parameters import Parameters
from fuzzydesk.ranking.saturated_postings import SaturatedPostings
from fuzzydesk.ranking.selection import Selection
from fuzzydesk.thesaurus.correlation import Links


class Expansion:
    def __init__(
        self,
        parameters: Parameters,
        related: dict[tuple[int, bool], Links],
        related_postings: SaturatedPostings,
        context: dict[int, Links],
        context_postings: SaturatedPostings,
    ) -> None:
        """`context` goes by term, and `related` also by whether that is negated."""
        self._postings = {"related": related_postings, "context": context_postings}
        self._related, self._context, self._ceiling = related, context, parameters.expansion_ceiling
        # The terms have nearly the same context, so its common part is multiplied out once.
        strengths = {term: links.as_dict() for term, links in context.items()}
        first, *others = strengths.values() or [{}]
        common = {
            s: value for s, value in first.items() if all(it.get(s) == value for it in others)
        }
        self._common = Links.of(common)
        self._own = {
            term: Links.of({stem: value for stem, value in own.items() if stem not in common})
            for term, own in strengths.items()
        }

    def evidence(self, slot: Slot, selection: Selection) -> Evidence | None:
        related = self._related.get((slot.term, slot.negated), Links.none())
        # Under NOT there is no context: it is what the wanted documents have in common.
        context = None if slot.negated else self._context.get(slot.term)
        groups = {"related": related, "context": context or Links.none()}
        if not (groups := {source: it for source, it in groups.items() if len(it.stems)}):
            return None
        complement = self._shared_complement("related", related, selection)
        if context:
            complement = complement * self._shared_complement("context", self._common, selection)
            self._multiply(complement, "context", self._own[slot.term], selection)
        degrees = np.subtract(1, complement).astype(selection.dtype, copy=False)
        degrees *= self._ceiling
        return Evidence("related", degrees, expansions=partial(self._by_word, groups, selection))

    def _shared_complement(self, source: str, links: Links, selection: Selection) -> Floats:
        if links not in selection.memo:
            selection.memo[links] = np.ones(selection.size, np.float32)
            self._multiply(selection.memo[links], source, links, selection)
        return selection.memo[links]

    def _multiply(self, product: Floats, source: str, links: Links, selection: Selection) -> None:
        """By 1 − strength × saturated tf, for each linked word."""
        if len(links.stems):
            sizes, places, tfs = self._postings[source].of(links, selection)
            tfs *= links.strengths.astype(np.float32).repeat(sizes)
            np.multiply.at(product, places, np.subtract(1, tfs, out=tfs))

    def _by_word(
        self, groups: dict[str, Links], selection: Selection, total: Floats
    ) -> list[Expansions]:
        """Each word gets its share of the total, to which the ceiling has been applied."""
        rows = [self._postings[it].matrix(links, selection) for it, links in groups.items()]
        strengths = np.concatenate([links.strengths for links in groups.values()])
        every = apportion(total, np.concatenate(rows) * strengths[:, None])
        shares = every[: len(rows[0])], every[len(rows[0]) :]
        return [
            Expansions(source, column_sums(own), links.stems, own)
            for (source, links), own in zip(groups.items(), shares, strict=False)
        ]
