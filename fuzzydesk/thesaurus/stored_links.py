"""The sidecar of correlations: each word's links, as last learned from the whole index."""

import numpy as np

from fuzzydesk.arrays import Floats, Ints, locate
from fuzzydesk.index.arrayfile import Arrays, narrow
from fuzzydesk.index.snapshot import Snapshot
from fuzzydesk.schema import CORRELATIONS
from fuzzydesk.thesaurus.correlation import Links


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


def stored_links(snapshot: Snapshot, stem: int, docs: Ints) -> Links | None:
    """None if the word's documents are no longer those that its row was learned from."""
    matrix = snapshot.sidecars.get(CORRELATIONS)
    if matrix is None:
        return None
    (row,), (found,) = locate(matrix["stems"], np.array([stem], np.uint64))
    if not found or matrix["doc_freqs"][row] != len(docs):
        return None
    if snapshot.columns.serial[docs].max() > matrix["last_serial"][0]:
        return None
    own = slice(*matrix["offsets"][row : row + 2].tolist())
    return Links(matrix["stems"][matrix["columns"][own]], matrix["strengths"][own])


def drift(snapshot: Snapshot) -> float:
    """The share of documents that came or went since the matrix was learned."""
    matrix = snapshot.sidecars.get(CORRELATIONS)
    if matrix is None:
        return 1.0 if snapshot.count else 0.0
    old = snapshot.columns.serial[snapshot.live] <= matrix["last_serial"][0]
    kept, before = int(np.count_nonzero(old)), int(matrix["doc_count"][0])
    return (snapshot.count - kept + before - kept) / max(snapshot.count, before, 1)
