"""Words that follow each other in the query count for more where they are close in the file."""

import numpy as np

from fuzzydesk.fuzzy.arrays import Floats, Ints

BEST_DOCUMENTS = 100
WINDOW = 8
WEIGHT = 0.5


def closeness(one: Ints, other: Ints) -> Floats:
    """For each position in `one`, 1 / distance to the nearest in `other`; 0 beyond the window."""
    far = np.iinfo(np.int64).max // 2
    padded = np.concatenate([[-far], other, [far]])
    after = padded[padded.searchsorted(one, "right")] - one
    before = one - padded[padded.searchsorted(one, "left") - 1]
    distance = np.minimum(before, after)
    return (distance <= WINDOW) / distance


def bonus(total_closeness: Floats, half: Floats) -> Floats:
    return WEIGHT * total_closeness / (total_closeness + half)
