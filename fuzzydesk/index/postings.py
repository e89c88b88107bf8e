"""Reads one inverted field of one segment. `inversion.py` shows the arrays with an example."""

from bisect import bisect_left
from functools import cached_property
from itertools import product, starmap

import numpy as np

from fuzzydesk.analysis.tokens import fold
from fuzzydesk.arrays import Bools, Ints, numbering, offsets_of, row_ids, sort_pairs, take_rows
from fuzzydesk.index.arrayfile import Arrays, Strings, section
from fuzzydesk.index.inversion import Occurrences

_FEW_WORDS = 16


class InvertedField:
    def __init__(self, arrays: Arrays) -> None:
        self.stems: Ints = arrays["stems"]  # ids, ascending; "a stem" below is an index into this
        self.stem_texts = Strings(section("stem_texts", arrays))
        self.topical: Bools = arrays["topical"]
        self.stem_postings: Ints = arrays["stem_postings"]
        self.docs: Ints = arrays["docs"]
        self.counts: Ints = arrays["counts"]
        self.opens: Bools = arrays["opens"]  # by posting: it is among the document's first tokens
        self.spellings = Strings(section("spellings", arrays))
        self.starts: Ints = arrays["starts"]
        self.tokens = int(self.starts[-1])
        self.breaks: Ints = arrays["breaks"]
        self.gaps: Ints = arrays["gaps"]
        self.lengths: Ints = arrays["lengths"]  # this and the next leave out stop words
        self.distinct: Ints = arrays["distinct"]
        self._fragments = arrays["fragments"]
        self._stem_words: Ints = arrays["stem_words"]
        self._alphabetical: Ints = arrays["alphabetical"]
        self._word_positions: Ints = arrays["word_positions"]
        self.all_positions: Ints = arrays["positions"]

    def forms(self, stem_id: int) -> Ints:
        """The words that have this stem."""
        return np.arange(*self._row_of(stem_id, self._stem_words))

    def forms_in(self, stem_id: int, doc: int) -> dict[str, int]:
        """How often a document has each spelling of a stem, for those that it has."""
        view, bounds = self.all_positions.data, self._word_positions.data
        start, stop = self.starts.item(doc), self.starts.item(doc + 1)
        found = {}
        for word in range(*self._row_of(stem_id, self._stem_words)):
            first = bisect_left(view, start, bounds[word], end := bounds[word + 1])
            if first < end and view[first] < stop:
                found[self.spellings[word]] = bisect_left(view, stop, first, end) - first
        return found

    def starting_with(self, prefix: str) -> Ints:
        def place(text: str) -> int:
            return bisect_left(self._alphabetical.data, text, key=lambda w: fold(self.spellings[w]))

        return self._alphabetical[place(prefix) : place(prefix + "\U0010ffff")].astype(np.int64)

    def frequencies(self, words: Ints) -> Ints:
        return self._word_positions[words + 1] - self._word_positions[words]

    def collection_freqs(self, stem_ids: Ints) -> Ints:
        places = self.stems.searchsorted(stem_ids), self.stems.searchsorted(stem_ids, "right")
        start, stop = self._word_positions[self._stem_words[np.array(places)]].astype(np.int64)
        return stop - start

    def stems_of(self, words: Ints) -> Ints:
        places = self._stem_words.searchsorted(words.astype(self._stem_words.dtype), "right")
        return self.stems[places - 1]

    def positions(self, words: Ints, within: Ints | None = None) -> Ints:
        """Where any of the words stands, ascending; if given, only `within` these documents."""
        if len(words) > _FEW_WORDS:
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

    def postings_of(self, stem_id: int) -> slice:
        return slice(*self._row_of(stem_id, self.stem_postings))

    def _row_of(self, stem_id: int, offsets: Ints) -> tuple[int, int]:
        stems = self.stems.data
        stem = bisect_left(stems, stem_id)
        found = stem < len(stems) and stems[stem] == stem_id
        return (offsets.item(stem), offsets.item(stem + 1)) if found else (0, 0)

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
        spellings = self.spellings.to_list()
        return Occurrences(spellings, words, positions, starts, breaks, fragments, gaps)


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
        list(numbers), join(words), join(positions), starts, join(breaks), fragments, join(gaps)
    )
