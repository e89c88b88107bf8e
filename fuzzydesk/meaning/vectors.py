"""Vectors as they are stored, and the search for the nearest.

A vector is kept as a byte for each dimension, and again as its signs alone. Comparing all signs is
quick, and finds the few hundred candidates whose bytes are then compared.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from fuzzydesk.arrays import Bools, Floats, Ints
from fuzzydesk.index.arrayfile import Arrays
from fuzzydesk.meaning.model import DIMENSIONS

Packed = NDArray[np.void]  # one item for each vector, as array files have a single dimension

BYTES = np.dtype(f"V{DIMENSIONS}")
SIGNS = np.dtype(f"V{DIMENSIONS // 8}")


def unit(vectors: NDArray[Any]) -> Floats:
    vectors = vectors.astype(np.float32, copy=False)
    norms = np.sqrt(np.einsum("...i,...i", vectors, vectors))[..., None]
    return vectors / np.maximum(norms, 1e-9)


def pack(vectors: Floats) -> Packed:
    scaled = vectors * (127 / np.abs(vectors).max(axis=-1, keepdims=True))
    return np.rint(scaled).astype(np.int8).view(BYTES).ravel()


def unpack(packed: Packed) -> Floats:
    return unit(_numbers(packed))


def cosines(packed: Packed, vector: Floats) -> Floats:
    numbers = _numbers(packed).astype(np.float32)
    return (numbers @ vector / np.sqrt(np.einsum("ij,ij->i", numbers, numbers))).astype(float)


def columns(packed: Packed) -> Arrays:
    """For the rows of a sidecar's table."""
    signs = np.packbits(_numbers(packed) > 0, axis=1)
    return {"vector": packed, "signs": signs.view(SIGNS).ravel()}


def _numbers(packed: Packed) -> Ints:
    return packed.view(np.int8).reshape(-1, DIMENSIONS)


class SignIndex:
    def __init__(self, signs: Packed) -> None:
        # A row for each 64 dimensions, so that each is one pass over contiguous memory.
        self._words = signs.view(np.uint64).reshape(-1, DIMENSIONS // 64).T.copy()

    def candidates(self, vector: Floats, usable: Bools, limit: int) -> Ints:
        """The usable vectors with the least Hamming distance, ascending. Ties may add a few."""
        if np.count_nonzero(usable) <= limit:
            return np.flatnonzero(usable)
        distances = np.zeros(len(usable), np.uint16)
        for row, word in zip(self._words, np.packbits(vector > 0).view(np.uint64), strict=True):
            distances += np.bitwise_count(row ^ word)
        distances[~usable] = DIMENSIONS + 1
        found = np.flatnonzero(
            distances <= int(np.bincount(distances).cumsum().searchsorted(limit))
        )
        if len(found) > 2 * limit:  # copies of one text
            found = np.sort(found[np.argsort(distances[found], kind="stable")[: 2 * limit]])
        return found
