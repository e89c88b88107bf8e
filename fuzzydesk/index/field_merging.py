"""Merges one inverted field of several segments, as a stream.

All segments have their words in the order of their stems' ids. So the result is made for one range
of stems after another, each from one slice of each segment's positions. The arrays are those that
inverting the live documents at once would give.
"""

from concurrent.futures import ThreadPoolExecutor
from itertools import accumulate, count, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fuzzydesk.analysis.analyser import LANGUAGES
from fuzzydesk.arrays import Bools, Ints, cuts, locate, numbering, offsets_of, ranges
from fuzzydesk.index.arrayfile import Arrays, narrow, release
from fuzzydesk.index.dictionary import PackedDictionary, pack_dictionary
from fuzzydesk.index.inversion import pack_counts, posting_keys, postings_from
from fuzzydesk.index.positions import pack_positions
from fuzzydesk.index.postings import InvertedField

STRETCH = 250_000  # positions; the arrays of so many stay in the processor's cache
_THREADS = 2
_RELEASE_EVERY = 16  # stretches


def merge_fields(fields: list[tuple[InvertedField, Bools]]) -> Arrays:
    """Of the documents that each mask keeps."""
    sources: list[_Source] = []
    for field, live in fields:
        sources.append(_Source(field, live, sources[-1].stop if sources else 0))
    starts = offsets_of(np.concatenate([it.sizes for it in sources]))
    dictionary = _merge_dictionaries(sources)

    def by_document(name: str) -> NDArray[Any]:
        return np.concatenate([field.arrays[name][live] for field, live in fields])

    return {
        **dictionary.arrays,
        **_merge_positions(sources, dictionary, starts),
        **{name: by_document(name) for name in ("languages", "lengths", "distinct")},
        "starts": starts.astype(np.uint32),
        "gaps": np.concatenate([it.moved(it.gaps()) for it in sources]),
        "breaks": np.concatenate([it.moved(it.field.breaks) for it in sources]),
        "fragments": np.packbits(np.concatenate([it.fragments() for it in sources])),
    }


class _Source:
    """A field without its deleted documents, whose positions start at an offset."""

    def __init__(self, field: InvertedField, live: Bools, offset: int) -> None:
        self.field, self._live, self._offset = field, live, offset
        sizes = np.diff(field.starts)
        self.sizes = sizes[live]
        self.stop = offset + int(self.sizes.sum())
        self._deleted = field.edges(np.flatnonzero(~live))
        self._removed = offsets_of(sizes[~live]).astype(np.uint32)
        self.frequencies = np.diff(field.by_word.offsets).astype(np.int64)
        self.at_breaks = np.zeros(len(self.frequencies), np.int64)
        self.at_breaks[field.arrays["broken"]] = field.arrays["broken_counts"]
        self.words: Ints = np.empty(0, np.int64)  # by word, its number in the result
        for start, stop in pairwise(cuts(field.by_word.offsets, 4 * STRETCH)):
            words, positions = field.by_word.within(np.arange(start, stop), self._deleted)
            np.subtract.at(self.frequencies, words + start, 1)
            np.subtract.at(self.at_breaks, words[locate(field.breaks, positions)[1]] + start, 1)

    def moved(self, positions: Ints) -> Ints:
        """The new places of those that stay."""
        if not len(self._deleted):
            return positions + np.uint32(self._offset)
        passed = self._deleted.searchsorted(positions, "right")
        return (positions - self._removed.take(passed >> 1) + self._offset)[passed & 1 == 0]

    def gaps(self) -> Ints:
        return self.field.gaps[self.field.gaps < self.field.tokens]  # an empty last value

    def fragments(self) -> Bools:
        every = self.field.fragments(0, self.field.tokens)
        return every[self._live.repeat(np.diff(self.field.starts))] if len(self._deleted) else every

    def words_of(self, first_id: np.uint64, last_id: np.uint64) -> tuple[int, int]:
        stems, offsets = self.field.stems, self.field.dictionary.stem_words.item
        return offsets(stems.searchsorted(first_id)), offsets(stems.searchsorted(last_id, "right"))


def _merge_dictionaries(sources: list[_Source]) -> PackedDictionary:
    """Also tells each source what its words become."""
    numbers, keys = numbering(), []
    for source in sources:
        spellings = source.field.dictionary.spellings.to_list()
        own = np.fromiter(map(numbers.__getitem__, spellings), np.int64, len(spellings))
        keys.append(own * len(LANGUAGES) + source.field.arrays["word_languages"])
        release(source.field.arrays)
    distinct, places = np.unique(np.concatenate(keys), return_inverse=True)
    spellings = np.array(list(numbers), object)[distinct // len(LANGUAGES)].tolist()
    del numbers

    def totals(columns: list[Ints]) -> Ints:
        return np.bincount(places, np.concatenate(columns), len(distinct)).astype(np.int64)

    frequencies = totals([it.frequencies for it in sources])
    at_breaks = totals([it.at_breaks for it in sources])
    dictionary = pack_dictionary(spellings, distinct % len(LANGUAGES), frequencies, at_breaks)
    ends = np.cumsum(list(map(len, keys)))[:-1]
    for source, words in zip(sources, np.split(dictionary.renumber[places], ends), strict=True):
        source.words = words.astype(np.int64)
    return dictionary


def _merge_positions(sources: list[_Source], dictionary: PackedDictionary, starts: Ints) -> Arrays:
    """And makes the postings from them."""
    ids, stem_words = dictionary.arrays["stems"], dictionary.arrays["stem_words"]
    offsets = dictionary.arrays["word_positions"].astype(np.int64)
    keys, used = np.zeros(len(offsets) - 1, np.uint64), dictionary.used
    keys[dictionary.renumber[used]] = posting_keys(dictionary)[used]
    doc_at = narrow(np.arange(len(starts) - 1)).repeat(np.diff(starts))
    free = offsets[:-1].copy()  # by word, where its next positions go

    def stretch(number: int, first: int, last: int) -> dict[str, NDArray[Any]]:
        """Of these stems."""
        own = slice(stem_words.item(first), stem_words.item(last))
        bounds = offsets[own.start : own.stop + 1] - offsets[own.start]
        positions = np.empty(bounds[-1], np.uint32)
        for source in sources if last else ():
            start, stop = source.words_of(ids[first], ids[last - 1])
            kept = np.flatnonzero(source.frequencies[start:stop]) + start
            words, sizes = source.words[kept], source.frequencies[kept]
            places = ranges(free[words] - offsets[own.start], sizes)
            positions[places] = source.moved(source.field.by_word.of_range(start, stop))
            free[words] += sizes
            if number % _RELEASE_EVERY == 0:
                release(source.field.arrays)
        each = keys[own].repeat(np.diff(bounds))
        rows = postings_from(each, positions, doc_at.take(positions), starts)
        return {
            **pack_positions(positions, bounds),
            **pack_counts(rows.term_freqs),
            "docs": rows.docs.astype(doc_at.dtype),
            "flags": rows.flags,
            "stem_postings": offsets_of(np.bincount(rows.stems - first)),
        }

    edges = cuts(offsets[stem_words], STRETCH) if len(ids) else [0, 0]
    with ThreadPoolExecutor(_THREADS) as pool:
        return _joined(list(pool.map(stretch, count(), edges[:-1], edges[1:])))


def _joined(stretches: list[dict[str, NDArray[Any]]]) -> Arrays:
    """Their rows and offsets each count from 0. It empties them, for memory."""
    first_rows = accumulate((len(it["docs"]) for it in stretches), initial=0)
    for it, first_row in zip(stretches, first_rows, strict=False):
        it["large_rows"] += first_row
    whole = {
        name: narrow(offsets_of(np.concatenate([np.diff(it.pop(name)) for it in stretches])))
        for name in ("word_runs", "stem_postings")
    }
    return whole | {
        name: np.concatenate([it.pop(name) for it in stretches]) for name in list(stretches[0])
    }
