"""Expansion terms: other words that stand in for a term. Most of a search's time is spent here.

Their evidence is `ceiling · ⊕ (strength × saturated tf)`. They come from the thesaurus, shown as
"related", and from pseudo-relevance feedback, shown as "context". Both share the one ceiling.
"""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise

import numpy as np

from fuzzydesk.arrays import Floats, Ints, offsets_of
from fuzzydesk.index.snapshot import Snapshot
from fuzzydesk.ranking.algebra import apportion, column_sums
from fuzzydesk.ranking.evidence import Evidence, Expansions, Slot
from fuzzydesk.ranking.parameters import Parameters
from fuzzydesk.ranking.selection import Selection
from fuzzydesk.thesaurus.correlation import Links

_CACHED_POSTINGS = 2_500_000


class Expansion:
    def __init__(
        self,
        postings: "SaturatedPostings",
        parameters: Parameters,
        related: dict[tuple[int, bool], Links],
        context: dict[int, Links],
    ) -> None:
        """`context` goes by term, and `related` also by whether that is negated."""
        self._postings, self._ceiling = postings, parameters.expansion_ceiling
        self._related, self._context = related, context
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
        if not any(len(links.stems) for links in groups.values()):
            return None
        complement = self._shared_complement(related, selection)
        if context:
            complement = complement * self._shared_complement(self._common, selection)
            self._multiply(complement, self._own[slot.term], selection)
        degrees = np.subtract(1, complement).astype(selection.dtype, copy=False)
        degrees *= self._ceiling
        return Evidence("related", degrees, expansions=partial(self._by_word, groups, selection))

    def _shared_complement(self, links: Links, selection: Selection) -> Floats:
        if links not in selection.memo:
            selection.memo[links] = np.ones(selection.size, np.float32)
            self._multiply(selection.memo[links], links, selection)
        return selection.memo[links]

    def _multiply(self, product: Floats, links: Links, selection: Selection) -> None:
        """By 1 − strength × saturated tf, for each linked word."""
        postings = self._postings.of(links.stems, selection)
        for (places, tfs), strength in zip(postings, links.strengths.tolist(), strict=True):
            np.multiply.at(product, places, 1 - strength * tfs)

    def _by_word(
        self, groups: dict[str, Links], selection: Selection, total: Floats
    ) -> list[Expansions]:
        """Each word gets its share of the total, to which the ceiling has been applied."""
        stems = np.concatenate([links.stems for links in groups.values()])
        degrees = np.zeros((len(stems), selection.size))
        for row, (places, tfs) in zip(degrees, self._postings.of(stems, selection), strict=True):
            row[places] = tfs
        degrees *= np.concatenate([links.strengths for links in groups.values()])[:, None]
        cuts = np.cumsum([len(links.stems) for links in groups.values()])[:-1]
        shares = np.split(apportion(total, degrees), cuts)
        return [
            Expansions(source, column_sums(own), links.stems, own)
            for (source, links), own in zip(groups.items(), shares, strict=True)
        ]


class SaturatedPostings:
    """Words' saturated tf, kept for one query: its terms and passes ask for the same words."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._cache: dict[int, tuple[Ints, Floats]] = {}
        self._room = _CACHED_POSTINGS

    def of(self, stems: Ints, selection: Selection) -> Iterator[tuple[Ints, Floats]]:
        """For each stem, places in the selection and its saturated tf there, which may be 0."""
        ids, docs = stems.tolist(), selection.docs
        if docs is None:
            return self._whole(ids)
        rows = selection.memo.setdefault(self, {})
        new = [stem for stem in dict.fromkeys(ids) if stem not in rows]
        everywhere = np.arange(len(docs))
        for stem, (own, tfs) in zip(new, self._whole(new), strict=True):
            if len(own):
                places = own.searchsorted(docs)
                found = tfs.take(places, mode="clip") * (own.take(places, mode="clip") == docs)
                rows[stem] = (everywhere, found)
            else:
                rows[stem] = (own, tfs)
        return map(rows.__getitem__, ids)

    def _whole(self, stems: list[int]) -> Iterator[tuple[Ints, Floats]]:
        found = {}
        if new := [stem for stem in stems if stem not in self._cache]:
            sizes, docs, counts = self._snapshot.postings(np.array(new, np.uint64))
            tfs = self._snapshot.length_norms_f32.take(docs)  # `bm25.saturated_tf`, in place
            tfs += counts
            np.divide(counts, tfs, out=tfs)
            spans = pairwise(offsets_of(sizes).tolist())
            found = {stem: (docs[a:b], tfs[a:b]) for stem, (a, b) in zip(new, spans, strict=True)}
            if len(docs) < self._room:
                self._room -= len(docs)
                self._cache |= found
        return (self._cache.get(stem) or found[stem] for stem in stems)
