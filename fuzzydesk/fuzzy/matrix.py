"""All rows of the correlation matrix at once. Only the worker pays for importing SciPy."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from fuzzydesk.fuzzy.arrays import Floats, Ints, bounds_of, largest_in_groups
from fuzzydesk.fuzzy.correlation import LINKS_PER_WORD, MIN_STRENGTH, MIN_SUPPORT, Moments, strength
from fuzzydesk.fuzzy.weights import KeyWords

_BLOCK = 15_000  # postings; times the key words of a document, this bounds a block's memory
_THREADS = 2


@dataclass(frozen=True, slots=True)
class Matrix:
    bounds: Ints
    words: Ints
    strengths: Floats


def correlation_matrix(
    words: Ints, docs: Ints, shares: Floats, keys: KeyWords, moments: Moments, documents: int
) -> Matrix:
    """Equals `correlation.row` for every word. The first three are its sampled postings."""
    vocabulary, size = len(moments.total), len(keys.bounds) - 1
    scale = moments.total / np.maximum(np.bincount(words, shares, vocabulary), 1e-300)
    holds = csr_array((shares * scale[words], (words, docs)), shape=(vocabulary, size))
    stands_for = csr_array(
        (keys.shares.astype(float), keys.words.astype(np.int32), keys.bounds.astype(np.int32)),
        shape=(size, vocabulary),
    )
    is_key = _pattern(stands_for)

    def block(span: tuple[int, int]) -> tuple[Ints, Ints, Floats]:
        part = holds[span[0] : span[1]]
        # All values are positive, so the two products have the same structure, entry for entry.
        dots, supports = part @ stands_for, _pattern(part) @ is_key
        kept = np.flatnonzero(supports.data >= MIN_SUPPORT)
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


def _pattern(matrix: "csr_array[np.float64]") -> "csr_array[np.int32]":
    ones = np.ones(matrix.nnz, np.int32)
    return csr_array((ones, matrix.indices, matrix.indptr), shape=matrix.shape)
