"""Reads what was learned: a term's related words, and a document's most telling ones."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fuzzydesk.analysis.variants import Distance
from fuzzydesk.arrays import (
    NO_FLOATS,
    NO_INTS,
    Bools,
    Floats,
    Ints,
    Sparse,
    concatenate,
    largest,
    locate,
    take_rows,
)
from fuzzydesk.index import bm25
from fuzzydesk.index.counting import Postings
from fuzzydesk.index.patterns import Pattern, single_word, words_in
from fuzzydesk.index.snapshot import SegmentReader, Snapshot
from fuzzydesk.schema import CORRELATIONS, TERM_VECTORS
from fuzzydesk.thesaurus import correlation
from fuzzydesk.thesaurus.correlation import Links, Moments
from fuzzydesk.thesaurus.stored_links import StoredLinks
from fuzzydesk.thesaurus.term_vectors import TermVectors


@dataclass(frozen=True, slots=True)
class VectorRows:
    """The term vectors of some documents, one after another."""

    rows: Ints  # indices into the documents asked for
    stems: Ints  # ids
    tfs: Floats
    idfs: Floats


class Thesaurus:
    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self._vectors = {it: TermVectors(it.sidecars[TERM_VECTORS]) for it in snapshot.readers}

    def vectors_of(self, reader: SegmentReader) -> TermVectors:
        return self._vectors[reader]

    @cached_property
    def learned_from(self) -> Bools:
        """The documents that links are learned from: those with text that is no copy."""
        is_copy = concatenate([it.is_copy for it in self._vectors.values()], bool)
        return self.snapshot.live & ~is_copy & (self.snapshot.columns.text_size > 0)

    @cached_property
    def learned_from_count(self) -> int:
        return max(1, int(np.count_nonzero(self.learned_from)))

    @cached_property
    def _stored(self) -> StoredLinks | None:
        return StoredLinks(self.snapshot) if CORRELATIONS in self.snapshot.sidecars else None

    def links(self, pattern: Pattern, postings: Postings) -> Links:
        """The related words of a term, given where it is in the documents' text."""
        if self._stored and (word := single_word(pattern)):
            has_a_stem = postings.distances <= int(Distance.FAR)
            for stem in word.stems:
                if stored := self._stored.of(stem, postings.docs, has_a_stem):
                    return stored
        term_freqs = Sparse(postings.docs, postings.counts.astype(float))
        return self.fresh_links(term_freqs, self.own_stems(pattern))

    def own_stems(self, pattern: Pattern) -> Ints:
        """Words that are part of a term are not related to it."""
        stems: list[Ints] = [np.empty(0, np.uint64)]
        for word in words_in(pattern):
            stems.append(np.array([*word.stems, *(stem for _, stem in word.spellings)], np.uint64))
            for segment in self.snapshot.segments if word.glob else ():
                dictionary = segment.text.dictionary
                stems.append(dictionary.stems_of(dictionary.matching(word.glob)))
        return np.concatenate(stems)

    def fresh_links(self, term_freqs: Sparse, own_stems: Ints) -> Links:
        snapshot = self.snapshot
        kept = self.learned_from.take(term_freqs.docs).nonzero()[0]
        docs, counts = term_freqs.docs[kept], term_freqs.values[kept]
        sample = correlation.sampled(snapshot, docs, len(term_freqs.docs))
        vectors = self.term_vectors(docs[sample])
        other = ~locate(np.sort(own_stems), vectors.stems)[1]
        return correlation.links_of(
            correlation.scaled_tf(snapshot, docs, counts),
            correlation.support_of(counts, snapshot.lengths[docs]),
            sample,
            vectors.rows[other],
            vectors.stems[other],
            vectors.tfs[other],
            self.moments,
            self.learned_from_count,
        )

    def term_vectors(self, docs: Ints) -> VectorRows:
        """`docs` are ascending."""
        columns: list[tuple[Ints, Ints, Floats, Floats]]
        columns = [(NO_INTS, np.empty(0, np.uint64), NO_FLOATS, NO_FLOATS)]
        for _, reader, local in self.snapshot.split(docs):
            own = self._vectors[reader]
            places, sizes = take_rows(own.offsets, local)
            stems = own.stems.take(places)
            ids = reader.segment.text.stems[stems]
            columns.append((sizes, ids, own.tfs.take(places), own.idfs.take(stems)))
        sizes, ids, tfs, idfs = map(np.concatenate, zip(*columns, strict=True))
        return VectorRows(np.repeat(np.arange(len(docs)), sizes), ids, tfs, idfs)

    def top_terms(self, doc: int, limit: int) -> tuple[Ints, Floats]:
        """Stems by tf-idf, with their saturated tf. Unlike a term vector, a copy has them too."""
        snapshot = self.snapshot
        reader, local = snapshot.place(doc)
        text = reader.segment.text
        places = np.flatnonzero(text.docs.whole() == local)
        stems = text.stem_postings.searchsorted(places, "right") - 1
        doc_freqs = snapshot.doc_freqs(text.stems[stems])
        tfs = bm25.saturated_tf(text.counts_at(places), snapshot.length_norms[[doc]])
        usable = text.topical[stems] & (doc_freqs >= correlation.MIN_DOC_FREQ)
        best = largest(tfs * bm25.idf(doc_freqs, snapshot.docs_with_text) * usable, limit)
        return text.stems[stems[best]], tfs[best]

    def moments(self, stem_ids: Ints) -> Moments:
        total, squares = np.zeros(len(stem_ids)), np.zeros(len(stem_ids))
        for reader, own in self._vectors.items():
            stems, found = locate(reader.segment.text.stems, stem_ids)
            total[found] += own.tf_sums.take(stems[found])
            squares[found] += own.tf_squares.take(stems[found])
        return Moments(total, squares)
