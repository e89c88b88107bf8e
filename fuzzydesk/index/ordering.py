"""Numbers by which to sort a snapshot's documents. Those for all of them are kept."""

import os
from collections.abc import Callable
from itertools import accumulate, count, pairwise

import numpy as np

from fuzzydesk.arrays import Ints, concatenate
from fuzzydesk.index.columns import Columns
from fuzzydesk.index.segment import Segment

FEW = 5000  # documents, for which it does not pay to rank all; or a twentieth of them


class Ordering:
    def __init__(self, segments: list[Segment], bases: list[int], columns: Columns) -> None:
        self._segments, self._bases, self._columns = segments, bases, columns
        self._of_all: dict[str, Ints] = {}

    def for_ties(self, docs: Ints) -> Ints:
        """Real files first, and then newer ones."""
        return self._ranks(self._by_age, docs)

    def by_name(self, docs: Ints) -> Ints:
        return self._ranks(self._by_name, docs)

    def by_folder(self, docs: Ints) -> Ints:
        labels = [segment.folders.labels for segment in self._segments]
        ranks = _alphabetical([folder for it in labels for folder in it.values])
        firsts = accumulate((len(it.values) for it in labels), initial=0)
        by_doc = [ranks[first:].take(it.codes) for it, first in zip(labels, firsts, strict=False)]
        return concatenate(by_doc)[docs]

    def _ranks(self, rank: Callable[[Ints], Ints], docs: Ints) -> Ints:
        """`rank` takes ascending documents."""
        size = self._bases[-1]
        if len(docs) < max(FEW, size // 20):
            order, ranks = docs.argsort(), np.empty(len(docs), np.int64)
            ranks[order] = rank(docs[order])
            return ranks
        if rank.__name__ not in self._of_all:
            self._of_all[rank.__name__] = rank(np.arange(size))
        return self._of_all[rank.__name__][docs]

    def _by_age(self, docs: Ints) -> Ints:
        it, ranks = self._columns, np.empty(len(docs), np.int64)
        order = np.lexsort([it.entry_id[docs], -it.modified_ns[docs], it.is_member[docs]])
        ranks[order] = np.arange(len(docs))
        return ranks

    def _by_name(self, docs: Ints) -> Ints:
        names: list[str] = []
        spans = pairwise(docs.searchsorted(self._bases).tolist())
        for segment, base, (start, stop) in zip(self._segments, self._bases, spans, strict=False):
            own, stored = docs[start:stop] - base, segment.stored
            pairs = zip(stored.paths.take(own), stored.members.take(own), strict=True)
            names += (it.rpartition("/")[2] or path.rpartition(os.sep)[2] for path, it in pairs)
        return _alphabetical(names)


def _alphabetical(texts: list[str]) -> Ints:
    """Ranks, the same for those that differ only in letter case."""
    keys = list(map(str.casefold, texts))
    ranks = dict(zip(sorted(keys), count(), strict=False))
    return np.fromiter(map(ranks.__getitem__, keys), np.int32, len(keys))
