"""The sidecar of chunk vectors: a row for each chunk of a document, and the search through them."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from fuzzydesk.arrays import Bools, Floats, Ints, concatenate, offsets_of, row_ids, run_lengths
from fuzzydesk.index.arrayfile import checked
from fuzzydesk.index.columns import Column
from fuzzydesk.index.sidecars import Table
from fuzzydesk.index.snapshot import SegmentReader, Snapshot
from fuzzydesk.meaning import vectors
from fuzzydesk.meaning.chunking import Chunk
from fuzzydesk.meaning.vectors import Packed, SignIndex
from fuzzydesk.schema import CHUNK_VECTORS


class Embedded(NamedTuple):
    """One document's chunks with their vectors. It has none if the model cannot read it."""

    entry_id: int  # after a rename it differs, and so may the opening's lead
    digest: int
    is_whole: bool  # it has all its chunks, not just the opening
    chunks: list[Chunk]
    vectors: Packed


def table_of(docs: Ints, embedded: list[Embedded]) -> Table:
    chunks = [chunk for it in embedded for chunk in it.chunks]
    return Table(
        docs,
        {
            "entry_id": np.array([it.entry_id for it in embedded], np.uint64),
            "is_whole": np.array([it.is_whole for it in embedded]),
        },
        offsets_of(np.array([len(it.chunks) for it in embedded])),
        {
            "key": np.array([it.key for it in chunks], np.uint64),
            "first": np.array([it.first for it in chunks], np.uint32),
            "size": np.array([it.size for it in chunks], np.uint16),
            **vectors.columns(np.concatenate([it.vectors for it in embedded])),
        },
    )


@dataclass(frozen=True, slots=True)
class Nearest:
    """Documents in ascending order, each with its best chunk."""

    docs: Ints
    cosines: Floats
    opening_cosines: Floats
    first: Ints  # as in `Chunk`
    sizes: Ints

    def less(self, losses: Floats) -> "Nearest":
        return replace(
            self, cosines=self.cosines - losses, opening_cosines=self.opening_cosines - losses
        )


class ChunkVectors:
    """Those of a snapshot. Rows are numbered through all its segments."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._tables: list[tuple[int, SegmentReader, Table]] = [
            (base, reader, Table.read(reader.sidecars[CHUNK_VECTORS]))
            for base, reader in snapshot.with_bases()
            if CHUNK_VECTORS in reader.sidecars
        ]
        self._offsets = offsets_of(np.array([it.offsets[-1] for *_, it in self._tables], np.int64))

    def __len__(self) -> int:
        return int(self._offsets[-1])

    @cached_property
    def counts(self) -> Ints:
        """By document; 0 for a deleted one."""
        counts = np.zeros(self._snapshot.size, np.uint8)
        for base, _, table in self._tables:
            counts[base:][table.docs] = np.diff(table.offsets)
        return counts * self._snapshot.live

    def pending(self) -> tuple[Bools, Bools]:
        """By document: whether its opening is due, and whether its further chunks are."""
        snapshot = self._snapshot
        current, whole = np.zeros((2, snapshot.size), bool)
        for base, reader, table in self._tables:
            entry_ids = reader.segment.stored.columns.entry_id[table.docs]
            current[base:][table.docs] = entry_ids == table.values["entry_id"]
            whole[base:][table.docs] = table.values["is_whole"]
        return snapshot.files & ~current, snapshot.files & ~whole

    def by_key(self, keys: list[int]) -> dict[int, np.void]:
        rows = np.flatnonzero(np.isin(self._keys, np.array(keys, np.uint64)))
        return self._keyed(rows)

    def of_documents(self, wanted: Bools, limit: int) -> dict[int, np.void]:
        """By key."""
        return self._keyed(np.flatnonzero(wanted[self._docs])[:limit])

    def nearest(self, vector: Floats, allowed: Bools, candidates: int, penalty: float) -> Nearest:
        """A chunk past the opening loses `penalty · ln(chunks)`: one of many is close by chance."""
        found = self._signs.candidates(vector, allowed.take(self._docs), candidates)
        openings = self._docs.searchsorted(self._docs[found])
        rows = run_lengths(np.sort(np.concatenate([found, openings])))[0]
        docs, first = self._docs[rows], self._take("first", rows)
        cosines = vectors.cosines(self._take("vector", rows), vector)
        cosines -= penalty * np.log(self.counts[docs].astype(float)) * (first > 0)
        distinct, openings = np.unique(docs, return_index=True)
        best = np.lexsort([-cosines, docs])[openings]
        return Nearest(
            distinct, cosines[best], cosines[openings], first[best], self._take("size", rows[best])
        )

    @cached_property
    def _docs(self) -> Ints:
        """By row."""
        own = [it.docs.astype(np.intp)[row_ids(it.offsets)] + base for base, _, it in self._tables]
        return concatenate(own)

    @cached_property
    def _keys(self) -> Ints:
        return concatenate([it.rows["key"] for *_, it in self._tables], np.uint64)

    @cached_property
    def _signs(self) -> SignIndex:
        return SignIndex(np.concatenate([it.rows["signs"] for *_, it in self._tables]))

    def _keyed(self, rows: Ints) -> dict[int, np.void]:
        found = self._take("vector", rows) if len(rows) else np.empty(0, vectors.BYTES)
        return dict(zip(self._keys[rows].tolist(), found, strict=True))

    def _take(self, column: str, rows: Ints) -> Column:
        """Of ascending rows."""
        cuts, starts = rows.searchsorted(self._offsets).tolist(), self._offsets.tolist()
        return np.concatenate(
            [
                checked(table.rows, column).take(
                    rows[cuts[number] : cuts[number + 1]] - starts[number]
                )
                for number, (*_, table) in enumerate(self._tables)
            ]
        )
