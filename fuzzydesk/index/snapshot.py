"""An immutable view of the whole index, with documents numbered through all its segments."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fuzzydesk.fuzzy import weights
from fuzzydesk.fuzzy.arrays import NO_INTS, Bools, Floats, Ints, Sparse, locate
from fuzzydesk.index.arrayfile import Arrays, release
from fuzzydesk.index.entry import Entry
from fuzzydesk.index.patterns import Pattern, find, postings
from fuzzydesk.index.segment import TITLE, Segment, entry_ids, path_ids


@dataclass(frozen=True)
class Part:
    """A segment as one snapshot sees it."""

    segment: Segment
    live: Bools
    weights: Arrays  # see `learning.segment_weights`

    def holders(self, stems: Ints) -> Ints:
        """For these of the text's stems, the number of live documents that hold each."""
        bounds = self._live_postings
        return bounds[stems + 1] - bounds[stems]

    @cached_property
    def _live_postings(self) -> Ints:
        return self.segment.text.live_postings(self.live)


@dataclass(frozen=True, slots=True)
class Located:
    """Matches, in order: the document of each, and its first and last word there, from 0."""

    docs: Ints
    first: Ints
    last: Ints


class Snapshot:
    def __init__(self, parts: list[Part], language: str, matrix: Arrays | None = None) -> None:
        self.parts = parts
        self.language = language
        self.matrix = matrix  # see `learning.matrix_arrays`
        self.bases = list(accumulate((part.segment.size for part in parts), initial=0))
        self.size = self.bases[-1]  # deleted documents included
        self.live: Bools = _join([part.live for part in parts], bool)
        self.count = int(self.live.sum())
        self._columns: dict[str, NDArray[Any]] = {}

    def column(self, name: str) -> NDArray[Any]:
        if name not in self._columns:
            self._columns[name] = _join([part.segment.columns[name] for part in self.parts])
        return self._columns[name]

    @cached_property
    def problem_docs(self) -> Ints:
        return self.flagged("has_problem")

    @cached_property
    def distinct_words(self) -> Ints:
        return _join([part.segment.text.distinct for part in self.parts])

    @cached_property
    def title_words(self) -> Ints:
        return _join([np.diff(part.segment.fields[TITLE].starts) for part in self.parts])

    @cached_property
    def with_text(self) -> int:
        """N of the model: files that have only a name say nothing about words."""
        return max(1, int(np.count_nonzero(self.column("text_size")[self.live])))

    @cached_property
    def teaches(self) -> Bools:
        """The documents that links are learned from: those with text that is no copy."""
        is_copy = _join([part.weights["is_copy"] for part in self.parts], bool)
        return self.live & ~is_copy & (self.column("text_size") > 0)

    @cached_property
    def teachers(self) -> int:
        return max(1, int(np.count_nonzero(self.teaches)))

    @cached_property
    def lengths(self) -> Ints:
        return _join([part.segment.text.lengths for part in self.parts])

    @cached_property
    def half_counts(self) -> Floats:
        return weights.half_counts(self.lengths, weights.usual_length(self.lengths[self.live]))

    @cached_property
    def short_half_counts(self) -> Floats:
        return self.half_counts.astype(np.float32)

    @cached_property
    def lots(self) -> Floats:
        """A random number for each document that depends on its text alone."""
        return self.column("digest") / 2.0**64

    def release(self) -> None:
        for part in self.parts:
            part.segment.release()
            release(part.weights["total"], whole_file=True)

    def trim(self) -> None:
        """Lets go of text and positions, of which no two searches read the same."""
        for part in self.parts:
            release(part.segment.passages["data"])
            release(part.segment.text.all_positions)

    def numbered_parts(self) -> Iterator[tuple[int, Part]]:
        return zip(self.bases, self.parts, strict=False)

    def split(self, docs: Ints) -> Iterator[tuple[int, Part, Ints]]:
        """Ascending document numbers, as each part's base and its own numbers for them."""
        cuts = docs.searchsorted(self.bases).tolist()
        for number, (base, part) in enumerate(self.numbered_parts()):
            if cuts[number] < cuts[number + 1]:
                yield base, part, docs[cuts[number] : cuts[number + 1]] - base

    def place(self, doc: int) -> tuple[Segment, int]:
        number = bisect_right(self.bases, doc) - 1
        return self.parts[number].segment, doc - self.bases[number]

    def entry(self, doc: int, with_text: bool = False) -> Entry:
        segment, local = self.place(doc)
        return segment.entry(local, with_text)

    def docs_of(self, paths: list[str]) -> Ints:
        wanted = np.sort(path_ids(paths))
        return np.flatnonzero(locate(wanted, self.column("path_id"))[1] & self.live)

    def docs_replaced_by(self, entries: list[Entry]) -> dict[int, int]:
        """For those entries, by index, whose path and member are here already: the document."""
        ids = entry_ids(entries)
        order = np.argsort(ids)
        places, found = locate(ids[order], self.column("entry_id"))
        docs = np.flatnonzero(found & self.live)
        return dict(zip(order[places[docs]].tolist(), docs.tolist(), strict=True))

    def strings(self, name: str, docs: Ints) -> list[str]:
        """The "paths" or "members" of ascending documents."""
        parts = self.split(docs)
        return [it for _, part, local in parts for it in part.segment.strings[name].take(local)]

    def flagged(self, column: str) -> Ints:
        """The live documents for which a column is not 0."""
        return np.flatnonzero((self.column(column) != 0) & self.live)

    def postings(self, stem_ids: Ints) -> tuple[Ints, Ints, Ints]:
        """How many postings each stem has, and then their documents, ascending, and counts.

        Deleted documents are among them.
        """
        texts = [part.segment.text for part in self.parts]
        spans = np.zeros((len(stem_ids), len(texts), 2), np.int64)
        for number, text in enumerate(texts):
            spans[:, number] = text.posting_spans(stem_ids)
        sizes = spans[:, :, 1] - spans[:, :, 0]
        stems, owners = np.nonzero(sizes)
        runs = list(zip(owners.tolist(), *spans[stems, owners].T.tolist(), strict=True))
        docs = np.repeat(np.array(self.bases)[owners], sizes[stems, owners])
        docs += _join([texts[owner].docs[start:stop] for owner, start, stop in runs])
        return (
            sizes.sum(1),
            docs,
            _join([texts[owner].counts[start:stop] for owner, start, stop in runs]),
        )

    def counts(self, pattern: Pattern) -> Sparse:
        return self.counts_and_openings(pattern)[0]

    def counts_and_openings(self, pattern: Pattern) -> tuple[Sparse, Ints]:
        """How often it occurs in each live document's text, and the documents that open with it."""
        found = [postings(part.segment.text, pattern) for part in self.parts]
        numbered = zip(self.bases, found, strict=False)
        docs = _join([it.docs + np.int64(base) for base, it in numbered])
        counts, opens = _join([it.counts for it in found]), _join([it.opens for it in found], bool)
        if self.count < self.size:
            live = np.flatnonzero(self.live[docs])
            docs, counts, opens = docs[live], counts[live], opens[live]
        return Sparse(docs, counts.astype(float)), docs[np.flatnonzero(opens)]

    def spans(self, pattern: Pattern, field: str, within: Ints | None = None) -> Located:
        """Each match in the live documents, or in the ascending documents `within`."""
        parts: Iterable[tuple[int, Part, Ints | None]]
        everywhere = ((base, part, None) for base, part in self.numbered_parts())
        parts = everywhere if within is None else self.split(within)
        docs, firsts, lasts = [], [], []
        for base, part, local in parts:
            words = part.segment.fields[field]
            found = find(words, pattern, local)
            if len(found.first):
                holders = words.docs_at(found.first)
                docs.append(holders + base)
                firsts.append(found.first.astype(np.int64) - words.starts[holders])
                lasts.append(found.last.astype(np.int64) - words.starts[holders])
        live = self.live[_join(docs)]
        return Located(_join(docs)[live], _join(firsts)[live], _join(lasts)[live])

    def where(self, test: Callable[[Segment], Bools]) -> Bools:
        return _join([test(part.segment) for part in self.parts], bool) & self.live

    def holders(self, stem_ids: Ints) -> Ints:
        """For each stem, the number of live documents whose text holds it."""
        total = np.zeros(len(stem_ids), np.int64)
        for part in self.parts:
            stems, found = locate(part.segment.text.stems, stem_ids)
            total[found] += part.holders(stems[found])
        return total


def _join(arrays: list[NDArray[Any]], empty: type = np.int64) -> NDArray[Any]:
    return np.concatenate(arrays) if arrays else NO_INTS.astype(empty)
