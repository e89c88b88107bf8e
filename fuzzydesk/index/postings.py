"""Reads one inverted field of one segment. `inversion.py` shows the arrays with an example."""

from bisect import bisect_left
from functools import cached_property
from itertools import product, starmap

import numpy as np

from fuzzydesk.analysis.tokens import shown
from fuzzydesk.arrays import (
    Bools,
    Ints,
    locate,
    numbering,
    offsets_of,
    ranges,
    row_ids,
    sort_pairs,
    take_rows,
)
from fuzzydesk.index.arrayfile import Arrays
from fuzzydesk.index.dictionary import Dictionary
from fuzzydesk.index.inversion import Occurrences

_FEW_WORDS = 16
_SEARCH_COST = 40  # one binary search, in positions that could be sorted instead


class InvertedField:
    def __init__(self, arrays: Arrays) -> None:
        self.arrays = arrays
        self.dictionary = Dictionary(arrays)
        self.stems, self.topical = self.dictionary.stems, self.dictionary.topical
        self.stem_postings: Ints = arrays["stem_postings"]
        self.docs: Ints = arrays["docs"]
        self.counts: Ints = arrays["counts"]
        self.flags: Ints = arrays["flags"]
        self.starts: Ints = arrays["starts"]
        self.tokens = int(self.starts[-1])
        self.breaks: Ints = arrays["breaks"]
        self.gaps: Ints = arrays["gaps"]
        self.languages: Ints = arrays["languages"]
        self.lengths: Ints = arrays["lengths"]  # this and the next leave out stop words
        self.distinct: Ints = arrays["distinct"]
        self._fragments = arrays["fragments"]
        self._stem_words = self.dictionary.stem_words
        self._word_positions: Ints = arrays["word_positions"]
        self.all_positions: Ints = arrays["positions"]

    def forms_in(self, stem_id: int, doc: int) -> dict[str, int]:
        """How often a document has each form of a stem, as it is shown, for those that it has."""
        view, bounds = self.all_positions.data, self._word_positions.data
        start, stop = self.starts.item(doc), self.starts.item(doc + 1)
        found: dict[str, int] = {}
        for word in self.dictionary.words_of(stem_id):
            first = bisect_left(view, start, bounds[word], end := bounds[word + 1])
            if first < end and view[first] < stop:
                form = shown(self.dictionary.spellings[word])
                found[form] = found.get(form, 0) + bisect_left(view, stop, first, end) - first
        return found

    def frequencies(self, words: Ints) -> Ints:
        return self._word_positions[words + 1] - self._word_positions[words]

    def collection_freqs(self, stem_ids: Ints) -> Ints:
        places = self.stems.searchsorted(stem_ids), self.stems.searchsorted(stem_ids, "right")
        start, stop = self._word_positions[self._stem_words[np.array(places)]].astype(np.int64)
        return stop - start

    def stands_at(self, words: Ints, positions: Ints) -> Bools:
        """Whether one of the words is at each position."""
        positions = positions.astype(np.uint32, copy=False)
        if len(words) > _FEW_WORDS:
            return locate(self.positions(words), positions)[1]
        found, offsets = np.zeros(len(positions), bool), self._word_positions.item
        for word in words.tolist():
            own = self.all_positions[offsets(word) : offsets(word + 1)]
            found |= own.take(own.searchsorted(positions), mode="clip") == positions
        return found

    def positions(self, words: Ints, within: Ints | None = None) -> Ints:
        """Where any of the words stands, ascending; if given, only `within` these documents."""
        if len(words) > _FEW_WORDS:
            if (
                within is not None
                and len(within) * len(words) * _SEARCH_COST < self.frequencies(words).sum()
            ):
                starts, stops = (
                    self._first_from(words, self.starts[it]) for it in (within, within + 1)
                )
                return np.sort(self.all_positions[ranges(starts, stops - starts)])
            found = np.sort(self.all_positions[take_rows(self._word_positions, words)[0]])
            if within is None:
                return found
            return found[take_rows(found.searchsorted(self.starts), within)[0]]
        if within is None:
            offsets = self._word_positions.item
            parts = [
                self.all_positions[offsets(word) : offsets(word + 1)] for word in words.tolist()
            ]
        else:
            parts = list(starmap(self._positions_in, product(words.tolist(), within.tolist())))
        if len(parts) == 1:
            return parts[0]
        return np.sort(np.concatenate([self.all_positions[:0], *parts]))

    def _first_from(self, words: Ints, positions: Ints) -> Ints:
        """For each word and each position, a binary search among that word's positions."""
        low = np.repeat(self._word_positions[words].astype(np.int64), len(positions))
        size = np.repeat(self.frequencies(words).astype(np.int64), len(positions))
        wanted = np.tile(positions, len(words))
        while size.any():
            half = size >> 1
            is_before = (self.all_positions.take(low + half, mode="clip") < wanted) & (size > 0)
            low += is_before * (half + 1)
            size = np.where(is_before, size - half - 1, half)
        return low

    def _positions_in(self, word: int, doc: int) -> Ints:
        # For a single value, `bisect` is much faster than `searchsorted`.
        every, offsets = self.all_positions, self._word_positions.item
        view, end = every.data, offsets(word + 1)
        first = bisect_left(view, self.starts.item(doc), offsets(word), end)
        return every[first : bisect_left(view, self.starts.item(doc + 1), first, end)]

    def docs_at(self, positions: Ints) -> Ints:
        return self.starts.searchsorted(positions.astype(np.uint32, copy=False), "right") - 1

    @cached_property
    def value_starts(self) -> Ints:
        """`starts` with the `gaps`: a phrase lies between two neighbours of these."""
        return np.union1d(self.starts, self.gaps) if len(self.gaps) else self.starts

    def posting_spans(self, stem_ids: Ints) -> Ints:
        """For each stem, where its postings start and stop."""
        places = self.stems.searchsorted(stem_ids), self.stems.searchsorted(stem_ids, "right")
        return self.stem_postings[np.array(places).T]

    def postings_of(self, stem: int) -> slice:
        return slice(self.stem_postings.item(stem), self.stem_postings.item(stem + 1))

    def live_postings(self, live: Bools) -> Ints:
        """`stem_postings` as it would be without the deleted documents."""
        if live.all():
            return self.stem_postings
        if not live.any():
            return np.zeros(len(self.stem_postings), np.uint8)
        return offsets_of(live[self.docs].view(np.uint8))[self.stem_postings]

    def fragments(self) -> Bools:
        """See `Occurrences.fragments`."""
        return np.unpackbits(self._fragments, count=self.tokens).view(bool)

    def stems_in_order(self) -> Ints:
        """The stem at each position."""
        result = np.zeros(self.tokens, np.int32)
        result[self.all_positions] = row_ids(self._word_positions[self._stem_words])
        return result

    def words_in_order(self) -> Ints:
        result = np.zeros(self.tokens, np.int32)
        result[self.all_positions] = row_ids(self._word_positions)
        return result

    def positions_by_stem(self) -> Ints:
        """All positions, by stem and then ascending."""
        stems = row_ids(self._word_positions[self._stem_words])
        return sort_pairs(stems, self.all_positions).astype(np.uint32)

    def occurrences(self, live: Bools) -> Occurrences:
        """What inverting the live documents alone would have started from."""
        words, positions, breaks = row_ids(self._word_positions), self.all_positions, self.breaks
        sizes, fragments, gaps = np.diff(self.starts), self.fragments(), self.gaps
        if not live.all():
            kept = np.repeat(live, sizes)
            moved = np.cumsum(kept, dtype=np.uint32) - 1
            words, positions = words[kept[positions]], moved[positions[kept[positions]]]
            breaks, fragments = moved[breaks[kept[breaks]]], fragments[kept]
            gaps = gaps[gaps < len(kept)]  # an empty last value starts at the end
            gaps = moved[gaps[kept[gaps]]]
        starts = offsets_of(sizes[live])
        spellings = self.dictionary.spellings.to_list()
        return Occurrences(
            spellings, words, positions, starts, breaks, fragments, gaps, self.languages[live]
        )


def joined(parts: list[Occurrences]) -> Occurrences:
    numbers = numbering()
    words, positions, sizes, breaks, gaps = [], [], [], [], []
    offset = 0
    for part in parts:
        words.append(np.fromiter(map(numbers.__getitem__, part.spellings), np.uint32)[part.words])
        positions.append(part.positions + offset)
        breaks.append(part.breaks + offset)
        gaps.append(part.gaps + offset)
        sizes.append(np.diff(part.starts))
        offset += int(part.starts[-1])
    join = np.concatenate
    starts, fragments = offsets_of(join(sizes)), join([part.fragments for part in parts])
    return Occurrences(
        list(numbers),
        join(words),
        join(positions),
        starts,
        join(breaks),
        fragments,
        join(gaps),
        join([part.languages for part in parts]),
    )
