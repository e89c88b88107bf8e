"""How strongly two words go together: a graded Jaccard, less what chance would give."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from fuzzydesk.fuzzy.arrays import NO_FLOATS, Bools, Floats, Ints, largest, sums

LINKS_PER_WORD = 30
MIN_HOLDERS = 2
MIN_STRENGTH = 0.02  # weaker links are mostly chance
STRETCH = 500  # words, or a few pages
SAMPLE = 200


@dataclass(frozen=True, slots=True)
class Links:
    """Related words, strongest first."""

    words: Ints
    strengths: Floats

    @classmethod
    def none(cls) -> "Links":
        return cls(np.empty(0, np.uint64), NO_FLOATS)

    @classmethod
    def of(cls, strengths: dict[int, float]) -> "Links":
        """Leaves out those that are not positive."""
        words = sorted((w for w in strengths if strengths[w] > 0), key=lambda w: -strengths[w])
        return cls(np.array(words, np.uint64), np.array([strengths[word] for word in words]))

    def as_dict(self) -> dict[int, float]:
        return dict(zip(self.words.tolist(), self.strengths.tolist(), strict=True))


@dataclass(frozen=True, slots=True)
class Moments:
    """By word, the sums of its shares and of their squares over all documents."""

    total: Floats
    squares: Floats

    def take(self, words: Ints) -> "Moments":
        return Moments(self.total[words], self.squares[words])


def sampled(lots: Floats, holders: Ints | int) -> Bools:
    """Which of a word's documents its row is learned from. Each has a fixed lot in [0, 1)."""
    return lots * holders < SAMPLE


def support_of(counts: Ints | Floats, lengths: Ints) -> Floats:
    """A document's support for a word's links: the share of its stretches that can hold the word.

    Two books have thousands of words in common, and nearly all of them by the way.
    """
    return np.minimum(1, counts * float(STRETCH) / np.maximum(lengths, 1))


def strength(dot: Floats, support: Floats, own: Moments, other: Moments, documents: int) -> Floats:
    dot = np.minimum(dot, np.sqrt(own.squares * other.squares))  # a sample can overshoot
    above_chance = dot - own.total * other.total / documents
    return above_chance / (own.squares + other.squares - dot) * (support - 1) / (support + 1)


def row(
    shares: Floats,
    supports: Floats,
    sample: Bools,
    owners: Ints,
    key_words: Ints,
    key_shares: Floats,
    moments: Callable[[Ints], Moments],
    documents: int,
) -> Links:
    """One term's links, from its share and its support in each of its documents.

    The key words are those of the sampled documents, which `owners` numbers from 0.
    """
    words, places = np.unique(key_words, return_inverse=True)
    support = sums(places, supports[sample][owners])
    supported = support > 1
    if not supported.any():
        return Links.none()
    scaled = shares[sample] * (shares.sum() / shares[sample].sum())
    dot = sums(places, scaled[owners] * key_shares)[supported]
    words = words[supported]
    own = Moments(shares.sum(keepdims=True), np.square(shares).sum(keepdims=True))
    strengths = strength(dot, support[supported], own, moments(words), documents)
    strengths = strengths.astype(np.float32)
    best = largest(strengths * (strengths > MIN_STRENGTH), LINKS_PER_WORD)
    return Links(words[best], strengths[best])
