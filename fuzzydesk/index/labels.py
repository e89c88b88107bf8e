"""Folders and extensions of a segment's documents, dictionary-encoded so each is tested once."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from fuzzydesk.arrays import Bools, Ints, numbering


@dataclass(frozen=True, slots=True)
class Labels:
    values: list[str]
    codes: Ints  # by document, an index into `values`

    @classmethod
    def of(cls, labels: Iterable[str]) -> "Labels":
        numbers = numbering()
        codes = np.fromiter(map(numbers.__getitem__, labels), np.int32)
        return cls(list(numbers), codes)

    def where(self, test: Callable[[str], bool]) -> Bools:
        return np.fromiter(map(test, self.values), bool, len(self.values))[self.codes]
