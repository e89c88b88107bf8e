"""A ranking as a person browses it: narrowed, sorted, and with identical copies folded."""

import os
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum

import numpy as np

from fuzzydesk.arrays import NO_INTS, Bools, Floats, Ints, numbering
from fuzzydesk.index.labels import Labels
from fuzzydesk.index.segment import Segment
from fuzzydesk.index.snapshot import Snapshot
from fuzzydesk.results.hits import DocumentInfo
from fuzzydesk.results.ranking import Ranking
from fuzzydesk.system.paths import outermost

EXACT, RELATED = "Exact", "Related"
GUESSES = 5  # that are offered unasked when no result is strong
_DAYS = {"Today": 1, "Past week": 7, "Past month": 31, "Past year": 365}


class Facet(StrEnum):
    MATCH = "Match"
    TYPE = "Type"
    FOLDER = "Folder"
    MODIFIED = "Modified"


class Sort(StrEnum):
    SCORE = "Best first"
    DATE = "Newest first"
    NAME = "By name"
    SIZE = "Largest first"


@dataclass(frozen=True, slots=True)
class View:
    chosen: Mapping[Facet, str] = field(default_factory=dict)
    sort: Sort = Sort.SCORE
    weak: bool = False  # the guesses are unfolded


class Listing:
    """Its rows are the strong results in the chosen order, and then any guesses, best first."""

    def __init__(self, ranking: Ranking, view: View, roots: list[str]) -> None:
        self.ranking = ranking
        snapshot, docs = ranking.snapshot, ranking.order()
        docs = docs[np.argsort(~ranking.strong[docs], kind="stable")]
        strong, self._originals = ranking.strong[docs], _originals(snapshot, docs)
        options = {
            Facet.MATCH: {EXACT: ranking.exact[docs], RELATED: ~ranking.exact[docs]},
            Facet.TYPE: _by_label(snapshot, docs, strong, lambda s: s.types, str),
            Facet.FOLDER: _by_label(
                snapshot, docs, strong, lambda s: s.folders.labels, lambda f: _top(f, roots)
            ),
            Facet.MODIFIED: _by_age(snapshot.columns.modified_ns[docs] / 1e9),
        }
        nothing = np.zeros(len(docs), bool)
        narrowed = {it: options[it].get(value, nothing) for it, value in view.chosen.items()}
        # Each count is the number of rows that choosing it would give.
        self.counts: dict[Facet, dict[str, int]] = {}
        for facet, masks in options.items():
            others = np.all([strong, *(m for it, m in narrowed.items() if it is not facet)], 0)
            counts = {value: self._rows(mask & others) for value, mask in masks.items()}
            self.counts[facet] = {value: count for value, count in counts.items() if count}
        kept = np.all([~nothing, *narrowed.values()], 0)
        self._members, self._originals = docs[kept], self._originals[kept]
        _, first, sizes = np.unique(self._originals, return_index=True, return_counts=True)
        order = np.argsort(first)
        self.strong_rows = rows = int(np.count_nonzero(strong[kept][first]))
        order[:rows] = order[_sorting(snapshot, self._members[first[order[:rows]]], view.sort)]
        self.guesses = len(order) - rows
        if not view.weak:
            order = order[: rows or (0 if ranking.strong_count else GUESSES)]
        self.docs: Ints = self._members[first[order]]
        self.copies: Ints = sizes[order] - 1
        self._row_originals = self._originals[first[order]]

    def copies_of(self, row: int) -> list[int]:
        return self._members[self._originals == self._row_originals[row]].tolist()[1:]

    def identical_to(self, row: int, limit: int) -> list[DocumentInfo]:
        entries = map(self.ranking.snapshot.entry, self.copies_of(row)[:limit])
        return list(map(DocumentInfo.of, entries))

    def id_of(self, row: int) -> int:
        """For `row_of`."""
        return int(self.ranking.snapshot.columns.entry_id[self.docs[row]])

    def row_of(self, entry_id: int) -> int | None:
        """Where a document of any snapshot is, or the copy that stands for it."""
        same = self.ranking.snapshot.columns.entry_id[self._members] == np.uint64(entry_id)
        rows = np.flatnonzero(np.isin(self._row_originals, self._originals[same]))
        return int(rows[0]) if len(rows) else None

    def _rows(self, mask: Bools) -> int:
        return int(np.count_nonzero(np.bincount(self._originals[mask])))


def _originals(snapshot: Snapshot, docs: Ints) -> Ints:
    """The same number for documents with the same text and size."""
    columns = snapshot.columns
    content = columns.digest[docs] ^ columns.size[docs].astype(np.uint64)
    keys = np.where(columns.text_size[docs] > 0, content, columns.entry_id[docs])
    return np.unique(keys, return_inverse=True)[1]


def _by_label(
    snapshot: Snapshot,
    docs: Ints,
    counted: Bools,
    labels: Callable[[Segment], Labels],
    group: Callable[[str], str],
) -> dict[str, Bools]:
    numbers, codes = numbering(), [NO_INTS]
    for segment in snapshot.segments:
        found = labels(segment)
        codes.append(np.array([numbers[group(value)] for value in found.values])[found.codes])
    own = np.concatenate(codes)[docs]
    names, counts = list(numbers), np.bincount(own[counted])
    commonest = np.argsort(-counts, kind="stable")[: min(np.count_nonzero(counts), 100)]
    return {names[code]: own == code for code in commonest.tolist()}


def _top(folder: str, roots: list[str]) -> str:
    """The folder directly below a watched one."""
    root = outermost(folder, roots)
    below = folder[len(root) :].strip(os.sep).partition(os.sep)[0]
    return os.path.join(root, below) if below else root


def _by_age(times: Floats) -> dict[str, Bools]:
    midnight = time.mktime((*time.localtime()[:3], 0, 0, 0, 0, 0, -1))
    recent = {name: times >= midnight - (days - 1) * 86_400 for name, days in _DAYS.items()}
    return {**recent, "Older": ~recent["Past year"]}


def _sorting(snapshot: Snapshot, docs: Ints, sort: Sort) -> Ints:
    if sort is Sort.SCORE:
        return np.arange(len(docs))
    if sort is Sort.NAME:
        names = [name for segment in snapshot.segments for name in segment.stored.names()]
        keys = [names[doc].casefold() for doc in docs.tolist()]
        return np.array(sorted(range(len(keys)), key=keys.__getitem__), np.int64)
    column = snapshot.columns.size if sort is Sort.SIZE else snapshot.columns.modified_ns
    return np.argsort(-column[docs], kind="stable")
