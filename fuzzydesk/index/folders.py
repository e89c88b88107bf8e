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

from fuzzydesk.arrays import Floats, numbering, offsets_of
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

    @cached_property
    def labels(self) -> Labels:
        return Labels([path[:-1] for path in self._paths], self._codes)

    def best_below(self, roots: list[str], by_name: Floats) -> Floats:
        """By document, the highest value among the names of its folders below a watched one."""
        sizes = np.diff(self._offsets)
        skipped = sizes.copy()
        for root in roots:
            top = root.rstrip(os.sep) + os.sep
            own = slice(*(bisect_left(self._paths, it) for it in (top, top + "\U0010ffff")))
            skipped[own] = np.minimum(skipped[own], top.count(os.sep))
        below = np.arange(len(self._steps)) >= np.repeat(self._offsets[:-1] + skipped, sizes)
        return np.maximum.reduceat(by_name[self._steps] * below, self._offsets[:-1])[self._codes]
