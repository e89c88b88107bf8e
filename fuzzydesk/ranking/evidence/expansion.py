"""Expansion terms: other words that stand in for a term.

Their evidence is `ceiling · ⊕ (strength × saturated tf)`. They come from the thesaurus, shown as
"related", and from pseudo-relevance feedback, shown as "context". Both share the one ceiling.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from fuzzydesk.arrays import Floats, Ints, offsets_of, take_rows
from fuzzydesk.index import bm25
from fuzzydesk.index.snapshot import Snapshot
from fuzzydesk.ranking.algebra import apportion, column_sums
from fuzzydesk.ranking.evidence import Evidence, Expansions, Slot
from fuzzydesk.ranking.parameters import Parameters
from fuzzydesk.ranking.selection import Selection
from fuzzydesk.thesaurus.correlation import Links

_AT_ONCE = 250  # words whose postings are read together; this bounds the memory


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
        postings.expect([*related.values(), *context.values()])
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
        if len(links.stems):
            sizes, places, tfs = self._postings.of(links.stems, selection)
            tfs *= links.strengths.astype(np.float32).repeat(sizes)
            np.multiply.at(product, places, np.subtract(1, tfs, out=tfs))

    def _by_word(
        self, groups: dict[str, Links], selection: Selection, total: Floats
    ) -> list[Expansions]:
        """Each word gets its share of the total, to which the ceiling has been applied."""
        stems = np.concatenate([links.stems for links in groups.values()])
        degrees = np.zeros((len(stems), selection.size))
        sizes, places, tfs = self._postings.of(stems, selection)
        degrees[np.arange(len(stems)).repeat(sizes), places] = tfs
        degrees *= np.concatenate([links.strengths for links in groups.values()])[:, None]
        cut, every = len(groups["related"].stems), apportion(total, degrees)
        shares = every[:cut], every[cut:]
        return [
            Expansions(source, column_sums(own), links.stems, own)
            for (source, links), own in zip(groups.items(), shares, strict=True)
            if len(own)
        ]


class _Table(NamedTuple):
    """Some words' saturated tf in a selection."""

    docs: Ints | None  # as in the selection
    size: int
    rows: dict[int, int]  # by stem
    offsets: Ints  # CSR, by row
    places: Ints
    tfs: Floats


class SaturatedPostings:
    """Words' saturated tf, kept for one query: its terms and its hits ask for the same words."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._expected: dict[int, int] = {}  # each stem's row
        self._widest: _Table | None = None

    def expect(self, links: list[Links]) -> None:
        """Reading many words at once is quicker."""
        for stem in (stem for it in links for stem in it.stems.tolist()):
            self._expected.setdefault(stem, len(self._expected))

    def of(self, stems: Ints, selection: Selection) -> tuple[Ints, Ints, Floats]:
        """For each stem how many selected documents have it; and their places and saturated tf."""
        if len(self._expected) > _AT_ONCE:
            table = self._read({it: row for row, it in enumerate(set(stems.tolist()))}, selection)
        else:
            table = self._of_all_expected(selection)
        rows = np.array([table.rows[it] for it in stems.tolist()], np.intp)
        own, sizes = take_rows(table.offsets, rows)
        return sizes, table.places.take(own), table.tfs.take(own)

    def _of_all_expected(self, selection: Selection) -> _Table:
        table: _Table | None = selection.memo.get(self)
        if not table or len(table.rows) < len(self._expected):
            if not (table := self._from_widest(selection)):
                table = self._widest = self._read(dict(self._expected), selection)
            selection.memo[self] = table
        return table

    def _read(self, rows: dict[int, int], selection: Selection) -> _Table:
        snapshot, stems = self._snapshot, np.fromiter(rows, np.uint64, len(rows))
        own, docs, counts = snapshot.postings(stems, selection.mask(snapshot.size))
        if len(snapshot.segments) > 1:
            order = own.astype(np.uint16).argsort(kind="stable")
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
        if not table or len(table.rows) < len(self._expected) or selection.docs is None:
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
