"""The sidecar of term vectors: for each document, the words with the highest tf-idf."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np

from fuzzydesk.arrays import NO_INTS, Bools, Floats, Ints, largest_in_groups, offsets_of, row_ids
from fuzzydesk.index import bm25
from fuzzydesk.index.arrayfile import Arrays, narrow
from fuzzydesk.index.entry import COST_OF_A_DOCUMENT
from fuzzydesk.index.postings import InvertedField
from fuzzydesk.index.sidecars import STEM, Table
from fuzzydesk.index.snapshot import SegmentReader, Snapshot
from fuzzydesk.thesaurus.correlation import MIN_DOC_FREQ, scaled_tf
from fuzzydesk.thesaurus.shingles import CopyDetector, Shingles, mostly_copied

_VECTOR_SIZE = 64
# Bytes of text. After so much the thesaurus is soon learned anew, so copies are not yet looked for.
_BULK = 2_000_000
_THREADS = 2


class TermVectors:
    """Those of one segment."""

    def __init__(self, arrays: Arrays) -> None:
        table = Table.read(arrays)
        self.is_copy: Bools = table.values["is_copy"]  # by document; a copy's vector is empty
        self.offsets = table.offsets
        self.stems: Ints = table.rows[STEM]
        self.tfs: Floats = table.rows["tf"]  # see `scaled_tf`
        # These go by the segment's stems. The sums leave out copies.
        self.idfs: Floats = arrays["idfs"]
        self.tf_sums: Floats = arrays["tf_sums"]
        self.tf_squares: Floats = arrays["tf_squares"]


def for_new_segment(snapshot: Snapshot, carried: Table | None) -> Arrays:
    """The `SidecarBuilder`. It sees copies only within the segment, until the next `for_all`."""
    base, reader = snapshot.bases[-2], snapshot.readers[-1]
    segment = reader.segment
    if segment.is_outsize:
        return _without_vectors(reader)
    if carried and len(carried.docs) == segment.size:
        return _Postings(snapshot, base, reader, carried.values["is_copy"]).pack(carried)
    if segment.stored.columns.text_size.sum() + COST_OF_A_DOCUMENT * segment.size > _BULK:
        return _build(snapshot, base, reader, None, carried)
    original = _find_copies(snapshot, [(base, reader)]).original(0, segment.text.tokens)
    return _build(snapshot, base, reader, original, carried)


def for_all(snapshot: Snapshot) -> list[Arrays]:
    """Each segment's anew, with copies found across the whole index."""
    usable = [(base, it) for base, it in snapshot.with_bases() if not it.segment.is_outsize]
    copies = _find_copies(snapshot, usable)

    def build(number: int) -> Arrays:
        base, reader = usable[number]
        return _build(snapshot, base, reader, copies.original(number, reader.segment.text.tokens))

    with ThreadPoolExecutor(_THREADS) as pool:
        found = pool.map(build, range(len(usable)))
        readers = snapshot.readers
        return [_without_vectors(it) if it.segment.is_outsize else next(found) for it in readers]


def _find_copies(snapshot: Snapshot, readers: list[tuple[int, SegmentReader]]) -> CopyDetector:
    # By content, so that the outcome does not depend on the order in which files were read.
    ranks = np.argsort(np.lexsort([snapshot.columns.entry_id, snapshot.columns.digest]))
    ranks[~snapshot.live] = -1
    detector = CopyDetector(sum(reader.segment.text.tokens for _, reader in readers))

    def shingles(base: int, reader: SegmentReader) -> Shingles:
        text, own_ranks = reader.segment.text, ranks[base : base + reader.segment.size]
        found = detector.shingles(text.stems[text.stems_in_order()], text.starts, own_ranks)
        reader.segment.release()
        return found

    if readers:
        with ThreadPoolExecutor(_THREADS) as pool:
            detector.compare(list(pool.map(shingles, *zip(*readers, strict=True))))
    return detector


def _build(
    snapshot: Snapshot,
    base: int,
    reader: SegmentReader,
    original: Bools | None,
    carried: Table | None = None,
) -> Arrays:
    """`original` goes by position. Without it, copies and fragments count like any other word."""
    text = reader.segment.text
    if original is None:
        is_copy, eligible = np.zeros(reader.segment.size, bool), None
    else:
        is_copy = mostly_copied(original, text.starts)
        eligible = _postings_with_any(text, original & ~text.fragments())
    if carried:
        is_copy[carried.docs] = carried.values["is_copy"]
    postings = _Postings(snapshot, base, reader, is_copy)
    vectors = postings.vectors(eligible)
    reader.segment.release()
    return postings.pack(Table.union([carried, vectors]) if carried else vectors)


class _Postings:
    """A segment's postings of topical words, in the live documents that are no copies."""

    def __init__(
        self, snapshot: Snapshot, base: int, reader: SegmentReader, is_copy: Bools
    ) -> None:
        text = reader.segment.text
        self._is_copy = is_copy
        self._doc_freqs = snapshot.doc_freqs(text.stems)
        self._idfs = bm25.idf(self._doc_freqs, snapshot.docs_with_text).astype(np.float32)
        stems, docs = row_ids(text.stem_postings), text.docs.astype(np.int32)
        self._kept = text.topical[stems] & (reader.live & ~is_copy)[docs]
        self._stems, self._docs = stems[self._kept], docs[self._kept]
        self._tfs = scaled_tf(snapshot, self._docs + base, text.counts[self._kept])

    def vectors(self, eligible: Bools | None) -> Table:
        """`eligible` says which of all the segment's postings may be chosen."""
        usable = (self._doc_freqs >= MIN_DOC_FREQ)[self._stems]
        if eligible is not None:
            usable &= eligible[self._kept]
        docs, stems = self._docs[usable], self._stems[usable]
        tfs = self._tfs[usable].astype(np.float32)
        best = largest_in_groups(docs, tfs * self._idfs[stems], stems, _VECTOR_SIZE)
        return _table(self._is_copy, docs[best], stems[best], tfs[best])

    def pack(self, vectors: Table) -> Arrays:
        size = len(self._idfs)
        return {
            **vectors.pack(),
            "idfs": self._idfs,
            "tf_sums": np.bincount(self._stems, self._tfs, size),
            "tf_squares": np.bincount(self._stems, np.square(self._tfs), size),
        }


def _table(is_copy: Bools, docs: Ints, stems: Ints, tfs: Floats) -> Table:
    offsets = offsets_of(np.bincount(docs, minlength=len(is_copy)))
    rows: Arrays = {STEM: narrow(stems), "tf": tfs}
    return Table(np.arange(len(is_copy)), {"is_copy": is_copy}, offsets, rows)


def _without_vectors(reader: SegmentReader) -> Arrays:
    """Learning from a huge document would take much memory, and relate all its words."""
    zeros = np.zeros(len(reader.segment.text.stems), np.uint8)
    table = _table(np.ones(1, bool), NO_INTS, NO_INTS, np.empty(0, np.float32))
    return {**table.pack(), **dict.fromkeys(("idfs", "tf_sums", "tf_squares"), zeros)}


def _postings_with_any(text: InvertedField, wanted: Bools) -> Bools | None:
    """For each posting: whether one of its positions is wanted. None if all are."""
    if wanted.all():
        return None
    # Sorted by stem and position, the occurrences fall into one run for each posting.
    return np.logical_or.reduceat(wanted[text.positions_by_stem()], offsets_of(text.counts)[:-1])
