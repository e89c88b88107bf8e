"""The documents that one call of the scorer is about."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fuzzydesk.arrays import Bools, Floats, Ints, Sparse, intersect


@dataclass(frozen=True, slots=True)
class Selection:
    """Arrays of degrees have one value for each of these. An index into them is a *place*."""

    docs: Ints | None  # ascending; None for all of a snapshot, deleted ones included
    size: int
    dtype: type[np.floating[Any]] = np.float64
    # What sources of evidence have worked out for these documents, and will be asked for again.
    memo: dict[Hashable, Any] = field(default_factory=dict)

    @classmethod
    def of(cls, docs: Ints) -> "Selection":
        return cls(docs, len(docs))

    @property
    def numbers(self) -> Ints:
        """The documents, also if it is all."""
        return np.arange(self.size) if self.docs is None else self.docs

    def take(self, dense: NDArray[Any]) -> NDArray[Any]:
        """From a value for every document of the snapshot."""
        return dense if self.docs is None else dense[self.docs]

    def mask(self, size: int) -> Bools | None:
        """For a snapshot of this size; None if all are selected."""
        if self.docs is None:
            return None
        mask = np.zeros(size, bool)
        mask[self.docs] = True
        return mask

    def meet(self, docs: Ints) -> tuple[Ints, Ints | slice]:
        """For those of these ascending documents that are selected: their places, and which."""
        return (docs, slice(None)) if self.docs is None else intersect(self.docs, docs)

    def places_of(self, docs: Ints) -> Ints:
        return self.meet(docs)[0]

    def restrict(self, sparse: Sparse) -> tuple[Ints, Floats]:
        """The places that have a value, and those values."""
        places, rows = self.meet(sparse.docs)
        return places, sparse.values[rows].astype(self.dtype, copy=False)
