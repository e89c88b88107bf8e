"""All rows of the correlation matrix at once. Only the worker pays for importing SciPy."""

from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from fuzzydesk.arrays import Floats, Ints, largest_in_groups, offsets_of
from fuzzydesk.thesaurus.correlation import LINKS_PER_WORD, Moments, strength

_BLOCK = 15_000  # postings; times the size of a term vector, this bounds a block's memory
_THREADS = 2


class SampledPostings(NamedTuple):
    """Of all words, which are numbered as the matrix's rows."""

    words: Ints
    docs: Ints
    tfs: Floats
    supports: Floats


class Csr(NamedTuple):
    offsets: Ints
    columns: Ints
    values: Floats


def correlation_matrix(
    postings: SampledPostings, vectors: Csr, moments: Moments, doc_count: int
) -> Csr:
    """Equals `correlation.links_of` for every word: (words × documents) @ (documents × words)."""
    words, docs = len(moments.total), len(vectors.offsets) - 1
    scale = moments.total / np.maximum(np.bincount(postings.words, postings.tfs, words), 1e-300)
    places = (postings.words, postings.docs)
    word_tfs = csr_array((postings.tfs * scale[postings.words], places), shape=(words, docs))
    word_supports = csr_array((postings.supports, places), shape=(words, docs))
    layout = vectors.columns.astype(np.int32), vectors.offsets.astype(np.int32)
    vector_tfs = csr_array((vectors.values.astype(float), *layout), shape=(docs, words))
    in_vector = csr_array((np.ones(len(vectors.columns), np.float32), *layout), shape=(docs, words))

    def block(span: tuple[int, int]) -> tuple[Ints, Ints, Floats]:
        # All values are positive, so the two products have the same structure, entry for entry.
        dots = word_tfs[slice(*span)] @ vector_tfs
        supports = csr_array(word_supports[slice(*span)] @ in_vector)
        kept = np.flatnonzero(supports.data > 1)
        sizes = np.diff(kept.searchsorted(dots.indptr))
        rows, columns = np.repeat(np.arange(*span), sizes), dots.indices[kept]
        own, other = moments.take(rows), moments.take(columns)
        values = strength(dots.data[kept], supports.data[kept], own, other, doc_count)
        values = values.astype(np.float32)
        kept = np.flatnonzero((values > 0) & (rows != columns))
        rows, columns, values = rows[kept] - span[0], columns[kept], values[kept]
        best = largest_in_groups(rows, values, columns, LINKS_PER_WORD)
        return np.bincount(rows[best], minlength=len(sizes)), columns[best], values[best]

    cuts = word_tfs.indptr.searchsorted(np.arange(_BLOCK, word_tfs.nnz, _BLOCK)).tolist()
    with ThreadPoolExecutor(_THREADS) as pool:
        blocks = list(pool.map(block, pairwise([0, *cuts, words])))
    sizes, columns, strengths = map(np.concatenate, zip(*blocks, strict=True))
    return Csr(offsets_of(sizes), columns, strengths)
