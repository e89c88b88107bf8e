"""The documents that one call of the scorer is about."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fuzzydesk.arrays import Floats, Ints, Sparse, locate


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

    def take(self, dense: NDArray[Any]) -> NDArray[Any]:
        """From a value for every document of the snapshot."""
        return dense if self.docs is None else dense[self.docs]

    def places_of(self, docs: Ints) -> Ints:
        """Of those of these ascending documents that are selected."""
        return docs if self.docs is None else np.flatnonzero(locate(docs, self.docs)[1])

    def restrict(self, sparse: Sparse) -> tuple[Ints, Floats]:
        """The places that have a value, and those values."""
        if self.docs is None:
            return sparse.docs, sparse.values.astype(self.dtype, copy=False)
        values = sparse.at(self.docs)
        return np.flatnonzero(values), values[values != 0].astype(self.dtype)
