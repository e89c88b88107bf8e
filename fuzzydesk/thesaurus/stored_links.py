"""The sidecar of correlations: each word's links, as last learned from the whole index."""

from bisect import bisect_left
from functools import cached_property

import numpy as np

from fuzzydesk.arrays import Bools, Floats, Ints, intersect
from fuzzydesk.index.arrayfile import Arrays, checked, narrow
from fuzzydesk.index.sidecars import Table
from fuzzydesk.index.snapshot import Snapshot
from fuzzydesk.schema import CORRELATIONS, TERM_VECTORS
from fuzzydesk.thesaurus.correlation import Links

MAX_DRIFT = 0.05  # past this, the thesaurus is learned anew
IS_PENDING = "is_pending"  # among the term vectors' values: the document waits for that


def pack(
    snapshot: Snapshot, stems: Ints, doc_freqs: Ints, offsets: Ints, columns: Ints, values: Floats
) -> Arrays:
    """A CSR matrix whose rows and columns are the ascending `stems`."""
    return {
        "stems": stems,
        "doc_freqs": narrow(doc_freqs),
        "offsets": narrow(offsets),
        "columns": narrow(columns),
        "strengths": values,
        "last_serial": np.array([snapshot.columns.serial.max(initial=-1)]),
        "doc_count": np.array([snapshot.count]),
    }


class StoredLinks:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot, self._matrix = snapshot, snapshot.sidecars[CORRELATIONS]
        self._stems = self._matrix["stems"]
        self._doc_freqs, self._offsets, self._columns, self._strengths = (
            checked(self._matrix, it) for it in ("doc_freqs", "offsets", "columns", "strengths")
        )

    def of(self, stem: int, docs: Ints, have_it: Bools) -> Links | None:
        """None if the word's documents are no longer those that its row was learned from."""
        row = bisect_left(self._stems.data, stem)
        if row == len(self._stems) or self._stems.item(row) != stem:
            return None
        if self._doc_freqs.between(row, row + 1).item() != np.count_nonzero(have_it):
            return None
        if have_it[intersect(docs, self._newer)[0]].any():
            return None
        own = self._offsets.between(row, row + 2).tolist()
        return Links(self._stems[self._columns.between(*own)], self._strengths.between(*own))

    @cached_property
    def _newer(self) -> Ints:
        """The documents that came after the matrix was learned."""
        last = self._matrix["last_serial"][0]
        return np.flatnonzero(self._snapshot.where(lambda it: it.stored.columns.serial > last))


def drift(snapshot: Snapshot) -> float:
    """The share of documents that came or went since the matrix was learned; 1 if any waits."""
    matrix = snapshot.sidecars.get(CORRELATIONS)
    if matrix is None:
        return 1.0 if snapshot.count else 0.0
    kept, before = 0, int(matrix["doc_count"][0])
    for reader in snapshot.readers:
        old = reader.live & (reader.segment.stored.columns.serial <= matrix["last_serial"][0])
        vectors = reader.sidecars.get(TERM_VECTORS)
        if vectors and (reader.live & Table.read(vectors).values[IS_PENDING]).any():
            return 1.0
        kept += int(np.count_nonzero(old))
    return (snapshot.count - kept + before - kept) / max(snapshot.count, before, 1)
