"""The folders of a segment's documents. Their names are inverted like a field, each name once.

paths          the distinct folders, sorted
codes          by document, its folder
steps          each folder's names from the top down, as documents of `names`
step_offsets   CSR offsets into those, by folder
"""

import os
from bisect import bisect_left
from functools import cached_property

import numpy as np

from fuzzydesk.arrays import Bools, Floats, Sparse, numbering, offsets_of
from fuzzydesk.index.arrayfile import Arrays, narrow, nested, section
from fuzzydesk.index.labels import Labels
from fuzzydesk.index.strings import Strings


def pack_folders(paths: list[str]) -> tuple[Arrays, list[str]]:
    """From the documents' paths. Also returns the names, which the caller inverts."""
    own = [path.rpartition(os.sep)[0] + os.sep for path in paths]
    folders, names = sorted(set(own)), numbering()
    codes = dict(zip(folders, range(len(folders)), strict=True))
    steps = [[names[name] for name in folder.split(os.sep)[:-1]] for folder in folders]
    return {
        **nested("paths", Strings.pack(folders)),
        "codes": narrow(np.fromiter(map(codes.__getitem__, own), np.int64)),
        "steps": np.array([name for row in steps for name in row], np.uint32),
        "step_offsets": offsets_of(np.fromiter(map(len, steps), np.int64)),
    }, list(names)


class Folders:
    def __init__(self, arrays: Arrays) -> None:
        self._paths = Strings(section("paths", arrays)).to_list()
        self._codes, self._steps, self._offsets = (
            arrays[it] for it in ("codes", "steps", "step_offsets")
        )
        self._below: tuple[list[str] | None, Bools] = (None, np.empty(0, bool))  # for some roots

    @cached_property
    def labels(self) -> Labels:
        return Labels([path[:-1] for path in self._paths], self._codes)

    def best_below(self, roots: list[str], by_name: Floats) -> Sparse:
        """By document, the highest value among the names of its folders below a watched one."""
        if self._below[0] != roots:
            self._below = (list(roots), self._steps_below(roots))
        by_folder = np.maximum.reduceat(by_name[self._steps] * self._below[1], self._offsets[:-1])
        docs = (by_folder > 0).take(self._codes).nonzero()[0]
        return Sparse(docs, by_folder[self._codes[docs]])

    def _steps_below(self, roots: list[str]) -> Bools:
        sizes = np.diff(self._offsets)
        skipped = sizes.copy()
        for root in roots:
            top = root.rstrip(os.sep) + os.sep
            own = slice(*(bisect_left(self._paths, it) for it in (top, top + "\U0010ffff")))
            skipped[own] = np.minimum(skipped[own], top.count(os.sep))
        return np.arange(len(self._steps)) >= np.repeat(self._offsets[:-1] + skipped, sizes)
