"""Context: the words that a query's best documents share, which stand in for its terms."""

import numpy as np

from fuzzydesk.fuzzy.arrays import Bools, Floats, Ints, largest, sums
from fuzzydesk.fuzzy.correlation import Links

BEST_DOCUMENTS = 20
WORDS = 30
SHARPNESS = 5.0
TOTAL = 6.0
CAP = 0.9


def votes(standing: Floats) -> Floats:
    """How much say each of the best documents has."""
    return np.exp(SHARPNESS * (standing / standing.max() - 1))


def shared_words(
    owners: Ints, words: Ints, weights: Floats, say: Floats, support: Floats
) -> tuple[Links, Bools]:
    """From the best documents' key words. Also returns which document has which shared word."""
    lengths = np.sqrt(np.bincount(owners, np.square(weights), len(say)))
    distinct, places = np.unique(words, return_inverse=True)
    totals = sums(places, weights * say[owners] / lengths[owners], len(distinct))
    best = largest(totals * (sums(places, support[owners], len(distinct)) > 1), WORDS)
    has = np.zeros((len(say), len(distinct)), bool)
    has[owners, places] = True
    strengths = np.minimum(CAP, TOTAL * totals[best] / totals[best].sum())
    return Links(distinct[best], strengths), has[:, best]
