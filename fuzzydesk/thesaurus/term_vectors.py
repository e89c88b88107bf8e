"""The sidecar of term vectors: for each document, the words with the highest tf-idf."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, partial
from itertools import pairwise
from typing import TypeVar

import numpy as np

from fuzzydesk.arrays import (
    NO_INTS,
    Bools,
    Floats,
    Ints,
    cuts,
    largest_in_groups,
    offsets_of,
    row_ids,
    run_offsets,
    sums,
)
from fuzzydesk.index import bm25
from fuzzydesk.index.arrayfile import Arrays, checked, narrow
from fuzzydesk.index.entry import COST_OF_A_DOCUMENT
from fuzzydesk.index.positions import BySpan
from fuzzydesk.index.sidecars import STEM, Table
from fuzzydesk.index.snapshot import SegmentReader, Snapshot
from fuzzydesk.thesaurus.correlation import MIN_DOC_FREQ, scaled_tf
from fuzzydesk.thesaurus.shingles import CopyDetector, Shingles, mostly_copied
from fuzzydesk.thesaurus.stored_links import IS_PENDING, MAX_DRIFT, drift

Result = TypeVar("Result")

STRETCH = 500_000  # tokens that are gone through at once
_VECTOR_SIZE = 64
# Bytes of text. After so much the thesaurus is soon learned anew, so copies are not yet looked for.
BULK = 2_000_000
_THREADS = 2


class TermVectors:
    """Those of one segment."""

    def __init__(self, arrays: Arrays) -> None:
        table = Table.read(arrays)
        self.is_copy: Bools = table.values["is_copy"]  # by document; a copy's vector is empty
        self.offsets = table.offsets
        self.stems = checked(table.rows, STEM)
        self.tfs = checked(table.rows, "tf")  # see `scaled_tf`
        # These go by the segment's stems. The sums leave out copies.
        self.idfs, self.tf_sums, self.tf_squares = (
            checked(arrays, name) for name in ("idfs", "tf_sums", "tf_squares")
        )


def for_new_segment(snapshot: Snapshot, carried: Table | None, may_wait: bool = False) -> Arrays:
    """The `SidecarBuilder`. It sees copies only within the segment, until the next `for_all`."""
    part = _Part(snapshot, snapshot.bases[-2], snapshot.readers[-1])
    segment = part.reader.segment
    if segment.is_outsize:
        return part.pack(_without_vectors(1, pending=False))
    if carried and len(carried.docs) == segment.size:
        return part.pack(carried)
    if segment.stored.columns.text_size.sum() + COST_OF_A_DOCUMENT * segment.size <= BULK:
        vectors = part.vectors(_find_copies(snapshot, [part]))
    elif may_wait and drift(snapshot) > MAX_DRIFT:  # as in a first index; `for_all` is due anyway
        vectors = _without_vectors(segment.size, pending=True)
    else:
        vectors = part.vectors(None)
    return part.pack(Table.union([carried, vectors]) if carried else vectors)


def for_all(snapshot: Snapshot) -> Iterator[Arrays]:
    """Each segment's anew, with copies found across the whole index."""
    parts = [_Part(snapshot, *it) for it in snapshot.with_bases()]
    copies = _find_copies(snapshot, [it for it in parts if not it.reader.segment.is_outsize])
    while parts:
        # Learning from a huge document would take much memory, and relate all its words.
        is_outsize = (part := parts.pop(0)).reader.segment.is_outsize
        yield part.pack(_without_vectors(1, pending=False) if is_outsize else part.vectors(copies))
        snapshot.release()


def _find_copies(snapshot: Snapshot, parts: list["_Part"]) -> CopyDetector:
    # By content, so that the outcome does not depend on the order in which files were read.
    docs = np.concatenate([NO_INTS, *(np.flatnonzero(it.reader.live) + it.base for it in parts)])
    digests, entry_ids = (
        np.concatenate(
            [np.empty(0, np.uint64)]
            + [getattr(it.reader.segment.stored.columns, name)[it.reader.live] for it in parts]
        )
        for name in ("digest", "entry_id")
    )
    ranks = np.full(snapshot.size, -1, np.int32)
    ranks[docs[np.lexsort([entry_ids, digests])]] = np.arange(len(docs))
    detector = CopyDetector(sum(it.text.tokens for it in parts))
    if found := {key: own for it in parts for key, own in it.shingles(detector, ranks).items()}:
        detector.compare(found)
    return detector


class _Part:
    """One segment, gone through in stretches of whole documents, which bounds the memory."""

    def __init__(self, snapshot: Snapshot, base: int, reader: SegmentReader) -> None:
        self._snapshot, self.base, self.reader = snapshot, base, reader
        self.text = reader.segment.text

    @cached_property
    def _doc_freqs(self) -> Ints:
        return self._snapshot.doc_freqs(self.text.stems)

    @cached_property
    def _idfs(self) -> Floats:
        return bm25.idf(self._doc_freqs, self._snapshot.docs_with_text).astype(np.float32)

    def _each(self, work: Callable[["_Stretch"], Result]) -> list[Result]:
        by_span, stem_of = self.text.by_word.by_span(), row_ids(self.text.dictionary.stem_words)

        def do(docs: tuple[int, int]) -> Result:
            starts = self.text.starts[docs[0] : docs[1] + 1]
            return work(_Stretch(self.base, slice(*docs), starts, by_span, stem_of))

        with ThreadPoolExecutor(_THREADS) as pool:
            found = list(pool.map(do, pairwise(cuts(self.text.starts, STRETCH))))
        self.reader.segment.release()
        return found

    def shingles(self, detector: CopyDetector, ranks: Ints) -> dict[int, Shingles]:
        """By each stretch's key."""

        def of(stretch: _Stretch) -> tuple[int, Shingles]:
            stems, positions = stretch.occurrences()
            in_order = np.zeros(stretch.tokens, np.int32)
            in_order[positions] = stems
            own = ranks[self.base :][stretch.docs]
            return stretch.key, detector.shingles(
                self.text.stems.take(in_order), stretch.starts, own
            )

        return dict(self._each(of))

    def vectors(self, copies: CopyDetector | None) -> Table:
        """Without `copies`, those and fragments count like any other word."""
        usable = self.text.topical & (self._doc_freqs >= MIN_DOC_FREQ)
        found = self._each(partial(self._vectors, copies, usable, self._idfs))
        is_copy, sizes, stems, tfs = map(np.concatenate, zip(*found, strict=True))
        return _table(is_copy, sizes, stems, tfs)

    def _vectors(
        self, copies: CopyDetector | None, usable: Bools, idfs: Floats, stretch: "_Stretch"
    ) -> tuple[Bools, Ints, Ints, Floats]:
        eligible, is_copy = np.ones(stretch.tokens, bool), np.zeros(len(stretch.starts) - 1, bool)
        if copies:
            eligible = copies.original(stretch.key, stretch.tokens)
            is_copy = mostly_copied(eligible, stretch.starts)
            eligible &= ~self.text.fragments(stretch.offset, stretch.offset + stretch.tokens)
        stems, positions = stretch.occurrences()
        teaches = (self.reader.live[stretch.docs] & ~is_copy).repeat(np.diff(stretch.starts))
        kept = np.flatnonzero(usable.take(stems) & teaches.take(positions))
        # Sorted, each posting is one run of keys. Its last says whether any occurrence is eligible.
        keys = stems[kept].astype(np.uint64) << 32
        keys |= (row_ids(stretch.starts) << 1 | eligible).view(np.uint32).take(positions[kept])
        keys.sort()
        offsets = run_offsets(keys >> 1)
        last = keys[offsets[1:] - 1]
        chosen = np.flatnonzero(last & 1)
        stems, docs = (last[chosen] >> 32).view(np.int64), last[chosen].astype(np.int32) >> 1
        counts = np.diff(offsets)[chosen]
        tfs = scaled_tf(self._snapshot, docs + stretch.key, counts).astype(np.float32)
        best = largest_in_groups(docs, tfs * idfs[stems], stems, _VECTOR_SIZE)
        return is_copy, np.bincount(docs[best], minlength=len(is_copy)), stems[best], tfs[best]

    def pack(self, vectors: Table) -> Arrays:
        """With the sums over the postings of topical words in live documents that are no copies."""
        size, teaches = len(self.text.stems), self.reader.live & ~vectors.values["is_copy"]
        if not teaches.any():
            zeros = np.zeros(size, np.uint8)
            return {**vectors.pack(), **dict.fromkeys(("idfs", "tf_sums", "tf_squares"), zeros)}
        total, squares = np.zeros((2, size))
        for stems, docs, counts in self.text.all_postings():
            kept = np.flatnonzero(self.text.topical.take(stems) & teaches.take(docs))
            tfs = scaled_tf(self._snapshot, docs[kept].astype(np.intp) + self.base, counts[kept])
            total += sums(stems[kept], tfs, size)
            squares += sums(stems[kept], np.square(tfs), size)
        return {**vectors.pack(), "idfs": self._idfs, "tf_sums": total, "tf_squares": squares}


class _Stretch:
    """Some neighbouring documents of a segment. Its positions count from 0."""

    def __init__(self, base: int, docs: slice, starts: Ints, text: BySpan, stem_of: Ints) -> None:
        self.docs, self.key = docs, base + docs.start  # its first document, in the snapshot
        self.offset, self.starts = starts.item(0), starts - starts[0]
        self.tokens = self.starts.item(-1)
        self._text, self._stem_of = text, stem_of

    def occurrences(self) -> tuple[Ints, Ints]:
        """The stem and position of each."""
        words, positions = self._text.between(self.offset, self.offset + self.tokens)
        return self._stem_of.take(words), np.subtract(positions, self.offset, dtype=np.intp)


def _table(is_copy: Bools, sizes: Ints, stems: Ints, tfs: Floats, pending: bool = False) -> Table:
    values: Arrays = {"is_copy": is_copy, IS_PENDING: np.full(len(is_copy), pending)}
    return Table(
        np.arange(len(is_copy)), values, offsets_of(sizes), {STEM: narrow(stems), "tf": tfs}
    )


def _without_vectors(size: int, pending: bool) -> Table:
    """They teach nothing, like copies."""
    nothing = np.zeros(size, np.int64), NO_INTS, np.empty(0, np.float32)
    return _table(np.ones(size, bool), *nothing, pending)
