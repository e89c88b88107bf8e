"""The sidecar of word vectors: one for each word of the user's files that the model knows.

A word's row belongs to one of the documents that have it. So it follows that document through
merges, and leaves the disk with it. If another document has the word, it is then made again.
"""

from functools import cached_property

import numpy as np

from fuzzydesk.analysis.tokens import shown
from fuzzydesk.arrays import Bools, Floats, Ints, concatenate, locate, offsets_of, row_ids
from fuzzydesk.index.arrayfile import Arrays
from fuzzydesk.index.sidecars import STEM, Table
from fuzzydesk.index.snapshot import SegmentReader, Snapshot
from fuzzydesk.meaning import vectors
from fuzzydesk.meaning.vectors import Packed, SignIndex
from fuzzydesk.schema import WORD_VECTORS

_CANDIDATES = 120


class WordVectors:
    """Those of a snapshot's live documents."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._tables = [
            (reader, Table.read(reader.sidecars[WORD_VECTORS]))
            for reader in snapshot.readers
            if WORD_VECTORS in reader.sidecars
        ]
        stems = [reader.segment.text.stems[it.rows[STEM]] for reader, it in self._tables]
        live = [reader.live[it.docs][row_ids(it.offsets)] for reader, it in self._tables]
        self._by_row, self._live = concatenate(stems, np.uint64), concatenate(live, bool)
        rows = np.flatnonzero(self._live)
        self.stems, places = np.unique(self._by_row[rows], return_index=True)
        self._rows = rows[places]

    def of(self, stems: Ints) -> tuple[Floats, Bools]:
        """The vectors of those stems that have one, and which do."""
        places, found = locate(self.stems, stems)
        return vectors.unpack(self._vectors[self._rows[places[found]]]), found

    def nearest(self, vector: Floats) -> tuple[Ints, Floats]:
        """Some stems, in no order, among which are the nearest; and their cosines."""
        rows = self._signs.candidates(vector, self._live, _CANDIDATES)
        return self._by_row[rows], vectors.cosines(self._vectors[rows], vector)

    @cached_property
    def _vectors(self) -> Packed:
        return self._column("vector", vectors.BYTES)

    @cached_property
    def _signs(self) -> SignIndex:
        return SignIndex(self._column("signs", vectors.SIGNS))

    def _column(self, name: str, dtype: np.dtype[np.void]) -> Packed:
        return np.concatenate([np.empty(0, dtype), *(it.rows[name] for _, it in self._tables)])


def completeness(snapshot: Snapshot) -> Arrays:
    """A sidecar of the whole index, which says that these very documents lack no word's vector."""
    return {
        "documents": np.array(
            [snapshot.columns.serial[snapshot.live].max(initial=-1), snapshot.count]
        )
    }


def is_complete(snapshot: Snapshot) -> bool:
    said = snapshot.sidecars.get(WORD_VECTORS)
    return said is not None and np.array_equal(
        said["documents"], completeness(snapshot)["documents"]
    )


def live_words(reader: SegmentReader) -> Ints:
    """The topical stems of its live documents, ascending."""
    text = reader.segment.text
    topical = np.flatnonzero(text.topical)
    return text.stems[topical[reader.doc_freqs(topical) > 0]]


def commonest_form(reader: SegmentReader, stem_id: int) -> str:
    text = reader.segment.text
    words = np.array(text.dictionary.words_of(stem_id))
    return shown(text.dictionary.spellings[words[text.frequencies(words).argmax()]])


def with_words(reader: SegmentReader, stem_ids: Ints, packed: Packed) -> Table:
    """The segment's table with these of its `live_words` added."""
    text = reader.segment.text
    stems = text.stems.searchsorted(stem_ids)
    spans = zip(*(it.tolist() for it in text.posting_spans(stem_ids)), strict=True)
    having = (text.docs.between(*span) for span in spans)
    docs = np.array([own[reader.live[own].argmax()] for own in having], np.int64)
    rows = {STEM: stems.astype(np.uint32), **vectors.columns(packed)}
    if WORD_VECTORS in reader.sidecars:
        old = Table.read(reader.sidecars[WORD_VECTORS])
        docs = np.concatenate([old.docs[row_ids(old.offsets)], docs])
        rows = {name: np.concatenate([old.rows[name], column]) for name, column in rows.items()}
    order = np.argsort(docs, kind="stable")
    distinct, sizes = np.unique(docs, return_counts=True)
    return Table(distinct, {}, offsets_of(sizes), {name: it[order] for name, it in rows.items()})
