"""Reads one inverted field of one segment. `inversion.py` shows the arrays with an example."""

from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fuzzydesk.arrays import Bools, Ints, concatenate, cuts, locate, row_ids, shared
from fuzzydesk.index.arrayfile import Arrays, checked, narrow
from fuzzydesk.index.dictionary import Dictionary
from fuzzydesk.index.inversion import MANY
from fuzzydesk.index.positions import Positions

_FEW_WORDS = 16
_START_AND_STOP = np.array([0, 1])
_STRETCH = 500_000  # postings


class _Lazy:
    """The array of the attribute's name, which is read, and so checked, when it is first used."""

    def __set_name__(self, _: type, name: str) -> None:
        self._name = name

    def __get__(self, field: "InvertedField", _: type) -> NDArray[Any]:
        array = vars(field)[self._name] = field.arrays[self._name]
        return array


class InvertedField:
    stem_postings = _Lazy()
    starts = _Lazy()
    breaks = _Lazy()
    gaps = _Lazy()
    languages = _Lazy()
    lengths = _Lazy()  # this and the next leave out stop words
    distinct = _Lazy()
    stems = _Lazy()  # ids, ascending
    topical = _Lazy()  # by stem

    def __init__(self, arrays: Arrays) -> None:
        self.arrays = arrays
        self.by_word = Positions(arrays)
        self.docs, self.flags = checked(arrays, "docs"), checked(arrays, "flags")
        self._counts = checked(arrays, "counts")

    @cached_property
    def dictionary(self) -> Dictionary:
        return Dictionary(self.arrays)

    @cached_property
    def tokens(self) -> int:
        return int(self.starts[-1])

    # Positions

    def frequencies(self, words: Ints) -> Ints:
        return self.by_word.offsets[words + 1] - self.by_word.offsets[words]

    def collection_freqs(self, stem_ids: Ints) -> Ints:
        places = self.stems.searchsorted(stem_ids), self.stems.searchsorted(stem_ids, "right")
        words = self.dictionary.stem_words[np.array(places)]
        start, stop = self.by_word.offsets[words].astype(np.int64)
        return stop - start

    def stands_at(self, words: Ints, positions: Ints) -> Bools:
        """Whether one of the words is at each position."""
        positions, found = positions.astype(np.uint32, copy=False), np.zeros(len(positions), bool)
        is_ascending = (positions[1:] > positions[:-1]).all()
        # Sorting the positions of a few common words would cost more than looking in each.
        for own in [words] if len(words) > _FEW_WORDS else words[:, None]:
            there = self.positions(own)
            found |= shared(positions, there) if is_ascending else locate(there, positions)[1]
        return found

    def positions(self, words: Ints, within: Ints | None = None) -> Ints:
        """Where any of the words stands, ascending; if given, only `within` these documents."""
        if within is None:
            found = self.by_word.of(words)
        else:
            found = self.by_word.within(words, self.edges(within))[1]
        if len(words) > 1:
            found.sort()
        return found

    def edges(self, docs: Ints) -> Ints:
        """The start and the stop of each of these ascending documents, in turns."""
        return self.starts[(docs[:, None] + _START_AND_STOP).ravel()]

    def docs_at(self, positions: Ints) -> Ints:
        return self.starts.searchsorted(positions.astype(np.uint32, copy=False), "right") - 1

    @cached_property
    def value_starts(self) -> Ints:
        """`starts` with the `gaps`: a phrase lies between two neighbours of these."""
        return np.union1d(self.starts, self.gaps) if len(self.gaps) else self.starts

    def fragments(self, start: int, stop: int) -> Bools:
        """For these positions. See `Occurrences.fragments`."""
        packed = checked(self.arrays, "fragments").between(start // 8, -(-stop // 8))
        return np.unpackbits(packed)[start % 8 :][: stop - start].view(bool)

    # Postings

    def posting_spans(self, stem_ids: Ints) -> tuple[Ints, Ints]:
        """For each stem, where its postings start and stop."""
        offsets, stems = self.stem_postings, self.stems
        return offsets[stems.searchsorted(stem_ids)], offsets[stems.searchsorted(stem_ids, "right")]

    def counts_between(self, start: int, stop: int) -> Ints:
        counts, (rows, values) = self._counts.between(start, stop), self._large_counts
        own = slice(bisect_left(rows.data, start), bisect_left(rows.data, stop))
        if own.start < own.stop:
            counts = counts.astype(values.dtype)
            counts[rows[own] - start] = values[own]
        return counts

    def counts_at(self, rows: Ints) -> Ints:
        counts, (large, values) = self._counts.take(rows), self._large_counts
        if len(large) and len(own := (counts == MANY).nonzero()[0]):
            counts = counts.astype(values.dtype)
            counts[own] = values[large.searchsorted(rows[own])]
        return counts

    @cached_property
    def _large_counts(self) -> tuple[Ints, Ints]:
        return self.arrays["large_rows"].astype(np.int64), narrow(self.arrays["large_counts"])

    def all_postings(self) -> Iterator[tuple[Ints, Ints, Ints]]:
        """The stem, document and count of each, a stretch at a time."""
        for first, last in pairwise(cuts(self.stem_postings, _STRETCH)):
            offsets = self.stem_postings[first : last + 1]
            span = offsets.item(0), offsets.item(-1)
            yield row_ids(offsets) + first, self.docs.between(*span), self.counts_between(*span)

    def postings_in(self, wanted: Bools) -> Ints:
        """Which of all the postings are of the wanted documents, ascending."""
        docs, starts = self.docs.whole(), range(0, len(self.docs), _STRETCH)
        return concatenate([wanted.take(docs[at:][:_STRETCH]).nonzero()[0] + at for at in starts])

    def live_postings(self, live: Bools) -> Ints:
        """`stem_postings` as it would be without the deleted documents."""
        if live.all():
            return self.stem_postings
        return self.stem_postings - self.postings_in(~live).searchsorted(self.stem_postings)
