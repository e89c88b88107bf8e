"""Learns the term vectors and the correlation matrix anew from a snapshot."""

from dataclasses import dataclass
from importlib import import_module

import numpy as np

from fuzzydesk.arrays import NO_FLOATS, NO_INTS, concatenate, locate, offsets_of, run_lengths
from fuzzydesk.index.arrayfile import Arrays
from fuzzydesk.index.commit import Commit, SidecarBuilder
from fuzzydesk.index.snapshot import SegmentReader, Snapshot
from fuzzydesk.schema import CORRELATIONS, TERM_VECTORS
from fuzzydesk.thesaurus import stored_links, term_vectors
from fuzzydesk.thesaurus.correlation import MIN_DOC_FREQ, sampled, scaled_tf, support_of
from fuzzydesk.thesaurus.lookup import Thesaurus

SIDECAR_BUILDERS: dict[str, SidecarBuilder] = {TERM_VECTORS: term_vectors.for_new_segment}


@dataclass(frozen=True, slots=True)
class Learned:
    vectors: dict[str, Arrays]  # by segment
    matrix: Arrays

    def add_to(self, commit: Commit) -> None:
        """Segments newer than the snapshot that it was learned from keep their own vectors."""
        for segment_id, arrays in self.vectors.items():
            commit.set_sidecar(TERM_VECTORS, arrays, segment_id)
        commit.set_sidecar(CORRELATIONS, self.matrix)


def warm_up() -> None:
    """Loads what `learn` will need."""
    import_module("fuzzydesk.thesaurus.matrix")


def learn(snapshot: Snapshot) -> Learned:
    pairs = list(zip(snapshot.readers, term_vectors.for_all(snapshot), strict=True))
    readers = [SegmentReader(it.segment, it.live, {TERM_VECTORS: new}) for it, new in pairs]
    matrix = _matrix(Thesaurus(Snapshot(readers, snapshot.language)))
    return Learned({reader.segment.id: new for reader, new in pairs}, matrix)


def _matrix(thesaurus: Thesaurus) -> Arrays:
    from fuzzydesk.thesaurus import matrix  # SciPy is slow to import

    snapshot = thesaurus.snapshot
    texts = (segment.text for segment in snapshot.segments if not segment.is_outsize)
    every = concatenate([text.stems[text.topical] for text in texts], np.uint64)
    stems = run_lengths(np.sort(every))[0]
    doc_freqs = snapshot.doc_freqs(stems)
    stems, doc_freqs = stems[doc_freqs >= MIN_DOC_FREQ], doc_freqs[doc_freqs >= MIN_DOC_FREQ]
    if not len(stems):
        return stored_links.pack(snapshot, stems, doc_freqs, NO_INTS, NO_INTS, NO_FLOATS)

    postings, vectors = [], []
    for base, reader in snapshot.with_bases():
        text, own = reader.segment.text, thesaurus.vectors_of(reader)
        if reader.segment.is_outsize:
            vectors.append((np.diff(own.offsets), np.empty(0, np.int32), own.tfs.whole()))
            continue
        rows, known = locate(stems, text.stems)
        rows = rows.astype(np.int32)
        vectors.append((np.diff(own.offsets), rows[own.stems.whole()], own.tfs.whole()))
        known &= text.topical  # the moments leave the others out too
        teaches = thesaurus.learned_from[base:]
        for own_stems, own_docs, counts in text.all_postings():
            kept = np.flatnonzero(known.take(own_stems) & teaches.take(own_docs))
            words, docs = rows[own_stems[kept]], own_docs[kept].astype(np.int32) + base
            chosen = np.flatnonzero(sampled(snapshot, docs, doc_freqs[words]))
            docs, own_counts = docs[chosen], counts[kept[chosen]]
            support = support_of(own_counts, snapshot.lengths[docs]).astype(np.float32)
            postings.append((words[chosen], docs, scaled_tf(snapshot, docs, own_counts), support))
        reader.segment.release()
    sample = matrix.SampledPostings(*map(np.concatenate, zip(*postings, strict=True)))
    sizes, columns, tfs = map(np.concatenate, zip(*vectors, strict=True))
    del postings, vectors
    by_doc = matrix.Csr(offsets_of(sizes), columns, tfs)
    found = matrix.correlation_matrix(
        sample, by_doc, thesaurus.moments(stems), thesaurus.learned_from_count
    )
    return stored_links.pack(snapshot, stems, doc_freqs, *found)
