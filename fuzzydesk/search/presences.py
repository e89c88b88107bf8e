"""How present related words are in each document. Most of a search's time is spent here."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from fuzzydesk.fuzzy.arrays import Floats, Ints, bounds_of
from fuzzydesk.fuzzy.correlation import Links
from fuzzydesk.index.snapshot import Snapshot

_KEPT_POSTINGS = 2_500_000


class Presences:
    """For one query, whose terms, context and breakdowns ask for the same words again."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._known: dict[int, tuple[Ints, Floats]] = {}
        self._room = _KEPT_POSTINGS

    def unrelated(self, links: Links, so_far: Floats | None = None) -> Floats | None:
        """Π (1 − strength × presence) for every document, times `so_far`. None stands for 1."""
        if not len(links.words):
            return so_far
        product = np.ones(self._snapshot.size, np.float32) if so_far is None else so_far.copy()
        for (docs, present), strength in zip(
            self._of(links.words), links.strengths.tolist(), strict=True
        ):
            np.multiply.at(product, docs, 1 - strength * present)
        return product

    def table(self, stems: Ints, docs: Ints) -> Floats:
        """A row for each of the ascending documents, and a column for each stem."""
        table = np.zeros((len(stems), len(docs)))
        for row, (holders, present) in zip(table, self._of(stems), strict=True):
            if len(holders):
                places = holders.searchsorted(docs)
                row[:] = present.take(places, mode="clip") * (
                    holders.take(places, mode="clip") == docs
                )
        return table.T

    def _of(self, stems: Ints) -> Iterator[tuple[Ints, Floats]]:
        found = {}
        if new := [stem for stem in stems.tolist() if stem not in self._known]:
            sizes, docs, counts = self._snapshot.postings(np.array(new, np.uint64))
            present = self._snapshot.short_half_counts.take(docs)
            present += counts
            np.divide(counts, present, out=present)
            spans = pairwise(bounds_of(sizes).tolist())
            found = {
                stem: (docs[a:b], present[a:b]) for stem, (a, b) in zip(new, spans, strict=True)
            }
            if len(docs) < self._room:
                self._room -= len(docs)
                self._known |= found
        return (self._known.get(stem) or found[stem] for stem in stems.tolist())
