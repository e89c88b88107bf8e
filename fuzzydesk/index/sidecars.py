"""Sidecars: what is worked out about a segment's documents after they were inverted.

A sidecar is one more array file beside a segment, under a name that `schema.SIDECARS` declares. It
can be replaced without rewriting the segment. Its `Table` follows the documents through merges,
renames and re-analysis. Any other arrays in the file describe that one segment, and stay behind.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from fuzzydesk.arrays import Ints, locate, offsets_of, take_rows
from fuzzydesk.index.arrayfile import Arrays, narrow, nested, section

# A column of this name holds indices into the stems of the segment's `TEXT` field. They are
# translated for each new segment. Such a table cannot outlive the analyser that made the stems.
STEM = "stem"


@dataclass(frozen=True, slots=True)
class Table:
    """For some of a segment's documents: single values, and any number of rows each."""

    docs: Ints  # ascending
    values: Arrays  # by document
    offsets: Ints  # CSR offsets into the rows, by document
    rows: Arrays

    @classmethod
    def read(cls, arrays: Arrays) -> "Table":
        return cls(
            arrays["docs"], section("value", arrays), arrays["offsets"], section("row", arrays)
        )

    def pack(self) -> Arrays:
        own = {"docs": narrow(self.docs), "offsets": narrow(self.offsets)}
        return {**own, **nested("value", self.values), **nested("row", self.rows)}

    def take(self, indices: Ints) -> "Table":
        """`indices` count the documents that it has."""
        places, sizes = take_rows(self.offsets, indices)
        values = {name: column[indices] for name, column in self.values.items()}
        rows = {name: column[places] for name, column in self.rows.items()}
        return Table(self.docs[indices], values, offsets_of(sizes), rows)

    @staticmethod
    def union(tables: list["Table"]) -> "Table":
        """Where several have a document, the first one counts."""
        first = tables[0]
        whole = Table(
            np.concatenate([it.docs for it in tables]),
            {name: np.concatenate([it.values[name] for it in tables]) for name in first.values},
            offsets_of(np.concatenate([np.diff(it.offsets) for it in tables])),
            {name: np.concatenate([it.rows[name] for it in tables]) for name in first.rows},
        )
        return whole.take(np.unique(whole.docs, return_index=True)[1])


@dataclass(frozen=True, eq=False)
class Origin:
    """The sidecars of a segment that documents are copied from."""

    sidecars: Mapping[str, Arrays]
    stems: Ints | None  # None if the copies are analysed anew


# An origin, some of its documents, and their numbers in the new segment.
Copies = tuple[Origin, Ints, Ints]


def by_origin(origins: Iterable[tuple[Origin, int] | None]) -> list[Copies]:
    """From the origin of each document of a new segment."""
    pairs = defaultdict(list)
    for new, origin in enumerate(origins):
        if origin:
            pairs[origin[0]].append((origin[1], new))
    return [(origin, np.array(docs)[:, 0], np.array(docs)[:, 1]) for origin, docs in pairs.items()]


def carried_over(copies: list[Copies], new_stems: Ints) -> dict[str, Table]:
    """By sidecar, what the documents of a new segment bring along."""
    found = defaultdict(list)
    for origin, old_docs, new_docs in copies:
        for name, arrays in origin.sidecars.items():
            table = Table.read(arrays)
            places, known = locate(table.docs, old_docs)
            table = replace(table.take(places[known]), docs=new_docs[known])
            if STEM in table.rows:
                if origin.stems is None:
                    continue
                stems = narrow(new_stems.searchsorted(origin.stems))[table.rows[STEM]]
                table = replace(table, rows={**table.rows, STEM: stems})
            found[name].append(table)
    return {name: Table.union(tables) for name, tables in found.items()}
