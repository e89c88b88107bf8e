"""BM25's parts (Robertson and Zaragoza, 2009), which the ranking and the thesaurus share."""

import numpy as np

from fuzzydesk.arrays import Floats, Ints

K1 = 2.2  # how slowly a term's frequency saturates
B = 0.75  # how much a document's length counts
_LENGTH_CAP = 20  # times the median


def average_length(lengths: Ints) -> float:
    """The mean with outliers capped, so that one book among notes does not make them all short."""
    lengths = lengths[lengths > 0]
    if not len(lengths):
        return 1
    return float(np.minimum(lengths, _LENGTH_CAP * np.median(lengths)).mean())


def length_norms(lengths: Ints, average: float) -> Floats:
    """For each document, the term frequency that saturates to one half."""
    return K1 * (1 - B + B * lengths / max(average, 1))


def saturated_tf(term_freqs: Ints | Floats, norms: Floats) -> Floats:
    """From 0 to 1, as it lacks BM25's constant factor k1 + 1."""
    return term_freqs / (term_freqs + norms)


def idf(doc_freqs: Ints | np.int64, doc_count: int) -> Floats:
    """Lucene's form, which is never negative."""
    return np.log1p((np.maximum(doc_count - doc_freqs, 0) + 0.5) / (doc_freqs + 0.5))
