"""Expansion terms: other words that stand in for a term.

Their evidence is `ceiling · ⊕ (strength × saturated tf)`. They come from the thesaurus, shown as
"related", and from pseudo-relevance feedback, shown as "context". Both share the one ceiling.
"""

from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

import numpy as np

from fuzzydesk.arrays import Floats, Ints, offsets_of, row_ids, take_rows
from fuzzydesk.index import bm25
from fuzzydesk.index.arrayfile import narrow
from fuzzydesk.index.snapshot import Snapshot
from fuzzydesk.ranking.algebra import apportion, column_sums
from fuzzydesk.ranking.evidence import Evidence, Expansions, Slot
from fuzzydesk.ranking.parameters import Parameters
from fuzzydesk.ranking.selection import Selection
from fuzzydesk.thesaurus.correlation import Links

# More words than this are read together only for so few documents, which bounds the memory.
_AT_ONCE = 250
_FEW_DOCUMENTS = 10_000


class Expansion:
    def __init__(
        self,
        parameters: Parameters,
        related: dict[tuple[int, bool], Links],
        related_postings: "SaturatedPostings",
        context: dict[int, Links],
        context_postings: "SaturatedPostings",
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
