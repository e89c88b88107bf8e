"""Each word's positions, in about two and a half bytes each, as in a Roaring bitmap.

Only the low 16 bits of a position are kept. A word's positions with the same high bits are a *run*,
which is kept as those bits and its size less one. For a word at 3, 7 and 0x2_0005:

    lows       [3, 7, 5]
    runs       [0x0_0001, 0x2_0000]
    word_runs  [0, 2]                 CSR offsets into the runs, by word
"""

from functools import cached_property

import numpy as np

from fuzzydesk.arrays import NO_INTS, Ints, offsets_of, ranges, row_ids
from fuzzydesk.index.arrayfile import Arrays, checked

_BITS = 16
_HIGH, _LOW = np.uint32(0xFFFF0000), np.uint32(0xFFFF)


def pack_positions(positions: Ints, word_offsets: Ints) -> Arrays:
    """Of 32 bits, by word and then ascending. Each word has at least one."""
    opens = np.empty(len(positions), bool)
    np.greater(positions[1:] ^ positions[:-1], _LOW, out=opens[1:])
    opens[word_offsets[:-1]] = True
    starts = np.flatnonzero(opens)
    sizes = np.diff(starts, append=len(positions)).astype(np.uint32)
    return {
        "lows": positions.astype(np.uint16),
        "runs": positions[starts] & _HIGH | sizes - 1,
        "word_runs": starts.searchsorted(word_offsets).astype(np.uint32),
    }


def _sizes(runs: Ints) -> Ints:
    return np.add(runs & _LOW, 1, dtype=np.intp)


def _unpacked(runs: Ints, sizes: Ints, lows: Ints) -> Ints:
    positions = (runs & _HIGH).repeat(sizes)
    positions |= lows
    return positions


class Positions:
    def __init__(self, arrays: Arrays) -> None:
        self._arrays = arrays
        self._lows, self._runs = checked(arrays, "lows"), checked(arrays, "runs")

    @cached_property
    def offsets(self) -> Ints:
        """CSR offsets into all positions, by word."""
        return self._arrays["word_positions"]

    @cached_property
    def _word_runs(self) -> Ints:
        return self._arrays["word_runs"]

    def of(self, words: Ints) -> Ints:
        """One word's after another's."""
        following = words + 1
        runs = self._runs.rows(self._word_runs[words], self._word_runs[following])
        lows = self._lows.rows(self.offsets[words], self.offsets[following])
        return _unpacked(runs, _sizes(runs), lows)

    def of_range(self, start: int, stop: int) -> Ints:
        """The same, for neighbouring words."""
        runs = self._runs.between(self._word_runs.item(start), self._word_runs.item(stop))
        lows = self._lows.between(self.offsets.item(start), self.offsets.item(stop))
        return _unpacked(runs, _sizes(runs), lows)

    def within(self, words: Ints, edges: Ints) -> tuple[Ints, Ints]:
        """Only those inside some spans, whose starts and stops take turns in the ascending `edges`.

        Returns for each an index into `words`, and the position.
        """
        if not len(words) or not len(edges):
            return NO_INTS, np.empty(0, np.uint32)
        following = words + 1
        starts, stops = self._word_runs[words], self._word_runs[following]
        runs = self._runs.rows(starts, stops)
        # A run is wanted if a span is open at its start, or opens or closes in it.
        passed = edges.searchsorted(np.arange((int(edges[-1]) >> _BITS) + 3) << _BITS, "right")
        wanted = (passed[:-1] & 1).astype(bool) | (passed[1:] != passed[:-1])
        chosen = wanted.take(runs >> _BITS, mode="clip").nonzero()[0]
        sizes, last_runs = _sizes(runs), (stops - starts).cumsum(dtype=np.intp) - 1
        ends, owners = sizes.cumsum(), last_runs.searchsorted(chosen)
        shifts = self.offsets[following] - ends[last_runs]
        sizes = sizes[chosen]
        lows = self._lows.take(ranges(ends[chosen] - sizes + shifts[owners], sizes))
        positions = _unpacked(runs[chosen], sizes, lows)
        inside = (edges.searchsorted(positions, "right") & 1).nonzero()[0]
        return owners.repeat(sizes)[inside], positions[inside]

    def by_span(self) -> "BySpan":
        return BySpan(self._lows.whole(), self._runs.whole(), self._word_runs)


class BySpan:
    """For going through all the text, a stretch at a time."""

    def __init__(self, lows: Ints, runs: Ints, word_runs: Ints) -> None:
        self._lows, self._runs, self._words = lows, runs, row_ids(word_runs)
        self._starts = offsets_of(_sizes(runs)).astype(np.uint32)

    def between(self, start: int, stop: int) -> tuple[Ints, Ints]:
        """All words there and their positions, by word."""
        chosen = np.flatnonzero((self._runs >= start & _HIGH) & (self._runs <= stop | _LOW))
        runs = self._runs[chosen]
        sizes = _sizes(runs)
        positions = _unpacked(runs, sizes, self._lows.take(ranges(self._starts[chosen], sizes)))
        inside = (positions >= start) & (positions < stop)
        return self._words[chosen].repeat(sizes)[inside], positions[inside]
