"""Inverts one document that is too large for memory, by a distribution sort on disk.

1. The text is cut into slices. Their words go to buckets, by the top bits of the stem's id.
2. Each bucket then holds a range of the stems, and gives the next piece of each array.
3. The alphabetical order is a second such sort, with ranges of letters for buckets.
"""

import os
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Hashable, Iterator
from itertools import pairwise
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from fuzzydesk.analysis.analyser import LANGUAGES, stem_ids
from fuzzydesk.analysis.tokens import fold
from fuzzydesk.arrays import NO_INTS, Ints, numbering, offsets_of, ranges, sort_pairs
from fuzzydesk.index.arrayfile import Writable, section
from fuzzydesk.index.dictionary import PackedDictionary, pack_dictionary
from fuzzydesk.index.inversion import (
    OPENING_TOKENS,
    OPENS,
    Occurrences,
    frequencies,
    pack_counts,
    tokenize,
)
from fuzzydesk.index.passages import TextLayout
from fuzzydesk.index.positions import pack_positions
from fuzzydesk.index.strings import Strings

SLICE = 1_500_000  # bytes of text; so few always fit the limits of `tokenize`
_OFFSETS = (
    "spellings.bounds",
    "folded.bounds",
    "compound_texts.bounds",
    "stem_words",
    "word_positions",
    "word_runs",
)


class Spool:
    """Lists of arrays, kept in a temporary file."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._places: defaultdict[Hashable, list[tuple[int, Any, int]]] = defaultdict(list)

    def add(self, key: Hashable, array: NDArray[Any]) -> None:
        self._places[key].append((self._file.seek(0, os.SEEK_END), array.dtype, array.nbytes))
        self._file.write(np.ascontiguousarray(array).data)

    def pieces(self, key: Hashable) -> Iterator[NDArray[Any]]:
        for start, kind, size in self._places[key]:
            self._file.seek(start)
            yield np.frombuffer(self._file.read(size), kind)

    def add_words(self, key: Hashable, words: list[str]) -> None:
        self.add(key, np.frombuffer("\0".join([*words, ""]).encode(), np.uint8))

    def words(self, key: Hashable) -> Iterator[list[str]]:
        return (str(piece.data, "utf-8").split("\0")[:-1] for piece in self.pieces(key))


def invert_large(
    layout: TextLayout, text_size: int, language: int, spool: Spool
) -> tuple[Writable, Ints]:
    """What `tokenize` and `invert` would give: the field's arrays, and each piece's start."""
    buckets = text_size // SLICE + 1
    tokens, first_words, breaks = 0, [NO_INTS], [NO_INTS]
    for pieces in _slices(layout.pieces()):
        found, starts = tokenize(pieces, np.array([0, len(pieces)]), np.array([language]))
        _distribute(found, tokens, buckets, language, spool)
        first_words.append(starts + tokens)
        breaks.append(found.breaks + tokens)
        tokens += int(found.starts[-1])
    output = _Output(spool, buckets)
    for bucket in range(buckets):
        output.add(*_gather(bucket, language, spool))
    piece_starts = np.concatenate(first_words)
    return {
        **output.arrays(),
        "gaps": layout.gaps(piece_starts).astype(np.uint32),
        "languages": np.array([language], np.uint8),
        "starts": np.array([0, tokens], np.uint32),
        "breaks": np.concatenate(breaks).astype(np.uint32),
        "fragments": np.zeros(-(-tokens // 8), np.uint8),  # only learning would use them
    }, piece_starts


def _slices(text: Iterator[bytes]) -> Iterator[list[bytes]]:
    pieces, size = [], 0
    for piece in text:
        pieces.append(piece)
        if (size := size + len(piece)) >= SLICE:
            yield pieces
            pieces, size = [], 0
    if pieces:
        yield pieces


def _distribute(found: Occurrences, offset: int, buckets: int, language: int, spool: Spool) -> None:
    frequency, at_breaks = frequencies(found)
    top_bits = stem_ids(list(map(fold, found.spellings)), LANGUAGES[language]) >> 32
    bucket_of = ((top_bits * buckets) >> 32).astype(np.int64)
    order = np.argsort(bucket_of, kind="stable")
    positions = sort_pairs(np.argsort(order)[found.words], found.positions + offset)
    starts = offsets_of(frequency[order])
    cuts = offsets_of(np.bincount(bucket_of, minlength=buckets)).tolist()
    for bucket, (start, stop) in enumerate(pairwise(cuts)):
        words = order[start:stop][frequency[order[start:stop]] > 0]
        spool.add_words(("words", bucket), [found.spellings[word] for word in words.tolist()])
        spool.add(
            ("counts", bucket), np.append(frequency[words], at_breaks[words]).astype(np.int32)
        )
        spool.add(("positions", bucket), positions[starts[start] : starts[stop]].astype(np.uint32))


def _gather(bucket: int, language: int, spool: Spool) -> tuple[PackedDictionary, Ints]:
    """A bucket's words, and their positions one word after another."""
    numbers = numbering()
    slices = [
        (np.fromiter(map(numbers.__getitem__, words), np.int32), counts.reshape(2, -1))
        for words, counts in zip(
            spool.words(("words", bucket)), spool.pieces(("counts", bucket)), strict=True
        )
    ]
    totals = np.zeros((2, len(numbers)), np.int64)
    for words, counts in slices:
        totals[:, words] += counts
    dictionary = pack_dictionary(
        list(numbers), np.full(len(numbers), language), totals[0], totals[1]
    )
    free = dictionary.arrays["word_positions"].astype(np.int64)[dictionary.renumber]
    positions = np.empty(totals[0].sum(), np.uint32)
    for (words, counts), piece in zip(slices, spool.pieces(("positions", bucket)), strict=True):
        positions[ranges(free[words], counts[0])] = piece
        free[words] += counts[0]
    return dictionary, positions


class _Output:
    """Joins the buckets' arrays, whose offsets each count from 0."""

    def __init__(self, spool: Spool, buckets: int) -> None:
        self._spool, self._buckets = spool, buckets
        self._names: dict[str, None] = {}
        self._ends = dict.fromkeys([*_OFFSETS, "stem_postings"], 0)
        self._length = self._distinct = 0
        self._splitters: list[str] | None = None
        for name in self._ends:
            spool.add(name, np.zeros(1, np.uint32))

    def add(self, dictionary: PackedDictionary, positions: Ints) -> None:
        arrays, stems = dict(dictionary.arrays), len(dictionary.stop)
        self._distribute_by_letters(dictionary)
        del arrays["alphabetical"]
        starts = arrays["word_positions"].astype(np.int64)
        counts = np.diff(starts[arrays["stem_words"]])
        flags = np.zeros(len(starts) - 1, np.uint8)
        flags[dictionary.renumber] = 1 << dictionary.form_of
        flags[positions[starts[:-1]] < OPENING_TOKENS] |= OPENS
        self._length += int(
            counts[~dictionary.stop].sum() - np.diff(starts)[dictionary.closed_content].sum()
        )
        self._distinct += int(np.count_nonzero(~dictionary.stop))
        arrays |= {
            **pack_positions(positions, starts),
            **pack_counts(counts, self._ends["stem_postings"]),
            "stem_postings": np.arange(stems + 1),
            "docs": np.zeros(stems, np.uint8),
            "flags": np.bitwise_or.reduceat(flags, arrays["stem_words"][:-1]) if stems else flags,
            **{it: arrays[it] + self._ends["stem_words"] for it in ("compounds", "broken")},
        }
        for name, end in self._ends.items():
            self._ends[name] += int(arrays[name][-1])
            arrays[name] = arrays[name][1:].astype(np.uint32) + end
        for name, array in arrays.items():
            self._spool.add(name, array)
        self._names = dict.fromkeys(arrays)

    def arrays(self) -> Writable:
        return {
            **{name: self._spool.pieces(name) for name in self._names},
            "alphabetical": map(self._alphabetical, range(self._buckets)),
            "lengths": np.array([self._length], np.uint32),
            "distinct": np.array([self._distinct], np.uint32),
        }

    def _distribute_by_letters(self, dictionary: PackedDictionary) -> None:
        order = dictionary.arrays["alphabetical"]
        folded = Strings(section("folded", dictionary.arrays)).take(order)
        if not folded:
            return
        if self._splitters is None:  # ids are hashes, so one bucket is a fair sample of the words
            places = (len(folded) * n // self._buckets for n in range(1, self._buckets))
            self._splitters = [folded[place] for place in places]
        cuts = [0, *(bisect_left(folded, word) for word in self._splitters), len(folded)]
        for letters, (start, stop) in enumerate(pairwise(cuts)):
            self._spool.add_words(("folded", letters), folded[start:stop])
            self._spool.add(("numbers", letters), order[start:stop] + self._ends["stem_words"])

    def _alphabetical(self, letters: int) -> Ints:
        folded = [word for words in self._spool.words(("folded", letters)) for word in words]
        numbers = np.concatenate([NO_INTS, *self._spool.pieces(("numbers", letters))])
        return numbers[sorted(range(len(folded)), key=folded.__getitem__)].astype(np.uint32)
