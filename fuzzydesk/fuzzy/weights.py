"""How much a word counts in a document, and which words stand for a document."""

from dataclasses import dataclass

import numpy as np

from fuzzydesk.fuzzy.arrays import Bools, Floats, Ints, bounds_of, largest_in_groups

SATURATION = 2.2
LENGTH_EFFECT = 0.75
OUTSIZE = 20  # times the median length
OPENING_WORDS = 15  # where a file says what it is about
IN_OPENING = 0.6
KEY_WORDS = 64
MOST_EMPHASIS = 4
_USUAL_COUNTS = (2,) * 5  # as if from so many more documents: a few say little


def usual_length(lengths: Ints) -> float:
    """The mean, but one book among notes does not make books usual."""
    lengths = lengths[lengths > 0]
    return float(np.minimum(lengths, OUTSIZE * np.median(lengths)).mean()) if len(lengths) else 1


def half_counts(lengths: Ints, usual: float) -> Floats:
    """K: how often a word must occur in each document to be half present."""
    return SATURATION * (1 - LENGTH_EFFECT + LENGTH_EFFECT * lengths / max(usual, 1))


def presence(counts: Ints | Floats, half: Floats) -> Floats:
    return counts / (counts + half)


def rarity(holders: Ints, documents: int) -> Floats:
    return np.log1p((np.maximum(documents - holders, 0) + 0.5) / (holders + 0.5))


def emphasis(counts: Floats) -> float:
    """How often the documents that have a term use it. A subject comes up again and again."""
    return float(np.minimum(np.append(counts, _USUAL_COUNTS), MOST_EMPHASIS).mean())


def share(present: Floats, distinct_words: Ints) -> Floats:
    """u: presence, scaled down in a long document. With a square root, notes drown out reports."""
    return present / np.sqrt(np.sqrt(np.maximum(distinct_words, 1)))


@dataclass(frozen=True, slots=True)
class KeyWords:
    """Each document's most telling words, as runs."""

    bounds: Ints
    words: Ints
    shares: Floats


def key_words(
    docs: Ints, words: Ints, shares: Floats, rarities: Floats, usable: Bools, documents: int
) -> KeyWords:
    """`docs`, `words` and `shares` are postings; `rarities` and `usable` go by word."""
    kept = usable[words]
    docs, words, shares = docs[kept], words[kept], shares[kept]
    chosen = largest_in_groups(docs, shares * rarities[words], words, KEY_WORDS)
    sizes = np.bincount(docs[chosen], minlength=documents)
    return KeyWords(bounds_of(sizes), words[chosen], shares[chosen])
