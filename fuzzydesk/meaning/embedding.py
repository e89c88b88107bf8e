"""Works out the vectors that an index lacks, a few at a time, and commits them in batches."""

import time
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import islice

import numpy as np

from fuzzydesk.analysis.analyser import stem_ids
from fuzzydesk.arrays import Bools, Ints, locate
from fuzzydesk.index.commit import Commit
from fuzzydesk.index.sidecars import Table
from fuzzydesk.index.snapshot import SegmentReader, Snapshot
from fuzzydesk.meaning import chunking, model, vectors
from fuzzydesk.meaning.chunk_vectors import ChunkVectors, Embedded, table_of
from fuzzydesk.meaning.encoder import Encoder
from fuzzydesk.meaning.word_vectors import (
    WordVectors,
    commonest_form,
    completeness,
    is_complete,
    live_words,
    with_words,
)
from fuzzydesk.schema import CHUNK_VECTORS, WORD_VECTORS

FURTHER_CHUNKS = 50_000  # in a whole index, beside one for each document
_OPENINGS_BEFORE_WORDS = 2000
_CHUNKS_PER_THREAD = 8  # in one step
_WORDS_PER_THREAD = 256
_SPARE_VECTORS = 20_000
_DAY = 86_400e9


class Embedder:
    def __init__(self, snapshot: Snapshot) -> None:
        self._known_stems: Ints | None = None  # of all the words that the model knows
        # Not yet committed: by entry id, and by stem.
        self._documents: dict[int, Embedded] = {}
        self._words: dict[int, np.void] = {}
        # By key, the vectors of deleted documents: after an edit, most are needed again.
        self._spare: dict[int, np.void] = {}
        self._snapshot, self.stored = snapshot, ChunkVectors(snapshot)
        self._backlog: _Backlog | None = None

    def follow(self, snapshot: Snapshot) -> None:
        """Call it after each commit, or the vectors of an edited file are lost."""
        if snapshot is self._snapshot:
            return
        if len(self.stored):
            serials = self._snapshot.columns.serial
            gone = self._snapshot.live & ~np.isin(serials, snapshot.columns.serial[snapshot.live])
            if gone.any():
                self._remember(self.stored.of_documents(gone, _SPARE_VECTORS))
        self._snapshot, self.stored, self._backlog = snapshot, ChunkVectors(snapshot), None

    @property
    def has_uncommitted(self) -> bool:
        is_unsaid = not self._due().lacks_words and not is_complete(self._snapshot)
        return bool(self._documents or self._words) or is_unsaid

    @property
    def remaining(self) -> int:
        """Documents without an opening; after those, long ones that have nothing else."""
        due = self._due()
        return len(due.openings) or len(due.further)

    def has_work(self) -> bool:
        return self.remaining > 0 or self._due().lacks_words

    def work(self, encoder: Encoder, threads: int) -> None:
        """For a fraction of a second."""
        due = self._due()
        with ThreadPoolExecutor(threads) as pool:
            if due.openings and (len(self.stored) < _OPENINGS_BEFORE_WORDS or not due.lacks_words):
                self._embed_documents(due.openings, False, encoder, pool, threads)
            elif due.words is None:
                due.words = self._missing_words(encoder)
            elif due.words:
                self._embed_words(due.words, encoder, pool, threads)
            elif due.further:
                due.room -= self._embed_documents(due.further, True, encoder, pool, threads)
                if due.room <= 0:
                    due.further.clear()

    def add_to(self, commit: Commit) -> None:
        """What has changed or gone since it was embedded is left out."""
        snapshot, columns = self._snapshot, self._snapshot.columns
        docs = np.flatnonzero(self._is_uncommitted())
        for base, reader, own in snapshot.split(docs):
            embedded = [self._documents[it] for it in columns.entry_id[own + base].tolist()]
            tables = [table_of(own, embedded)]
            if CHUNK_VECTORS in reader.sidecars:
                tables.append(Table.read(reader.sidecars[CHUNK_VECTORS]))
            commit.set_sidecar(CHUNK_VECTORS, Table.union(tables).pack(), reader.segment.id)
        stems = np.array(sorted(self._words), np.uint64)
        for reader in snapshot.readers:
            if len(stems) and (here := locate(live_words(reader), stems)[1]).any():
                packed = np.array([self._words[it] for it in stems[here].tolist()], vectors.BYTES)
                table = with_words(reader, stems[here], packed)
                commit.set_sidecar(WORD_VECTORS, table.pack(), reader.segment.id)
                stems = stems[~here]
        if not self._due().lacks_words:
            commit.set_sidecar(WORD_VECTORS, completeness(snapshot))
        self._documents, self._words = {}, {}

    def _is_uncommitted(self) -> Bools:
        snapshot, columns = self._snapshot, self._snapshot.columns
        found = snapshot.live & np.isin(columns.entry_id, np.array([*self._documents], np.uint64))
        digests = [self._documents[it].digest for it in columns.entry_id[found].tolist()]
        found[found] = columns.digest[found] == np.array(digests, np.uint64)
        return found

    def _due(self) -> "_Backlog":
        if not self._backlog:
            openings, further = self.stored.pending()
            fresh = ~self._is_uncommitted()
            counts = self.stored.counts
            room = FURTHER_CHUNKS - int(counts.sum() - np.count_nonzero(counts))
            self._backlog = _Backlog(
                _recent_and_short_first(self._snapshot, openings & fresh),
                _recent_and_short_first(self._snapshot, further & ~openings & fresh & (room > 0)),
                room,
                deque() if is_complete(self._snapshot) else None,
            )
        return self._backlog

    def _embed_documents(
        self,
        queue: deque[int],
        whole: bool,
        encoder: Encoder,
        pool: ThreadPoolExecutor,
        threads: int,
    ) -> int:
        """Returns the number of chunks past the first of each."""
        snapshot, batch, size = self._snapshot, [], 0
        while queue and size < threads * _CHUNKS_PER_THREAD:
            doc = queue.popleft()
            # A short document has no more than its opening, and a renamed one keeps what it had.
            is_whole = (
                whole
                or self.stored.counts[doc] > 1
                or snapshot.columns.text_size[doc] <= chunking.LONGEST
            )
            cut = chunking.all_chunks if is_whole else chunking.opening
            chunks = cut(snapshot.entry(doc), snapshot.text_of(doc))
            batch.append((doc, bool(is_whole), chunks))
            size += len(chunks) or 1
        texts = {chunk.key: chunk.text for *_, chunks in batch for chunk in chunks}
        found = self.stored.by_key(list(texts))
        found |= {key: self._spare[key] for key in texts if key in self._spare}
        new = [key for key in texts if key not in found]
        for key, vector in zip(
            new, pool.map(encoder.text, map(texts.__getitem__, new)), strict=True
        ):
            found[key] = vectors.pack(vector)[0]
        self._remember({key: found[key] for key in new})
        for doc, is_whole, chunks in batch:
            entry_id, digest = (
                snapshot.columns.entry_id.item(doc),
                snapshot.columns.digest.item(doc),
            )
            packed = np.array([found[chunk.key] for chunk in chunks], vectors.BYTES)
            self._documents[entry_id] = Embedded(entry_id, digest, is_whole, chunks, packed)
        return size - len(batch)

    def _remember(self, found: dict[int, np.void]) -> None:
        self._spare |= found
        for key in list(islice(self._spare, max(0, len(self._spare) - _SPARE_VECTORS))):
            del self._spare[key]

    def _missing_words(self, encoder: Encoder) -> deque[tuple[SegmentReader, int]]:
        if self._known_stems is None:
            self._known_stems = np.unique(stem_ids(encoder.known_words(), model.LANGUAGE))
        done = np.append(WordVectors(self._snapshot).stems, np.array([*self._words], np.uint64))
        wanted, missing = np.setdiff1d(self._known_stems, done), deque[tuple[SegmentReader, int]]()
        for reader in self._snapshot.readers:
            here = locate(live_words(reader), wanted)[1]
            missing += ((reader, stem) for stem in wanted[here].tolist())
            wanted = wanted[~here]
        return missing

    def _embed_words(
        self,
        queue: deque[tuple[SegmentReader, int]],
        encoder: Encoder,
        pool: ThreadPoolExecutor,
        threads: int,
    ) -> None:
        batch = [queue.popleft() for _ in range(min(len(queue), threads * _WORDS_PER_THREAD))]
        words = [commonest_form(reader, stem) for reader, stem in batch]
        parts = [
            words[at : at + _WORDS_PER_THREAD] for at in range(0, len(words), _WORDS_PER_THREAD)
        ]
        packed = vectors.pack(np.concatenate(list(pool.map(encoder.words, parts))))
        self._words.update(zip((stem for _, stem in batch), packed, strict=True))


@dataclass(slots=True)
class _Backlog:
    openings: deque[int]
    further: deque[int]
    room: int  # for further chunks
    words: deque[tuple[SegmentReader, int]] | None  # None until they are looked for

    @property
    def lacks_words(self) -> bool:
        return self.words is None or len(self.words) > 0


def _recent_and_short_first(snapshot: Snapshot, wanted: Bools) -> deque[int]:
    """Twice the age counts as much as twice the length."""
    docs, columns = np.flatnonzero(wanted), snapshot.columns
    days = np.abs(time.time_ns() - columns.modified_ns[docs].astype(float)) / _DAY
    return deque(docs[np.argsort((1 + days) * columns.text_size[docs], kind="stable")].tolist())
