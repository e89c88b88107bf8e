"""Finds text that several documents share word for word, so that it counts once.

Versions of a letter, quoted replies and signatures say nothing new about which words go together.
A *shingle* is a run of `SHINGLE` stems, known by its hash (Broder, 1997). Of the documents that
share one, that of the lowest rank owns it, and in the others it is a copy.
"""

import math
from typing import NamedTuple

import numpy as np

from fuzzydesk.arrays import Bools, Ints, row_ids

SHINGLE = 7
_SAMPLE_FROM = 1_000_000  # tokens; past this, only a sample of the shingles is compared
MAX_SHINGLES = 4_000_000  # in that sample, which bounds the memory
_MIN_ORIGINAL = 0.1
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def mostly_copied(original: Bools, starts: Ints) -> Bools:
    """By document: whether it has next to nothing of its own. `original` goes by position."""
    own = np.diff(np.flatnonzero(original).searchsorted(starts))
    return own < _MIN_ORIGINAL * np.diff(starts)


class Shingles(NamedTuple):
    """Those of one stretch of documents."""

    hashes: Ints
    ranks: Ints  # of their documents
    positions: Ints  # where they start


class CopyDetector:
    """Call `shingles` for each stretch, then `compare`, and then `original` for each."""

    def __init__(self, tokens: int) -> None:
        self._one_in = max(math.ceil(tokens / MAX_SHINGLES), 2 if tokens > _SAMPLE_FROM else 1)
        self._copied_at: dict[int, Ints] = {}  # by stretch

    def shingles(self, stems: Ints, starts: Ints, ranks: Ints) -> Shingles:
        """`stems` go by position, and `ranks` by document. A negative rank leaves one out."""
        count = max(0, len(stems) - SHINGLE + 1)
        hashes = np.zeros(count, np.uint64)
        for offset in range(SHINGLE):
            hashes += stems[offset : offset + count]
            hashes *= _MIXER
        docs = row_ids(starts)
        usable = (docs[:count] == docs[SHINGLE - 1 :]) & (ranks >= 0)[docs[:count]]
        if self._one_in > 1:
            # Sampling by hash picks the same shingles in every document.
            chosen = (hashes >> 16).astype(np.uint16) < 0x10000 // self._one_in
            # It would miss many a short signature, so each document's last shingle is added.
            chosen[starts[starts >= SHINGLE] - SHINGLE] = True
            usable &= chosen
        positions = np.flatnonzero(usable).astype(np.uint32)
        return Shingles(hashes[positions], ranks[docs[positions]], positions)

    def compare(self, stretches: dict[int, Shingles]) -> None:
        """Marks each shingle that a document of lower rank has too. Empties the dict, for memory.

        The hashes [x, y, x, x] with the ranks [2, 2, 0, 1] are copies at [yes, no, no, yes].
        """
        positions = {key: it.positions for key, it in stretches.items()}
        keys = np.concatenate([it.hashes for it in stretches.values()])
        ranks = np.concatenate([it.ranks for it in stretches.values()])
        stretches.clear()
        # Each hash gives up its low bits to its index: a sort in place is far cheaper than argsort.
        index_bits = np.uint64(len(keys).bit_length())
        keys >>= index_bits
        keys <<= index_bits
        keys |= np.arange(len(keys), dtype=np.uint32)
        keys.sort()
        as_before = np.zeros(len(keys) + 1, bool)
        as_before[1:-1] = (keys[1:] ^ keys[:-1]) >> index_bits == 0
        shared = np.flatnonzero(as_before[:-1] | as_before[1:])
        copied = np.zeros(len(keys), bool)
        if len(shared):
            indices = (keys[shared] & ((1 << int(index_bits)) - 1)).astype(np.int32)
            groups = np.flatnonzero(~as_before[shared])  # where each run of equal hashes starts
            lowest = np.minimum.reduceat(ranks[indices], groups)
            group_sizes = np.diff(groups, append=len(indices))
            copied[indices] = ranks[indices] > np.repeat(lowest, group_sizes)
        masks = np.split(copied, np.cumsum(list(map(len, positions.values())))[:-1])
        self._copied_at = {
            key: own[mask] for (key, own), mask in zip(positions.items(), masks, strict=True)
        }

    def original(self, stretch: int, tokens: int) -> Bools:
        """For each position of a stretch: whether it lies outside all copied shingles."""
        positions = self._copied_at[stretch].astype(np.int64)
        slack = 2 * self._one_in  # edits and sampling leave holes between the shingles found
        starts = np.maximum(positions - slack, 0)
        stops = np.minimum(positions + SHINGLE + slack, tokens)
        # Overlapping ranges are joined. Between their edges, original and copied text take turns.
        opens = np.ones(len(starts) + 1, bool)
        opens[1:-1] = starts[1:] > stops[:-1]
        edges = np.stack([starts[opens[:-1]], stops[opens[1:]]], 1).ravel()
        lengths = np.diff(edges, prepend=0, append=tokens)
        return np.repeat(np.arange(len(lengths)) % 2 == 0, lengths)
