"""How strongly two words go together: a graded Jaccard, less what chance would give.

Each word is a vector of its `scaled_tf` in the documents. `docs/ranking.md` has the formula.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from fuzzydesk.arrays import NO_FLOATS, Bools, Floats, Ints, factorize, largest, sums
from fuzzydesk.index import bm25
from fuzzydesk.index.snapshot import Snapshot

LINKS_PER_WORD = 30
MIN_DOC_FREQ = 2
# Weaker links are mostly chance, or a letterhead. Among few documents, so are stronger ones.
_MIN_STRENGTH = 0.03
_BY_CHANCE = 0.5  # over the square of the support
_WINDOW = 500  # words, or a few pages
_SAMPLE = 200  # documents


@dataclass(frozen=True, slots=True, eq=False)
class Links:
    """Related words, strongest first."""

    stems: Ints
    strengths: Floats

    @classmethod
    def none(cls) -> "Links":
        return cls(np.empty(0, np.uint64), NO_FLOATS)

    @classmethod
    def of(cls, strengths: dict[int, float]) -> "Links":
        """Leaves out those that are not positive."""
        stems = sorted((s for s in strengths if strengths[s] > 0), key=lambda s: -strengths[s])
        return cls(np.array(stems, np.uint64), np.array([strengths[stem] for stem in stems]))

    def as_dict(self) -> dict[int, float]:
        return dict(zip(self.stems.tolist(), self.strengths.tolist(), strict=True))


@dataclass(frozen=True, slots=True)
class Moments:
    """By word, the sum of its `scaled_tf` over all documents, and the sum of the squares."""

    total: Floats
    squares: Floats

    def take(self, words: Ints) -> "Moments":
        return Moments(self.total[words], self.squares[words])


def scaled_tf(snapshot: Snapshot, docs: Ints, term_freqs: Ints | Floats) -> Floats:
    """Saturated tf, lower in a long document. With a square root, notes would drown out reports."""
    saturated = bm25.saturated_tf(term_freqs, snapshot.length_norms[docs])
    return saturated / np.sqrt(np.sqrt(np.maximum(snapshot.distinct_stems[docs], 1)))


def sampled(snapshot: Snapshot, docs: Ints, doc_freqs: Ints | int) -> Bools:
    """Which of a word's documents its links are learned from. Their text alone decides that."""
    sampling_keys = snapshot.columns.digest[docs] / 2.0**64
    return sampling_keys * doc_freqs < _SAMPLE


def support_of(term_freqs: Ints | Floats, lengths: Ints) -> Floats:
    """How far a document vouches for a word's links: fully if it has the word in each window.

    Two books have thousands of words in common, and nearly all of them in passing.
    """
    return np.minimum(1, term_freqs * float(_WINDOW) / np.maximum(lengths, 1))


def strength(dot: Floats, support: Floats, own: Moments, other: Moments, doc_count: int) -> Floats:
    """0 for a link that is too weak."""
    dot = np.minimum(dot, np.sqrt(own.squares * other.squares))  # a sample can overshoot
    above_chance = dot - own.total * other.total / doc_count
    value = above_chance / (own.squares + other.squares - dot) * (support - 1) / (support + 1)
    return value * (value > _MIN_STRENGTH + _BY_CHANCE / np.square(support))


def links_of(
    tfs: Floats,
    supports: Floats,
    sample: Bools,
    vector_rows: Ints,
    vector_stems: Ints,
    vector_tfs: Floats,
    moments: Callable[[Ints], Moments],
    doc_count: int,
) -> Links:
    """One term's links. The first three arrays go by the documents that have the term.

    The next three are the term vectors of the sampled ones, which `vector_rows` numbers from 0.
    """
    stems, places = factorize(vector_stems)
    support = sums(places, supports[sample][vector_rows])
    supported = support > 1
    if not supported.any():
        return Links.none()
    scaled_up = tfs[sample] * (tfs.sum() / tfs[sample].sum())
    dot = sums(places, scaled_up[vector_rows] * vector_tfs)[supported]
    stems, support = stems[supported], support[supported]
    own = Moments(tfs.sum(keepdims=True), np.square(tfs).sum(keepdims=True))
    # Most are too weak even with the moments that would suit them best, which spares looking.
    at_best = Moments(np.zeros(1), np.square(np.minimum(dot, own.squares)) / own.squares)
    hopeful = (strength(dot, support, own, at_best, doc_count) > 0).nonzero()[0]
    stems, dot, support = stems[hopeful], dot[hopeful], support[hopeful]
    strengths = strength(dot, support, own, moments(stems), doc_count)
    strengths = strengths.astype(np.float32)
    best = largest(strengths, LINKS_PER_WORD)
    return Links(stems[best], strengths[best])
