"""All rows of the correlation matrix at once. Only the worker pays for importing SciPy."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from fuzzydesk.fuzzy.arrays import Floats, Ints, bounds_of, largest_in_groups
from fuzzydesk.fuzzy.correlation import LINKS_PER_WORD, MIN_STRENGTH, Moments, strength
from fuzzydesk.fuzzy.weights import KeyWords

_BLOCK = 15_000  # postings; times the key words of a document, this bounds a block's memory
_THREADS = 2


class Held(NamedTuple):
    """The sampled postings of all words."""

    words: Ints
    docs: Ints
    shares: Floats
    supports: Floats


@dataclass(frozen=True, slots=True)
class Matrix:
    bounds: Ints
    words: Ints
    strengths: Floats


def correlation_matrix(held: Held, keys: KeyWords, moments: Moments, documents: int) -> Matrix:
    """Equals `correlation.row` for every word."""
    vocabulary, size = len(moments.total), len(keys.bounds) - 1
    scale = moments.total / np.maximum(np.bincount(held.words, held.shares, vocabulary), 1e-300)
    places, shape = (held.words, held.docs), (vocabulary, size)
    holds = csr_array((held.shares * scale[held.words], places), shape=shape)
    supported = csr_array((held.supports, places), shape=shape)
    key_places = keys.words.astype(np.int32), keys.bounds.astype(np.int32)
    stands_for = csr_array((keys.shares.astype(float), *key_places), shape=shape[::-1])
    is_key = csr_array((np.ones(len(keys.words), np.float32), *key_places), shape=shape[::-1])

    def block(span: tuple[int, int]) -> tuple[Ints, Ints, Floats]:
        # All values are positive, so the two products have the same structure, entry for entry.
        dots, supports = holds[slice(*span)] @ stands_for, supported[slice(*span)] @ is_key
        kept = np.flatnonzero(supports.data > 1)
        sizes = np.diff(kept.searchsorted(dots.indptr))
        rows, columns = np.repeat(np.arange(*span), sizes), dots.indices[kept]
        values = strength(
            dots.data[kept],
            supports.data[kept],
            moments.take(rows),
            moments.take(columns),
            documents,
        ).astype(np.float32)
        kept = np.flatnonzero((values > MIN_STRENGTH) & (rows != columns))
        rows, columns, values = rows[kept] - span[0], columns[kept], values[kept]
        best = largest_in_groups(rows, values, columns, LINKS_PER_WORD)
        return np.bincount(rows[best], minlength=len(sizes)), columns[best], values[best]

    cuts = holds.indptr.searchsorted(np.arange(_BLOCK, holds.nnz, _BLOCK)).tolist()
    with ThreadPoolExecutor(_THREADS) as pool:
        blocks = list(pool.map(block, pairwise([0, *cuts, vocabulary])))
    sizes, neighbours, strengths = map(np.concatenate, zip(*blocks, strict=True))
    return Matrix(bounds_of(sizes), neighbours, strengths)
