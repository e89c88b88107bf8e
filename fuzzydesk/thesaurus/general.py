"""General knowledge: which of the user's words the model takes to be alike."""

import numpy as np

from fuzzydesk.arrays import Floats, Ints, largest
from fuzzydesk.meaning.word_vectors import WordVectors
from fuzzydesk.thesaurus.correlation import Links

_LINKS = 10
_LEAST_COSINE = 0.45
_GREATEST_STRENGTH = 0.6  # at a cosine of 1; it falls to 0 at `_UNRELATED`
_UNRELATED = 0.4
_PLAUSIBLE = 0.2  # the cosine that a counted link needs…
_EVIDENT = 0.25  # …unless it is so strong


def general_links(words: WordVectors, vector: Floats, own_stems: Ints) -> Links:
    stems, cosines = words.nearest(vector)
    usable = (cosines >= _LEAST_COSINE) & ~np.isin(stems, own_stems)
    best = largest(cosines * usable, _LINKS)
    strengths = _GREATEST_STRENGTH * (cosines[best] - _UNRELATED) / (1 - _UNRELATED)
    return Links.of(dict(zip(stems[best].tolist(), strengths.tolist(), strict=True)))


def vetted(counted: Links, words: WordVectors, vector: Floats) -> Links:
    """Without the weak links that the model finds no sense in, such as those to a surname."""
    others, known = words.of(counted.stems)
    kept = counted.strengths >= _EVIDENT
    kept[known] |= others @ vector >= _PLAUSIBLE
    return Links(counted.stems[kept], counted.strengths[kept])
