"""A ranking as a person browses it: narrowed, sorted, and with identical copies folded."""

import os
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property, partial
from pathlib import Path

import numpy as np

from fuzzydesk.arrays import (
    NO_INTS,
    Bools,
    Floats,
    Ints,
    concatenate,
    numbering,
)
from fuzzydesk.index.labels import Labels
from fuzzydesk.index.segment import Segment
from fuzzydesk.index.snapshot import Snapshot
from fuzzydesk.results.hits import DocumentInfo
from fuzzydesk.results.ranking import Ranking
from fuzzydesk.system.paths import is_within, outermost

EXACT, RELATED = "Exact", "Related"
GUESSES = 5  # that are offered unasked when no result is strong
_DAYS = {"Today": 1, "Past week": 7, "Past month": 31, "Past year": 365}


class Facet(StrEnum):
    MATCH = "Match"
    TYPE = "Type"
    FOLDER = "Folder"
    MODIFIED = "Modified"

    def name_of(self, value: str) -> str:
        return (os.path.basename(value) or value) if self is Facet.FOLDER else value


class Sort(StrEnum):
    SCORE = "Best first"
    DATE = "Newest first"
    NAME = "By name"
    SIZE = "Largest first"
    FOLDER = "By folder"


@dataclass(frozen=True, slots=True)
class View:
    chosen: Mapping[Facet, str] = field(default_factory=dict)
    sort: Sort = Sort.SCORE
    weak: bool = False  # the guesses are unfolded
    reverse: bool = False


class Listing:
    """Its rows are the strong results in the chosen order, and then any guesses, best first."""

    def __init__(
        self, ranking: Ranking, view: View, roots: list[str], among: Ints | None = None
    ) -> None:
        """`among` are the best documents in order, if the others are not wanted."""
        self.ranking, self._view, self._roots = ranking, view, roots
        snapshot, docs = ranking.snapshot, ranking.order() if among is None else among
        self._all = docs = docs[np.argsort(~ranking.strong[docs], kind="stable")]
        self._strong = strong = ranking.strong[docs]
        self._all_originals = self._originals = snapshot.originals[docs]
        self._options: dict[Facet, dict[str, Bools]] = {}
        nothing = np.zeros(len(docs), bool)
        self._narrowed = {it: self._masks(it).get(own, nothing) for it, own in view.chosen.items()}
        kept = np.all([~nothing, *self._narrowed.values()], 0)
        self._members, self._originals = docs[kept], self._originals[kept]
        leads = _leaders(snapshot, self._members, self._originals, strong[kept])
        self.strong_rows = rows = int(np.count_nonzero(strong[kept][leads]))
        places = _sorting(snapshot, self._members[leads[:rows]], view.sort)
        leads[:rows] = leads[places[::-1] if view.reverse else places]
        self.guesses = len(leads) - rows
        if not view.weak:
            leads = leads[: rows or (0 if ranking.strong_count else GUESSES)]
        self.docs: Ints = self._members[leads]
        self._row_originals = self._originals[leads]
        self.copies: Ints = np.bincount(self._originals)[self._row_originals] - 1

    def copies_of(self, row: int) -> list[int]:
        same = self._members[self._originals == self._row_originals[row]]
        same = same[same != self.docs[row]]
        return same[
            np.argsort(self.ranking.snapshot.columns.is_member[same], kind="stable")
        ].tolist()

    def document(self, row: int) -> DocumentInfo:
        return DocumentInfo.of(self.ranking.snapshot.entry(int(self.docs[row])))

    @cached_property
    def mostly_without_text(self) -> bool:
        sizes = self.ranking.snapshot.columns.text_size[self.docs]
        return bool(2 * np.count_nonzero(sizes) < len(sizes))

    def runs_of(self, earlier: "Listing", runs: list[range]) -> list[range]:
        """Where some runs of another listing's rows are in this one."""
        docs = concatenate([earlier.docs[run.start : run.stop] for run in runs])
        ids = earlier.ranking.snapshot.columns.entry_id[docs]
        among = np.isin(self.ranking.snapshot.columns.entry_id[self.docs], ids)
        edges = np.flatnonzero(np.diff(among, prepend=False, append=False))
        return [range(*it) for it in edges.reshape(-1, 2).tolist()]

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

    @cached_property
    def counts(self) -> dict[Facet, dict[str, int]]:
        """Each is the number of rows that choosing it would give."""

        def of(facet: Facet) -> dict[str, int]:
            others = (mask for it, mask in self._narrowed.items() if it is not facet)
            among = np.all([self._strong, *others], 0)
            rows = (
                (value, int(np.count_nonzero(np.bincount(self._all_originals[mask & among]))))
                for value, mask in self._masks(facet).items()
            )
            return {value: count for value, count in rows if count}

        return {facet: of(facet) for facet in Facet}

    def _masks(self, facet: Facet) -> dict[str, Bools]:
        if facet not in self._options:
            snapshot, docs, exact = self.ranking.snapshot, self._all, self.ranking.exact
            match facet:
                case Facet.MATCH:
                    found = {EXACT: exact[docs], RELATED: ~exact[docs]}
                case Facet.TYPE:
                    found = _by_label(snapshot, docs, self._strong, lambda it: it.types, str)
                case Facet.FOLDER:
                    chosen = self._view.chosen.get(facet)
                    found = _by_folder(snapshot, docs, self._strong, self._roots, chosen)
                case Facet.MODIFIED:
                    found = _by_age(snapshot.columns.modified_ns[docs] / 1e9)
            self._options[facet] = found
        return self._options[facet]


def _leaders(snapshot: Snapshot, docs: Ints, originals: Ints, strong: Bools) -> Ints:
    """For each set of identical documents, in the order of their best, the place of the one shown.

    That is the best too, unless it is inside another file and an equally strong one is not.
    """

    def first(places: Ints) -> Ints:
        found = np.full(snapshot.size, len(docs))
        np.minimum.at(found, originals[places], places)
        return found

    places = np.arange(len(docs))
    best = np.flatnonzero(first(places)[originals] == places)
    if not (inside := snapshot.columns.is_member[docs])[best].any():
        return best
    real = first(places[~inside])[originals[best]]
    return np.where(
        (real < len(docs)) & (strong.take(real, mode="clip") == strong[best]), real, best
    )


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


def _by_folder(
    snapshot: Snapshot, docs: Ints, counted: Bools, roots: list[str], chosen: str | None
) -> dict[str, Bools]:
    """The folders directly below the watched ones, those down to the chosen one, and those in it.

    A watched folder stands for the files that are directly in it.
    """

    def below(parent: str | None) -> dict[str, Bools]:
        def group(folder: str) -> str:
            top = parent or outermost(folder, roots)
            step = folder[len(top) :].strip(os.sep).partition(os.sep)[0]
            inside = step and is_within(folder, top)
            return os.path.join(top, step) if inside else "" if parent else top

        found = _by_label(snapshot, docs, counted, lambda it: it.folders.labels, group)
        return {folder: mask for folder, mask in found.items() if folder}

    def within(folder: str) -> Bools:
        return snapshot.where(lambda it: it.folders.labels.where(partial(is_within, folder=folder)))

    options = below(None)
    if chosen and chosen != (root := outermost(chosen, roots)):
        steps = Path(chosen).relative_to(root).parts
        trail = (os.path.join(root, *steps[: depth + 1]) for depth in range(len(steps)))
        options |= {folder: within(folder)[docs] for folder in trail} | below(chosen)
    return options


def _by_age(times: Floats) -> dict[str, Bools]:
    midnight = time.mktime((*time.localtime()[:3], 0, 0, 0, 0, 0, -1))
    recent = {name: times >= midnight - (days - 1) * 86_400 for name, days in _DAYS.items()}
    return {**recent, "Older": ~recent["Past year"]}


def _sorting(snapshot: Snapshot, docs: Ints, sort: Sort) -> Ints:
    if sort is Sort.SCORE:
        return np.arange(len(docs))
    if sort in (Sort.NAME, Sort.FOLDER):
        ranks = snapshot.ordering.by_name if sort is Sort.NAME else snapshot.ordering.by_folder
        return ranks(docs).argsort(kind="stable")
    column = snapshot.columns.size if sort is Sort.SIZE else snapshot.columns.modified_ns
    return np.argsort(-column[docs], kind="stable")
