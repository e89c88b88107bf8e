"""Reads the saturated tf of expansion terms in the documents that are scored."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from fuzzydesk.arrays import Floats, Ints, offsets_of, row_ids, take_rows
from fuzzydesk.index import bm25
from fuzzydesk.index.arrayfile import narrow
from fuzzydesk.index.snapshot import Snapshot
from fuzzydesk.ranking.selection import Selection
from fuzzydesk.thesaurus.correlation import Links

# More words than this are read together only for so few documents, which bounds the memory.
_AT_ONCE = 250
_FEW_DOCUMENTS = 10_000


class _Table(NamedTuple):
    """Some words' saturated tf in a selection."""

    docs: Ints | None  # as in the selection
    size: int
    rows: dict[int, int]  # by stem
    offsets: Ints  # CSR, by row
    places: Ints
    tfs: Floats

    def rows_of(self, links: Links) -> Ints:
        return np.array([self.rows[it] for it in links.stems.tolist()], np.intp)


def _numbered(links: Iterable[Links]) -> dict[int, int]:
    stems = dict.fromkeys(stem for it in links for stem in it.stems.tolist())
    return dict(zip(stems, range(len(stems)), strict=True))


class SaturatedPostings:
    """Words' saturated tf, kept for one query: its terms and its hits ask for the same words."""

    def __init__(self, snapshot: Snapshot, links: Iterable[Links]) -> None:
        """These are all that it will be asked about. Reading many words at once is quicker."""
        self._snapshot, self._rows = snapshot, _numbered(links)
        self._widest: _Table | None = None

    def of(self, links: Links, selection: Selection) -> tuple[Ints, Ints, Floats]:
        """For each word how many selected documents have it; and their places and saturated tf."""
        table = self._table(links, selection)
        own, sizes = take_rows(table.offsets, table.rows_of(links))
        return sizes, table.places.take(own), table.tfs.take(own)

    def matrix(self, links: Links, selection: Selection) -> Floats:
        """The same, with a row for each word."""
        table = self._table(links, selection)
        whole = np.zeros((len(table.rows), selection.size))
        whole[row_ids(table.offsets), table.places] = table.tfs
        return whole[table.rows_of(links)]

    def _table(self, links: Links, selection: Selection) -> _Table:
        if self not in selection.memo:
            if len(self._rows) > _AT_ONCE and selection.size > _FEW_DOCUMENTS:
                return self._read(_numbered([links]), selection)
            if not (table := self._from_widest(selection)):
                table = self._widest = self._read(self._rows, selection)
            selection.memo[self] = table
        return selection.memo[self]

    def _read(self, rows: dict[int, int], selection: Selection) -> _Table:
        snapshot, stems = self._snapshot, np.fromiter(rows, np.uint64, len(rows))
        own, docs, counts = snapshot.postings(stems, selection.mask(snapshot.size))
        if len(snapshot.segments) > 1:
            order = narrow(own).argsort(kind="stable")
            docs, counts = docs.take(order), counts.take(order)
        tfs = bm25.saturated_tf(counts.astype(np.float32), snapshot.length_norms_f32.take(docs))
        offsets = offsets_of(np.bincount(own, minlength=len(rows)))
        if selection.docs is not None:
            place_of = np.empty(snapshot.size, np.int32)  # only those that are set are read
            place_of[selection.docs] = np.arange(selection.size)
            docs = place_of.take(docs).astype(np.intp)
        return _Table(selection.docs, selection.size, rows, offsets, docs, tfs)

    def _from_widest(self, selection: Selection) -> _Table | None:
        """If these documents are among those that it has read."""
        table = self._widest
        if not table or selection.docs is None:
            return None
        places = Selection(table.docs, table.size).places_of(selection.docs)
        if len(places) < selection.size:
            return None
        place_of = np.full(table.size, -1)
        place_of[places] = np.arange(selection.size)
        kept = ((new := place_of.take(table.places)) >= 0).nonzero()[0]
        offsets = kept.searchsorted(table.offsets)
        return _Table(
            selection.docs, selection.size, table.rows, offsets, new[kept], table.tfs[kept]
        )
