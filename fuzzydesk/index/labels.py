"""Folders and extensions of a segment's documents, dictionary-encoded so each is tested once."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from fuzzydesk.arrays import Bools, Ints, numbering
from fuzzydesk.index.arrayfile import Arrays, narrow, nested, section
from fuzzydesk.index.strings import Strings


@dataclass(frozen=True, slots=True)
class Labels:
    values: list[str]
    codes: Ints  # by document, an index into `values`

    @classmethod
    def of(cls, labels: Iterable[str]) -> "Labels":
        numbers = numbering()
        codes = np.fromiter(map(numbers.__getitem__, labels), np.int32)
        return cls(list(numbers), codes)

    @classmethod
    def merge(cls, sources: list[tuple["Labels", Bools]]) -> "Labels":
        """Of the documents that each mask keeps."""
        kept = ((it.values, it.codes[live].tolist()) for it, live in sources)
        return cls.of(values[code] for values, codes in kept for code in codes)

    @classmethod
    def read(cls, arrays: Arrays) -> "Labels":
        return cls(Strings(section("values", arrays)).to_list(), arrays["codes"])

    def pack(self) -> Arrays:
        return {**nested("values", Strings.pack(self.values)), "codes": narrow(self.codes)}

    def where(self, test: Callable[[str], bool]) -> Bools:
        return np.fromiter(map(test, self.values), bool, len(self.values)).take(self.codes)
