"""Finds passages that several documents share word for word, so that each counts once.

Versions of a letter, quoted replies and signatures say nothing new about which words go together.
"""

import math
from typing import NamedTuple

import numpy as np

from fuzzydesk.fuzzy.arrays import Bools, Ints, owners_of

PASSAGE = 7  # words
_ALL_PASSAGES = 1_000_000  # past this, a sample of them is compared
_MAX_PASSAGES = 4_000_000  # in that sample, which bounds the memory
_OWN_SHARE = 0.1
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def mostly_copied(original: Bools, starts: Ints) -> Bools:
    """By document: whether it has next to nothing of its own."""
    own = np.diff(np.flatnonzero(original).searchsorted(starts))
    return own < _OWN_SHARE * np.diff(starts)


class Passages(NamedTuple):
    hashes: Ints
    ranks: Ints
    positions: Ints


class Copies:
    def __init__(self, words: int) -> None:
        self._step = max(math.ceil(words / _MAX_PASSAGES), 1 + (words > _ALL_PASSAGES))
        self._positions: list[Ints] = []
        self._copied: list[Bools] = []

    def passages(self, words: Ints, starts: Ints, ranks: Ints) -> Passages:
        """From the word hashes of some documents, one after another.

        A shared passage belongs to the document of lowest rank. A negative rank leaves one out.
        """
        count = max(0, len(words) - PASSAGE + 1)
        hashes = np.zeros(count, np.uint64)
        for offset in range(PASSAGE):
            hashes += words[offset : offset + count]
            hashes *= _MIXER
        docs = owners_of(starts)
        usable = (docs[:count] == docs[PASSAGE - 1 :]) & (ranks >= 0)[docs[:count]]
        if self._step > 1:
            chosen = (hashes >> 16).astype(np.uint16) < 0x10000 // self._step
            # A sample would miss many a short signature, but that ends its document.
            chosen[starts[starts >= PASSAGE] - PASSAGE] = True
            usable &= chosen
        positions = np.flatnonzero(usable).astype(np.uint32)
        return Passages(hashes[positions], ranks.astype(np.int32)[docs[positions]], positions)

    def compare(self, batches: list[Passages]) -> None:
        """Empties the list, which is large."""
        self._positions = [batch.positions for batch in batches]
        keys = np.concatenate([batch.hashes for batch in batches])
        ranks = np.concatenate([batch.ranks for batch in batches])
        batches.clear()
        index_bits = np.uint64(len(keys).bit_length())
        keys >>= index_bits
        keys <<= index_bits
        keys |= np.arange(len(keys), dtype=np.uint32)
        keys.sort()
        same = np.zeros(len(keys) + 1, bool)
        same[1:-1] = (keys[1:] ^ keys[:-1]) >> index_bits == 0
        shared = np.flatnonzero(same[:-1] | same[1:])
        copied = np.zeros(len(keys), bool)
        if len(shared):
            which = (keys[shared] & ((1 << int(index_bits)) - 1)).astype(np.int32)
            groups = np.flatnonzero(~same[shared])
            owners = np.minimum.reduceat(ranks[which], groups)
            copied[which] = ranks[which] > np.repeat(owners, np.diff(groups, append=len(which)))
        self._copied = np.split(copied, np.cumsum(list(map(len, self._positions)))[:-1])

    def original(self, batch: int, words: int) -> Bools:
        """For each word of a batch that was compared: whether it is no copy."""
        positions = self._positions[batch][self._copied[batch]].astype(np.int64)
        slack = 2 * self._step  # edits, and a sample, leave gaps between the passages found
        starts = np.maximum(positions - slack, 0)
        stops = np.minimum(positions + PASSAGE + slack, words)
        opens = np.ones(len(starts) + 1, bool)
        opens[1:-1] = starts[1:] > stops[:-1]
        edges = np.stack([starts[opens[:-1]], stops[opens[1:]]], 1).ravel()
        lengths = np.diff(edges, prepend=0, append=words)
        return np.repeat(np.arange(len(lengths)) % 2 == 0, lengths)
