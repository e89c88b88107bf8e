"""Reads what was learned: a term's related words, and a document's key words."""

from dataclasses import dataclass

import numpy as np

from fuzzydesk.fuzzy import correlation, weights
from fuzzydesk.fuzzy.arrays import NO_FLOATS, NO_INTS, Floats, Ints, Sparse, largest, locate, runs
from fuzzydesk.fuzzy.correlation import Links, Moments
from fuzzydesk.index.patterns import Nearby, Pattern, Sequence
from fuzzydesk.index.snapshot import Snapshot


@dataclass(frozen=True, slots=True)
class KeyWordsOf:
    """The key words of some documents, one after another."""

    owners: Ints  # indices into the documents asked for
    stems: Ints
    shares: Floats
    rarities: Floats


class Thesaurus:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot

    def links(self, pattern: Pattern, counts: Sparse) -> Links:
        """The related words of a term, which has these counts in the documents' text."""
        stem = pattern.only_stem if isinstance(pattern, Sequence) else None
        stored = None if stem is None else self._stored_row(stem, counts.docs)
        return self.fresh_row(counts, self.own_stems(pattern)) if stored is None else stored

    def own_stems(self, pattern: Pattern) -> Ints:
        """Words that are part of a term are not related to it."""
        if isinstance(pattern, Nearby):
            return np.concatenate([self.own_stems(pattern.left), self.own_stems(pattern.right)])
        stems: list[Ints] = [np.array(pattern.stems, np.uint64)]
        if pattern.prefix:
            texts = (part.segment.text for part in self._snapshot.parts)
            stems += (text.stems_of(text.starting_with(pattern.prefix)) for text in texts)
        return np.concatenate(stems)

    def _stored_row(self, stem: int, docs: Ints) -> Links | None:
        """None if the word's documents are no longer those that the row was learned from."""
        matrix = self._snapshot.matrix
        if matrix is None:
            return None
        (row,), (found,) = locate(matrix["stems"], np.array([stem], np.uint64))
        if not found or matrix["holders"][row] != len(docs):
            return None
        if self._snapshot.column("serial")[docs].max() > matrix["last_serial"][0]:
            return None
        links = slice(*matrix["bounds"][row : row + 2].tolist())
        return Links(matrix["stems"][matrix["words"][links]], matrix["strengths"][links])

    def fresh_row(self, counts: Sparse, own: Ints) -> Links:
        snapshot = self._snapshot
        docs = counts.docs[snapshot.teaches[counts.docs]]
        times = counts.at(docs)
        present = weights.presence(times, snapshot.half_counts[docs])
        shares = weights.share(present, snapshot.distinct_words[docs])
        sample = correlation.sampled(snapshot.lots[docs], len(counts.docs))
        keys = self.key_words(docs[sample])
        other = ~locate(np.sort(own), keys.stems)[1]
        return correlation.row(
            shares,
            correlation.support_of(times, snapshot.lengths[docs]),
            sample,
            keys.owners[other],
            keys.stems[other],
            keys.shares[other],
            self.moments,
            snapshot.teachers,
        )

    def key_words(self, docs: Ints) -> KeyWordsOf:
        """`docs` are ascending."""
        columns: list[tuple[Ints, Ints, Floats, Floats]]
        columns = [(NO_INTS, np.empty(0, np.uint64), NO_FLOATS, NO_FLOATS)]
        for _, part, local in self._snapshot.split(docs):
            learned = part.weights
            places, sizes = runs(learned["key_bounds"], local)
            stems = learned["key_stems"][places]
            ids = part.segment.text.stems[stems]
            columns.append((sizes, ids, learned["key_shares"][places], learned["rarities"][stems]))
        sizes, ids, shares, rarities = map(np.concatenate, zip(*columns, strict=True))
        return KeyWordsOf(np.repeat(np.arange(len(docs)), sizes), ids, shares, rarities)

    def telling_words(self, doc: int, limit: int) -> tuple[Ints, Floats]:
        """Stems and their presence. Unlike key words, a copy has them too."""
        snapshot = self._snapshot
        segment, local = snapshot.place(doc)
        places = np.flatnonzero(segment.text.docs == local)
        stems = segment.text.stem_postings.searchsorted(places, "right") - 1
        ids = segment.text.stems[stems]
        holders = snapshot.holders(ids)
        present = weights.presence(segment.text.counts[places], snapshot.half_counts[[doc]])
        usable = segment.text.topical[stems] & (holders >= correlation.MIN_HOLDERS)
        best = largest(present * weights.rarity(holders, snapshot.with_text) * usable, limit)
        return ids[best], present[best]

    def moments(self, stem_ids: Ints) -> Moments:
        total, squares = np.zeros(len(stem_ids)), np.zeros(len(stem_ids))
        for part in self._snapshot.parts:
            stems, found = locate(part.segment.text.stems, stem_ids)
            total[found] += part.weights["total"][stems[found]]
            squares[found] += part.weights["squares"][stems[found]]
        return Moments(total, squares)
